"""Setting up a second PyMOL for ray-traced pictures."""

from __future__ import annotations

import io
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import Any

import numpy as np
import pymol2
from pymol.setting import get_name_list

from flexcore import progress
from flexcore.errors import require

from ..session.hooks import session_of

_TRACING = {
    "ray_opaque_background": 0,
    "antialias": 2,
    "hash_max": 400,
    "ray_hint_camera": 3,
    "ray_oversample_cutoff": 0,  # four rays a pixel are smooth; more at each edge double the time
    "auto_zoom": 0,
}
_LOOK = {
    "orthoscopic": 1,
    "ray_shadow": 0,
    "depth_cue": 0,
    "ray_trace_fog": 0,
    "specular": 0.15,
    "ambient": 0.35,
    "cartoon_smooth_loops": 0,
    "cartoon_discrete_colors": 0,
    "cartoon_loop_radius": 0.28,
    "stick_radius": 0.16,
}
_SHAPES = ("cartoon_", "stick_", "sphere_", "surface_", "transparency", "label_size")
_MOST_IN_DETAIL = 100_000  # atoms; with more, a residue is a pixel or two
_COARSE = {
    "cartoon_sampling": 2,
    "cartoon_loop_quality": 4,
    "cartoon_oval_quality": 6,
    "cartoon_putty_quality": 5,
}
_POLL = 0.2  # seconds between reports of progress


@contextmanager
def second_pymol(_self: Any) -> Iterator[Any]:
    """The `cmd` of a new PyMOL without a window."""
    studio = pymol2.PyMOL()
    # PyMOL takes the thread that last started one for the thread of its window.
    _self._call_in_gui_thread(studio.start)
    scene = studio.cmd
    # These would otherwise be the first PyMOL's, and wait for its window.
    scene._call_in_gui_thread = scene._call_with_opengl_context = lambda work: work()
    try:
        yield scene
    finally:
        studio.stop()


def _session(_self: Any, names: str = "", partial: bool = False) -> dict[str, Any]:
    """PyMOL's session, without the plugin's results, which take long to pack."""
    session = session_of(_self)
    session.is_saved = False
    try:
        return dict(_self.get_session(names, partial=int(partial)))
    finally:
        session.is_saved = True


def _set_up(settings: Mapping[str, Any], _self: Any, scene: Any) -> None:
    # Not "all": the two PyMOLs share the switches of their Python modules.
    scene.feedback("disable", "executive ray", "everything")
    threads = _self.get_setting_int("max_threads")
    for setting, value in {**_TRACING, **settings, "max_threads": threads}.items():
        scene.set(setting, value)


def copy_objects(names: Sequence[str], _self: Any, scene: Any) -> None:
    """Put copies of objects into the second PyMOL, `scene`, and light it."""
    scene.set_session(_session(_self, " ".join(names), partial=True), partial=1)
    _set_up({**_LOOK, **_users_shapes(_self, scene)}, _self, scene)


def _users_shapes(_self: Any, scene: Any) -> dict[str, str]:
    """The global settings of representations that the user has changed, but for colours."""
    names = (name for name in get_name_list() if name.startswith(_SHAPES) and "color" not in name)
    return {name: _self.get(name) for name in names if _self.get(name) != scene.get(name)}


def copy_session(_self: Any, scene: Any) -> None:
    """Make the second PyMOL, `scene`, the same as the user's, but for a white page."""
    session = _session(_self)
    session.pop("wizard", None)
    scene.set_session(session)
    for margin in ("internal_gui", "internal_feedback", "seq_view", "movie_panel"):
        scene.set(margin, 0)
    scene._pymol.reshape(*_self.get_viewport(), 1)  # labels and lines are sized by the viewport
    scene.set_view(_self.get_view())
    _set_up({"bg_rgb": "white", "bg_gradient": 0, "bg_image_filename": ""}, _self, scene)
    if _is_white("label_color", _self) and not _is_white("bg_rgb", _self):
        scene.set("label_color", "black")


def _is_white(setting: str, _self: Any) -> bool:
    return bool(_self.get(setting).lower() in ("white", "0xffffff"))


def suit_detail(scene: Any) -> None:
    """Draw a huge scene coarsely. PyMOL does so by each object's atoms, but not its states."""
    shown = 0
    for name in scene.get_object_list("all") or ():
        if scene.get_setting_boolean("all_states", name):
            shown += scene.count_atoms(f"%{name}") * scene.count_states(name)
    if max(shown, scene.count_atoms("enabled")) > _MOST_IN_DETAIL:
        for setting, value in _COARSE.items():
            scene.set(setting, value)


def ray_trace(pixels: tuple[int, int], scene: Any) -> np.ndarray:
    """The scene as bytes of red, green, blue and opacity, shape (height, width, 4).

    It is traced on another thread, so that this one can report progress and be cancelled.
    """
    with ThreadPoolExecutor(1) as tracer:
        try:
            built = tracer.submit(scene.refresh)  # which has a count of progress of its own
            while not wait([built], _POLL).done:
                progress.report(0)
            png, done = tracer.submit(scene.png, None, *pixels, ray=1), 0.0
            while not wait([png], _POLL).done:
                done = max(done, min(scene.get_progress(), 1))
                progress.report(done)
        except BaseException:
            scene.interrupt()
            raise
    return np.asarray(require("PIL.Image", "Ray tracing").open(io.BytesIO(png.result())))


def aim_camera(centre: np.ndarray, extent: np.ndarray, pixels: tuple[int, int], scene: Any) -> None:
    """Fill a picture with a box, whose `centre` and `extent` in Å are on the camera's axes."""
    rotation = scene.get_view()[:9]
    tall, field = max(extent[1], extent[0] * pixels[1] / pixels[0]), 10.0
    distance = tall / 2 / np.tan(np.radians(field / 2))
    depth = (max(distance - extent[2], 1), distance + extent[2])
    scene.set("field_of_view", field)
    scene.set_view(
        (*rotation, 0, 0, -distance, *(np.reshape(rotation, (3, 3)) @ centre), *depth, field)
    )
