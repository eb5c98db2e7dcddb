"""Ray-traced figures, made in a second PyMOL so that the user's own is never touched."""

from __future__ import annotations

import io
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pymol2

from flexcore import progress
from flexcore.analysis.differences import pair_residues
from flexcore.errors import FlexError, require
from flexcore.plots.plate import margin, plate
from flexcore.profiles.profile import join
from flexcore.profiles.scales import Scale

from ..objects.selections import select_atoms
from ..objects.settings import set_putty_settings
from ..objects.table import CARTOON_BIT, Batch, Table
from ..session.views import View
from . import putty
from .charts import track
from .paint import colours_of
from .studio import aim_camera, copy_objects

MOST_OBJECTS, MOST_PIXELS = 8, 50_000_000
_PER_INCH = {"in": 1, "cm": 2.54, "mm": 25.4}


class Request(NamedTuple):
    width: Any
    height: Any
    dpi: int
    profile: bool
    orient: bool


def compose(found: Sequence[View], request: Request, _self: Any) -> Any:
    """The matplotlib figure."""
    require("matplotlib", "flex_figure")
    quantity, dpi = join([view.profile for view in found]).quantity, request.dpi
    if len(found) > MOST_OBJECTS:
        raise FlexError(
            f"a figure holds at most {MOST_OBJECTS} objects; select fewer than {len(found)}"
        )
    if not 30 <= dpi <= 2400:
        raise FlexError(f"dpi must be from 30 to 2400, not {dpi}")
    scales = [link.result.scale for item in found for link in item.links]
    scale = Scale(scales[0].colours, min(s.low for s in scales), max(s.high for s in scales))
    tracks = list(map(track, found)) if request.profile else []
    wide = len(found) > 1 or request.profile
    width = _inches(request.width or ("175mm" if wide else "85mm"), "width", dpi)
    rest, share = margin(len(found), len(tracks)), width / len(found)

    with pymol2.PyMOL() as studio:
        scene = studio.cmd
        names = _copy_painted(found, scale, _self, scene)
        if request.orient:
            _line_up(found, scene)
            scene.orient(f"%{names[0]} and rep cartoon")
        else:
            scene.set_view(_self.get_view())
        boxes = [_box(name, scene) for name in names]
        extent = np.max([high - low for low, high in boxes], 0) + 6  # Å of room for the cartoon
        natural = min(share * extent[1] / extent[0], 1.2 * share, 3.4) + rest
        height = (
            _inches(request.height, "height", dpi) if request.height else round(natural * dpi) / dpi
        )
        if height - rest < 0.3 or width * height * dpi**2 > MOST_PIXELS:
            raise FlexError(
                f"the figure must be over {rest + 0.3:.1f}in high for its labels, and under "
                f"{MOST_PIXELS // 10**6} megapixels; change its size or dpi"
            )
        pixels = round(share * dpi), round((height - rest) * dpi)
        pictures = {
            name: _picture(name, np.mean(box, 0), extent, pixels, scene)
            for name, box in progress.tracked(list(zip(names, boxes)))
        }
    # The slight excess keeps matplotlib from rounding a pixel away.
    return plate(pictures, quantity, scale, tracks, (width + 1e-6, height + 1e-6))


def _inches(value: Any, name: str, dpi: int) -> float:
    match = re.fullmatch(r"(\d*\.?\d+) *(in|cm|mm|px|)", str(value).strip().lower())
    inches = float(match[1]) / _PER_INCH.get(match[2], dpi) if match else 0
    if inches < 0.9:
        raise FlexError(
            f"{name} must be pixels or a length such as 8.5cm, and an inch or more; not {value!r}"
        )
    return round(inches * dpi) / dpi


def _copy_painted(found: Sequence[View], scale: Scale, _self: Any, scene: Any) -> list[str]:
    names = [view.target.name for view in found]
    copy_objects(names, _self, scene)
    for view in found:
        target = view.target
        table = _paint_copy(view, scale, scene)
        select_atoms("_kept", table.batch, {table.name: view.atoms | target.selected})
        scene.hide("everything", f"%{table.name} and not byres %_kept")
        scene.hide("lines", f"%{table.name} and polymer")
        scene.color("grey80", f"%{table.name} and polymer.nucleic")  # orange would read as flexible
        scene.hide("nonbonded", f"%{table.name}")
        scene.set("state", target.table.state_in_view, table.name)
    scene.deselect()
    return names


def _paint_copy(view: View, scale: Scale, scene: Any) -> Table:
    """Colour an object's copy on the figure's scale. Colours that the user set on it stay."""
    name, holdings = view.target.name, view.target.holdings
    batch = Batch(f"%{name}", [name], scene)
    table = batch.tables[name]
    new, results = table.columns.copy(), [replace(link.result, scale=scale) for link in view.links]
    is_users = ~holdings.is_coloured & (holdings.is_coloured & view.atoms).any()
    for result, (_, rows) in zip(results, view.links):
        values = np.append(result.profile.values, np.nan)[rows]
        np.copyto(new.b, values, "same_kind", np.isfinite(values))
        coloured = (rows >= 0) & ~is_users
        new.color[coloured] = colours_of(result)[rows[coloured]]
        new.reps[rows >= 0] |= CARTOON_BIT
    fitted = putty.fitted_settings(new, results[0])
    if fitted:
        set_putty_settings(table, fitted)
    scene.set("cartoon_color", "default", name)
    with batch.writing({name: new}):
        return table


def _line_up(found: Sequence[View], scene: Any) -> None:
    """Superpose relatives on the first object, so that all are seen from one side."""
    first = found[0].target.table.name
    for item in found[1:]:
        name = item.target.table.name
        try:
            paired = len(pair_residues(found[0].profile.by_residue(), item.profile.by_residue())[0])
        except FlexError:
            paired = 0
        if paired >= 10:
            scene.align(
                f"%{name} and name CA", f"%{first} and name CA", mobile_state=-1, target_state=-1
            )


def _box(name: str, scene: Any) -> tuple[np.ndarray, np.ndarray]:
    """The corners of what an object shows, on the camera's axes."""
    drawn = "rep cartoon and name CA+P+O5'+O3' or rep sticks or rep spheres or rep surface"
    xyz = scene.get_coords(f"%{name} and ({drawn})", scene.get_object_state(name))
    turned = xyz[np.isfinite(xyz).all(1)] @ np.reshape(scene.get_view()[:9], (3, 3))
    return turned.min(0), turned.max(0)


def _picture(
    name: str, centre: np.ndarray, extent: np.ndarray, pixels: tuple[int, int], scene: Any
) -> np.ndarray:
    aim_camera(centre, extent, pixels, scene)
    scene.disable("all")
    scene.enable(name, parents=1)
    png = scene.png(None, *pixels, ray=1)
    return require("matplotlib.image", "flex_figure").imread(io.BytesIO(png))
