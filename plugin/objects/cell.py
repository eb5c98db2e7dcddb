"""An object's unit cell and periodic box."""

from __future__ import annotations

from typing import Any

import numpy as np
from pymol import xray

from flexcore.errors import FlexError
from flexcore.structure.boxes import periodic_box
from flexcore.structure.crystal import Crystal, space_group_setting


def crystal_of(name: str, state: int, _self: Any) -> Crystal:
    """The crystal of an object in a state, counting from 1. Raises if it has none that holds."""
    symmetry = _self.get_symmetry(name)
    if not symmetry or min(symmetry[:3]) <= 1:
        raise FlexError("it has no unit cell, or only a placeholder; use crystal=0")
    if not np.allclose(_self.get_object_matrix(name, state), np.eye(4).ravel(), atol=1e-3):
        raise FlexError(
            "it was moved or aligned, so its unit cell no longer fits; "
            "load it again and predict before moving it, or use crystal=0"
        )
    operators = xray.sg_sym_to_mat_list(space_group_setting(symmetry[6], tuple(symmetry[:6])))
    if not operators:
        raise FlexError(f"the space group {symmetry[6]!r} is unknown; mend it with set_symmetry")
    return Crystal(tuple(symmetry[:6]), np.array(operators, float))


def box_of(name: str, state: int, _self: Any) -> tuple[float, ...] | None:
    """A state's cell (a, b, c in Å, then three angles) if it may be a simulation's box."""
    symmetry = _self.get_symmetry(name, state)
    return periodic_box(symmetry[:6], symmetry[6]) if symmetry else None
