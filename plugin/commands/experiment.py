"""Commands that set predictions against experiment, and against each other."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pymol import cmd

from .arguments import Path, Selection
from .registry import QUANTITY, SELECTION, command

if TYPE_CHECKING:
    from flexcore.analysis.comparison import Comparison
    from flexcore.analysis.environment import Analysis
    from flexcore.profiles.profile import Profile


@command("actions.loading", None, SELECTION)
def flex_load(
    file: Path,
    selection: Selection = "all",
    list: str = "",
    column: str = "",
    quantity: str = "",
    offset: int | None = None,
    color: bool = True,
    quiet: bool = True,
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


@command("actions.comparing", SELECTION)
def flex_compare(
    selection: Selection = "all",
    model: str = "",
    against: str = "",
    file: Path = "",
    residual: bool = False,
    quiet: bool = True,
    result: str = "",
    other: Selection = "",
    _self: Any = cmd,
) -> Comparison:
    """
    DESCRIPTION

        Score a prediction, or any result, against loaded values, an ensemble or the
        original B: r, Spearman, RMSE and the largest outliers, with a plot.

    USAGE

        flex_compare [ selection [, model [, against [, file [, residual ]]]]]
            [, result= ] [, other= ]

    ARGUMENTS

        selection = residues of one object {default: all}
        model = {default: the last prediction of that quantity, or the default model}
        against = loaded, ensemble, b for the original B, or a result that flex_results
            lists {default: the first of those three that there is}
        file = a .png, .svg or .pdf for the plot {default: a window, if there is one}
        residual = 1 to paint predicted minus measured {default: 0}
        result = what to score in place of a prediction; flex_results lists them
        other = another object to take the reference from, aligned by sequence

    EXAMPLE

        flex_compare myprot, file=compare.png

    SEE ALSO

        flex_load, predict_s2, predict_b
    """


@command("actions.subtracting", SELECTION, SELECTION, QUANTITY)
def flex_diff(
    first: Selection,
    second: Selection,
    quantity: str = "s2",
    model: str = "",
    file: Path = "",
    first_context: Selection = "",
    second_context: Selection = "",
    color: bool = True,
    quiet: bool = True,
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


@command("actions.analysing", SELECTION, [cmd.Shortcut(["measured", "predicted"]), "values", ", "])
def flex_analyze(
    selection: Selection = "all",
    values: str = "",
    file: Path = "",
    quiet: bool = True,
    _self: Any = cmd,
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
