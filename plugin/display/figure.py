"""Ray-traced figures, made in a second PyMOL so that the user's own is never touched."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from math import ceil
from typing import Any, NamedTuple

from flexcore import progress
from flexcore.errors import FlexError
from flexcore.plots import made_by
from flexcore.plots.bars import Bar
from flexcore.plots.plate import LETTERS, Panel, Plate, grid_of

from .stages import Portraits, Subject, Turn, UsersScene
from .studio import second_pymol

MOST_SUBJECTS, MOST_PIXELS = 8, 50_000_000
_MOST_COLUMNS = 4
_ONE_COLUMN, _TWO_COLUMNS = "85mm", "175mm"  # of a journal's page
_LOWEST_PICTURE, _TALLEST_PICTURE = 0.3, 3.4  # inches
_PER_INCH = {"in": 1, "cm": 2.54, "mm": 25.4}
_SPARE = 1e-6  # inches, which keep matplotlib from rounding a pixel away


class Request(NamedTuple):
    """The arguments of flex_figure that say how it looks."""

    width: float | str
    height: float | str
    dpi: int
    orient: bool
    turn: Turn
    letters: str

    def check(self) -> None:
        """Refuse bad values, before any work is done."""
        if not 30 <= self.dpi <= 2400:
            raise FlexError(f"dpi must be from 30 to 2400, not {self.dpi}")
        if self.turn.axis not in ("x", "y", "z"):
            raise FlexError(f"axis must be x, y or z, not {self.turn.axis!r}")
        if self.letters not in LETTERS:
            raise FlexError(f"letters must be A, a or 0, not {self.letters!r}")
        for name, length in (("width", self.width), ("height", self.height)):
            _inches(length or _ONE_COLUMN, name, self.dpi)

    @property
    def turns(self) -> list[Turn]:
        """One for each view."""
        return [Turn(), self.turn] if self.turn.degrees else [Turn()]


def check_count(subjects: int) -> None:
    """Refuse more than a page can show."""
    if subjects > MOST_SUBJECTS:
        raise FlexError(
            f"a figure holds at most {MOST_SUBJECTS} objects or results; select fewer than "
            f"{subjects}, or picture them together with orient=0"
        )


def compose(
    subjects: Sequence[Subject],
    bars: Mapping[str, Bar],
    profiles: Sequence[Any],
    request: Request,
    _self: Any,
) -> Any:
    """The matplotlib figure.

    Parameters
    ----------
    subjects : the views in each picture; one each, unless the pictures are the user's scene
    bars : by their quantities' keys
    profiles : the rows to plot beneath
    """
    check_count(len(subjects))
    plate = Plate(_grid(subjects, bars, request), profiles, LETTERS[request.letters])
    with second_pymol(_self) as scene:
        stage: Portraits | UsersScene
        if request.orient:
            stage = Portraits(subjects, bars, request.turns, _self, scene)
        else:
            stage = UsersScene(subjects, bars, _self, scene)
        width, height = _size(plate, stage.aspect, request)
        across, tall = width / plate.columns, (height - plate.margin) / len(plate.grid)
        pixels = round(across * request.dpi), round(tall * request.dpi)
        pictures = {}
        for done, panel in enumerate(sorted(plate.panels)):
            with progress.step(done, len(plate.panels)):
                pictures[panel] = stage.picture(panel.subject, request.turns[panel.view], pixels)
    progress.report(1)  # the last chance to cancel
    return plate.draw(pictures, (width + _SPARE, height + _SPARE))


def _grid(
    subjects: Sequence[Subject], bars: Mapping[str, Bar], request: Request
) -> list[list[Panel]]:
    panels = []
    for number, (views, title) in enumerate(zip(subjects, _titles(subjects, request.orient))):
        keys = {link.result.profile.quantity.key for view in views for link in view.links}
        own = tuple(bar for key, bar in bars.items() if key in keys)
        turned = f"turned {request.turn.degrees:g}° about {request.turn.axis}"
        titles = [title, turned][: len(request.turns)]
        panels.append([Panel(number, side, text, own) for side, text in enumerate(titles)])
    objects = len({views[0].target.name for views in subjects})
    is_table = 1 < objects <= _MOST_COLUMNS and len(subjects) % objects == 0
    rows = ceil(len(subjects) / _MOST_COLUMNS)
    return grid_of(panels, objects if is_table else ceil(len(subjects) / rows))


def _titles(subjects: Sequence[Subject], are_portraits: bool) -> list[str]:
    """What tells the subjects apart: their objects, their results, or both."""
    firsts = [views[0] for views in subjects]
    objects = [view.target.name if are_portraits else "" for view in firsts]
    sources = [made_by(view.result.profile) for view in firsts]
    quantities = [view.quantity.name for view in firsts]
    if len(set(zip(objects, sources))) == len(subjects):
        quantities = []  # their bars name them
    differing = [words for words in (objects, quantities, sources) if len(set(words)) > 1]
    return [", ".join(words[place] for words in differing) for place in range(len(subjects))]


def _size(plate: Plate, aspect: float, request: Request) -> tuple[float, float]:
    """The figure's width and height in inches."""
    is_wide = plate.columns > 1 or plate.profiles
    usual = _TWO_COLUMNS if is_wide else _ONE_COLUMN
    width, dpi = _inches(request.width or usual, "width", request.dpi), request.dpi
    if request.height:
        height = _inches(request.height, "height", dpi)
    else:
        tall = aspect * width / plate.columns
        if request.orient or not request.width:
            tall = min(tall, max(_TALLEST_PICTURE, width / plate.columns / 2))
        height = (
            round((max(tall, 2 * _LOWEST_PICTURE) * len(plate.grid) + plate.margin) * dpi) / dpi
        )
    lowest = plate.margin + _LOWEST_PICTURE * len(plate.grid)
    if height < lowest or width * height * dpi**2 > MOST_PIXELS:
        raise FlexError(
            f"the figure must be over {lowest:.1f}in high for its labels, and under "
            f"{MOST_PIXELS // 10**6} megapixels; change its size or dpi"
        )
    return width, height


def _inches(value: float | str, name: str, dpi: int) -> float:
    """A length, rounded to whole pixels."""
    match = re.fullmatch(
        r"(?P<number>\d*\.?\d+) *(?P<unit>in|cm|mm|px|)", str(value).strip().lower()
    )
    inches = float(match["number"]) / _PER_INCH.get(match["unit"], dpi) if match else 0
    if inches < 0.9:
        raise FlexError(
            f"{name} must be pixels or a length such as 8.5cm, and an inch or more; not {value!r}"
        )
    return round(inches * dpi) / dpi
