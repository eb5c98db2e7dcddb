"""Commands that set predictions against experiment, and against each other."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pymol import cmd

from flexcore.errors import FlexError

from ..registry import SELECTION, as_flag, as_path, as_text, as_whole, command

if TYPE_CHECKING:
    from flexcore.analysis.comparison import Comparison
    from flexcore.analysis.environment import Analysis
    from flexcore.profiles.profile import Profile


@command(None, SELECTION)
def flex_load(
    file: str,
    selection: str = "all",
    list: str = "",
    column: str = "",
    quantity: str = "",
    offset: int | None = None,
    color: int = 1,
    quiet: int = 1,
    _self: Any = cmd,
) -> Profile:
    """
    DESCRIPTION

        Read measured per-residue values and paint them. Residues are matched by
        sequence where the file names them. Those without data are grey, and keep
        their original B.

    USAGE

        flex_load file [, selection [, list [, column [, quantity [, offset
            [, color ]]]]]]

    ARGUMENTS

        file = NMR-STAR 3, FAST-Modelfree, a CSV, TSV or whitespace table, or what
            flex_save wrote; at most 100 MB
        list = which list of an NMR-STAR file, by number or name {default: 1}
        column = the heading of the values, if it is not S2, B or value
        quantity = s2, b, b_norm or rmsf {default: as the file says, or s2}
        offset = what to add to the file's residue numbers {default: found by sequence}

    EXAMPLE

        flex_load bmr6470_3.str, ubiquitin, list=2

    SEE ALSO

        flex_compare, flex_plot, flex_save
    """
    from flexcore.analysis.loading import Request, read_file

    from ..running import paint_each

    shift = None if offset is None else as_whole(offset, "offset")
    loaded = read_file(as_path(file), Request(as_text(list), as_text(column), quantity, shift))
    return paint_each(
        "flex_load",
        lambda t: loaded.onto(t.molecule.structure, t.chosen)[0],
        selection,
        0,
        "",
        color,
        quiet,
        _self,
        ("shown", "measured"),
    )


@command(SELECTION)
def flex_compare(
    selection: str = "all",
    model: str = "",
    against: str = "",
    file: str = "",
    residual: int = 0,
    quiet: int = 1,
    _self: Any = cmd,
) -> Comparison:
    """
    DESCRIPTION

        Score a prediction against what flex_load read, or against the object's
        original B: r, Spearman, RMSE and the largest outliers, with a plot.

    USAGE

        flex_compare [ selection [, model [, against [, file [, residual ]]]]]

    ARGUMENTS

        selection = residues of one object {default: all}
        model = {default: the last prediction of that quantity, or the default model}
        against = loaded or b {default: loaded values if there are any}
        file = a .png, .svg or .pdf for the plot {default: a window, if there is one}
        residual = 1 to paint predicted minus measured {default: 0}

    EXAMPLE

        flex_compare myprot, file=compare.png

    SEE ALSO

        flex_load, predict_s2, predict_b
    """
    from flexcore.plots.profiles import comparison_figure

    from ..evidence import compared, only
    from ..running import present, secondary_of, show
    from ..summary import print_comparison
    from ..targets import targets

    paint_residual, target = as_flag(residual, "residual"), only(targets(selection, _self))
    comparison = compared(target, model, against.strip().lower())
    if not int(quiet):
        print_comparison(comparison)
    present(
        "flex_compare",
        lambda: comparison_figure(comparison, secondary_of(target, comparison.predicted)),
        file,
        quiet,
    )
    if paint_residual:
        show(
            "flex_compare",
            [(target, comparison.residual.on(target.molecule.structure.ids))],
            True,
            1,
            _self,
        )
    return comparison


@command(SELECTION, SELECTION, [cmd.Shortcut(["s2", "b"]), "quantity", ", "])
def flex_diff(
    first: str,
    second: str,
    quantity: str = "s2",
    model: str = "",
    file: str = "",
    first_context: str = "",
    second_context: str = "",
    color: int = 1,
    quiet: int = 1,
    _self: Any = cmd,
) -> Profile:
    """
    DESCRIPTION

        Predict two forms of a protein, align them by sequence, and paint second minus
        first on both: red where the second is more flexible, grey without a partner.

    USAGE

        flex_diff first, second [, quantity [, model [, file [, first_context
            [, second_context [, color ]]]]]]

    ARGUMENTS

        first, second = residues of one object each
        quantity = s2 or b {default: s2}
        model = as for predict_s2 or predict_b
        file = a .png, .svg or .pdf for the plot {default: a window, if there is one}
        first_context, second_context = their surroundings {default: whole objects}

    EXAMPLE

        flex_diff wild, mutant
        flex_diff cplx and chain A, cplx and chain A, first_context=cplx and chain A

    SEE ALSO

        predict_s2, flex_plot, flex_select
    """
    from flexcore import models
    from flexcore.analysis import prediction
    from flexcore.analysis.differences import difference
    from flexcore.plots.profiles import Track, profile_figure

    from ..evidence import only
    from ..running import each, present, secondary_of, show
    from ..summary import print_profile
    from ..targets import targets

    chosen, colour = models.find_model(quantity.strip().lower(), model), as_flag(color, "color")
    sides = [
        only(targets(s, _self, 0, c)) for s, c in ((first, first_context), (second, second_context))
    ]
    changes = difference(
        *each(sides, lambda t: prediction.predict(chosen, t.molecule).take(t.rows))
    )
    result = changes[1]
    present(
        "flex_diff",
        lambda: profile_figure([Track(result, secondary_of(sides[1], result))]),
        file,
        quiet,
    )
    # Of two selections in one object, the second is painted.
    painted = {
        t.table.name: (t, change.on(t.molecule.structure.ids)) for t, change in zip(sides, changes)
    }
    show("flex_diff", [*painted.values()], colour, 1, _self)
    if not int(quiet):
        print_profile("flex_diff", result)
    return result


@command(SELECTION, [cmd.Shortcut(["measured", "predicted"]), "values", ", "])
def flex_analyze(
    selection: str = "all", values: str = "", file: str = "", quiet: int = 1, _self: Any = cmd
) -> Analysis:
    """
    DESCRIPTION

        Print and plot mean normalised B by burial, pocket and cavity, secondary
        structure and residue class, and against depth, beside the corpus's figures.

    USAGE

        flex_analyze [ selection [, values [, file ]]]

    ARGUMENTS

        selection = residues of one object {default: all}
        values = measured or predicted {default: a painted B prediction; else the
            measured B; else, if the b column is constant or pLDDT, a prediction}
        file = a .png, .svg or .pdf for the plot {default: a window, if there is one}

    EXAMPLE

        flex_analyze myprot, measured, analysis.png

    SEE ALSO

        flex_feature, predict_b, flex_compare
    """
    from flexcore.analysis.environment import analyze, corpus
    from flexcore.plots.environment import analysis_figure

    from ..evidence import b_to_analyze, only
    from ..running import present
    from ..summary import print_analysis, say
    from ..targets import targets

    if values.strip().lower() not in ("", "measured", "predicted"):
        raise FlexError(f"values must be measured or predicted, not {values!r}")
    target = only(targets(selection, _self))
    z, source, warning = b_to_analyze(target, values.strip().lower())
    analysis = analyze(target.molecule.structure, z, target.chosen)
    if warning:
        say(f"flex_analyze: {warning}; predicted B is analysed")
    if not int(quiet):
        print_analysis(f"{target.table.name}, {source} B", analysis, corpus())
    present("flex_analyze", lambda: analysis_figure(analysis, corpus(), source), file, quiet)
    return analysis
