"""What the panel reads from PyMOL."""

from __future__ import annotations

from typing import NamedTuple

from pymol import cmd

from flexcore.palettes import Scale
from flexcore.plots.profiles import Track

from .. import layers, putty
from ..running import track
from ..targets import Target


class Painting(NamedTuple):
    track: Track
    scale: Scale
    is_putty: bool


def molecules() -> list[str]:
    return [
        name for name in cmd.get_names("public_objects") if cmd.get_type(name) == "object:molecule"
    ]


def painting(name: str) -> Painting | None:
    target = Target(name, "all", cmd)
    found = layers.Shown(target, layers.links(target, "shown"))
    if not found.links:
        return None
    return Painting(
        track(found), found.scale, bool((target.table.columns.cartoon == putty.CARTOON).any())
    )


def picked(name: str) -> str:
    """An expression for the object's C-alphas in the visible selection or the last pick."""
    names = cmd.get_names("public_selections", enabled_only=1)
    names += ["pk1"] * ("pk1" in cmd.get_names("selections"))
    return f"%{name} and name CA and byres ({' or '.join(f'%{n}' for n in names) or 'none'})"


def residues(expression: str) -> list[tuple[str, str, str]]:
    found: list[tuple[str, str, str]] = []
    cmd.iterate(expression, "_ = add((segi, chain, resi))", space={"add": found.append})
    return found
