"""Colour bars."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from ..errors import require
from ..profiles.quantities import Quantity
from ..profiles.scales import Scale
from . import plain


class Bar(NamedTuple):
    """A quantity with its colours."""

    quantity: Quantity
    scale: Scale

    @property
    def ends(self) -> tuple[str, str]:
        """The words for its low and its high end."""
        rigid, flexible = self.quantity.ends
        return (rigid, flexible) if self.quantity.high_is_flexible else (flexible, rigid)

    def colour_map(self) -> Any:
        """Its colours for matplotlib, from low to high."""
        stops = self.scale.stops(self.quantity.high_is_flexible)
        colours = require("matplotlib.colors", "Plotting")
        return colours.LinearSegmentedColormap.from_list("flex", stops)

    def draw(self, axes: Any, words_above: bool = False) -> None:
        """Fill flat axes with it, with its name beneath and its ends' words beside or above."""
        extent = (self.scale.low, self.scale.high, 0, 1)
        axes.imshow([np.arange(256)], cmap=self.colour_map(), aspect="auto", extent=extent)
        axes.set_yticks([])
        axes.locator_params(axis="x", nbins=4, steps=[1, 2, 5, 10])
        axes.tick_params(labelsize=7, length=2, pad=1.5)
        axes.set_xlabel(plain(self.quantity.label), fontsize=8, labelpad=1.5)
        style = {"xycoords": "axes fraction", "textcoords": "offset points"}
        low, high = self.ends
        if words_above:
            axes.annotate(low, (0, 1), (0, 2.5), ha="left", fontsize=7, **style)
            axes.annotate(high, (1, 1), (0, 2.5), ha="right", fontsize=7, **style)
        else:
            axes.annotate(low, (0, 0.45), (-4, 0), ha="right", va="center", fontsize=8, **style)
            axes.annotate(high, (1, 0.45), (4, 0), ha="left", va="center", fontsize=8, **style)
