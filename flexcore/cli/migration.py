"""Output folders of release 0.1.0, whose ledger has format 1.

That ledger lists what was planned, whether or not it was written. So a file at a listed name
counts as finished only if it reads as what 0.1.0 writes.
"""

from __future__ import annotations

import json
import re
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from ..files import split_name
from ..io.structures import read_structure
from .ledger import Entry, digest_of, stamp_of

_HEADINGS = "object segi chain resi resn value uncertainty spread observable quantity model version"


def entries_of_format_1(folder: Path, planned: dict[str, list[Any]]) -> list[Entry]:
    """The finished outputs. `planned` gives each output's [input, size, time, version]."""
    entries, names_of_file = [], Counter(_identity(folder / output) for output in planned)
    for output, (source, *stamp, version) in planned.items():
        path = folder / output
        # On Windows and macOS, A.s2.csv and a.s2.csv were one file, from either input.
        if not path.is_file() or names_of_file[_identity(path)] > 1:
            continue
        after_stem = path.name.removeprefix(split_name(source)[0])
        ending = re.sub(r"^-\d+", "", after_stem)
        entry = Entry(output, ending, digest_of(path.read_bytes()), source, stamp, version)
        if _is_output(path, entry):
            entries.append(entry)
    return entries


def _identity(path: Path) -> tuple[str, int]:
    return str(path).casefold(), path.stat().st_ino if path.exists() else 0


def _is_output(path: Path, entry: Entry) -> bool:
    try:
        if path.suffix in (".pdb", ".cif"):
            return _is_painted_copy(path, entry)
        return _is_table(path.read_text(encoding="utf-8"), path.suffix, entry.version)
    except (ValueError, LookupError, TypeError):
        return False


def _is_table(text: str, suffix: str, version: str) -> bool:
    if suffix == ".json":
        return json.loads(text)["version"] == version
    if suffix == ".defattr":
        return text.startswith(f"# pymol-flex {version}\n")
    separator = "\t" if suffix == ".tsv" else ","
    headings = _HEADINGS.replace(" ", separator)
    return text.startswith(f"{headings}\n") and text.endswith(f"{separator}{version}\n")


def _is_painted_copy(path: Path, entry: Entry) -> bool:
    """Whether a structure has one B in each amino acid, and is its input but for B."""
    written, source = read_structure(path), Path(entry.source)
    if not any(map(_has_one_b_a_residue, written.parsed)):
        return False
    if stamp_of(source) != entry.stamp:  # the input is no longer there to compare with
        return True
    ours, theirs = written.flat, read_structure(source).flat
    same_atoms = ours.pos.shape == theirs.pos.shape and np.allclose(ours.pos, theirs.pos, atol=0.01)
    return same_atoms and not np.array_equal(ours.b_iso, theirs.b_iso)


def _has_one_b_a_residue(model: Any) -> bool:
    uniform = [
        len({atom.b_iso for atom in residue}) == 1
        for chain in model
        for residue in chain
        if residue.find_atom("CA", "*")
    ]
    return 2 * sum(uniform) > len(uniform)
