"""One object's originals and results, on its present atoms."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace

import numpy as np

from flexcore import progress

from ..objects.table import DIRECT_RGB, NO_NUMERIC_TYPE, Batch, Columns, Table
from .ledger import NOTHING, PREFIX, Ledger, Link, Records, bits
from .store import Session
from .tracing import Trace, trace


class Holdings:
    """What the ledgers know of a table's atoms, and the changes that a command is preparing.

    Attributes
    ----------
    held : which atoms have an original that must be kept
    was_recoloured : which atoms the user has coloured since they were last written to
    links : the results, by `Result.made`
    putty : the object's own putty settings, if painting has changed them
    new, touched : the columns to write, and the atoms that will get a new ledger
    """

    def __init__(self, table: Table, session: Session) -> None:
        self.table, self.session = table, session
        self.records, self.new = Records.untouched(table.columns), table.columns.copy()
        self.held, self.touched = np.zeros(len(table), bool), np.zeros(len(table), bool)
        self.was_recoloured = np.zeros(len(table), bool)
        self.links: dict[int, Link] = {}
        self.putty: dict[str, float] | None = None
        self.traces = trace(table, session)
        for found in self.traces:
            self._recall(found)
        if self.traces:
            self._notice_edits()

    def _recall(self, found: Trace) -> None:
        atoms, ledger, rows = found
        self.held[atoms] = True
        if not ledger:
            kept = self.table.columns.numeric_type[atoms].view(np.float32)
            self.records.original_b[atoms] = self.records.own_b[atoms] = kept
            self.records.own_numeric_type[atoms] = NO_NUMERIC_TYPE
            self.records.own_text_type[atoms] = ""
            return
        for own, remembered in zip(self.records, ledger.records):
            own[atoms] = remembered[rows]
        for result, linked in ledger.links:
            if result.made not in self.links:
                self.links[result.made] = Link(result, np.full(len(self.table), -1, np.int32))
            self.links[result.made].rows[atoms] = linked[rows]
        if ledger.putty is not None:
            self.putty = ledger.putty

    def _notice_edits(self) -> None:
        """Whatever differs from what was written is the user's own from now on."""
        now, records = self.table.columns, self.records
        is_mark = np.array([text.startswith(PREFIX) for text in self.table.texts], bool)
        is_marked = is_mark[self.table.text]
        is_rebuilt = ~is_marked & (now.b == 0)  # as the mutagenesis wizard leaves atoms
        self.was_recoloured = (now.color != records.color) & ~self._has_earlier_paint()
        for own, present, edited in (
            (records.own_b, now.b, (bits(now.b) != bits(records.b)) & ~is_rebuilt),
            (records.own_color, now.color, self.was_recoloured),
            (records.own_cartoon, now.cartoon, now.cartoon != records.cartoon),
            (
                records.own_numeric_type,
                now.numeric_type,
                now.numeric_type != bits(records.original_b),
            ),
            (records.own_text_type, now.text_type, ~is_marked),
        ):
            np.copyto(own, present, where=edited)

    def _has_earlier_paint(self) -> np.ndarray:
        """Which atoms have the colour of a result that they do not show, as a scene recalls it."""
        colour, found = self.table.columns.color, np.zeros(len(self.table), bool)
        if ((colour != self.records.color) & (colour & DIRECT_RGB > 0)).any():
            for result, rows in self.links.values():
                found |= (rows >= 0) & (
                    colour == DIRECT_RGB | result.scale.packed(result.profile)[rows]
                )
        return found

    @property
    def has_own_b(self) -> np.ndarray:
        """Which atoms the user has given a b since they were first painted."""
        return bits(self.records.own_b) != bits(self.records.original_b)

    @property
    def shows_own_b(self) -> np.ndarray:
        """Which of those still have it in b."""
        return self.has_own_b & (bits(self.new.b) == bits(self.records.own_b))

    @property
    def is_coloured(self) -> np.ndarray:
        """Which atoms have a colour that painting gave them."""
        return self.new.color != self.records.own_color

    def touch(self, atoms: np.ndarray) -> None:
        """Have these atoms remembered anew at the next `commit`."""
        self.held |= atoms
        self.touched |= atoms

    def add(self, link: Link, scope: np.ndarray) -> None:
        """Hold a result, in place of any of its quantity and origin on the atoms in `scope`."""
        for other in self.links.values():
            if other.result.slot == link.result.slot:
                self.touched |= scope & (other.rows >= 0)
                other.rows[scope] = -1
        self.links[link.result.made] = Link(link.result, link.rows.astype(np.int32))
        self.touch(link.rows >= 0)

    def drop_results(self, atoms: np.ndarray) -> None:
        """Take these atoms out of every result."""
        released = set()
        if (self.held & ~atoms).any():
            sites = self.table.sites()
            released = {sites[row] for row in np.unique(self.table.atoms.residue[atoms])}
        for result, rows in self.links.values():
            rows[atoms] = -1
            result.released.update(released)
        self.records.shown[atoms] = NOTHING

    def release(self, atoms: np.ndarray) -> None:
        """Give these atoms their borrowed fields back, and forget them."""
        self.new.numeric_type[atoms] = self.records.own_numeric_type[atoms]
        self.new.text_type[atoms] = self.records.own_text_type[atoms]
        self.held &= ~atoms

    def seal(self) -> Ledger | None:
        """A ledger of the touched atoms, whose marks go into `new`."""
        atoms = np.flatnonzero(self.touched & self.held)
        if not len(atoms):
            return None
        labels, new = self.table.atoms, self.new
        records = self.records._replace(b=new.b, color=new.color, cartoon=new.cartoon)
        links = (Link(result, rows[atoms]) for result, rows in self.links.values())
        ledger = Ledger(
            self.table.name,
            replace(labels, residue=labels.residue[atoms], kind=labels.kind[atoms]),
            Records._make(column[atoms] for column in records),
            tuple(link for link in links if (link.rows >= 0).any()),
            self.putty,
        )
        new.numeric_type[atoms], new.text_type[atoms] = (
            bits(ledger.records.original_b),
            ledger.marks(),
        )
        return ledger


def commit(changed: Sequence[Holdings]) -> None:
    """Write the prepared changes to PyMOL: all of them, or none."""
    progress.report(1)  # the last chance to cancel
    by_batch: dict[Batch, dict[str, Columns]] = {}
    with changed[0].table.cmd.lockcm, ExitStack() as writes:
        for batch in dict.fromkeys(holdings.table.batch for holdings in changed):
            batch.check_unchanged()
        for holdings in changed:
            ledger = holdings.seal()
            if ledger:  # before the atoms name it; one that none names is swept away later
                holdings.session.add(ledger)
            by_batch.setdefault(holdings.table.batch, {})[holdings.table.name] = holdings.new
        for batch, columns in by_batch.items():
            writes.enter_context(batch.writing(columns))
    for holdings in changed:
        holdings.new, holdings.touched[:] = holdings.new.copy(), False
    changed[0].session.revision += 1
