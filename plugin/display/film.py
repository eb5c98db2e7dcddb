"""An animation's frames as pictures, ray-traced in a second PyMOL to leave the user's alone."""

from __future__ import annotations

from typing import Any

import numpy as np

from flexcore import progress

from .animation import Draft
from .studio import aim_camera, copy_objects, second_pymol

PIXELS = (800, 608)  # video encoders like multiples of 16
_MARGIN = 10.0  # Å of room for the cartoon and the arrows


def pictures(draft: Draft, _self: Any) -> list[bytes]:
    """Each state as a PNG on white, seen from the side that the viewer shows."""
    with second_pymol(_self) as scene:
        copy_objects([name for name in draft if name], _self, scene)
        scene.set_view(_self.get_view())
        scene.enable("all")
        scene.bg_color("white")
        scene.set("ray_opaque_background", 1)
        states = range(1, scene.count_states(draft.name) + 1)
        frames = [scene.get_coords(f"%{draft.name}", state) for state in states]
        axes = np.reshape(scene.get_view()[:9], (3, 3))
        low = np.min([np.nanmin(xyz @ axes, 0) for xyz in frames], 0)
        high = np.max([np.nanmax(xyz @ axes, 0) for xyz in frames], 0)
        aim_camera((low + high) / 2, high - low + _MARGIN, PIXELS, scene)

        traced: dict[bytes, bytes] = {}  # the way back passes through the same frames
        for state in progress.tracked(states):
            key = frames[state - 1].tobytes()
            if key not in traced:
                scene.frame(state)
                traced[key] = scene.png(None, *PIXELS, ray=1)
        return [traced[xyz.tobytes()] for xyz in frames]
