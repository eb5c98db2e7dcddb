"""The two ways of picturing results in a second PyMOL: portraits, and the user's own scene."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import numpy as np
from pymol import CmdException

from flexcore.analysis.differences import pair_residues
from flexcore.errors import FlexError
from flexcore.plots.bars import Bar
from flexcore.profiles.profile import Profile

from ..session.targets import Target
from ..session.views import View
from . import legend
from .copies import Copy
from .studio import aim_camera, copy_objects, copy_session, ray_trace, suit_detail

Subject = Sequence[View]  # what one panel shows
_ROOM = 6  # Å around the atoms, for the cartoon
_FEWEST_PAIRS = 10  # of residues, for a superposition
_DRAWN = "rep cartoon and name CA+P+O5'+O3' or rep sticks or rep spheres or rep surface"
_ALL_STATES = 0


class Turn(NamedTuple):
    """A rotation about an axis of the screen."""

    axis: str = "y"
    degrees: float = 0


@contextmanager
def _turned(turn: Turn, scene: Any) -> Iterator[None]:
    view = scene.get_view()
    scene.turn(*turn)
    yield
    scene.set_view(view)


class Portraits:
    """Each object alone and whole, all from one side and at one magnification.

    Attributes
    ----------
    aspect : the height of a picture over its width
    """

    def __init__(
        self,
        subjects: Sequence[Subject],
        bars: Mapping[str, Bar],
        turns: Sequence[Turn],
        _self: Any,
        scene: Any,
    ) -> None:
        self._views, self._bars, self._scene = [view for (view,) in subjects], bars, scene
        targets = {view.target.name: view.target for view in self._views}
        copy_objects(list(targets), _self, scene)
        self._copies = {name: Copy(target, scene) for name, target in targets.items()}
        self._states = {name: _show_states(target, scene) for name, target in targets.items()}
        suit_detail(scene)
        self._line_up()
        self._points = [self._drawn_points(view) for view in self._views]
        first = self._views[0].target.name
        scene.orient(f"%{first} and name CA and not elem Ca and rep cartoon", self._states[first])
        extents = []
        for turn in turns:
            with _turned(turn, scene):
                extents += [np.ptp(self._on_camera(points), axis=0) for points in self._points]
        self._extent = np.max(extents, 0) + _ROOM
        width, height, _ = self._extent
        self.aspect = min(height / width, 1.2)

    def _line_up(self) -> None:
        """Superpose relatives on the first object."""
        first, *others = {view.target.name: view for view in self._views}.values()
        for view in others:
            if _are_related(first, view):
                mobile, fixed = (f"%{v.target.name} and name CA" for v in (view, first))
                own, firsts = (v.target.table.state_in_view for v in (view, first))
                with suppress(CmdException):  # too few pairs are left: it stays as it lies
                    self._scene.align(mobile, fixed, mobile_state=own, target_state=firsts)

    def _drawn_points(self, view: View) -> np.ndarray:
        name = view.target.name
        self._copies[name].paint(view, self._bars, is_portrait=True)
        xyz = self._scene.get_coords(f"%{name} and ({_DRAWN})", self._states[name])
        if xyz is None:
            raise FlexError(f"{name} has none of the selected atoms in this state; go to another")
        return xyz[np.isfinite(xyz).all(1)]

    def _on_camera(self, points: np.ndarray) -> np.ndarray:
        return points @ np.reshape(self._scene.get_view()[:9], (3, 3))

    def picture(self, subject: int, turn: Turn, pixels: tuple[int, int]) -> np.ndarray:
        """One subject, as red, green, blue and opacity of shape (height, width, 4)."""
        view, scene = self._views[subject], self._scene
        self._copies[view.target.name].paint(view, self._bars, is_portrait=True)
        scene.disable("all")
        scene.enable(view.target.name, parents=1)
        with _turned(turn, scene):
            points = self._on_camera(self._points[subject])
            aim_camera((points.min(0) + points.max(0)) / 2, self._extent, pixels, scene)
            return ray_trace(pixels, scene)


def _show_states(target: Target, scene: Any) -> int:
    """Show the state in view, or all of them if they are an assembly's copies; return which."""
    scene.set("state", target.table.state_in_view, target.name)
    if target.table.state_count > 1 and target.molecule.copies:
        scene.set("all_states", 1, target.name)
    if scene.get_setting_boolean("all_states", target.name):
        return _ALL_STATES
    return target.table.state_in_view


def _are_related(first: View, second: View) -> bool:
    try:
        return len(pair_residues(_residues(first), _residues(second))[0]) >= _FEWEST_PAIRS
    except FlexError:
        return False


def _residues(view: View) -> Profile:
    """Those of its oldest result, which lies under any on methyl groups."""
    return View(view.target, view.links[-1:]).profile.by_residue()


class UsersScene:
    """All that the viewer shows, with its camera and settings, but on a clear background.

    Attributes
    ----------
    aspect : the height of the viewer over its width
    """

    def __init__(
        self, subjects: Sequence[Subject], bars: Mapping[str, Bar], _self: Any, scene: Any
    ) -> None:
        self._subjects, self._bars, self._scene = subjects, bars, scene
        copy_session(_self, scene)
        legend.remove(scene)
        targets = {view.target.name: view.target for views in subjects for view in views}
        self._copies = {name: Copy(target, scene) for name, target in targets.items()}
        for name in targets.keys() - set(_self.get_object_list("enabled") or ()):
            scene.enable(name, parents=1)
        suit_detail(scene)
        width, height = _self.get_viewport()
        self.aspect = height / width

    def picture(self, subject: int, turn: Turn, pixels: tuple[int, int]) -> np.ndarray:
        """One subject, as red, green, blue and opacity of shape (height, width, 4)."""
        for view in self._subjects[subject]:
            self._copies[view.target.name].paint(view, self._bars, is_portrait=False)
        # In a frame of another shape, the picture keeps the viewer's, so that nothing is cut off.
        width, height = pixels
        fitted = min(width, round(height / self.aspect)), min(height, round(width * self.aspect))
        with _turned(turn, self._scene):
            picture = ray_trace(fitted, self._scene)
        across, down = np.subtract(pixels, fitted)
        edges = [(spare // 2, spare - spare // 2) for spare in (down, across, 0)]
        return np.pad(picture, edges)
