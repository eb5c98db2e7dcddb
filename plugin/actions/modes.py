"""What flex_modes does."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np

from flexcore.analysis.modes import Modes, find_modes
from flexcore.errors import FlexError
from flexcore.io import movies
from flexcore.io.nmd import save_nmd

from ..display import animation, film
from ..display.console import say
from ..display.mode_summary import print_modes
from ..objects.animations import is_animation
from ..objects.table import objects_in
from ..session.surroundings import EACH_CHAIN
from ..session.targets import Target
from ..session.workspace import Workspace, only

NMD = ".nmd"
FEWEST_FRAMES, MOST_FRAMES = 4, 200
MOST_POSITIONS = 30_000_000  # atoms times frames


def flex_modes(
    selection: str,
    mode: int,
    against: str,
    file: str,
    name: str,
    amplitude: float,
    frames: int,
    arrows: bool,
    color: bool,
    count: int,
    model: str,
    state: int,
    context: str,
    quiet: bool,
    _self: Any,
) -> Modes:
    """See the command's help."""
    is_movie = _is_movie(file, mode)
    workspace = Workspace(_self)
    selection = _without_bystanders(selection, against, _self)
    target = _target(workspace, selection, state, context)
    name = name or f"{target.name}_mode"
    if mode:
        _check_swing(target, frames, amplitude)
        animation.check_name(name, target.name, _self)
    other = only(workspace.proteins(against)) if against.strip() else None

    modes = find_modes(target.molecule, max(count, mode), model, target.chosen)
    if other:
        modes = modes.compared_with(other.molecule, other.chosen)
    if mode:
        swing = animation.Swing(mode, amplitude, frames, arrows, color)
        with animation.drafted(target, modes, swing, name) as draft:
            if is_movie:
                movies.save_movie(file, film.pictures(draft, _self))
            elif file:
                save_nmd(file, modes)
    elif file:
        save_nmd(file, modes)

    if not quiet:
        print_modes(target.name, modes)
        if mode:
            say(f"flex_modes: mode {mode} is in {name}; 'enable {target.name}' shows the original")
            animation.play(frames, _self)
        if file:
            say(f"flex_modes: wrote {file}")
    return modes


def _is_movie(file: str, mode: int) -> bool:
    """Whether `file` is a movie. Raises now if it could not be made, before any work is done."""
    suffix = Path(file).suffix.lower()
    if not file or suffix == NMD:
        return False
    if suffix not in movies.SUFFIXES:
        raise FlexError(f"cannot write {file}; end its name in {NMD}, .gif or .mp4")
    if not mode:
        raise FlexError("a movie shows one mode; choose it, from mode=1")
    movies.check_movie(file)
    return True


def _without_bystanders(selection: str, against: str, _self: Any) -> str:
    """Among several objects, `all` means neither earlier animations nor the second structure."""
    names = objects_in(selection, _self)
    others = objects_in(against, _self) if against.strip() else []
    kept = [n for n in names if n not in others and not is_animation(n, _self)]
    if len(kept) in (0, len(names)):
        return selection
    return f"({selection}) and ({' or '.join(f'%{name}' for name in kept)})"


def _target(workspace: Workspace, selection: str, state: int, context: str) -> Target:
    if context.strip().lower() != EACH_CHAIN:
        return only(workspace.proteins(selection, state, context))
    target = only(workspace.proteins(selection, state, f"bychain ({selection})"))
    if np.ptp(target.molecule.structure.chain[target.chosen]):
        raise FlexError("with context=chain, select one chain, as an animation shows one at a time")
    return target


def _check_swing(target: Target, frames: int, amplitude: float) -> None:
    if not 0 <= amplitude <= 50:
        raise FlexError(f"amplitude must be from 0 to 50 angstroms, not {amplitude:g}")
    if not FEWEST_FRAMES <= frames <= MOST_FRAMES:
        raise FlexError(f"frames must be from {FEWEST_FRAMES} to {MOST_FRAMES}, not {frames}")
    atoms = len(target.molecule.joined.atoms.xyz)
    if atoms * frames > MOST_POSITIONS:
        raise FlexError(
            f"{frames} frames of {atoms:,} atoms is past the limit of {MOST_POSITIONS:,} "
            f"positions; use frames={MOST_POSITIONS // atoms}, or mode=0 for no animation"
        )
