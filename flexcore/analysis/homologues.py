"""Profiles of related proteins, on one alignment."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .. import progress
from ..errors import FlexError
from ..profiles.profile import Profile
from .differences import pair_residues

LEAST_COVERAGE = 0.5  # of a chain, and of its partner; a peptide matches any protein by chance
UNPAIRED = -1


class Member(NamedTuple):
    """One of a family.

    Attributes
    ----------
    place : its index among the profiles that were sorted into families
    profile : with a row for each residue
    partner : for each row, the row of the family's reference, or `UNPAIRED` in an insertion
    """

    place: int
    profile: Profile
    partner: np.ndarray


class Family(NamedTuple):
    """Profiles of one quantity, each aligned to the longest of them, the `reference`."""

    reference: Profile
    members: list[Member]


def families(profiles: Sequence[Profile], most: int) -> list[Family] | None:
    """Sort profiles into families, in the order given; None if there are more than `most`."""
    residues = [profile.by_residue() for profile in profiles]
    found: list[Family] = []
    for place in progress.tracked(sorted(range(len(residues)), key=lambda i: -len(residues[i]))):
        profile = residues[place]
        for family in found:
            partner = _partners(profile, family.reference)
            if partner is not None:
                family.members.append(Member(place, profile, partner))
                break
        else:
            if len(found) == most:
                return None
            found.append(Family(profile, [Member(place, profile, np.arange(len(profile)))]))
    for family in found:
        family.members.sort(key=lambda member: member.place)
    return sorted(found, key=lambda family: family.members[0].place)


def _partners(profile: Profile, reference: Profile) -> np.ndarray | None:
    """Each row's row in the reference; None unless every chain has a homologue there."""
    if profile.quantity.key != reference.quantity.key:
        return None
    try:
        in_reference, own = pair_residues(reference, profile)
    except FlexError:
        return None
    partner = np.full(len(profile), UNPAIRED)
    partner[own] = in_reference
    chain_of = reference.ids.chain_numbers()
    lengths = np.bincount(chain_of)
    for rows in profile.ids.chains():
        paired = partner[rows][partner[rows] != UNPAIRED]
        if not len(paired):
            return None
        if len(paired) < LEAST_COVERAGE * max(len(rows), lengths[chain_of[paired[0]]]):
            return None
    return partner


def columns(family: Family, positions: np.ndarray) -> list[np.ndarray]:
    """The column of each member's rows in the family's alignment.

    Parameters
    ----------
    positions : rising whole numbers for the reference's rows. They move apart for insertions.
    """
    anchored = [_anchors(member) for member in family.members]
    before, after = np.zeros((2, len(positions)), int)
    for anchor, offset in anchored:
        np.maximum.at(before, anchor, -offset)
        np.maximum.at(after, anchor, offset)
    steps = np.maximum(np.diff(positions), after[:-1] + 1 + before[1:])
    moved = positions[0] + np.r_[0, np.cumsum(steps)]
    return [moved[anchor] + offset for anchor, offset in anchored]


def _anchors(member: Member) -> tuple[np.ndarray, np.ndarray]:
    """For each row: the reference's row that it follows, or else precedes, and by how many."""
    anchor, offset = np.zeros((2, len(member.profile)), int)
    for rows in member.profile.ids.chains():
        along = np.arange(len(rows))
        paired = np.flatnonzero(member.partner[rows] != UNPAIRED)
        last_paired = paired[np.maximum(np.searchsorted(paired, along, "right") - 1, 0)]
        anchor[rows], offset[rows] = member.partner[rows[last_paired]], along - last_paired
    return anchor, offset


def mean_and_spread(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean and the sample standard deviation of each column of shape (members, columns).

    Both are NaN where fewer than two members have a value.
    """
    mean, spread = np.full((2, values.shape[1]), np.nan)
    shared = np.isfinite(values).sum(0) >= 2
    mean[shared] = np.nanmean(values[:, shared], 0)
    spread[shared] = np.nanstd(values[:, shared], 0, ddof=1)
    return mean, spread
