"""Commands that make tables, plots and figures, and the one that opens the panel."""

from __future__ import annotations

from typing import Any

from pymol import cmd

from .arguments import Path, Selection
from .registry import SELECTION, command


@command("actions.exporting", None, SELECTION)
def flex_save(
    file: Path, selection: Selection = "all", quiet: bool = True, result: str = "", _self: Any = cmd
) -> str:
    """
    DESCRIPTION

        Save what is painted, or else predicted S2, with one row for each residue.

    USAGE

        flex_save file [, selection ]
            [, result= ]

    ARGUMENTS

        file = ends in .csv, .tsv, .json or .defattr (ChimeraX)
        result = one that flex_results lists, such as "s2 loaded" {default: what is shown}

    EXAMPLE

        flex_save myprot.csv, myprot

    SEE ALSO

        flex_load, flex_plot
    """


@command("actions.plotting", None, SELECTION)
def flex_plot(
    file: Path = "",
    selection: Selection = "all",
    quiet: bool = True,
    result: str = "",
    overlay: bool | None = None,
    minimum: str = "",
    maximum: str = "",
    _self: Any = cmd,
) -> str:
    """
    DESCRIPTION

        Plot what is painted, or else predicted S2, along the sequence, with its band,
        the secondary structure and the other results of that quantity.
        Homologues share one alignment, with their mean and standard deviation; other
        objects get a row each. Past 8 rows, each object is a stripe of colour.

    USAGE

        flex_plot [ file [, selection ]]
            [, result= ] [, overlay= ] [, minimum= ] [, maximum= ]

    ARGUMENTS

        file = ends in .png, .svg or .pdf {default: a window}
        result = one that flex_results lists, such as "s2 loaded"; several joined by +;
            or all {default: what is shown}
        overlay = 0 to keep homologues apart; 1 to insist on one alignment {default: auto}
        minimum, maximum = the ends of the axis; for several quantities, one for each,
            as in "0.5 + auto" {default: to fit the values}

    EXAMPLE

        flex_plot myprot.pdf, myprot
        flex_plot data.svg, myprot, result=s2 + noe, minimum=0.4 + auto

    SEE ALSO

        flex_figure, flex_save, flex_panel
    """


@command("actions.plotting", None, SELECTION)
def flex_figure(
    file: Path,
    selection: Selection = "all",
    width: float | str = "",
    height: float | str = "",
    dpi: int = 300,
    transparent: bool = False,
    profile: bool = False,
    orient: bool = True,
    quiet: bool = True,
    result: str = "",
    turn: float = 0,
    axis: str = "y",
    letters: str = "A",
    minimum: str = "",
    maximum: str = "",
    plot_minimum: str = "",
    plot_maximum: str = "",
    overlay: bool | None = None,
    _self: Any = cmd,
) -> str:
    """
    DESCRIPTION

        Ray-trace a finished figure with a colour bar, of what is painted or else of
        predicted S2. Several objects or results get lettered panels, with one scale for
        each quantity. The view, the settings and the objects stay as they are.

    USAGE

        flex_figure file [, selection [, width [, height [, dpi [, transparent
            [, profile [, orient ]]]]]]]
            [, result= ] [, turn= ] [, axis= ] [, letters= ] [, minimum= ] [, maximum= ]
            [, plot_minimum= ] [, plot_maximum= ] [, overlay= ]

    ARGUMENTS

        file = ends in .png, .svg or .pdf
        width, height = pixels, or a length such as 8.5cm, 85mm or 3.5in
            {default: 85mm wide; 175mm for several panels or with the profile}
        dpi = {default: 300}
        transparent = 1 for no background {default: 0, white}
        profile = 1 to add the plot beneath {default: 0}
        orient = 0 for the viewer's scene: its view and zoom, labels, distances, other
            objects and states {default: 1, each object alone and whole}
        result = one that flex_results lists, such as "s2 loaded"; several joined by +;
            or all {default: what is shown}
        turn, axis = degrees, and x, y or z, for a second view {default: 0, none; y}
        letters = A, a, or 0 for none {default: A}
        minimum, maximum = the colours' range; for several quantities, one for each,
            as in "0.5 + auto" {default: as painted}
        plot_minimum, plot_maximum, overlay = minimum, maximum and overlay of flex_plot

    EXAMPLE

        flex_figure figure.png, myprot
        flex_figure pair.pdf, wild or mutant, width=17cm, profile=1
        flex_figure sides.svg, myprot, result=s2 + noe, turn=180
        flex_figure site.png, orient=0

    SEE ALSO

        flex_color, flex_plot
    """


@command("actions.exporting", SELECTION)
def flex_results(
    selection: Selection = "all", quiet: bool = True, _self: Any = cmd
) -> list[tuple[str, str]]:
    """
    DESCRIPTION

        List the results that each object holds, newest first: one for each quantity and
        origin. Their names, or any word of them, serve as result= in other commands.

    USAGE

        flex_results [ selection ]

    EXAMPLE

        flex_results myprot
        flex_color myprot, result=s2 predicted

    SEE ALSO

        flex_color, flex_compare, flex_update
    """


@command("actions.updating", SELECTION)
def flex_update(selection: Selection = "all", quiet: bool = True, _self: Any = cmd) -> int:
    """
    DESCRIPTION

        Make again the results that an edit has outdated, and repaint them. Commands that
        save, plot, select or compare do this by themselves.

    USAGE

        flex_update [ selection ]

    EXAMPLE

        remove myprot and chain B
        flex_update myprot

    SEE ALSO

        flex_results
    """


@command("gui.opening")
def flex_panel(_self: Any = cmd) -> Any:
    """
    DESCRIPTION

        Open the Flexibility panel. It prints the command for whatever is clicked.

    USAGE

        flex_panel

    SEE ALSO

        predict_s2, predict_b, flex_color
    """
