"""The output of cpptraj's `atomicfluct ... byres`: fluctuations in Å, or B in Å²."""

from __future__ import annotations

from ...errors import FlexError
from ..records import Measurements
from . import tables
from .source import Source

_HEADINGS = r"^#(Res|Atom|Mask)[ \t,;]+(AtomicFlx|B-factors)\b"
# With a name for its data set, cpptraj heads the column so, but still writes 1.000 for 1.
_NAMED = r"^#(Res) +\S+.*\n +\d+\.000 "


def recognises(source: Source) -> bool:
    """Whether a file has cpptraj's headings."""
    return bool(source.find(_HEADINGS) or source.find(_NAMED))


def read(source: Source) -> list[Measurements]:
    """Its columns. Amber numbers the residues of all chains from 1, without gaps."""
    headings = source.find(_HEADINGS)
    if headings and headings[1].lower() != "res":
        raise FlexError("its values are not by residue; give atomicfluct the keyword byres")
    return [
        found.made_by("cpptraj")._replace(
            is_counted=True, unit=found.unit or (found.quantity.unit if found.quantity else "")
        )
        for found in tables.read(source)
    ]
