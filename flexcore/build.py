"""Raw atoms to a `Structure`: the one place that meets the oddities of real files."""

from __future__ import annotations

import numpy as np
from scipy.spatial import cKDTree

from . import chemistry, connectivity
from .atoms import Atoms, ResidueIds, check_size, encode
from .errors import FlexError
from .geometry import occurrence
from .structure import CA, C, N, Structure

FARTHEST = 1e5  # Å; past this, single precision no longer holds a bond length
_ROLES = {"N": 0, "CA": 1, "C": 2, "O": 3, "OXT": 4}
_OXT = _ROLES["OXT"]


def build_structure(atoms: Atoms) -> Structure:
    """Settle alternative locations, aliases, hydrogens, solvent and chain breaks.

    Raises
    ------
    FlexError
        If no amino acid can be used, with what was found in its place.
    """
    check_size(len(atoms.xyz))
    ids, group = atoms.residues, atoms.residue
    resn, resns = encode(ids.resn)
    letter = np.array([chemistry.residue_type(r) for r in resns], np.intp)[resn]
    ignored = np.array([r.upper() in chemistry.IGNORED_RESIDUES for r in resns], bool)[resn]
    label = encode(zip(ids.object, ids.segi, ids.chain))[0]
    site = label * len(label) + encode(ids.resi)[0]
    site = np.unique(site, return_inverse=True)[1]

    names = [name.upper() for name, _, _ in atoms.kinds]
    name, role = _names(atoms, names)
    peptide_like = [_any(group, role == atom, len(site)) for atom in (N, CA, C)]
    amino = (letter >= 0) | np.all(peptide_like, 0)
    element, heavy = _elements(atoms, names, amino[group])
    placed = is_placed(atoms.xyz)
    chosen = _first_location(atoms, site)
    keep = heavy & placed & chosen & ~ignored[group]

    ca = np.flatnonzero(keep & (role == CA) & amino[group])
    piled = _coincident(atoms.xyz[ca])
    keep &= ~_any(group[ca], piled, len(site))[group]
    ca = ca[keep[ca]]
    if not len(ca):
        raise FlexError(_why_no_protein(atoms, all(placed), any(piled), any(amino)))
    ca = ca[np.lexsort((group[ca], occurrence(group[ca]), label[group[ca]]))]

    owner = _owners(atoms, ca, site, _any(group, chosen, len(site)))
    slots = np.full((len(ca), len(_ROLES)), -1)
    found = np.flatnonzero(keep & (role >= 0) & (owner >= 0))
    slots[owner[found], role[found]] = found
    slots[:, CA] = ca

    following = connectivity.link(atoms.xyz, slots, label[group[ca]])
    first, place = connectivity.walk(following)
    linked = (following >= 0) | (place > 0)
    # A lone residue with both termini, or with no known name, is a ligand.
    free = (letter[group[ca]] < 0) | ((slots[:, _OXT] >= 0) & linked.any())
    order = np.lexsort((place, first))
    order = order[(linked | ~free)[order]]
    if not len(order):
        raise FlexError(_why_no_protein(atoms, True, False, False))
    row = np.full(len(ca) + 1, -1)
    row[order] = np.arange(len(order))
    owner, groups = row[owner], group[ca[order]]
    segment = np.cumsum(place[order] == 0) - 1

    source = np.flatnonzero(keep)
    kept_row = np.full(len(keep) + 1, -1)
    kept_row[source] = np.arange(len(source))
    unused = (letter >= 0) & _any(group, chosen, len(site)) & ~_any(group[ca], ca >= 0, len(site))
    structure = Structure(
        xyz=atoms.xyz.take(source, 0),
        element=element[source],
        name=name[source],
        residue=owner[source],
        source=source,
        owner=owner,
        ids=ids.take(groups),
        letter=np.where(letter < 0, chemistry.UNKNOWN, letter)[groups],
        backbone_atoms=kept_row[slots[order, :_OXT]],
        following=row[following[order]],
        segment=segment,
        chain=connectivity.chains(segment, label[groups], site[groups], slots[order, _OXT] >= 0),
        notes=_notes(ids, unused, int(np.count_nonzero(~placed))),
    )
    _refuse_beads(structure)
    _refuse_overlap(structure.ca)
    return structure


def is_placed(xyz: np.ndarray) -> np.ndarray:
    """Which atoms have usable coordinates."""
    return np.abs(xyz) @ np.ones(3) < FARTHEST


def _any(group: np.ndarray, mask: np.ndarray, size: int) -> np.ndarray:
    found = np.zeros(size, bool)
    found[group[mask]] = True
    return found


def _names(atoms: Atoms, names: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Each atom's PDB name and backbone role. O1 is the carbonyl only where there is no O."""
    table = [n for name in names for n in (chemistry.ATOM_ALIASES.get(name, name), name)]
    has_o = _any(atoms.residue, atoms.named("O", "o"), len(atoms.residues.resi))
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


def _coincident(ca: np.ndarray) -> np.ndarray:
    """C-alphas that share a position, as placeholders for unbuilt residues do."""
    _, key, counts = np.unique(ca @ [1, np.pi, np.e], return_inverse=True, return_counts=True)
    return counts[key] > 1


def _owners(atoms: Atoms, ca: np.ndarray, site: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """For each raw atom, the entry of `ca` that it belongs with, or -1."""
    group = atoms.residue
    by_group, by_site = np.full(len(site), -1), np.full(len(site), -1)
    by_group[group[ca]] = by_site[site[group[ca]]] = np.arange(len(ca))
    # A residue type that exists only as a later alternative follows the one that was chosen.
    owner = np.where(chosen, by_group, by_site[site])[group]

    copies = np.bincount(group[ca], minlength=len(site))
    rows = np.flatnonzero((copies[group] > 1) & is_placed(atoms.xyz))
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


def _notes(ids: ResidueIds, unused: np.ndarray, unplaced: int) -> tuple[str, ...]:
    notes = []
    rows = np.flatnonzero(unused)
    if len(rows):
        shown = ", ".join(map(ids.label, rows[:5])) + (", ..." if len(rows) > 5 else "")
        notes.append(f"skipped {len(rows)} residue(s) without a usable C-alpha: {shown}")
    if unplaced:
        notes.append(f"skipped {unplaced} atom(s) whose coordinates are not finite or are huge")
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
