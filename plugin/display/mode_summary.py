"""What flex_modes prints."""

from __future__ import annotations

import numpy as np

from flexcore.analysis.modes import Modes
from flexcore.structure.groups import runs

from .console import say

_MOST_STRETCHES = 8
_MOST_DOMAINS = 12


def print_modes(name: str, modes: Modes) -> None:
    """A table of the modes, then the domains, the hinges and any notes."""
    change = modes.change
    say(f"flex_modes: {name}, {len(modes.xyz)} residues, by {modes.model}")
    if change:
        say(f"  the change is {change.rmsd:.2f} Å of RMSD over {change.paired} paired residues")
    say("  mode  share of motion" + ("  overlap  share of change  so far" if change else ""))
    for row, share in enumerate(modes.shares):
        line = f"  {row + 1:4}  {share:15.1%}"
        if change:
            so_far = change.cumulative[row] ** 2
            line += f"  {change.overlaps[row]:7.2f}  {change.explained[row]:15.1%}  {so_far:6.1%}"
        say(line)

    count = modes.domains.max()
    if count == 1:
        say("  it moves as one elastic body, without a hinge")
    else:
        for number in range(1, min(count, _MOST_DOMAINS) + 1):
            say(f"  domain {number}: {_stretches(modes, modes.domains == number)}")
        say(f"  hinges: {_stretches(modes, modes.hinges) or 'none, as no chain links two domains'}")
    for note in modes.notes:
        say(f"  note: {note}")


def _stretches(modes: Modes, mask: np.ndarray) -> str:
    """Residues as ranges: A/1-30 A/72-117."""
    ids, found = modes.ids, runs(mask, modes.molecule.structure.segment[modes.rows])
    words = [
        f"{ids.chain_name(first)}/{ids.resi[first]}-{ids.resi[last]}".removeprefix("/")
        for first, last in found[:_MOST_STRETCHES]
    ]
    if len(found) > _MOST_STRETCHES:
        words.append(f"and {len(found) - _MOST_STRETCHES} more stretches")
    return " ".join(words)
