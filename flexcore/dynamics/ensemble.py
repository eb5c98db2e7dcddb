"""Order parameters and fluctuations measured from the states of an ensemble or trajectory."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ..errors import FlexError
from ..progress import tracked
from ..structure.groups import group_rows
from ..structure.molecule import evenly
from ..structure.vectors import dot, unit
from .domains import find_domains
from .superposition import Frame, fit_frame

CORE_STATES = 50  # domains and their rigid cores are found on an even sample
FEWEST_FITTED = 3  # residues; fewer do not fix a rotation
_BATCH_RESIDUES = 50_000

State = Callable[[int], np.ndarray]


class Motion(NamedTuple):
    """How each residue moves within its domain. Arrays have shape (residues,).

    Attributes
    ----------
    s2 : of the N-H bond
    rmsf : of the C-alpha, in Å
    core : the residue's weight in its domain's superposition
    domain : the number of its domain, from 0
    """

    s2: np.ndarray
    rmsf: np.ndarray
    core: np.ndarray
    domain: np.ndarray


def measure_motion(count: int, state: State) -> Motion:
    """S² (Eq. 1 of the 2008 paper) and RMSF, with each domain superposed on its own rigid core.

    Parameters
    ----------
    count : the number of states. They are read in batches, so memory does not grow with it.
    state : gives a state's C-alpha positions and N-H vectors, shape (2, residues, 3), in Å,
        with NaN for absent residues
    """
    state, ca, always = _sample(count, state)
    frame, variance = fit_frame(ca, always)
    # A residue that some state lacks goes with the next one that none lacks.
    stand_in = np.minimum(np.cumsum(always) - always, always.sum() - 1)
    domain = find_domains(ca[:, always], variance[always])[stand_in]
    frames = [frame]
    if domain.any():
        frames = [fit_frame(ca[:, rows], always[rows])[0] for rows in group_rows(domain)]
    return _measure(count, state, domain, frames)


def measure_fluctuation(count: int, state: State, fit: np.ndarray | None = None) -> np.ndarray:
    """Each C-alpha's RMSF in Å after one superposition, in which a domain's swing counts.

    Parameters
    ----------
    count, state : as for `measure_motion`
    fit : a mask of the residues on whose rigid core the states are superposed; None for all
    """
    state, ca, among = _sample(count, state)
    if fit is not None and not fit.all():
        among &= fit
        if among.sum() < FEWEST_FITTED:
            raise FlexError(
                f"only {among.sum()} of the residues to fit on are in every state; "
                f"fit on at least {FEWEST_FITTED} amino acids of this object"
            )
    return _measure(count, state, np.zeros(len(among), np.intp), [fit_frame(ca, among)[0]]).rmsf


def _sample(count: int, state: State) -> tuple[State, np.ndarray, np.ndarray]:
    """A reader that keeps the sampled states, their C-alphas, and the residues in them all."""
    kept = {number: state(number) for number in evenly(count, CORE_STATES)}
    ca = np.stack([positions for positions, _ in kept.values()])
    always = np.isfinite(ca).all((0, 2))
    if not always.any():
        raise FlexError(
            "no residue is in every state, so they are not one molecule; choose a state"
        )
    return lambda number: kept[number] if number in kept else state(number), ca, always


def _measure(count: int, state: State, domain: np.ndarray, frames: list[Frame]) -> Motion:
    size, domains = len(domain), list(zip(group_rows(domain), frames))
    outer, position = np.zeros((size, 3, 3)), np.zeros((size, 3))
    square, seen, core = np.zeros((3, size))
    for batch in _batches(map(state, tracked(range(count))), _BATCH_RESIDUES // size + 1):
        seen += np.isfinite(batch[:, 0, :, 0]).sum(0)
        for rows, frame in domains:
            ca, rotation = frame.superpose(batch[:, 0].take(rows, 1))
            bonds = unit(np.nan_to_num(batch[:, 1].take(rows, 1))) @ rotation
            outer[rows] += bonds.transpose(1, 2, 0) @ bonds.transpose(1, 0, 2)
            position[rows] += ca.sum(0)
            square[rows] += dot(ca, ca).sum(0)
            core[rows] = frame.weight
    # By the addition theorem, the sum over harmonics in Eq. 1 is 3/2 tr(<u u>²) - 1/2.
    s2 = 1.5 * np.sum(outer**2, (1, 2)) / seen**2 - 0.5
    variance = square / seen - dot(position, position) / seen**2
    return Motion(np.clip(s2, 0, 1), np.sqrt(np.maximum(variance, 0)), core, domain)


def _batches(states: Iterable[np.ndarray], size: int) -> Iterator[np.ndarray]:
    batch = []
    for state in states:
        batch.append(state)
        if len(batch) == size:
            yield np.stack(batch)
            batch = []
    if batch:
        yield np.stack(batch)
