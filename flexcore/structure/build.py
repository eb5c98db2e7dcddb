"""Raw atoms to a `Structure`: the one place that meets the oddities of real files."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.spatial import cKDTree

from ..errors import FlexError
from ..wording import counted
from . import chemistry, connectivity
from .atoms import Atoms, check_size
from .groups import encode, group_any, occurrence, row_numbers
from .protein import CA, C, N, Structure
from .residues import ResidueIds
from .vectors import coincident

FARTHEST = 1e5  # Å; past this, single precision no longer holds a bond length
_ROLES = {"N": 0, "CA": 1, "C": 2, "O": 3, "OXT": 4}
_OXT = _ROLES["OXT"]


class _Labels(NamedTuple):
    """What each raw residue's label says."""

    letter: np.ndarray  # index into `chemistry.LETTERS`, or -1
    ignored: np.ndarray  # water, salt and markers
    chain: np.ndarray  # equal where object, segi and chain are
    site: np.ndarray  # equal where resi is too, whatever the residue's name


class _Sorted(NamedTuple):
    """What each raw atom is, and whether it is used."""

    name: np.ndarray
    role: np.ndarray  # its value in `_ROLES`, or -1
    element: np.ndarray
    placed: np.ndarray  # has usable coordinates
    first_location: np.ndarray
    kept: np.ndarray
    ca: np.ndarray  # the rows of the kept C-alphas, chain by chain


class _Order(NamedTuple):
    """The amino acids that belong to chains, as entries of `_Sorted.ca` in chain order."""

    entries: np.ndarray
    following: np.ndarray
    segment: np.ndarray


def build_structure(atoms: Atoms) -> Structure:
    """Settle alternative locations, aliases, hydrogens, solvent and chain breaks.

    Raises
    ------
    FlexError
        If no amino acid can be used, with what was found in its place.
    """
    check_size(len(atoms.xyz))
    labels = _read_labels(atoms.residues)
    found = _sort_atoms(atoms, labels)
    owner = _owners(atoms, found, labels.site)
    slots = _backbone_slots(found, owner)
    order = _chain_order(atoms, labels, found.ca, slots)

    residues, slots = atoms.residue[found.ca[order.entries]], slots[order.entries]
    owner = row_numbers(order.entries, len(found.ca))[owner]
    source = np.flatnonzero(found.kept)
    letter, is_terminal = labels.letter[residues], slots[:, _OXT] >= 0
    structure = Structure(
        xyz=atoms.xyz.take(source, 0),
        element=found.element[source],
        name=found.name[source],
        residue=owner[source],
        source=source,
        owner=owner,
        ids=atoms.residues.take(residues),
        letter=np.where(letter < 0, chemistry.UNKNOWN, letter),
        backbone_atoms=row_numbers(source, len(atoms.xyz))[slots[:, :_OXT]],
        following=order.following,
        segment=order.segment,
        chain=connectivity.chains(
            order.segment, labels.chain[residues], labels.site[residues], is_terminal
        ),
        notes=_notes(atoms, labels, found),
    )
    _refuse_beads(structure)
    _refuse_overlap(structure.ca)
    return structure


def is_placed(xyz: np.ndarray) -> np.ndarray:
    """Which atoms have usable coordinates; `xyz` has shape (atoms, 3), in Å."""
    return np.abs(xyz) @ np.ones(3) < FARTHEST


def _read_labels(ids: ResidueIds) -> _Labels:
    resn, names = encode(ids.resn)
    letter = np.array([chemistry.residue_type(name) for name in names], np.intp)
    ignored = np.array([name.upper() in chemistry.IGNORED_RESIDUES for name in names], bool)
    chain = ids.chain_numbers()
    site = np.unique(chain * len(chain) + encode(ids.resi)[0], return_inverse=True)[1]
    return _Labels(letter[resn], ignored[resn], chain, site)


def _sort_atoms(atoms: Atoms, labels: _Labels) -> _Sorted:
    residue, size = atoms.residue, len(labels.site)
    names = [name.upper() for name, _, _ in atoms.kinds]
    name, role = _names(atoms, names)
    peptide_like = [group_any(residue, role == atom, size) for atom in (N, CA, C)]
    amino = (labels.letter >= 0) | np.all(peptide_like, 0)
    element, heavy = _elements(atoms, names, amino[residue])
    placed, first_location = is_placed(atoms.xyz), _first_location(atoms, labels.site)
    kept = heavy & placed & first_location & ~labels.ignored[residue]

    ca = np.flatnonzero(kept & (role == CA) & amino[residue])
    piled = coincident(atoms.xyz[ca])
    kept &= ~group_any(residue[ca], piled, size)[residue]
    ca = ca[kept[ca]]
    if not len(ca):
        raise FlexError(_why_no_protein(atoms, all(placed), any(piled), any(amino)))
    ca = ca[np.lexsort((residue[ca], occurrence(residue[ca]), labels.chain[residue[ca]]))]
    return _Sorted(name, role, element, placed, first_location, kept, ca)


def _backbone_slots(found: _Sorted, owner: np.ndarray) -> np.ndarray:
    """For each C-alpha, the raw rows of the atoms in `_ROLES`, or -1."""
    slots = np.full((len(found.ca), len(_ROLES)), -1)
    rows = np.flatnonzero(found.kept & (found.role >= 0) & (owner >= 0))
    slots[owner[rows], found.role[rows]] = rows
    slots[:, CA] = found.ca
    return slots


def _chain_order(atoms: Atoms, labels: _Labels, ca: np.ndarray, slots: np.ndarray) -> _Order:
    residue = atoms.residue[ca]
    following = connectivity.link(atoms.xyz, slots, labels.chain[residue])
    first, place = connectivity.walk(following)
    linked = (following >= 0) | (place > 0)
    # A lone residue with both termini, or with no known name, is a ligand.
    free = (labels.letter[residue] < 0) | ((slots[:, _OXT] >= 0) & linked.any())
    entries = np.lexsort((place, first))
    entries = entries[(linked | ~free)[entries]]
    if not len(entries):
        raise FlexError(_why_no_protein(atoms, placed=True, piled=False, amino=False))
    following = row_numbers(entries, len(ca))[following[entries]]
    return _Order(entries, following, np.cumsum(place[entries] == 0) - 1)


def _names(atoms: Atoms, names: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Each atom's PDB name and backbone role. O1 is the carbonyl only where there is no O."""
    table = [n for name in names for n in (chemistry.ATOM_ALIASES.get(name, name), name)]
    has_o = group_any(atoms.residue, atoms.named("O", "o"), len(atoms.residues.resi))
    entry = 2 * atoms.kind + has_o[atoms.residue]
    roles = np.array([_ROLES.get(name, -1) for name in table], np.intp)
    return np.array(table, str)[entry], roles[entry]


def _elements(atoms: Atoms, names: list[str], amino: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each atom's element, and whether it is a real heavy atom."""
    table = []
    for name, (_, stated, _) in zip(names, atoms.kinds):
        stated = stated.upper() or name.lstrip("0123456789")[:1]
        table += [stated, chemistry.amino_acid_element(name, stated)]
    entry = 2 * atoms.kind + amino
    heavy = np.array([element not in chemistry.IGNORED_ELEMENTS for element in table], bool)
    return np.array(table, "U2")[entry], heavy[entry]


def _first_location(atoms: Atoms, site: np.ndarray) -> np.ndarray:
    """Atoms of each residue's first alternative location. Occupancy is never consulted."""
    alt = np.array([ord(kind[2][:1] or "\0") for kind in atoms.kinds], np.intp)[atoms.kind]
    rows = np.flatnonzero(alt)
    first = np.full(len(site), np.iinfo(np.intp).max)
    np.minimum.at(first, site[atoms.residue[rows]], alt[rows])
    return alt <= first[site][atoms.residue]


def _owners(atoms: Atoms, found: _Sorted, site: np.ndarray) -> np.ndarray:
    """For each raw atom, the entry of `found.ca` that it belongs with, or -1."""
    group, ca = atoms.residue, found.ca
    chosen = group_any(group, found.first_location, len(site))
    by_group, by_site = np.full(len(site), -1), np.full(len(site), -1)
    by_group[group[ca]] = by_site[site[group[ca]]] = np.arange(len(ca))
    # A residue type that exists only as a later alternative follows the one that was chosen.
    owner = np.where(chosen, by_group, by_site[site])[group]

    copies = np.bincount(group[ca], minlength=len(site))
    rows = np.flatnonzero((copies[group] > 1) & found.placed)
    if len(rows):
        # Repeated chain ids give residues one label. The nth atom of a name goes with the nth
        # C-alpha, or with the nearest one if some copy lacks that atom.
        key = group[rows] * len(atoms.kinds) + atoms.kind[rows]
        _, key, counts = np.unique(key, return_inverse=True, return_counts=True)
        complete = counts[key] == copies[group[rows]]
        nth = np.searchsorted(np.sort(group[ca]), group[rows]) + occurrence(key)
        owner[rows[complete]] = np.argsort(group[ca], kind="stable")[nth[complete]]
        apart = np.c_[atoms.xyz, group * 10 * FARTHEST]
        owner[rows[~complete]] = cKDTree(apart[ca]).query(apart[rows[~complete]])[1]
    return owner


def _notes(atoms: Atoms, labels: _Labels, found: _Sorted) -> tuple[str, ...]:
    ids, notes = atoms.residues, []
    unused = (labels.letter >= 0) & group_any(atoms.residue, found.first_location, len(ids.resi))
    unused[atoms.residue[found.ca]] = False
    rows, unplaced = np.flatnonzero(unused), np.count_nonzero(~found.placed)
    if len(rows):
        shown = ", ".join(map(ids.label, rows[:5])) + (", ..." if len(rows) > 5 else "")
        notes.append(f"skipped {counted(len(rows), 'residue')} without a usable C-alpha: {shown}")
    if unplaced:
        notes.append(f"skipped {counted(unplaced, 'atom')} with huge or non-finite coordinates")
    return tuple(notes)


def _why_no_protein(atoms: Atoms, placed: bool, piled: bool, amino: bool) -> str:
    if not len(atoms.xyz):
        return "there are no atoms; load a protein structure"
    if piled:
        return "the C-alpha atoms coincide; keep one copy of the protein, with real coordinates"
    if amino and not placed:
        return "the protein's coordinates are not finite or are huge; load it again"
    if amino:
        return (
            "the amino acids have no C-alpha atoms (named CA); "
            "coarse-grained beads must be mapped back to atoms first"
        )
    found = ", ".join(list(dict.fromkeys(atoms.residues.resn[atoms.residue[:5000]]))[:8])
    return f"no protein: there are no amino acids with a C-alpha atom, only {found}"


def _refuse_beads(structure: Structure) -> None:
    if structure.has_backbone.mean() > 0.1:
        return
    side = structure.side_chain_atoms
    beyond_cb = np.unique(structure.residue[side[structure.name[side] != "CB"]])
    if np.count_nonzero(~structure.has_backbone[beyond_cb]) > 0.4 * len(structure):
        raise FlexError(
            "these look like coarse-grained beads: side chains without backbone N, C and O atoms; "
            "map them back to atoms, or keep only the atoms named CA to use them as a trace"
        )


def _refuse_overlap(ca: np.ndarray) -> None:
    tree = cKDTree(ca, balanced_tree=False, compact_nodes=False)
    nearest = tree.query(ca[:: len(ca) // 100 + 1], 2, distance_upper_bound=2.0)[0][:, 1]
    if np.isfinite(nearest).mean() > 0.5:
        raise FlexError(
            "most residues overlap others, as superposed copies do; "
            "keep each copy in an object or a state of its own, and out of the context"
        )
