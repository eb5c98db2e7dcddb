"""The command that shows collective motions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pymol import cmd

from .arguments import Path, Selection
from .registry import SELECTION, command

if TYPE_CHECKING:
    from flexcore.analysis.modes import Modes


@command("actions.modes", SELECTION, None, SELECTION)
def flex_modes(
    selection: Selection = "all",
    mode: int = 1,
    against: Selection = "",
    file: Path = "",
    name: str = "",
    amplitude: float = 0,
    frames: int = 20,
    arrows: bool = True,
    color: bool = True,
    count: int = 10,
    model: str = "",
    state: int = 0,
    context: Selection = "",
    quiet: bool = True,
    _self: Any = cmd,
) -> Modes:
    """
    DESCRIPTION

        Find the slowest collective motions, and show one as a looping animation with
        arrows, in a new object. Rigid domains and hinges are coloured there, and become
        the selections NAME_domain1, NAME_domain2 ... and NAME_hinges. Your own object
        is not moved or changed, only disabled so that it does not hide the motion.

    USAGE

        flex_modes [ selection [, mode [, against [, file ]]]]
            [, name= ] [, amplitude= ] [, frames= ] [, arrows= ] [, color= ]
            [, count= ] [, model= ] [, state= ] [, context= ]

    ARGUMENTS

        selection = the residues whose motion you want, in one object {default: all}
        mode = the one to show, from 1 for the slowest; 0 shows none {default: 1}
        against = another conformation: print how much of the change each mode explains
        file = a .nmd file for all the modes, or a .gif or .mp4 of this one
        name = of the animation {default: OBJECT_mode}
        amplitude = the farthest that a residue moves, in angstroms {default: by size}
        frames = states in one swing to and fro {default: 20}
        arrows = 0 for none {default: 1}
        color = 0 to keep the object's own colours {default: 1}
        count = how many modes to find, from 10 to 100 {default: 10}
        model = network, or anm for the textbook's equal springs {default: network}
        state = one state, -1 for the current one, or 0 for the first, with all the
            copies of an assembly {default: 0}
        context = as for predict_s2

    EXAMPLE

        flex_modes myprot
        flex_modes open, 2, against=closed
        flex_modes myprot, file=swing.gif

    SEE ALSO

        predict_rmsf, flex_ensemble
    """
