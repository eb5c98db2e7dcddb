"""Values read from a file, before they are matched to a structure."""

from __future__ import annotations

from typing import NamedTuple

from ..profiles import origins


class Record(NamedTuple):
    """One value. Text that the file does not give is empty; `atom` is for per-atom values."""

    resi: str
    value: float
    resn: str = ""
    error: float = float("nan")
    chain: str = ""
    segi: str = ""
    object: str = ""
    atom: str = ""
    model: str = "measured"
    origin: str = origins.LOADED


class Measurements(NamedTuple):
    """What a reader found in a file."""

    records: list[Record]
    quantity: str = ""  # its key, if the file says
    notes: tuple[str, ...] = ()
