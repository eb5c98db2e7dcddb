"""Named selections from masks of atoms, with no user text put into an expression."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from flexcore.errors import FlexError

from .table import Batch

_SPARE_FLAGS = range(8, 24)  # the atom flags that PyMOL itself has no use for


def check_name(name: str, _self: Any) -> None:
    """Refuse what cannot name a new selection."""
    if not name or _self.get_legal_name(name) != name or name.lower() in ("all", "none"):
        raise FlexError(f"{name!r} cannot name a selection; use letters, digits and _")
    if name.lower() in map(str.lower, _self.get_names("objects")):
        raise FlexError(
            f"{name} is an object; give the selection another name first: flex_select NAME, {name}"
        )


def select_atoms(name: str, batch: Batch, chosen: Mapping[str, np.ndarray]) -> int:
    """Make a selection of each named object's `chosen` atoms, and return their count.

    They are flagged for a moment, as merging a selection for each object takes quadratic time.
    """
    cmd, wanted = batch.cmd, np.zeros(batch.size, np.int64)
    for source, mask in chosen.items():
        wanted[batch.tables[source].span] = mask
    with cmd.lockcm:
        batch.check_unchanged()
        flag = next((flag for flag in _SPARE_FLAGS if not cmd.count_atoms(f"flag {flag}")), None)
        if flag is None:
            raise FlexError("atom flags 8 to 23 are all in use; clear one with the command flag")
        space = {"bit": iter((wanted << flag).tolist()).__next__}
        try:
            cmd.alter(batch.expression, "flags |= bit()", space=space)
            return cmd.select(name, f"flag {flag}", enable=1)
        finally:
            cmd.flag(flag, "all", "clear", quiet=1)
