"""Commands that restyle, restore and select."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pymol import cmd

from .arguments import Selection
from .registry import SELECTION, choices, command

if TYPE_CHECKING:
    pass


@command(
    "actions.appearance",
    SELECTION,
    choices("palette", "profiles.scales", lambda module: module.PALETTES),
)
def flex_color(
    selection: Selection = "all",
    palette: str = "",
    minimum: float | str = "",
    maximum: float | str = "",
    putty: bool | None = None,
    legend: bool | None = None,
    quiet: bool = True,
    result: str = "",
    _self: Any = cmd,
) -> tuple[float, float]:
    """
    DESCRIPTION

        Restyle what a prediction or flex_load painted; on an unpainted object, colour
        by its own measured B. What is not named stays as it is, and so do colours
        that you have set since.

    USAGE

        flex_color [ selection [, palette [, minimum [, maximum [, putty
            [, legend ]]]]]]
            [, result= ]

    ARGUMENTS

        palette = thermal, blue_white_red, viridis, cividis, plasma, rainbow, or
            PyMOL colours from rigid to flexible, such as "white orange red"
        minimum, maximum = the ends of the range: a number, auto for the values'
            own, or default
        putty = 1 for a tube that is thick where flexible, 0 for the earlier cartoon
        legend = 1 for a colour bar in the viewer, 0 for none
        result = one to show that flex_results lists, such as "s2 loaded", or "b column"

    EXAMPLE

        flex_color myprot, putty=1, legend=1
        flex_color myprot, viridis, 0.5, 0.95

    SEE ALSO

        predict_s2, flex_restore, flex_figure
    """


@command("actions.appearance", SELECTION)
def flex_restore(
    selection: Selection = "all", quiet: bool = True, original: bool = False, _self: Any = cmd
) -> int:
    """
    DESCRIPTION

        Bring back the B values, colours and cartoon style from before the first
        painting, and forget the results. What you have changed since stays.

    USAGE

        flex_restore [ selection ]
            [, original= ]

    ARGUMENTS

        original = 1 to also discard b values that you set after painting {default: 0}

    EXAMPLE

        flex_restore myprot

    SEE ALSO

        predict_s2, flex_color
    """


@command("actions.appearance", None, SELECTION)
def flex_select(
    name: str = "flexible",
    selection: Selection = "all",
    cutoff: float | None = None,
    quiet: bool = True,
    result: str = "",
    _self: Any = cmd,
) -> int:
    """
    DESCRIPTION

        Select the flexible residues, by what is painted or else by predicted S2.

    USAGE

        flex_select [ name [, selection [, cutoff ]]]
            [, result= ]

    ARGUMENTS

        name = the new selection {default: flexible}
        cutoff = S2 at or below it, or B at or above it, is flexible
            {default: 0.84 for S2 by the default model and 0.7 for other S2, 1 for
            normalised B, 1.5 for RMSF}
        result = one that flex_results lists, such as "s2 loaded" {default: what is shown}

    EXAMPLE

        flex_select loops, myprot, 0.75

    SEE ALSO

        predict_s2, flex_color
    """
