"""Colours for values: cool where rigid, warm where flexible."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from .profile import Profile

# From rigid to flexible. All but the rainbow can be read without telling red from green.
PALETTES = {
    "thermal": ("#27509b", "#69aed6", "#f1e6a4", "#f2923f", "#b71c1c"),
    "blue_white_red": ("#1f5aa8", "#8fbcdd", "#f7f7f7", "#f0a080", "#b2182b"),
    "viridis": ("#440154", "#3b528b", "#21918c", "#5ec962", "#fde725"),
    "cividis": ("#00224e", "#434e6c", "#7d7c78", "#bcae6c", "#fee838"),
    "plasma": ("#0d0887", "#7e03a8", "#cc4778", "#f89540", "#f0f921"),
    "rainbow": ("#0000ff", "#00ffff", "#00ff00", "#ffff00", "#ff0000"),
}
NO_DATA = 0x8C8C8C


class Scale(NamedTuple):
    """A palette laid over a range of values."""

    colours: tuple[str, ...]  # as #rrggbb, from rigid to flexible
    low: float
    high: float

    @classmethod
    def default(cls, profile: Profile) -> Scale:
        """The palette and the range that a profile's quantity calls for."""
        name = "blue_white_red" if profile.quantity.is_difference else "thermal"
        return cls(PALETTES[name], *profile.limits())

    def stops(self, high_is_flexible: bool) -> np.ndarray:
        """Red, green and blue in 0 to 1, from the low value to the high."""
        stops = np.array([list(bytes.fromhex(colour[1:])) for colour in self.colours]) / 255
        return stops if high_is_flexible else stops[::-1]

    def packed(self, profile: Profile) -> np.ndarray:
        """Each row's colour as 0xRRGGBB."""
        stops = self.stops(profile.quantity.high_is_flexible)
        at, values = np.linspace(self.low, self.high, len(stops)), np.nan_to_num(profile.values)
        red, green, blue = (
            np.rint(255 * np.interp(values, at, channel)).astype(np.int64) for channel in stops.T
        )
        return np.where(np.isnan(profile.values), NO_DATA, red << 16 | green << 8 | blue)
