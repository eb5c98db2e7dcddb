"""Named selections from masks of atoms, with no user text put into an expression."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from flexcore.errors import FlexError

from .table import Batch

_FLAG = 23  # one of the atom flags that PyMOL leaves to its users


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
        pinned, own = cmd.get_unused_name("_flex"), list[int]()
        cmd.select(pinned, batch.expression, enable=0)
        space = {"keep": own.append, "flag": iter((wanted << _FLAG).tolist()).__next__}
        try:
            cmd.alter(
                pinned, f"_ = keep(flags); flags = flags & ~{1 << _FLAG} | flag()", space=space
            )
            return cmd.select(name, f"{pinned} and flag {_FLAG}", enable=1)
        finally:
            cmd.alter(pinned, "flags = next(own, flags)", space={"own": iter(own)})
            cmd.delete(pinned)
