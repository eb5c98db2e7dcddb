"""Domains that move as rigid bodies, found from the C-alphas of an ensemble."""

from __future__ import annotations

import numpy as np
from scipy.spatial import cKDTree

from ..structure.connectivity import LONGEST_CA_STEP
from ..structure.vectors import norm
from .superposition import fit_frame

SMALLEST_DOMAIN = 25  # residues, as in a zinc finger; anything less is a loop, a tail or a linker
SMALLEST_CHAIN = 12  # a shorter chain than a domain counts as one if most of it is rigid
GAIN = 6.0  # how many times less a domain's variance is in its own frame than in any other
STILL = 0.3**2  # Å²; a variance that calls for no frame of its own
RIGID = 1.5**2  # Å²; the most variance of a rigid residue in its own frame
_LARGEST_DOMAIN = 4000  # residues; a larger body is taken in pieces, which keeps the time linear
_PATCH = 12  # residues in the neighbourhood from which a domain is grown
_PATCH_RADIUS = 13.0  # Å; so many lie within this in a fold or a helix, but not in a loose chain


def find_domains(ca: np.ndarray, variance: np.ndarray) -> np.ndarray:
    """Number the residues by the rigid body with which each moves.

    Loops, tails and linkers go with the domain in whose frame they move least.

    Parameters
    ----------
    ca : shape (states, residues, 3), in Å, in chain order and without NaN
    variance : of each residue in the frame of the whole, in Å²

    Returns
    -------
    int array, shape (residues,), counting from 0; all 0 where there is no hinge
    """
    whole = np.zeros(len(variance), np.intp)
    if np.count_nonzero(variance > STILL) < SMALLEST_CHAIN:
        return whole
    segment = np.r_[0, np.cumsum(np.median(norm(np.diff(ca, axis=1)), 0) > 1.5 * LONGEST_CA_STEP)]
    variances = _grow_domains(ca, variance, segment)
    if not variances:
        return whole
    domain = _least_moving([variance, *variances], segment)
    # The frame of the whole may be a compromise between domains, which suits only their linkers.
    rest = domain == 0
    if rest.any() and not _is_domain(ca, rest & (fit_frame(ca, rest)[1] < RIGID), segment):
        domain = _least_moving(variances, segment)
    return np.unique(domain, return_inverse=True)[1]


def _grow_domains(ca: np.ndarray, variance: np.ndarray, segment: np.ndarray) -> list[np.ndarray]:
    """For each domain that moves against the whole, the variances in its frame.

    They are infinite for residues that lie too far from it to be looked at.
    """
    tree = cKDTree(ca[0])
    patch, strain = _patches(ca, tree)

    def promise(rows: np.ndarray) -> np.ndarray:
        """A patch that moves far, yet keeps its shape, rides on something rigid."""
        moving = np.median(variance[patch[rows]], -1)
        return np.where(moving > STILL, moving / (strain[rows] + STILL / GAIN), 0)

    centres = np.flatnonzero(strain < RIGID)
    centres = centres[promise(centres) >= GAIN]
    tried, found = np.zeros(len(variance), bool), []
    for centre in centres[np.argsort(-promise(centres))]:
        seed = patch[centre]
        if tried[seed].mean() >= 0.5 or promise(centre) < GAIN:
            continue
        near = np.sort(tree.query(ca[0, centre], min(_LARGEST_DOMAIN, len(variance)))[1])
        members, own = np.zeros(len(variance), bool), np.full(len(variance), np.inf)
        members[near], own[near] = _grow(ca[:, near], np.isin(near, seed), variance[near])
        tried[seed] = tried[members] = True
        if _is_domain(ca, members, segment):
            found.append(own)
            variance = np.minimum(variance, own)
    return found


def _patches(ca: np.ndarray, tree: cKDTree) -> tuple[np.ndarray, np.ndarray]:
    """The rows of each residue's steadiest neighbours, and the strain among them.

    Strain is the variance of distances, in Å². Neighbours across an interface are left out.
    """
    near = tree.query(ca[0], min(2 * _PATCH, ca.shape[1]))[1]
    strain = np.stack([norm(ca - ca.take(other, 1)).var(0) for other in near.T], 1)
    steadiest = np.argsort(strain, 1)[:, :_PATCH]
    patch = np.take_along_axis(near, steadiest, 1)
    return patch, np.median(np.take_along_axis(strain, steadiest, 1).mean(1)[patch], 1)


def _grow(ca: np.ndarray, seed: np.ndarray, variance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The residues that move with those in the mask `seed`, and all variances in their frame."""
    members = seed
    for _ in range(5):
        own = fit_frame(ca, members, rounds=2)[1]
        before, members = members, (own < RIGID) & (GAIN * own < variance)
        if members.sum() <= before.sum():
            break
    return members, own


def _is_domain(ca: np.ndarray, members: np.ndarray, segment: np.ndarray) -> bool:
    """Whether rigid residues are enough, and lie close enough together, to be a domain."""
    count = np.count_nonzero(members)
    if count < SMALLEST_CHAIN:
        return False
    in_their_chains = np.count_nonzero(np.isin(segment, segment[members]))
    if count < min(SMALLEST_DOMAIN, 0.7 * in_their_chains):
        return False
    own = ca[0, members]
    return bool(np.median(cKDTree(own).query(own, [_PATCH])[0]) < _PATCH_RADIUS)


def _least_moving(variances: list[np.ndarray], segment: np.ndarray) -> np.ndarray:
    """Each residue's best frame. Its neighbours have a say: on a hinge's axis all frames agree."""
    rows = np.arange(len(segment))
    first = np.searchsorted(segment, segment, "left")
    last = np.searchsorted(segment, segment, "right") - 1
    window = np.clip(rows + np.arange(-2, 3)[:, None], first, last)
    return np.argmin([np.log(variance + 1e-4)[window].sum(0) for variance in variances], 0)
