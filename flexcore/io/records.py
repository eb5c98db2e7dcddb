"""Values read from a file, before they are matched to a structure."""

from __future__ import annotations

from typing import NamedTuple


class Record(NamedTuple):
    resi: str
    value: float
    resn: str = ""
    error: float = float("nan")
    chain: str = ""
    segi: str = ""
    object: str = ""


class Measurements(NamedTuple):
    records: list[Record]
    quantity: str = ""  # its key, if the file says
    notes: tuple[str, ...] = ()
