"""Which chains count as a residue's surroundings."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

import numpy as np
from scipy.spatial import cKDTree

from .. import progress
from ..errors import FlexError
from ..profiles.profile import Profile, join
from ..structure import CA, Structure
from ..structure.atoms import Atoms
from ..structure.build import FARTHEST, build_structure
from ..structure.groups import encode, group_rows
from ..structure.molecule import Molecule

PARTNER_REACH = 10.0  # Å between C-alphas
_MOST_NAMED = 12
_SPARSE = 4
_CACHED_ATOMS = 10_000_000  # over all states, which every chain reads in turn


def by_chain(molecule: Molecule, compute: Callable[[Molecule], Profile]) -> Profile:
    """`compute` for each chain alone, with the ligands that bear its chain id.

    Rows follow `molecule.structure`. A chain that is refused gets no values and a note,
    unless all are.
    """
    structure, parts, refusals = molecule.structure, [], []
    first_rows = _rows_of_chains(molecule.atoms, structure, structure.chain)
    states = molecule.conformers

    @lru_cache(_CACHED_ATOMS // len(molecule.atoms.xyz))
    def split(number: int) -> tuple[Atoms, dict[int, np.ndarray]]:
        atoms = molecule.read(number) if number else molecule.atoms
        if atoms.same_as(molecule.atoms):
            return replace(molecule.atoms, xyz=atoms.xyz), first_rows
        state = build_structure(atoms)
        chain = np.append(structure.chain, -1)[structure.ids.find(state.ids)]
        return atoms, _rows_of_chains(atoms, state, chain)

    def alone(chain: int) -> Molecule:
        def read(number: int) -> Atoms:
            atoms, rows = split(states[number])
            return _compact(atoms.take(rows.get(chain, np.empty(0, np.intp))))

        raw_b = None if molecule.raw_b is None else molecule.raw_b[first_rows[chain]]
        numbers = [molecule.numbers[state] for state in states]
        return Molecule(
            len(states), read, raw_b, molecule.crystal, numbers=numbers, may_be_copies=False
        )

    for chain in first_rows:
        try:
            with progress.step(chain, len(first_rows)):
                parts.append(compute(alone(chain)))
        except FlexError as error:
            refusals.append((int(np.searchsorted(structure.chain, chain)), error))
    if not parts:
        raise refusals[0][1]
    profile = join(parts).noting(
        *(f"no values for chain {structure.ids.chain_name(row)}: {why}" for row, why in refusals),
        *structure.notes,
        "each chain was taken alone",
    )
    if profile.atom is not None:
        return profile
    return replace(profile.on(structure.ids), segment=structure.segment)


def partners_note(molecule: Molecule, rows: np.ndarray) -> tuple[str, ...]:
    """A note that names the chains which touch the residues `rows` of another, if any do."""
    structure, labels = molecule.structure, molecule.atoms.residues
    # A nucleic acid or a glycan with an id of its own is a chain too.
    others = np.flatnonzero(structure.residue < 0)
    others = others[
        np.unique(molecule.atoms.residue[structure.source[others]], return_index=True)[1]
    ]
    other_ids = labels.take(molecule.atoms.residue[structure.source[others]])
    starts = np.flatnonzero(np.diff(structure.chain, prepend=-1))
    proteins = set(zip(structure.ids.object[starts], structure.ids.chain[starts]))
    is_apart = [label not in proteins for label in zip(other_ids.object, other_ids.chain)]
    atoms = np.r_[structure.backbone_atoms[:, CA], others[is_apart]]
    chain = np.r_[structure.chain, np.full(sum(is_apart), -1)]
    if not np.ptp(chain):
        return ()

    # A few C-alphas find most partners, and leave only the other chains to be searched in full.
    xyz, few = structure.xyz[atoms], np.arange(0, len(atoms), _SPARSE)
    touching = _touching(xyz, chain, rows[::_SPARSE], few[chain[few] >= 0])
    unsettled = np.flatnonzero(~np.isin(chain, chain[touching]))
    touching = np.union1d(touching, _touching(xyz, chain, rows, unsettled))
    if not len(touching):
        return ()
    ids = labels.take(molecule.atoms.residue[structure.source[atoms[touching]]])
    own = structure.ids.object[rows][0]
    found = dict.fromkeys(zip(ids.object, map(ids.chain_name, range(len(touching)))))
    names = [(name or "(no id)") + ("" if at == own else f" of {at}") for at, name in found]
    listed = ", ".join(names[:_MOST_NAMED])
    if len(names) > _MOST_NAMED:
        listed += f" and {len(names) - _MOST_NAMED} more"
    return (
        f"counted as partners: chain {listed}; if these are mere neighbours in a crystal, "
        "use context=chain",
    )


def _touching(
    xyz: np.ndarray, chain: np.ndarray, own: np.ndarray, others: np.ndarray
) -> np.ndarray:
    """The rows among `others` that are within reach of one of `own` in another chain."""
    if not len(others):
        return others
    trees = [cKDTree(xyz[rows], balanced_tree=False) for rows in (own, others)]
    pairs = trees[0].sparse_distance_matrix(trees[1], PARTNER_REACH, output_type="ndarray")
    near = others[pairs["j"]]
    return near[chain[own[pairs["i"]]] != chain[near]]


def _rows_of_chains(atoms: Atoms, structure: Structure, chain: np.ndarray) -> dict[int, np.ndarray]:
    """The raw atoms of each chain, given that of each of the structure's residues."""
    of_atom = np.append(chain, -1)[structure.owner]
    ligand = structure.source[structure.residue < 0]
    residues, first, entry = np.unique(
        atoms.residue[ligand], return_index=True, return_inverse=True
    )
    ids, own = atoms.residues.take(residues), structure.ids
    nearest = np.full(len(residues), len(structure))
    # Where several chains have a ligand's chain id, the segi decides, and then the distance.
    for columns in (("object", "chain"), ("object", "chain", "segi")) if len(ligand) else ():
        label = encode(zip(*(np.r_[getattr(own, c), getattr(ids, c)] for c in columns)))[0]
        apart = np.c_[np.r_[structure.ca, atoms.xyz[ligand[first]]], label * 10 * FARTHEST]
        tree = cKDTree(apart[: len(structure)])
        distance, row = tree.query(apart[len(structure) :], distance_upper_bound=5 * FARTHEST)
        nearest = np.where(np.isfinite(distance), row, nearest)
    of_atom[ligand] = np.append(chain, -1)[nearest][entry]
    groups = {int(of_atom[rows[0]]): rows for rows in group_rows(of_atom)}
    groups.pop(-1, None)
    return groups


def _compact(atoms: Atoms) -> Atoms:
    """Without the labels of other chains, which would make every chain cost as much as all."""
    used, residue = np.unique(atoms.residue, return_inverse=True)
    return replace(atoms, residue=residue, residues=atoms.residues.take(used))
