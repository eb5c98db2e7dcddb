"""A user's palette and range, applied to what is shown."""

from __future__ import annotations

from typing import Any

import numpy as np

from flexcore.analysis import b_column
from flexcore.errors import FlexError
from flexcore.profiles.profile import Profile, join
from flexcore.profiles.quantities import B
from flexcore.profiles.scales import PALETTES, Scale

from .layers import Link, links
from .paint import Coat
from .registry import as_number, as_text
from .store import Entry
from .targets import Target


def restyled(
    found: list[Target], palette: str, minimum: Any, maximum: Any, _self: Any
) -> list[Coat]:
    coats = [Coat(target.table, linked) for target in found if (linked := links(target, "shown"))]
    coats = coats or [Coat(target.table, [_own_b(target)]) for target in found]
    colours = _colours(as_text(palette), _self) if palette else None
    by_quantity: dict[str, list[Profile]] = {}
    for entry, owner in (link for coat in coats for link in coat.links):
        part = entry.profile.take(np.unique(owner[owner >= 0]))
        by_quantity.setdefault(part.quantity.key, []).append(part)
    together = {key: join(parts) for key, parts in by_quantity.items()}

    def restyle(link: Link) -> Link:
        profile, scale = together[link.entry.profile.quantity.key], link.entry.scale
        low = _limit(minimum, "minimum", scale.low, profile)
        high = _limit(maximum, "maximum", scale.high, profile)
        if not low < high:
            raise FlexError(f"minimum ({low:g}) must be below maximum ({high:g})")
        return link._replace(
            entry=link.entry._replace(scale=Scale(colours or scale.colours, low, high))
        )

    return [Coat(coat.table, list(map(restyle, coat.links))) for coat in coats]


def _own_b(target: Target) -> Link:
    structure, b = target.molecule.structure, target.molecule.b
    reason = b_column.why_not_measured(target.molecule)
    if reason:
        raise FlexError(
            f"{target.table.name} is not painted, and {reason}; run predict_s2 or predict_b"
        )
    profile = Profile.of(structure, b, B, "b column", "b column")
    return Link(Entry(profile, Scale.default(profile)), target.owner)


def _limit(given: Any, name: str, present: float, profile: Profile) -> float:
    word, side = str(given).strip().lower(), name == "maximum"
    if given is None or not word:
        return present
    if word == "default":
        return profile.limits()[side]
    if word == "auto":
        return float((np.nanmax if side else np.nanmin)(profile.values))
    return as_number(given, name)


def _colours(palette: str, _self: Any) -> tuple[str, ...]:
    if palette.lower() in PALETTES:
        return PALETTES[palette.lower()]
    names = palette.split() if " " in palette else palette.split("_")
    if len(names) < 2 or any(_self.get_color_index(name) < 0 for name in names):
        raise FlexError(
            f"unknown palette {palette!r}; choose from {', '.join(PALETTES)}, "
            "or name two or more colours"
        )
    return tuple(
        "#" + bytes(round(255 * c) for c in _self.get_color_tuple(name)).hex() for name in names
    )
