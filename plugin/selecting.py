"""Named selections from masks of atoms, with no user text put into an expression."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from flexcore.errors import FlexError

from .table import Table


def check_name(name: str, _self: Any) -> None:
    if not name or _self.get_legal_name(name) != name or name.lower() in ("all", "none"):
        raise FlexError(f"{name!r} cannot name a selection; use letters, digits and _")
    if name.lower() in map(str.lower, _self.get_names("objects")):
        raise FlexError(
            f"{name} is an object; give the selection another name first: flex_select NAME, {name}"
        )


def select_atoms(name: str, chosen: Sequence[tuple[Table, np.ndarray]], _self: Any) -> int:
    indices = [(table.name, table.indices[mask].tolist()) for table, mask in chosen]
    part = _self.get_unused_name("_flex")
    _self.select(name, "none")
    for source, atoms in indices:
        if atoms:
            _self.select_list(part, source, atoms, mode="index")
            _self.select(name, f"%{name} or %{part}")
    _self.delete(part)
    return _self.select(name, f"%{name}", enable=1)
