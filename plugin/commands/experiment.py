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
    unit: str = "",
    field: float | None = None,
    tumbling: float | None = None,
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
            [, unit= ] [, field= ] [, tumbling= ]

    ARGUMENTS

        file = NMR-STAR 3, a table or a workbook, the output of GROMACS, cpptraj, TALOS-N,
            Modelfree, relax or Dynamics Center, or what flex_save wrote; at most
            100 MB. A pattern such as ubq_*.txt reads several.
        list = which list, data set or sheet, by number or name {default: 1}
        column = the heading of the values, where a table has several
        quantity = s2, s2_axis, noe, r1, r2, rmsf, b or your own word: which to read, or
            what unlabelled values are. s2 is fitted to R1, R2 and NOE, or derived
            from shifts, if the file has none or field is given {default: as it says}
        offset = what to add to the file's residue numbers {default: found by sequence}
        unit = the file's, where it names none: A or nm; s, ms or 1/s
        field = the 1H frequency in MHz, for fitting S2 {default: as the file says}
        tumbling = the correlation time in ns {default: from the rigid residues}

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
    first_result: str = "",
    second_result: str = "",
    _self: Any = cmd,
) -> Profile:
    """
    DESCRIPTION

        Predict two forms of a protein, align them by sequence, and paint second minus
        first on both: red where the second is more flexible, grey without a partner.

    USAGE

        flex_diff first, second [, quantity [, model [, file [, first_context
            [, second_context [, color ]]]]]]
            [, first_result= ] [, second_result= ]

    ARGUMENTS

        first, second = residues of one object each
        quantity = s2, s2_axis, b or rmsf {default: s2}
        model = as for predict_s2, predict_b or predict_rmsf
        file = a .png, .svg or .pdf for the plot {default: a window, if there is one}
        first_context, second_context = their surroundings {default: whole objects}
        first_result, second_result = results to subtract in place of predictions, such
            as loaded, ensemble or "b column"; one serves for both

    EXAMPLE

        flex_diff wild, mutant
        flex_diff cplx and chain A, cplx and chain A, first_context=chain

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
