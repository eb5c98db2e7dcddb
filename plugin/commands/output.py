"""Commands that make tables, plots and figures, and the one that opens the panel."""

from __future__ import annotations

from typing import Any

from pymol import cmd

from flexcore.errors import FlexError

from ..menus import main_window
from ..registry import SELECTION, as_flag, as_path, as_whole, command


@command(None, SELECTION)
def flex_save(file: str, selection: str = "all", quiet: int = 1, _self: Any = cmd) -> str:
    """
    DESCRIPTION

        Save what is painted, or else predicted S2, with one row for each residue.

    USAGE

        flex_save file [, selection ]

    ARGUMENTS

        file = ends in .csv, .tsv, .json or .defattr (ChimeraX)

    EXAMPLE

        flex_save myprot.csv, myprot

    SEE ALSO

        flex_load, flex_plot
    """
    from flexcore.io.saving import save_table
    from flexcore.profiles.profile import join

    from ..layers import of_one_quantity, shown
    from ..summary import say
    from ..targets import targets

    path, profile = as_path(file), join(of_one_quantity(shown(targets(selection, _self))))
    save_table(path, profile)
    if not int(quiet):
        say(f"flex_save: wrote {profile.quantity.label} ({profile.model}) to {path}")
    return path


@command(None, SELECTION)
def flex_plot(file: str = "", selection: str = "all", quiet: int = 1, _self: Any = cmd) -> str:
    """
    DESCRIPTION

        Plot what is painted, or else predicted S2, along the sequence, with its band,
        the secondary structure and any loaded values. Each object gets a row.

    USAGE

        flex_plot [ file [, selection ]]

    ARGUMENTS

        file = ends in .png, .svg or .pdf {default: a window}

    EXAMPLE

        flex_plot myprot.pdf, myprot

    SEE ALSO

        flex_figure, flex_save, flex_panel
    """
    from flexcore.plots.profiles import profile_figure

    from ..layers import shown
    from ..running import present, track
    from ..targets import targets

    if not file and not main_window():
        raise FlexError("there is no window to plot in; name a .png, .svg or .pdf file")
    found = shown(targets(selection, _self))
    present(
        "flex_plot", lambda: profile_figure(list(map(track, found))), file, quiet if file else 0
    )
    return as_path(file)


@command(None, SELECTION)
def flex_figure(
    file: str,
    selection: str = "all",
    width: float | str = "",
    height: float | str = "",
    dpi: int = 300,
    transparent: int = 0,
    profile: int = 0,
    orient: int = 1,
    quiet: int = 1,
    _self: Any = cmd,
) -> str:
    """
    DESCRIPTION

        Ray-trace a finished figure with a colour bar, of what is painted or else of
        predicted S2. Several objects stand side by side on one scale. The view, the
        settings and the objects stay as they are.

    USAGE

        flex_figure file [, selection [, width [, height [, dpi [, transparent
            [, profile [, orient ]]]]]]]

    ARGUMENTS

        file = ends in .png, .svg or .pdf
        width, height = pixels, or a length such as 8.5cm, 85mm or 3.5in
            {default: 85mm wide; 175mm for several objects or with the profile}
        dpi = {default: 300}
        transparent = 1 for no background {default: 0, white}
        profile = 1 to add the plot beneath {default: 0}
        orient = 0 to look from the present direction {default: 1}

    EXAMPLE

        flex_figure figure.png, myprot
        flex_figure pair.pdf, wild or mutant, width=17cm, profile=1

    SEE ALSO

        flex_color, flex_plot
    """
    from flexcore.plots import check_format, save_figure

    from ..figure import Request, compose
    from ..layers import shown
    from ..summary import say
    from ..targets import targets

    path, clear = as_path(file), as_flag(transparent, "transparent")
    check_format(path)
    request = Request(
        width, height, as_whole(dpi, "dpi"), as_flag(profile, "profile"), as_flag(orient, "orient")
    )
    save_figure(compose(shown(targets(selection, _self)), request, _self), path, request.dpi, clear)
    if not int(quiet):
        say(f"flex_figure: wrote {path}")
    return path


@command()
def flex_panel(_self: Any = cmd) -> Any:
    """
    DESCRIPTION

        Open the Flexibility panel. It prints the command for whatever is clicked.

    USAGE

        flex_panel

    SEE ALSO

        predict_s2, predict_b, flex_color
    """
    if not main_window():
        raise FlexError("the panel needs PyMOL's Qt window; start PyMOL without -c")
    from ..gui.panel import open_panel

    return _self._call_in_gui_thread(open_panel)
