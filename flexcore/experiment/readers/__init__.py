"""The table of readers. A file's content decides which one reads it, not its name."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ..records import Measurements
from . import (
    chimerax,
    cpptraj,
    dynamics_center,
    gromacs,
    modelfree,
    nmrstar,
    relax,
    saved,
    tables,
    talos,
    workbook,
)
from .source import Source


class Reader(NamedTuple):
    """A row of the table: a format's name, whether a file is in it, and the lists in that file."""

    name: str
    recognises: Callable[[Source], bool]
    read: Callable[[Source], list[Measurements]]


READERS = [
    Reader("Excel workbook", workbook.recognises, workbook.read),  # first: it is not text
    Reader("JSON", saved.recognises, saved.read),
    Reader("Modelfree", modelfree.recognises, modelfree.read),
    Reader("NMR-STAR", nmrstar.recognises, nmrstar.read),
    Reader("ChimeraX attributes", chimerax.recognises, chimerax.read),
    Reader("GROMACS", gromacs.recognises, gromacs.read),
    Reader("cpptraj", cpptraj.recognises, cpptraj.read),
    Reader("TALOS-N", talos.recognises, talos.read),
    Reader("relax", relax.recognises, relax.read),
    Reader("Dynamics Center", dynamics_center.recognises, dynamics_center.read),
]


def read_lists(source: Source) -> list[Measurements]:
    """A file's lists, by the first of `READERS` that recognises it, or else as a plain table."""
    for reader in READERS:
        if reader.recognises(source):
            return reader.read(source)
    return tables.read(source)
