"""From what a file holds to a `Profile` on a structure."""

from __future__ import annotations

import numpy as np

from ..experiment.matching import match
from ..experiment.records import Measurements
from ..profiles.profile import Profile
from ..profiles.quantities import S2
from ..structure import Structure
from .catalogue import find_quantity


def load_onto(
    found: Measurements,
    structure: Structure,
    chosen: np.ndarray,
    quantity: str = "",
    offset: int | None = None,
) -> Profile:
    """A file's values on the chains that have `chosen` residues; NaN where it has none.

    Parameters
    ----------
    chosen : bool array, shape (residues,)
    quantity : what the values are, in place of what the file says
    offset : added to the file's residue numbers, in place of a search by sequence
    """
    key = quantity.strip().lower() or found.quantity or S2.key
    return match(found, structure, chosen, find_quantity(key), offset)
