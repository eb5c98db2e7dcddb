"""Drawing with matplotlib, for files and for the panel alike. Nothing here uses pyplot."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from ..errors import FlexError, require
from ..files import replacing

FORMATS = (".png", ".svg", ".pdf")
PREDICTED, MEASURED, NEUTRAL = "#27509b", "#d9641e", "#8c8c8c"


def new_figure(width: float, height: float) -> Any:
    """A figure of this many inches."""
    return require("matplotlib.figure", "Plotting").Figure((width, height), layout="constrained")


def plain(text: str) -> str:
    """Users' text, kept from being read as mathematics."""
    return text.replace("$", r"\$")


def tidy(axes: Any) -> None:
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(labelsize=8)
    for label in (axes.xaxis.label, axes.yaxis.label, axes.title):
        label.set_fontsize(9)


def check_format(path: str | os.PathLike[str]) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in FORMATS:
        raise FlexError(f"cannot tell the format of {path}; end its name in {', '.join(FORMATS)}")
    return suffix[1:]


def save_figure(
    figure: Any, path: str | os.PathLike[str], dpi: float = 300, transparent: bool = False
) -> None:
    with replacing(path) as temporary:
        figure.savefig(temporary, format=check_format(path), dpi=dpi, transparent=transparent)
