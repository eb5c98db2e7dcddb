"""Reconcile a file's residue numbers with those of one chain."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..errors import FlexError
from ..structure import Structure
from ..structure.chemistry import UNKNOWN, letters_of
from ..structure.residues import split_resi
from ..structure.sequences import LARGEST_ALIGNMENT, align
from ..wording import counted
from .records import Measurements

LEAST_AGREEMENT = 0.9  # leaves room for a few point mutations
FEWEST_TO_SHIFT = 6
LONGEST_GAP = 100
# Without residue names, these tell another protein's table.
MOST_PAST_ENDS = 0.25  # of the values; a structure often lacks the sample's tails
WHOLE_PROTEIN = 50  # so many values from a chain's start should reach...
LEAST_REACH = 0.7  # ...this far along it
FEWEST_SKIPS = 3  # a list that skips so many residues is measured, and skips prolines too


class Placement(NamedTuple):
    """Where records fall on a structure, and what to tell the user about it."""

    rows: np.ndarray  # each record's row in the structure, or -1
    note: str = ""


def place_records(
    structure: Structure,
    chain: np.ndarray,
    chosen: np.ndarray,
    found: Measurements,
    offset: int | None,
) -> Placement:
    """Where records, one a residue, belong among the rows `chain`.

    A given `offset` is checked, not searched. `chosen` is true for the selected residues.
    """
    matcher = _Matcher(structure, chain, found)
    if matcher.named.any():
        rows, note = matcher.by_name(offset)
    else:
        rows, note = matcher.by_number(offset, chosen)
    lost = np.count_nonzero(rows < 0)
    note = _sentences(note, f"{counted(lost, 'value')} not placed" if lost else "")
    return Placement(rows, f"{matcher.title}: {note}" if note else "")


def _sentences(*parts: str) -> str:
    return "; ".join(filter(None, parts))


class _Matcher:
    def __init__(self, structure: Structure, chain: np.ndarray, found: Measurements) -> None:
        records = found.records
        self.structure, self.chain, self.records = structure, chain, records
        self.skips_prolines = bool(found.quantity and found.quantity.site == "amide")
        self.is_saved = bool(found.version)
        self.own = list(map(split_resi, structure.ids.resi[chain]))
        self.theirs = [split_resi(record.resi) for record in records]
        self.letters = letters_of(np.array([record.resn for record in records]))
        self.named = self.letters != UNKNOWN
        self.enough = max(min(len(records), len(chain)) / 2, 1)
        name = structure.ids.chain[chain[0]] or structure.ids.segi[chain[0]]
        self.title = f"chain {name}" if name else "the chain"

    def shifted(self, offset: int, own: list[tuple[int, str]] | None = None) -> np.ndarray:
        row = dict(zip(own or self.own, self.chain.tolist()))
        return np.array([row.get((number + offset, code), -1) for number, code in self.theirs])

    def by_number(self, offset: int | None, chosen: np.ndarray) -> Placement:
        """Without names, only the range of the numbers and the prolines can show a mistake."""
        rows, note = self.shifted(offset or 0), ""
        if offset is None and self.skips_prolines and self.on_prolines(rows):
            numbers = np.array([number for number, _ in self.own])
            steps = np.where(np.diff(self.structure.segment[self.chain]) == 0, 1, np.diff(numbers))
            counted = self.shifted(0, [(n, "") for n in np.cumsum([numbers[0], *steps]).tolist()])
            if not self.on_prolines(counted) and (counted >= 0).sum() >= (rows >= 0).sum():
                rows, note = counted, "the file counts residues without the structure's skips"
        theirs, own = [number for number, _ in self.theirs], [number for number, _ in self.own]
        misfit = (
            f"the file's numbers ({min(theirs)} to {max(theirs)}) "
            f"do not fit {self.title} ({min(own)} to {max(own)})"
        )
        if np.count_nonzero(rows >= 0) < self.enough:
            raise FlexError(f"{misfit}; add residue names, or give offset=N")
        doubt = self.doubt(rows, chosen) if offset is None else ""
        if doubt:
            raise FlexError(
                f"{misfit}: {doubt}. If it is for this protein, add residue names, "
                "or give offset=N (offset=0 takes the numbers as they are)"
            )
        return Placement(
            rows, _sentences(note, "the file has no residue names to check its numbers by")
        )

    def on_prolines(self, rows: np.ndarray) -> int:
        return int(np.count_nonzero(self.structure.letters[rows[rows >= 0]] == "P"))

    def doubt(self, rows: np.ndarray, chosen: np.ndarray) -> str:
        """Why numbers that land on these rows look like another protein's, if they do."""
        placed = rows[rows >= 0]
        span = np.arange(placed.min(), placed.max() + 1)
        hits, prolines = self.on_prolines(rows), self.on_prolines(span)
        if len(placed) == len(rows) and span[0] - self.chain[0] <= 1 and span[-1] == self.chain[-1]:
            return ""  # from end to end, and nothing is left over
        is_sparse = len(span) - len(placed) >= FEWEST_SKIPS
        if self.skips_prolines and is_sparse and not self.is_saved:
            if hits >= min(2, prolines) > 0 and len(placed) >= WHOLE_PROTEIN / 2:
                return f"{counted(hits, 'value')} would fall on prolines, which have no amide"
            by_chance = (1 - len(placed) / len(span)) ** prolines
            if not hits and by_chance < 0.01:
                return ""
        own = [number for number, _ in self.own]
        past_ends = sum(not min(own) <= number <= max(own) for number, _ in self.theirs)
        if past_ends > max(MOST_PAST_ENDS * len(rows), 2):
            return f"{past_ends} of {len(rows)} values lie past its ends"
        selected = self.chain[chosen[self.chain]]
        looks_whole = len(rows) >= WHOLE_PROTEIN and span[0] - self.chain[0] < 10
        if looks_whole and len(span) < LEAST_REACH * len(selected) and not self.is_saved:
            return f"they reach over only {len(span)} of its {len(selected)} residues"
        return ""

    def agreement(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Which records lie on a residue of their type, and which on another."""
        letter = self.structure.letter[rows]
        checked = (rows >= 0) & self.named & (letter != UNKNOWN)
        return checked & (letter == self.letters), checked & (letter != self.letters)

    def score(self, placement: Placement) -> int:
        right, wrong = self.agreement(placement.rows)
        return int(right.sum() - 3 * wrong.sum())

    def by_name(self, offset: int | None) -> Placement:
        best, is_tied = Placement(self.shifted(offset or 0)), False
        if offset is None and self.score(best) < self.named.sum():
            tried = [best, *self.other_offsets()]
            best = max(tried, key=self.score)
            is_tied = bool(best.note) and list(map(self.score, tried)).count(self.score(best)) > 1
            if self.score(best) < self.named.sum():
                aligned = self.aligned()
                # An alignment must explain clearly more than a plain offset does.
                best = aligned if self.score(aligned) > self.score(best) + 4 else best
        right, wrong = self.agreement(best.rows)
        differences = ", ".join(
            f"{self.records[i].resn}{self.records[i].resi} "
            f"against {self.structure.ids.label(best.rows[i])}"
            for i in np.flatnonzero(wrong)[:4]
        )
        needed = max(min(self.enough, self.named.sum()), FEWEST_TO_SHIFT if best.note else 0)
        if right.sum() < max(needed, LEAST_AGREEMENT * (right | wrong).sum()):
            raise FlexError(
                f"the file's sequence does not match {self.title}: "
                f"{right.sum()} of {self.named.sum()} "
                + _sentences(
                    "residues agree", differences, "check that the file is for this protein"
                )
            )
        if is_tied:
            raise FlexError(
                f"the file's sequence fits {self.title} in several places; give offset=N"
            )
        left_out = f"left out where the residues differ: {differences}" if differences else ""
        return Placement(np.where(wrong, -1, best.rows), _sentences(best.note, left_out))

    def other_offsets(self) -> Iterator[Placement]:
        """The offsets on which most pairs of like residues agree."""
        own = np.array([number for number, _ in self.own])
        votes: Counter[int] = Counter()
        for i in np.flatnonzero(self.named)[:500]:
            votes.update(
                (
                    own[self.structure.letter[self.chain] == self.letters[i]] - self.theirs[i][0]
                ).tolist()
            )
        for offset, _ in votes.most_common(3):
            if offset:
                yield Placement(
                    self.shifted(offset),
                    f"numbering offset {offset:+} (file {offset:+} = structure)",
                )

    def aligned(self) -> Placement:
        """For numberings that differ by more than one offset. Unlisted residues are unknowns."""
        rows = np.full(len(self.records), -1)
        order = np.array(sorted(range(len(rows)), key=self.theirs.__getitem__))
        steps = np.diff([self.theirs[i][0] for i in order], prepend=self.theirs[order[0]][0])
        place = np.cumsum(np.clip(steps, 1, LONGEST_GAP)) - 1
        if (place[-1] + 1) * len(self.chain) <= LARGEST_ALIGNMENT:
            sequence, record = np.full(place[-1] + 1, UNKNOWN), np.full(place[-1] + 1, -1)
            sequence[place], record[place] = self.letters[order], order
            theirs, own = align(sequence, self.structure.letter[self.chain])
            listed = sequence[theirs] != UNKNOWN
            rows[record[theirs[listed]]] = self.chain[own[listed]]
        return Placement(rows, "matched by aligning the sequences, as no one offset fits")
