"""Reading measured values onto objects."""

from __future__ import annotations

from typing import Any

from flexcore.analysis.loading import load_onto
from flexcore.experiment.readers import read_measurements
from flexcore.profiles.profile import Profile

from ..session.workspace import Workspace
from .publishing import Made, each, publish


def flex_load(
    file: str,
    selection: str,
    list: str,
    column: str,
    quantity: str,
    offset: int | None,
    color: bool,
    quiet: bool,
    _self: Any,
) -> Profile:
    found = read_measurements(file, list, column)
    made = each(
        Workspace(_self).proteins(selection),
        lambda t: Made(t, load_onto(found, t.molecule.structure, t.chosen, quantity, offset)),
    )
    return publish("flex_load", made, color, quiet)
