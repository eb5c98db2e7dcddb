"""Commands that compute a profile and paint it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pymol import cmd

from .arguments import Path, Selection
from .registry import QUANTITY, SELECTION, choices, command, model_choices

if TYPE_CHECKING:
    from flexcore.profiles.profile import Profile


@command("actions.predicting", SELECTION, model_choices("s2"))
def predict_s2(
    selection: Selection = "all",
    model: str = "",
    state: int = 0,
    context: Selection = "",
    color: bool = True,
    quiet: bool = True,
    site: str = "amide",
    plddt: bool | None = None,
    _self: Any = cmd,
) -> Profile:
    """
    DESCRIPTION

        Predict backbone N-H order parameters (S2; low is flexible), put them in the
        b column and colour the cartoon. flex_restore brings back what was there.

    USAGE

        predict_s2 [ selection [, model [, state [, context [, color ]]]]]
            [, site= ] [, plddt= ]

    ARGUMENTS

        selection = the residues to write {default: all}
        model = network, perceptron or contact {default: network}
        state = one state, -1 for the current one, or 0 to average {default: 0}
        context = partners to add, or surroundings that hold the selection, or chain for
            each chain alone {default: the whole object, without solvent}
        color = 0 to leave colours and cartoon alone {default: 1}
        site = amide, or methyl for the axes of methyl groups {default: amide}
        plddt = 0 to ignore a predicted model's confidence in the b column, 1 to insist
            that it is there {default: auto}

    EXAMPLE

        predict_s2 myprot
        predict_s2 myprot and chain A, context=myprot and chain A

    SEE ALSO

        predict_b, flex_color, flex_restore, flex_save, flex_compare
    """


@command("actions.predicting", SELECTION, model_choices("b"))
def predict_b(
    selection: Selection = "all",
    model: str = "",
    state: int = 0,
    context: Selection = "",
    crystal: bool = False,
    scale: bool = False,
    color: bool = True,
    weights: Path = "",
    quiet: bool = True,
    atoms: bool = False,
    _self: Any = cmd,
) -> Profile:
    """
    DESCRIPTION

        Predict normalised B-values (a z-score in each chain; high is flexible), put
        them in the b column and colour the cartoon.

    USAGE

        predict_b [ selection [, model [, state [, context [, crystal [, scale
            [, color [, weights ]]]]]]]]
            [, atoms= ]

    ARGUMENTS

        selection = the residues to write {default: all}
        model = network, or from the sequence alone: sequence, esm or svr
            {default: network}
        state = one state, -1 for the current one, or 0 to average {default: 0}
        context = partners to add, or surroundings that hold the selection, or chain for
            each chain alone {default: the whole object, without solvent}
        crystal = 1 to add the packing of symmetry mates {default: 0}
        scale = 1 for square angstroms, with the mean and spread of the object's
            own B, or typical ones if it has none {default: 0}
        color = 0 to leave colours and cartoon alone {default: 1}
        weights = a folder with ESM-2, for model=esm {default: Hugging Face}
        atoms = 1 for a value on every heavy atom {default: 0}

    EXAMPLE

        predict_b myprot
        predict_b myprot, crystal=1, scale=1

    SEE ALSO

        predict_s2, flex_color, flex_restore, flex_compare, flex_analyze
    """


@command("actions.predicting", SELECTION, model_choices("rmsf"))
def predict_rmsf(
    selection: Selection = "all",
    model: str = "",
    state: int = 0,
    context: Selection = "",
    color: bool = True,
    quiet: bool = True,
    _self: Any = cmd,
) -> Profile:
    """
    DESCRIPTION

        Predict how far each C-alpha strays from its mean position (RMSF, in angstroms),
        put that in the b column and colour the cartoon. Levels compare between proteins.

    USAGE

        predict_rmsf [ selection [, model [, state [, context [, color ]]]]]

    ARGUMENTS

        model = network, or the textbook gnm or anm {default: network}
        selection, state, context, color = as for predict_s2

    EXAMPLE

        predict_rmsf myprot

    SEE ALSO

        flex_modes, flex_ensemble, flex_compare, predict_b
    """


@command("actions.predicting", SELECTION, QUANTITY)
def flex_predict(
    selection: Selection = "all",
    quantity: str = "s2",
    model: str = "",
    state: int = 0,
    context: Selection = "",
    color: bool = True,
    quiet: bool = True,
    _self: Any = cmd,
) -> Profile:
    """
    DESCRIPTION

        Predict any quantity that has a model, including one that a script has added.

    USAGE

        flex_predict [ selection [, quantity [, model [, state [, context [, color ]]]]]]

    ARGUMENTS

        quantity = press Tab for the list {default: s2}
        selection, model, state, context, color = as for predict_s2

    EXAMPLE

        flex_predict myprot, s2_axis

    SEE ALSO

        predict_s2, predict_b, predict_rmsf
    """


@command(
    "actions.predicting",
    SELECTION,
    choices("feature", "analysis.catalogue", lambda m: [*m.NAMES, "uncertainty", "spread"]),
)
def flex_feature(
    selection: Selection = "all",
    name: str = "",
    offset: int = 0,
    state: int = 0,
    context: Selection = "",
    color: bool = True,
    quiet: bool = True,
    _self: Any = cmd,
) -> Profile:
    """
    DESCRIPTION

        Put one structural feature in the b column and colour by it.

    USAGE

        flex_feature selection, name [, offset [, state [, context [, color ]]]]

    ARGUMENTS

        name = a contact sum [inv_]KERNEL_SITE_LENGTH[_bb|_all], with the kernel exp,
            sigm or hard and the site H, N, O or C, such as exp_H_2; or one of
            dcom, tail_M, bend_M, loop_left, loop_right, size, hbond_energy,
            dssp_G (H, I, T, E, B, S, L), secondary, ss3, residue_class,
            asa, rsa, burial, depth, pocket, cavity, b_norm, plddt, crystal_effect,
            uncertainty or spread (of the last prediction)
        offset = k, to give residue i the feature of residue i + k {default: 0}
        state, context, color = as for predict_s2

    EXAMPLE

        flex_feature myprot, exp_O_3, offset=-1
        flex_feature myprot, crystal_effect

    SEE ALSO

        predict_s2, flex_analyze, flex_restore
    """


@command(
    "actions.predicting",
    SELECTION,
    choices("quantity", "analysis.ensembles", lambda module: module.MEASURES),
)
def flex_ensemble(
    selection: Selection = "all",
    quantity: str = "s2",
    context: Selection = "",
    color: bool = True,
    quiet: bool = True,
    fit: Selection = "",
    start: int = 1,
    stop: int = 0,
    step: int = 1,
    _self: Any = cmd,
) -> Profile:
    """
    DESCRIPTION

        Measure S2 or the C-alpha RMSF over all states of an ensemble or trajectory.
        S2 is motion within each residue's own domain. Coordinates are not changed.

    USAGE

        flex_ensemble [ selection [, quantity [, context [, color ]]]]
            [, fit= ] [, start= ] [, stop= ] [, step= ]

    ARGUMENTS

        quantity = s2 or rmsf {default: s2}
        context = chain for each chain alone; any other selection serves as fit
        color = 0 to leave colours and cartoon alone {default: 1}
        fit = the residues to superpose on, for RMSF {default: the selection}
        start, stop, step = the states to use {default: all}

    EXAMPLE

        flex_ensemble myprot, rmsf

    SEE ALSO

        predict_s2, flex_plot, flex_restore
    """
