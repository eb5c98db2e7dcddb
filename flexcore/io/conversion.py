"""From PDB to mmCIF and back, through gemmi. What the other format cannot hold is refused."""

from __future__ import annotations

from typing import Any

from ..errors import FlexError


def as_pdb(parsed: Any) -> bytes:
    """A `gemmi.Structure` as a PDB file."""
    for model in parsed:
        for chain in model:
            _check_width("chain id", chain.name, 1)
            for residue in chain:
                _check_width("residue name", residue.name, 3)
                _check_width("atom name", max((atom.name for atom in residue), key=len), 4)
    return parsed.make_pdb_string().encode()


def as_cif(parsed: Any) -> bytes:
    """A `gemmi.Structure` as an mmCIF file."""
    copy = parsed.clone()
    copy.setup_entities()
    return copy.make_mmcif_document().as_string().encode()


def _check_width(what: str, name: str, width: int) -> None:
    if len(name) > width:
        raise FlexError(f"the {what} {name!r} is too long for a PDB file; use --format cif")
