"""Drawing with matplotlib, for files and for the panel alike. Nothing here uses pyplot."""

from __future__ import annotations

import os
from functools import cache
from pathlib import Path
from typing import Any

from ..errors import FlexError, require
from ..files import replacing
from ..profiles import origins
from ..profiles.profile import Profile

FORMATS = (".png", ".svg", ".pdf")
PREDICTED, MEASURED, NEUTRAL = "#27509b", "#d9641e", "#8c8c8c"
# Text stays text: SVG names its font, and PDF embeds TrueType, not Type 3. Nothing is cropped.
_SAVING = {"svg.fonttype": "none", "pdf.fonttype": 42, "ps.fonttype": 42, "savefig.bbox": None}
_LONGEST_NAME = 36


@cache
def _with_editable_text(base: Any) -> Any:
    class Figure(base):
        """Keeps its text editable, also when a window's toolbar saves it."""

        def savefig(self, *args: Any, **kwargs: Any) -> None:
            with require("matplotlib", "Plotting").rc_context(_SAVING):
                super().savefig(*args, **kwargs)

    return Figure


def new_figure(width: float, height: float) -> Any:
    """A matplotlib figure of this many inches."""
    base = require("matplotlib.figure", "Plotting").Figure
    return _with_editable_text(base)((width, height), layout="constrained")


def plain(text: str) -> str:
    """Users' text, kept from being read as mathematics."""
    return text.replace("$", r"\$")


def short(name: str) -> str:
    """A user's name as `plain` text, without its middle if it would crowd out the plot."""
    if len(name) > _LONGEST_NAME:
        half = _LONGEST_NAME // 2
        name = f"{name[:half]}…{name[-half:]}"
    return plain(name)


def made_by(profile: Profile) -> str:
    """Where values come from, in words for a paper's reader: "predicted (network)"."""
    if profile.origin == origins.B_COLUMN:
        return "B column"
    if profile.origin == origins.PREDICTED:
        return f"predicted ({profile.source})"
    return (
        profile.source.replace("_", " ") if profile.origin == origins.COMPUTED else profile.source
    )


def tidy(axes: Any) -> None:
    """Give axes the look that all plots share."""
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(labelsize=8)
    for label in (axes.xaxis.label, axes.yaxis.label, axes.title):
        label.set_fontsize(9)


def check_format(path: str | os.PathLike[str]) -> str:
    """The format that a file's name asks for. Raises unless it is one of `FORMATS`."""
    suffix = Path(path).suffix.lower()
    if suffix not in FORMATS:
        raise FlexError(f"cannot tell the format of {path}; end its name in {', '.join(FORMATS)}")
    return suffix[1:]


def save_figure(
    figure: Any, path: str | os.PathLike[str], dpi: float = 300, transparent: bool = False
) -> None:
    """Write a figure from `new_figure`. An earlier file is replaced only by a whole one."""
    with replacing(path) as temporary:
        figure.savefig(temporary, format=check_format(path), dpi=dpi, transparent=transparent)
