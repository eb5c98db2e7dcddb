"""What the panel reads from PyMOL.

Evaluating a selection empties PyMOL's object list until its next redraw, and clicks on the list
are lost meanwhile. A bare name is looked up, not evaluated, so what runs on a timer passes only
bare names, and `painting`, which cannot, has the list redrawn.
"""

from __future__ import annotations

import zlib
from typing import NamedTuple

from pymol import cmd

from flexcore.errors import FlexError
from flexcore.plots.profiles import Track
from flexcore.profiles.scales import Scale

from ..actions.updating import can_be_made_again, is_stale
from ..display import charts, putty
from ..session import views
from ..session.workspace import Workspace


class Painting(NamedTuple):
    """What an object shows. With `needs_update`, an edit has outdated it or a result beside it."""

    track: Track
    scale: Scale
    is_putty: bool
    needs_update: bool


def molecules() -> list[str]:
    return [
        name for name in cmd.get_names("public_objects") if cmd.get_type(name) == "object:molecule"
    ]


def painting(name: str) -> Painting | None:
    try:
        return _painting(name)
    finally:
        cmd.refresh_wizard()  # the one call that redraws the object list


def _painting(name: str) -> Painting | None:
    workspace = Workspace(cmd)
    [target] = workspace.objects(f"%{name}")
    shown = views.shown(target)
    if not shown:
        return None
    view = views.foremost(shown)
    results = [link.result for plotted in (view, *charts.beside(view)) for link in plotted.links]
    stale = [result for result in results if is_stale(workspace, target.holdings, result)]
    if not all(map(can_be_made_again, stale)):
        raise FlexError(f"{name} was edited after its {view.quantity.name} was made; make it again")
    is_putty = bool((target.table.columns.cartoon == putty.CARTOON).any())
    return Painting(charts.track(view), view.result.scale, is_putty, bool(stale))


def glance(name: str) -> int:
    """A number that changes when the atoms of an object or a named selection do."""
    xyz = cmd.get_coords(name, -1)
    return 0 if xyz is None else zlib.crc32(xyz.tobytes())


def picks() -> list[str]:
    """The names of the visible selection and of the last pick."""
    names = cmd.get_names("public_selections", enabled_only=1)
    if "pk1" in cmd.get_names("selections"):
        names.append("pk1")
    return names


def picked_residues(name: str) -> set[tuple[str, str, str]]:
    """The (segi, chain, resi) of an object's residues that are among the `picks`."""
    found: set[tuple[str, str, str, str]] = set()
    for pick in picks():
        cmd.iterate(pick, "_ = add((model, segi, chain, resi))", space={"add": found.add})
    return {residue[1:] for residue in found if residue[0] == name}
