"""A mode as a new object with a state for each frame, and its domains as selections.

All is drafted under hidden names, so that a command that fails leaves nothing behind.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial import cKDTree

from flexcore.analysis.modes import Modes
from flexcore.errors import FlexError

from ..objects.animations import TITLE, is_animation
from ..objects.table import DIRECT_RGB
from ..session.holdings import commit
from ..session.ledger import Link
from ..session.results import next_identity
from ..session.targets import Target
from ..session.workspace import Workspace
from .arrows import arrows
from .console import say
from .paint import Painting
from .windows import main_window

# Okabe and Ito's colours, which stay apart with colour blindness. Their yellow marks the hinges.
DOMAIN_COLOURS = (0x0072B2, 0x009E73, 0xCC79A7, 0x56B4E9, 0xE69F00, 0x8C6BB1, 0xA6761D, 0x66C2A5)
HINGE_COLOUR, LOOSE_COLOUR = 0xF0E442, 0xB3B3B3
MOST_SELECTED = 12  # domains
_DRAFT = "_flex_draft"


class Swing(NamedTuple):
    """How to show a mode; the fields are the command's arguments."""

    mode: int
    amplitude: float
    frames: int
    arrows: bool
    color: bool


class Draft(NamedTuple):
    """The names of an animation and of its arrows, if it has any."""

    name: str
    arrows: str


def check_name(name: str, source: str, _self: Any) -> None:
    """Refuse to replace anything of the user's with an animation of the object `source`."""
    if _self.get_legal_name(name) != name or name.lower() in ("all", "none", source.lower()):
        raise FlexError(f"{name!r} cannot name the animation; use a new name of letters and digits")
    for taken in _self.get_names("all"):
        if taken.lower() == name.lower():
            is_ours = is_animation(taken, _self)
        elif taken.lower() == f"{name}_arrows".lower():
            is_ours = _self.get_type(taken) == "object:cgo"
        else:
            is_ours = not _names_a_part(taken, name) or _self.get_type(taken) == "selection"
        if not is_ours:
            raise FlexError(f"the name {taken} is taken; rename what has it, or give another name=")


@contextmanager
def drafted(target: Target, modes: Modes, swing: Swing, name: str) -> Iterator[Draft]:
    """Make the animation. It takes its `name` and its place once the block has finished."""
    cmd = target.table.cmd
    moves = modes.displacements(swing.mode, swing.amplitude)
    indices = np.array(target.table.batch.values_of("index"))[target.table.span]
    draft = Draft(_DRAFT, f"{_DRAFT}_arrows" if swing.arrows else "")
    try:
        _copy(target, indices)
        if target.holdings.held.any():
            part_with_results = _unpaint if swing.color else _freeze
            part_with_results(cmd)
        residue = _add_frames(target, modes, swing)
        if swing.color:
            _colour(modes, residue, cmd)
        if swing.arrows:
            cmd.load_cgo(arrows(modes.xyz, moves), draft.arrows, 1, zoom=0)
        yield draft
        for old in (name, f"{name}_arrows"):
            cmd.delete(old)
        cmd.set_name(draft.name, name)
        if swing.arrows:
            cmd.set_name(draft.arrows, f"{name}_arrows")
        _select_parts(target, indices, modes, name, residue)
        cmd.enable(name)
        cmd.disable(target.name)
    finally:
        cmd.delete(f"{_DRAFT}*")


def play(frames: int, _self: Any) -> None:
    """Start the loop, unless that would run through the user's own movie or trajectory."""
    if _self.get_movie_length() or _self.count_frames() != frames:
        say(f"flex_modes: to play it by itself, type: mset 1 -{frames}; mplay")
    elif main_window():
        _self.mplay()


def _copy(target: Target, indices: np.ndarray) -> None:
    """The selected residues in one state, with all the copies of an assembly side by side."""
    cmd, copies = target.table.cmd, target.molecule.copies
    atoms = f"{_DRAFT}ed"
    cmd.select_list(atoms, target.name, indices[target.in_selected_residues].tolist(), mode="index")
    if copies is None:
        cmd.create(_DRAFT, atoms, target.state_numbers[0], 1, zoom=0)
    else:
        for number, index in enumerate(copies.layout[0], 1):
            part = f"{_DRAFT}_{number}"
            cmd.create(part, atoms, target.state_numbers[index], 1, zoom=0)
            if number > 1:
                cmd.alter(part, f"segi += '#{number}'")
        cmd.create(_DRAFT, f"{_DRAFT}_*", 1, 1, zoom=0)
        cmd.delete(f"{_DRAFT}_*")
    for setting in ("state", "all_states"):
        cmd.unset(setting, _DRAFT)


def _unpaint(_self: Any) -> None:
    """Take the results that it copied off the draft."""
    (holdings,), painting = Workspace(_self).read(f"%{_DRAFT}"), Painting(_self)
    painting.restore(holdings, holdings.held.copy(), original=False)
    painting.finish()


def _freeze(_self: Any) -> None:
    """Keep the results that the draft copied, and never make them again from its swing."""
    (holdings,) = Workspace(_self).read(f"%{_DRAFT}")
    for made in sorted(holdings.links):
        result, rows = holdings.links.pop(made)
        frozen = replace(result, recipe=None, basis=None, released=set(), made=next_identity())
        holdings.links[frozen.made] = Link(frozen, rows)
        holdings.records.shown[holdings.records.shown == made] = frozen.made
    holdings.touch(holdings.held.copy())
    commit([holdings])


def _add_frames(target: Target, modes: Modes, swing: Swing) -> np.ndarray:
    """Fill the draft's states. Gives each of its atoms' row in `modes`, or -1."""
    cmd, molecule = target.table.cmd, modes.molecule
    # PyMOL may sort a copy's atoms, so they are known again by where they lie.
    source = molecule.atoms if target.molecule.copies else target.first_atoms
    places = cKDTree(np.nan_to_num(source.xyz), balanced_tree=False)
    atoms = places.query(np.nan_to_num(cmd.get_coords(_DRAFT, 1)))[1]
    bonds = atoms[np.array(cmd.get_bonds(_DRAFT, 1), np.intp).reshape(-1, 3)[:, :2]]
    frames = modes.frames(swing.mode, bonds, swing.frames, swing.amplitude)

    # Only load_coordset adds a state, and only load_coords minds atom order and object matrices.
    blank = [[0.0, 0.0, 0.0]] * len(atoms)
    with _silenced(cmd):
        for state, frame in enumerate(frames, 1):
            cmd.load_coordset(blank, _DRAFT, state)
            cmd.load_coords(frame.take(atoms, 0), f"%{_DRAFT}", state)
            cmd.set_title(_DRAFT, state, f"{TITLE} {swing.mode}")
    return _rows_in(modes)[molecule.structure.owner[atoms]]


@contextmanager
def _silenced(_self: Any) -> Iterator[None]:
    """PyMOL 2 reports each state that is added."""
    _self.feedback("push")
    _self.feedback("disable", "executive", "actions")
    try:
        yield
    finally:
        _self.feedback("pop")


def _rows_in(modes: Modes) -> np.ndarray:
    """Each of the molecule's residues' row in `modes`, or -1; and -1 for the residue -1."""
    rows = np.full(len(modes.molecule.structure) + 1, -1)
    rows[modes.rows] = np.arange(len(modes.rows))
    return rows


def _colour(modes: Modes, residue: np.ndarray, _self: Any) -> None:
    """Give each domain a colour. Ligands keep their own."""
    colours = np.take(DOMAIN_COLOURS, modes.domains - 1, mode="wrap")
    colours[modes.floppy] = LOOSE_COLOUR
    colours[modes.hinges] = HINGE_COLOUR
    of_atoms = np.append(colours | DIRECT_RGB, 0)[residue]
    _self.alter(
        _DRAFT, "color = colour() or color", space={"colour": iter(of_atoms.tolist()).__next__}
    )
    _self.unset("cartoon_color", f"(%{_DRAFT})")
    _self.set("cartoon_color", "default", _DRAFT)
    _self.recolor(_DRAFT)


def _names_a_part(name: str, animation: str) -> bool:
    return bool(re.fullmatch(rf"{re.escape(animation)}_(domain\d+|hinges)", name, re.IGNORECASE))


def _select_parts(
    target: Target, indices: np.ndarray, modes: Modes, name: str, residue: np.ndarray
) -> None:
    """Name the domains and the hinges, in the user's object and in the animation `name` alike."""
    cmd = target.table.cmd
    for old in cmd.get_names("selections"):
        if _names_a_part(old, name):
            cmd.delete(old)
    first_copy = np.append(_rows_in(modes)[:-1][target.molecule.first_copy], -1)
    members = {
        target.name: (indices, first_copy[target.residue_of_atom]),
        name: (np.arange(1, len(residue) + 1), residue),
    }
    numbers = range(1, min(modes.domains.max(), MOST_SELECTED) + 1)
    parts = {**{f"domain{n}": modes.domains == n for n in numbers}, "hinges": modes.hinges}
    for label, mask in parts.items():
        for side, (owner, (index, rows)) in enumerate(members.items()):
            chosen = index[np.append(mask, False)[rows]].tolist()
            cmd.select_list(f"{_DRAFT}_{side}", owner, chosen, mode="index")
        cmd.select(f"{name}_{label}", f"?{_DRAFT}_0 or ?{_DRAFT}_1", enable=0)
