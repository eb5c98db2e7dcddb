"""Large inputs, built from small ones."""

from __future__ import annotations

import gzip
from pathlib import Path

import gemmi
import numpy as np
from pymol import cmd


def plain_pdb(source: Path, folder: Path) -> Path:
    """Uncompressed, so that the load which others are compared with is at its fastest."""
    target = folder / source.name.removesuffix(".gz")
    content = source.read_bytes()
    target.write_bytes(gzip.decompress(content) if source.suffix == ".gz" else content)
    return target


def assembly(source: Path, copies: int, folder: Path) -> Path:
    """The first BIOMT copies as one model, each copy a segment."""
    parsed = gemmi.read_structure(str(source))
    lines = []
    for number, operator in enumerate(parsed.assemblies[0].generators[0].operators[:copies]):
        copy = parsed.clone()
        copy[0].transform_pos_and_adp(operator.transform)
        atoms = (line for line in copy.make_pdb_string().splitlines() if line.startswith("ATOM"))
        lines += [f"{line[:72]}{number:<4}{line[76:]}\n" for line in atoms]
    target = folder / f"{copies} copies.pdb"
    target.write_text("".join(lines) + "END\n")
    return target


def add_states(name: str, count: int, noise: float = 0.0) -> None:
    """Shaken copies of an object's first state, up to `count` states."""
    xyz, rng = cmd.get_coordset(name), np.random.default_rng(0)
    for state in range(2, count + 1):
        cmd.load_coordset(xyz + rng.normal(0, noise, xyz.shape), name, state)
