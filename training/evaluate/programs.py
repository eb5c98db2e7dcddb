"""Other programs, run on what flexcore sees. The tests compare results, the benchmarks time."""

from __future__ import annotations

import subprocess
from pathlib import Path

import numpy as np

from flexcore.errors import require
from flexcore.structure import Structure
from flexcore.structure.chemistry import THREE_LETTERS

_HEADER = (
    f"{'HEADER':<80}\nCRYST1    1.000    1.000    1.000  90.00  90.00  90.00 P 1           1\n"
)
_CHAINS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"


def write_for_mkdssp(structure: Structure, path: Path) -> None:
    """The protein as a plain PDB file, numbered by row, so that the output maps back."""
    lines: list[str] = []
    for atom in sorted(np.flatnonzero(structure.residue >= 0), key=structure.residue.__getitem__):
        row, element = structure.residue[atom], structure.element[atom]
        place = f"{THREE_LETTERS[structure.letter[row]]} {_CHAINS[structure.chain[row]]}{row + 1:4}"
        xyz = "{:8.3f}{:8.3f}{:8.3f}".format(*structure.xyz[atom])
        start = f"ATOM  {len(lines) + 1:5}  {structure.name[atom]:<3.3}"
        lines.append(f"{start} {place}    {xyz}  1.00  0.00{element:>12}\n")
    path.write_text(_HEADER + "".join(lines) + "END\n")


def mkdssp(path: Path) -> dict[int, str]:
    """mkdssp's state for each row, with its P counted as loop."""
    command = ["mkdssp", "--output-format=dssp", str(path)]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    lines = text[text.index("  #  RESIDUE") :].splitlines()[1:]
    return {
        int(line[5:10]) - 1: "L" if line[16] in " P" else line[16]
        for line in lines
        if line[13] != "!"
    }


def freesasa(xyz: np.ndarray, radius: np.ndarray) -> np.ndarray:
    """Each atom's area by FreeSASA's default Lee-Richards method."""
    result = require("freesasa", "The FreeSASA peer").calcCoord(xyz.ravel(), radius)
    return np.array([result.atomArea(i) for i in range(len(xyz))])
