"""A finished figure: lettered pictures, their colour bars, and perhaps profiles beneath."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from string import ascii_lowercase, ascii_uppercase
from textwrap import fill
from typing import Any, NamedTuple

import numpy as np

from . import new_figure, plain, short
from .bars import Bar
from .profiles import stacked

LETTERS = {"A": ascii_uppercase, "a": ascii_lowercase, "0": ""}
_TITLE, _BAR, _PROFILE = 0.25, 0.6, 1.9  # inches of height
_BAR_THICKNESS, _BAR_LABELS, _LONGEST_BAR, _END_WORDS = 0.11, 0.36, 2.6, 1.6
_AXIS_LEFT, _AXIS_RIGHT, _AXIS_BELOW, _AXIS_ABOVE = 0.8, 0.15, 0.42, 0.35
_TITLE_POINTS, _WRAPPED_POINTS, _LETTER_ROOM = 9, 7, 0.18
_LETTER_WIDTH = 0.55 / 72  # inches for each point of a font's size


class Panel(NamedTuple):
    """The place of one picture.

    Attributes
    ----------
    subject : what it shows, and `view` : from which side, each counting from 0
    bars : the colour bars that explain it
    """

    subject: int
    view: int
    title: str
    bars: tuple[Bar, ...]


class _Box(NamedTuple):
    """A rectangle, in inches from the figure's top left corner."""

    left: float
    top: float
    width: float
    height: float


@dataclass(frozen=True)
class Plate:
    """The layout of a figure.

    Attributes
    ----------
    grid : rows of panels
    profiles : each a `profiles.Track` or a `homologues.Overlay`
    letters : for the panels and then the profiles; a lone panel gets none
    """

    grid: Sequence[Sequence[Panel]]
    profiles: Sequence[Any] = ()
    letters: str = ascii_uppercase

    @property
    def panels(self) -> list[Panel]:
        """All of them, in the order of reading."""
        return [panel for row in self.grid for panel in row]

    @property
    def columns(self) -> int:
        """The panels in the longest row."""
        return max(map(len, self.grid))

    @property
    def margin(self) -> float:
        """The inches of height that are not picture."""
        bars = sum(self._bars_height(row) for row in range(len(self.grid)))
        profiles = sum(map(_profile_height, stacked(self.profiles)))
        return self._title_height * len(self.grid) + bars + profiles

    @property
    def _title_height(self) -> float:
        return _TITLE if len(self.panels) > 1 else 0

    def _bars_height(self, row: int) -> float:
        """Bars stand beneath a row, unless the next row has just the same."""
        bars = [[panel.bars for panel in panels] for panels in self.grid[row : row + 2]]
        if len(bars) == 2 and (bars[0] == bars[1] or len({*bars[0], *bars[1]}) == 1):
            return 0
        return _BAR * max(map(len, bars[0]))

    def draw(self, pictures: dict[Panel, np.ndarray], size: tuple[float, float]) -> Any:
        """The matplotlib figure. `size` is in inches, and pictures fill what `margin` leaves."""
        width, height = size
        figure = new_figure(width, height)
        figure.set_layout_engine("none")
        across, tall = width / self.columns, (height - self.margin) / len(self.grid)
        letters = iter(self.letters if len(self.panels) + len(self.profiles) > 1 else "")
        top = 0.0
        for row, panels in enumerate(self.grid):
            for column, panel in enumerate(panels):
                box = _Box(column * across, top + self._title_height, across, tall)
                _draw_picture(figure, box, pictures[panel], panel.title)
                _draw_letter(figure, box.left, top, letters)
            top += self._title_height + tall
            if self._bars_height(row):
                _draw_bars(figure, panels, top, across)
                top += self._bars_height(row)
        for profile in stacked(self.profiles):
            self._draw_profile(figure, profile, top)
            _draw_letter(figure, 0, top, letters)
            top += _profile_height(profile)
        return figure

    def _draw_profile(self, figure: Any, profile: Any, top: float) -> None:
        width = figure.get_figwidth() - _AXIS_LEFT - _AXIS_RIGHT
        height = _PROFILE - _AXIS_ABOVE - _AXIS_BELOW
        axes = _add_axes(figure, _Box(_AXIS_LEFT, top + _AXIS_ABOVE, width, height))
        profile.draw(axes)
        if len({other.title for other in self.profiles}) > 1:
            axes.set_title(short(profile.title), loc="right", fontsize=8)


def grid_of(subjects: Sequence[Sequence[Panel]], columns: int) -> list[list[Panel]]:
    """Rows of panels, from each subject's views: beside a lone subject, and else beneath."""
    if len(subjects) == 1:
        return [list(subjects[0])]
    bands = (subjects[start : start + columns] for start in range(0, len(subjects), columns))
    return [list(row) for band in bands for row in zip(*band)]


def _profile_height(profile: Any) -> float:
    return _PROFILE - _AXIS_BELOW if profile.shares_axis else _PROFILE


def _add_axes(figure: Any, box: _Box) -> Any:
    width, height = figure.get_size_inches()
    bottom = height - box.top - box.height
    return figure.add_axes(
        np.divide([box.left, bottom, box.width, box.height], [width, height] * 2)
    )


def _draw_picture(figure: Any, box: _Box, picture: np.ndarray, title: str) -> None:
    axes = _add_axes(figure, box)
    axes.imshow(picture, interpolation="none")
    axes.set_axis_off()
    if title:
        x, y = box.left + box.width / 2, figure.get_figheight() - box.top + _TITLE / 2
        text, points = _fitted(title, box.width - 2 * _LETTER_ROOM)
        style = {"ha": "center", "va": "center", "fontsize": points, "linespacing": 1}
        figure.text(x, y, plain(text), transform=figure.dpi_scale_trans, **style)


def _fitted(title: str, inches: float) -> tuple[str, float]:
    """A title and its size in points: on one line, or smaller on two."""
    if len(title) * _LETTER_WIDTH * _TITLE_POINTS <= inches:
        return title, _TITLE_POINTS
    letters = max(int(inches / (_LETTER_WIDTH * _WRAPPED_POINTS)), 6)
    return fill(title, letters, max_lines=2, placeholder="…"), _WRAPPED_POINTS


def _draw_letter(figure: Any, left: float, top: float, letters: Iterator[str]) -> None:
    letter = next(letters, "")
    if letter:
        x, y = left + 0.04, figure.get_figheight() - top - 0.19
        figure.text(x, y, letter, transform=figure.dpi_scale_trans, fontsize=11, weight="bold")


def _draw_bars(figure: Any, panels: Sequence[Panel], top: float, across: float) -> None:
    """Neighbours with the same bars share them."""
    left = 0.0
    for bars, sharing in groupby(panels, lambda panel: panel.bars):
        room = across * len(list(sharing))
        if len({panel.bars for panel in panels}) == 1:
            room = figure.get_figwidth()
        is_cramped = room < 2 * _END_WORDS
        length = 0.8 * room if is_cramped else min(room - _END_WORDS, _LONGEST_BAR)
        for place, bar in enumerate(bars, 1):
            bar_top = top + place * _BAR - _BAR_LABELS - _BAR_THICKNESS
            box = _Box(left + (room - length) / 2, bar_top, length, _BAR_THICKNESS)
            bar.draw(_add_axes(figure, box), words_above=is_cramped)
        left += room
