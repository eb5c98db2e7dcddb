"""Residue and atom names, as the PDB, Amber, CHARMM and GROMACS spell them."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

LETTERS = "ACDEFGHIKLMNPQRSTVWYX"
UNKNOWN = LETTERS.index("X")
_STANDARD = "ALA CYS ASP GLU PHE GLY HIS ILE LYS LEU MET ASN PRO GLN ARG SER THR VAL TRP TYR UNK"
THREE_LETTERS = _STANDARD.split()

CLASSES = {"positive": "HKR", "negative": "DE", "polar": "CNQSTY", "non-polar": "AFGILMPVW"}

_VARIANTS = {
    "A": "DAL AIB ABA AYA",
    "C": "CYX CYM CYS1 CYS2 CYSH CSO CSD CSS CSX CME CAS OCS SMC SEC DCY YCM",
    "D": "ASH ASPH ASPP ASP1 DAS BHD",
    "E": "GLH GLUH GLUP GLU1 PCA CGU DGL",
    "F": "DPN PHI MEA",
    "G": "SAR GL3",
    "H": "HID HIE HIP HSD HSE HSP HISA HISB HISD HISE HISH HIS1 HIC NEP DHI",
    "I": "DIL",
    "K": "LYN LSN LYP LYSH MLY MLZ M3L ALY KCX LLP DLY ORN",
    "L": "DLE NLE MLE",
    "M": "MSE FME MHO SME CXM MED",
    "N": "ASN1 MEN DSG",
    "P": "HYP DPR",
    "Q": "DGN",
    "R": "ARN ARGN DAR AGM CIR",
    "S": "SEP SAC DSN",
    "T": "TPO DTH",
    "V": "DVA MVA",
    "W": "DTR TRO",
    "Y": "PTR TYS TYM TPQ DTY",
}
_TYPES = {name: number for number, name in enumerate(THREE_LETTERS)}
_TYPES.update({n: LETTERS.index(k) for k, names in _VARIANTS.items() for n in names.split()})
# Amber ports mark terminal residues with a prefix: NALA, CHIE.
_TYPES.update({end + n: t for n, t in list(_TYPES.items()) for end in "NC" if len(n) == 3})

_WATER = "HOH DOD H2O WAT SOL TIP TIP3 TIP4 TIP5 TP3 TP4 T3P T4P T5P SPC SPCE OPC HO4 HO5"
_SALT = "NA CL K NA+ CL- K+ SOD CLA POT"
_MARKERS = "DUM PSD UNX"
IGNORED_RESIDUES = frozenset(f"{_WATER} {_SALT} {_MARKERS}".split())
IGNORED_ELEMENTS = frozenset(["H", "D", "X", "LP", "EP", "PS"])
NON_METALS = ("C", "N", "O", "S", "P", "SE", "F", "CL", "BR", "I", "B")

ATOM_ALIASES = {"OT1": "O", "OC1": "O", "O1": "O", "OT2": "OXT", "OC2": "OXT", "O2": "OXT"}


def residue_type(name: str) -> int:
    """Index into `LETTERS` of an amino acid or its variant, and -1 for any other name."""
    return _TYPES.get(name.upper(), -1)


def letters_of(names: Iterable[str]) -> np.ndarray:
    """Indices into `LETTERS` of residue names; `UNKNOWN` for what is no amino acid."""
    return np.array([_TYPES.get(name.upper(), UNKNOWN) for name in names], np.intp)


def amino_acid_element(name: str, stated: str) -> str:
    """Element of an atom in an amino acid, where CA, CD, HG and NE are never metals or gases."""
    if name == "SE" or (name == stated and name in ("CL", "BR", "AS")):
        return name
    first = name.lstrip("0123456789")[:1]
    return first if first and first in "CNOSPFIB" else "H"
