"""Commands that compute a profile and paint it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pymol import cmd

from flexcore.errors import FlexError

from ..registry import SELECTION, as_flag, as_path, as_whole, choices, command, model_choices

if TYPE_CHECKING:
    from flexcore.profiles.profile import Profile

OF_PREDICTION = ("uncertainty", "spread")


@command(SELECTION, model_choices("s2"))
def predict_s2(
    selection: str = "all",
    model: str = "",
    state: int = 0,
    context: str = "",
    color: int = 1,
    quiet: int = 1,
    _self: Any = cmd,
) -> Profile:
    """
    DESCRIPTION

        Predict backbone N-H order parameters (S2; low is flexible), put them in the
        b column and colour the cartoon. flex_restore brings back what was there.

    USAGE

        predict_s2 [ selection [, model [, state [, context [, color ]]]]]

    ARGUMENTS

        selection = the residues to write {default: all}
        model = network, perceptron or contact {default: network}
        state = one state, -1 for the current one, or 0 to average {default: 0}
        context = the surroundings {default: the whole object, without solvent}
        color = 0 to leave colours and cartoon alone {default: 1}

    EXAMPLE

        predict_s2 myprot
        predict_s2 myprot and chain A, context=myprot and chain A

    SEE ALSO

        predict_b, flex_color, flex_restore, flex_save, flex_compare
    """
    from flexcore import models
    from flexcore.analysis import prediction

    from ..running import paint_each

    chosen = models.find_model("s2", model)
    return paint_each(
        "predict_s2",
        lambda target: prediction.predict(chosen, target.molecule),
        selection,
        state,
        context,
        color,
        quiet,
        _self,
        ("shown", "predicted"),
    )


@command(SELECTION, model_choices("b"))
def predict_b(
    selection: str = "all",
    model: str = "",
    state: int = 0,
    context: str = "",
    crystal: int = 0,
    scale: int = 0,
    color: int = 1,
    weights: str = "",
    quiet: int = 1,
    _self: Any = cmd,
) -> Profile:
    """
    DESCRIPTION

        Predict normalised B-values (a z-score in each chain; high is flexible), put
        them in the b column and colour the cartoon.

    USAGE

        predict_b [ selection [, model [, state [, context [, crystal [, scale
            [, color [, weights ]]]]]]]]

    ARGUMENTS

        selection = the residues to write {default: all}
        model = network, or from the sequence alone: sequence, esm or svr
            {default: network}
        state = one state, -1 for the current one, or 0 to average {default: 0}
        context = the surroundings {default: the whole object, without solvent}
        crystal = 1 to add the packing of symmetry mates {default: 0}
        scale = 1 for square angstroms, with the mean and spread of the object's
            own B, or typical ones if it has none {default: 0}
        color = 0 to leave colours and cartoon alone {default: 1}
        weights = a folder with ESM-2, for model=esm {default: Hugging Face}

    EXAMPLE

        predict_b myprot
        predict_b myprot, crystal=1, scale=1

    SEE ALSO

        predict_s2, flex_color, flex_restore, flex_compare, flex_analyze
    """
    from flexcore import models
    from flexcore.analysis import prediction

    from ..running import paint_each

    chosen, scaled = models.find_model("b", model), as_flag(scale, "scale")
    options = models.model.Options(as_flag(crystal, "crystal"), scaled, as_path(weights))
    return paint_each(
        "predict_b",
        lambda target: prediction.predict(chosen, target.molecule, options),
        selection,
        state,
        context,
        color,
        quiet,
        _self,
        ("shown", "predicted"),
    )


@command(SELECTION, choices("feature", "analysis.catalogue", lambda m: [*m.NAMES, *OF_PREDICTION]))
def flex_feature(
    selection: str = "all",
    name: str = "",
    offset: int = 0,
    state: int = 0,
    context: str = "",
    color: int = 1,
    quiet: int = 1,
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
            asa, rsa, burial, depth, pocket, cavity, b_norm, crystal_effect,
            uncertainty or spread (of the last prediction)
        offset = k, to give residue i the feature of residue i + k {default: 0}
        state, context, color = as for predict_s2

    EXAMPLE

        flex_feature myprot, exp_O_3, offset=-1
        flex_feature myprot, crystal_effect

    SEE ALSO

        predict_s2, flex_analyze, flex_restore
    """
    from flexcore.api import feature

    from ..running import paint_each, width_of_prediction

    shift, key = as_whole(offset, "offset"), name.strip().lower()
    return paint_each(
        "flex_feature",
        lambda t: (
            width_of_prediction(t, key)
            if key in OF_PREDICTION
            else feature(t.molecule, name, shift)
        ),
        selection,
        state,
        context,
        color,
        quiet,
        _self,
    )


@command(SELECTION, [cmd.Shortcut(["s2", "rmsf"]), "quantity", ", "])
def flex_ensemble(
    selection: str = "all",
    quantity: str = "s2",
    context: str = "",
    color: int = 1,
    quiet: int = 1,
    _self: Any = cmd,
) -> Profile:
    """
    DESCRIPTION

        Measure S2 or the C-alpha RMSF over all states of an ensemble or trajectory,
        after superposing them on their rigid core. Coordinates are not changed.

    USAGE

        flex_ensemble [ selection [, quantity [, context [, color ]]]]

    ARGUMENTS

        quantity = s2 or rmsf {default: s2}
        context = what the core is sought in {default: the whole object}
        color = 0 to leave colours and cartoon alone {default: 1}

    EXAMPLE

        flex_ensemble myprot, rmsf

    SEE ALSO

        predict_s2, flex_plot, flex_restore
    """
    from flexcore.analysis.ensembles import measure_ensemble

    from ..running import paint_each

    key = quantity.strip().lower()
    if key not in ("s2", "rmsf"):
        raise FlexError(f"unknown quantity {quantity!r}; choose s2 or rmsf")
    return paint_each(
        "flex_ensemble",
        lambda target: measure_ensemble(target.molecule, key),
        selection,
        0,
        context,
        color,
        quiet,
        _self,
    )
