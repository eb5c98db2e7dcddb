"""Values read from a file, before they are matched to a structure."""

from __future__ import annotations

import math
from typing import NamedTuple

from ..profiles import origins
from ..profiles.quantities import Quantity

MEASURED = "measured"
FROM_SHIFTS = "derived from shifts by {}"


class Record(NamedTuple):
    """One value. Text that the file does not give is empty.

    Attributes
    ----------
    resi : the residue's number, with any insertion code
    resn : its three-letter name
    atom : as the file spells it
    molecule : the file's name for a molecule whose chain id it does not know
    copy : which of how many molecules that is, counted from 0, if they get a chain each
    model, origin, spread, observable : as in a `Profile`
    """

    resi: str
    value: float
    resn: str = ""
    error: float = math.nan
    chain: str = ""
    segi: str = ""
    object: str = ""
    atom: str = ""
    molecule: str = ""
    copy: tuple[int, int] = (0, 1)
    model: str = MEASURED
    origin: str = origins.LOADED
    spread: float = math.nan
    observable: bool = True


class Measurements(NamedTuple):
    """One list or column of a file.

    Attributes
    ----------
    quantity : what the values are, if the file says
    name : what `list=` calls it
    unit : the one that the values are in, if the file says
    is_inverse : whether they are the quantity's reciprocal, as T1 is of R1
    field : the ¹H frequency in MHz, if the file says
    conditions : equal for the lists that were measured on one sample
    is_counted : whether its numbers count the residues from 1, whatever a structure calls them
    version : of the pymol-flex that saved it, if one did
    fault : why it cannot be used. Only who asks for this list needs to know.
    """

    records: list[Record]
    quantity: Quantity | None = None
    name: str = ""
    unit: str = ""
    is_inverse: bool = False
    field: float | None = None
    conditions: str = ""
    is_counted: bool = False
    version: str = ""
    fault: str = ""
    notes: tuple[str, ...] = ()

    def noting(self, *notes: str) -> Measurements:
        """The list with further notes."""
        return self._replace(notes=(*self.notes, *notes))

    def made_by(self, model: str) -> Measurements:
        """The list with each record credited to `model`."""
        return self._replace(records=[record._replace(model=model) for record in self.records])
