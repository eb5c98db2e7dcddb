"""Setting up a second PyMOL for ray-traced pictures."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..session.hooks import session_of

_LOOK = {
    "ray_opaque_background": 0,
    "orthoscopic": 1,
    "antialias": 2,
    "hash_max": 250,
    "ray_shadow": 0,
    "depth_cue": 0,
    "ray_trace_fog": 0,
    "specular": 0.15,
    "ambient": 0.35,
    "cartoon_smooth_loops": 0,
    "cartoon_discrete_colors": 0,
    "cartoon_loop_radius": 0.28,
    "auto_zoom": 0,
}


def copy_objects(names: Sequence[str], _self: Any, scene: Any) -> None:
    """Put copies of objects into the second PyMOL, `scene`, and light it."""
    session = session_of(_self)
    session.is_saved = False
    try:
        scene.set_session(_self.get_session(" ".join(names), partial=1), partial=1)
    finally:
        session.is_saved = True
    for setting, value in _LOOK.items():
        scene.set(setting, value)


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
