"""What the atoms of amino acids are, whatever a force field calls them."""

from __future__ import annotations

import re

import numpy as np

from .chemistry import LETTERS
from .groups import group_any, occurrence
from .protein import Structure
from .vectors import dot, norm

# Other names for an atom: CHARMM's and GROMACS's isoleucine, and selenium for sulphur.
SPELLINGS = {("I", "CD"): "CD1", ("M", "SE"): "SD", ("C", "SE"): "SG"}
_BACKBONE = "N CA C O OXT"
# Names joined by = are twins, which share a type.
_SIDE_CHAINS = {
    "A": "CB",
    "C": "CB SG",
    "D": "CB CG OD1=OD2",
    "E": "CB CG CD OE1=OE2",
    "F": "CB CG CD1=CD2 CE1=CE2 CZ",
    "G": "",
    "H": "CB CG ND1 CD2 CE1 NE2",
    "I": "CB CG1 CG2 CD1",
    "K": "CB CG CD CE NZ",
    "L": "CB CG CD1=CD2",
    "M": "CB CG SD CE",
    "N": "CB CG OD1 ND2",
    "P": "CB CG CD",
    "Q": "CB CG CD OE1 NE2",
    "R": "CB CG CD NE CZ NH1=NH2",
    "S": "CB OG",
    "T": "CB OG1 CG2",
    "V": "CB CG1=CG2",
    "W": "CB CG CD1 CD2 NE1 CE2 CE3 CZ2=CZ3 CH2",
    "Y": "CB CG CD1=CD2 CE1=CE2 CZ OH",
    "X": "CB",
}
OTHER_TYPE = 0  # an atom that its residue's parent lacks, as in a phosphate group
ATOM_TYPES = (
    ("", ""),
    *(
        (letter, names)
        for letter in LETTERS
        for names in f"{_BACKBONE} {_SIDE_CHAINS[letter]}".split()
    ),
)
_TYPE_OF = {
    (letter, name): number
    for number, (letter, names) in enumerate(ATOM_TYPES)
    for name in names.split("=")
}
_TYPE_OF.update(
    {(letter, other): _TYPE_OF[letter, name] for (letter, other), name in SPELLINGS.items()}
)
# The same as a table, by letter and by name in sorted order.
_NAMES = np.unique([name for _, name in _TYPE_OF])
_TYPES = np.array([[_TYPE_OF.get((k, name), OTHER_TYPE) for name in _NAMES] for k in LETTERS])

# Each kind of methyl carbon, with the number of bonds between it and its C-alpha.
METHYLS = {
    ("A", "CB"): 1,
    ("T", "CG2"): 2,
    ("V", "CG1"): 2,
    ("I", "CG2"): 2,
    ("I", "CD1"): 3,
    ("L", "CD1"): 3,
    ("M", "CE"): 4,
}
_METHYL_TYPES = [_TYPE_OF[methyl] for methyl in METHYLS]
# The names of each residue's methyl carbons.
METHYL_CARBONS = {
    letter: tuple(
        name
        for name in re.split("[ =]", _SIDE_CHAINS[letter])
        if _TYPE_OF[letter, name] in _METHYL_TYPES
    )
    for letter, _ in METHYLS
}
_BACKBONE_PARENTS = {"CA": "N", "C": "CA", "O": "C", "OXT": "C", "CB": "CA"}
_GREEK = "BGDEZH"  # the second letter of a name counts bonds from C-alpha


def _parent_type(letter: str, names: str) -> int:
    """The type that is one step nearer to the residue's N; of two branches, the first."""
    if names in _BACKBONE_PARENTS:
        return _TYPE_OF[letter, _BACKBONE_PARENTS[names]]
    if names in ("", "N"):
        return OTHER_TYPE
    nearer = _GREEK[_GREEK.index(names[1]) - 1]
    first = next(other for other in _SIDE_CHAINS[letter].split() if other[1] == nearer)
    return ATOM_TYPES.index((letter, first))


_PARENT_TYPES = np.array([_parent_type(*atom_type) for atom_type in ATOM_TYPES])
# Each type's place among those of its residue, from 1; OTHER_TYPE has place 0.
_SLOTS = np.r_[0, 1 + occurrence(np.array([letter for letter, _ in ATOM_TYPES[1:]]))]
_MOST_SLOTS = _SLOTS.max() + 1


def atom_types(structure: Structure) -> np.ndarray:
    """The row in `ATOM_TYPES` of each atom; `OTHER_TYPE` outside amino acids."""
    name = np.minimum(np.searchsorted(_NAMES, structure.name), len(_NAMES) - 1)
    is_known = (_NAMES[name] == structure.name) & (structure.residue >= 0)
    return np.where(is_known, _TYPES[structure.letter[structure.residue], name], OTHER_TYPE)


def methyl_carbons(structure: Structure) -> tuple[np.ndarray, np.ndarray]:
    """The rows of the methyl carbons, in the order of their residues, and each one's kind.

    A kind is a place in `METHYLS`.
    """
    atoms = structure.protein_atoms
    kind_of_type = np.full(len(ATOM_TYPES), -1)
    kind_of_type[_METHYL_TYPES] = np.arange(len(METHYLS))
    types, residue = atom_types(structure)[atoms], structure.residue[atoms]
    # Aminobutyrate counts as alanine, but its chain goes on past CB.
    goes_on = group_any(residue, structure.name[atoms] == "CG", len(structure))[residue]
    is_methyl = (kind_of_type[types] >= 0) & ~(goes_on & (types == _TYPE_OF["A", "CB"]))
    return atoms[is_methyl], kind_of_type[types[is_methyl]]


def parents(structure: Structure, types: np.ndarray) -> np.ndarray:
    """The row of the atom before each atom, on the way out from its residue's N.

    It is -1 where that atom is missing or has a twin, so it never matters which twin has which
    name. A last entry of -1 lets the array be applied again and again.
    """
    atoms = structure.protein_atoms
    residue, types = structure.residue[atoms], types[atoms]
    place = residue * _MOST_SLOTS + _SLOTS[types]
    by_slot = np.full(len(structure) * _MOST_SLOTS, -1)
    by_slot[place] = np.where((np.bincount(place)[place] == 1) & (types != OTHER_TYPE), atoms, -1)
    parent = np.full(len(structure.xyz) + 1, -1)
    parent[atoms] = by_slot[residue * _MOST_SLOTS + _SLOTS[_PARENT_TYPES[types]]]
    return parent


def torsions(structure: Structure, atoms: np.ndarray, parent: np.ndarray) -> np.ndarray:
    """The torsion in radians that places each of `atoms`; NaN without three `parents` in a row."""
    second, third = parent[parent[atoms]], parent[atoms]
    first = parent[second]
    bonds = np.diff(structure.xyz.take([first, second, third, atoms], 0), axis=0)
    before, after = np.cross(bonds[0], bonds[1]), np.cross(bonds[1], bonds[2])
    angle = np.arctan2(norm(bonds[1]) * dot(bonds[0], after), dot(before, after))
    return np.where(first < 0, np.nan, angle)
