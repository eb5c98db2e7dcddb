"""Commands that restyle, restore and select."""

from __future__ import annotations

from typing import Any

from pymol import cmd

from flexcore.errors import FlexError

from ..registry import SELECTION, as_flag, as_number, choices, command


@command(SELECTION, choices("palette", "profiles.scales", lambda module: module.PALETTES))
def flex_color(
    selection: str = "all",
    palette: str = "",
    minimum: float | str | None = None,
    maximum: float | str | None = None,
    putty: int | None = None,
    legend: int | None = None,
    quiet: int = 1,
    _self: Any = cmd,
) -> tuple[float, float]:
    """
    DESCRIPTION

        Restyle what a prediction or flex_load painted; on an unpainted object, colour
        by its own measured B. What is not named stays as it is.

    USAGE

        flex_color [ selection [, palette [, minimum [, maximum [, putty
            [, legend ]]]]]]

    ARGUMENTS

        palette = thermal, blue_white_red, viridis, cividis, plasma, rainbow, or
            PyMOL colours from rigid to flexible, such as "white orange red"
        minimum, maximum = the ends of the range: a number, auto for the values'
            own, or default
        putty = 1 for a tube that is thick where flexible, 0 for the earlier cartoon
        legend = 1 for a colour bar in the viewer, 0 for none

    EXAMPLE

        flex_color myprot, putty=1, legend=1
        flex_color myprot, viridis, 0.5, 0.95

    SEE ALSO

        predict_s2, flex_restore, flex_figure
    """
    from .. import legend as colour_bar
    from ..paint import paint
    from ..styling import restyled
    from ..summary import say
    from ..targets import targets

    thick = None if putty is None else as_flag(putty, "putty")
    with_legend = None if legend is None else as_flag(legend, "legend")
    if with_legend and colour_bar.NAME in _self.get_names("all") and not colour_bar.is_shown(_self):
        raise FlexError(f"the legend's name, {colour_bar.NAME}, is taken; rename what has it")
    coats = restyled(targets(selection, _self), palette, minimum, maximum, _self)
    paint(coats, _self, thick=thick)
    entry = coats[0].links[0].entry
    _, low, high = entry.scale
    if with_legend:
        colour_bar.show(entry, _self)
    elif with_legend is not None:
        colour_bar.remove(_self)
    if not int(quiet):
        say(f"flex_color: {entry.profile.quantity.label} from {low:g} to {high:g}")
    return low, high


@command(SELECTION)
def flex_restore(selection: str = "all", quiet: int = 1, _self: Any = cmd) -> int:
    """
    DESCRIPTION

        Bring back the B values, colours and cartoon style from before the first
        painting, and forget the predicted and loaded values.

    USAGE

        flex_restore [ selection ]

    EXAMPLE

        flex_restore myprot

    SEE ALSO

        predict_s2, flex_color
    """
    from ..paint import restore
    from ..summary import say
    from ..table import Table
    from ..targets import objects_in

    tables = [Table(name, _self) for name in objects_in(selection, _self)]
    count = restore([(table, table.within(selection)) for table in tables], _self)
    if not int(quiet):
        say(
            f"flex_restore: {count} atoms restored"
            if count
            else "flex_restore: nothing was painted"
        )
    return count


@command(None, SELECTION)
def flex_select(
    name: str = "flexible",
    selection: str = "all",
    cutoff: float | None = None,
    quiet: int = 1,
    _self: Any = cmd,
) -> int:
    """
    DESCRIPTION

        Select the flexible residues, by what is painted or else by predicted S2.

    USAGE

        flex_select [ name [, selection [, cutoff ]]]

    ARGUMENTS

        name = the new selection {default: flexible}
        cutoff = S2 at or below it, or B at or above it, is flexible
            {default: 0.7 for S2, 1 for normalised B}

    EXAMPLE

        flex_select loops, myprot, 0.75

    SEE ALSO

        predict_s2, flex_color
    """
    import numpy as np

    from ..layers import shown
    from ..selecting import check_name, select_atoms
    from ..summary import say, stretches
    from ..targets import targets

    limit = None if cutoff is None else as_number(cutoff, "cutoff")
    check_name(name, _self)
    found, chosen = shown(targets(selection, _self)), []
    for target, links in found:
        masks = [np.append(link.entry.profile.flexible(limit), False)[link.owner] for link in links]
        chosen.append((target.table, np.any(masks, 0)))
    profiles = [item.profile for item in found]
    count = select_atoms(name, chosen, _self)
    for profile in profiles * (not int(quiet)):
        mask = profile.flexible(limit)
        listing = stretches(profile, mask, np.ones(len(mask)), 12)
        source = f"{profile.ids.object[0]} by {profile.quantity.label}"
        say(f"flex_select: {mask.sum()} residues of {source}: {listing}")
    return count
