"""Finding an object's atoms in the ledgers: by their marks, or else by what was painted on them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from flexcore.structure.atoms import Atoms
from flexcore.structure.groups import encode, find_rows

from ..objects.table import DIRECT_RGB, Table
from .ledger import Ledger, bits, is_unrounded, read_mark
from .store import Session

Key = Sequence[tuple[np.ndarray, np.ndarray]]  # pairs of a ledger's column and an object's
_NAME_AND_ALT, _NAME, _ELEMENT = itemgetter(0, 2), itemgetter(0), itemgetter(1)  # of a kind


class Trace(NamedTuple):
    """Rows of a table's atoms, and of a ledger. That is None if their marks name a lost one."""

    atoms: np.ndarray
    ledger: Ledger | None
    rows: np.ndarray


def trace(table: Table, session: Session) -> list[Trace]:
    """Where each painted atom of a table is remembered."""
    traces = list(_by_marks(table, session))
    unknown = np.ones(len(table), bool)
    for found in traces:
        unknown[found.atoms] = False
    if unknown.any() and session.ledgers:
        traces += _by_paint(table, session, unknown)
        traces += _added_atoms(table, traces, unknown)
    return traces


def _by_marks(table: Table, session: Session) -> Iterator[Trace]:
    marks = list(map(read_mark, table.texts))
    token, tokens = encode(token for token, _ in marks)
    residue = np.array([residue for _, residue in marks], np.intp)
    for code in np.flatnonzero(list(map(bool, tokens))):
        atoms = np.flatnonzero(token[table.text] == code)
        ledger, rows = session.ledgers.get(tokens[code]), np.full(len(atoms), -1)
        if ledger:
            rows = _within_residues(table, atoms, residue[table.text[atoms]], ledger)
            yield Trace(atoms[rows >= 0], ledger, rows[rows >= 0])
        if (rows < 0).any():
            yield Trace(atoms[rows < 0], None, rows[rows < 0])


def _within_residues(
    table: Table, atoms: np.ndarray, residues: np.ndarray, ledger: Ledger
) -> np.ndarray:
    """Any of an atom's name, its kept original and its painted b may have been changed."""
    now, records = table.columns, ledger.records
    residue = ledger.atoms.residue, residues
    kind = _kinds(ledger.atoms, table.atoms, atoms)
    original = bits(records.original_b), now.numeric_type[atoms]
    painted = bits(records.b), bits(now.b[atoms])
    keys = [(kind, original, painted), (kind, original), (original,), (kind,), ()]
    return _first_match([(residue, *key) for key in keys])


def _by_paint(table: Table, session: Session, unknown: np.ndarray) -> Iterator[Trace]:
    """Atoms whose marks were overwritten, but which still have a b or a colour that we gave them.

    A freshly loaded file must not pass for them. It has no direct colours, and its b is rounded.
    """
    now = table.columns
    unrounded = is_unrounded(now.b)
    telling = unknown & (unrounded | (now.color & DIRECT_RGB > 0))
    namesakes = session.ledgers_named(table.name)[::-1]
    if namesakes and not telling.any():
        values = set(np.unique(now.b[unknown]).tolist())
        namesakes = [ledger for ledger in namesakes if _shares_a_value(table, ledger, values)]
    for ledger in dict.fromkeys([*namesakes, *_having_painted(session, now.b[telling])]):
        atoms = np.flatnonzero(unknown if ledger.name == table.name else unknown & telling)
        if len(atoms):
            found = _recognised(table, atoms, ledger, unrounded[atoms])
            unknown[found.atoms] = False
            if len(found.atoms):
                yield found


def _shares_a_value(table: Table, ledger: Ledger, values: set[float]) -> bool:
    """Whether one of these rounded values was painted on a residue with the same number."""
    resi, residue = table.atoms.residues.resi, table.atoms.residue
    return any(
        not ledger.rounded_values[value].isdisjoint(resi[residue[table.columns.b == value]])
        for value in ledger.rounded_values.keys() & values
    )


def _recognised(table: Table, atoms: np.ndarray, ledger: Ledger, unrounded: np.ndarray) -> Trace:
    """Those of a table's `atoms` that carry what a ledger says was painted."""
    now, records = table.columns, ledger.records
    site, kind = _sites(ledger.atoms, table.atoms, atoms), _kinds(ledger.atoms, table.atoms, atoms)
    name, element = (_kinds(ledger.atoms, table.atoms, atoms, by) for by in (_NAME, _ELEMENT))
    original = bits(records.original_b), now.numeric_type[atoms]
    painted = bits(records.b), bits(now.b[atoms])
    keys = [
        (site, kind, original, painted),
        (site, element, original, painted),
        (site, kind, painted),
        (site, name, painted),
        (kind, painted),
        (site, name),
        (site, element),
    ]
    rows = _first_match(keys, in_order=True)

    has_b = (rows >= 0) & (painted[0][rows] == painted[1])
    colour = records.color[rows]
    has_colour = (rows >= 0) & (colour == now.color[atoms]) & (colour != records.own_color[rows])
    in_place = (ledger.name == table.name) & (rows >= 0) & (site[0][rows] == site[1])
    was_changed = (painted[0] != original[0])[rows]
    has_original = (original[0][rows] == original[1]) & (original[1] != 0)
    is_vouched_for = unrounded | has_colour | has_original
    if _agree_as_a_whole(now.b[atoms][in_place], has_b[in_place]):
        is_vouched_for |= in_place
    is_ours = (has_b & was_changed & is_vouched_for) | (has_colour & in_place)
    # An atom whose value happens to equal its original goes with the rest of its residue.
    residue = table.atoms.residue[atoms]
    is_ours |= has_b & np.isin(residue, residue[is_ours])
    return Trace(atoms[is_ours], ledger, rows[is_ours])


def _agree_as_a_whole(b: np.ndarray, is_painted_value: np.ndarray) -> bool:
    """Rounded values tell only together: a file whose b is all 0 shares that with many features."""
    return len(np.unique(b[is_painted_value])) > 1 and is_painted_value.mean() > 0.9


def _having_painted(session: Session, b: np.ndarray) -> list[Ledger]:
    """The ledgers that painted any of these values, newest first."""
    if not len(b):
        return []
    tokens, painted, owner = session.cached(_painted_values)
    values = np.unique(bits(b))
    spans = zip(np.searchsorted(painted, values), np.searchsorted(painted, values, "right"))
    owners = {number for i, j in spans if j > i for number in owner[i:j].tolist()}
    return [session.ledgers[tokens[number]] for number in sorted(owners, reverse=True)]


def _painted_values(session: Session) -> tuple[list[str], np.ndarray, np.ndarray]:
    """All tokens; every painted b, sorted; and the number of the ledger that has it."""
    values = [np.unique(bits(ledger.records.b)) for ledger in session.ledgers.values()]
    painted, owner = np.concatenate(values), np.repeat(range(len(values)), list(map(len, values)))
    order = np.argsort(painted, kind="stable")
    return list(session.ledgers), painted[order], owner[order]


def _added_atoms(table: Table, traces: list[Trace], unknown: np.ndarray) -> list[Trace]:
    """An atom that copied a painted b, as those of h_add do, is remembered as the one it copied."""
    added, residue, b = [], table.atoms.residue, bits(table.columns.b)
    for atoms, ledger, rows in traces:
        beside = np.flatnonzero(unknown & np.isin(residue, residue[atoms], kind="table"))
        if ledger and len(beside):
            donor = _first_match([[(residue[atoms], residue[beside]), (b[atoms], b[beside])]])
            donor[(ledger.records.b == ledger.records.own_b)[rows[donor]]] = -1
            unknown[beside[donor >= 0]] = False
            added.append(Trace(beside[donor >= 0], ledger, rows[donor[donor >= 0]]))
    return added


def _kinds(
    kept: Atoms, present: Atoms, atoms: np.ndarray, by: Callable[[Any], Any] = _NAME_AND_ALT
) -> tuple[np.ndarray, np.ndarray]:
    """Codes of atoms' kinds that agree between a ledger's atoms and these rows of an object's."""
    code = encode(map(by, (*kept.kinds, *present.kinds)))[0]
    return code[kept.kind], code[len(kept.kinds) :][present.kind[atoms]]


def _sites(kept: Atoms, present: Atoms, atoms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The same for residues' labels."""
    sides = kept.residues, present.residues
    code = encode(site for ids in sides for site in zip(ids.segi, ids.chain, ids.resi))[0]
    return code[kept.residue], code[len(kept.residues.resi) :][present.residue[atoms]]


def _first_match(keys: Sequence[Key], in_order: bool = False) -> np.ndarray:
    """For each wanted row, a ledger's row that agrees in the earliest of these keys, or -1.

    Among rows that agree equally, the first is taken; or with `in_order`, each in its turn.
    """
    if all(np.array_equal(kept, wanted) for kept, wanted in keys[0]):
        return np.arange(len(keys[0][0][0]))
    rows = np.full(len(keys[0][0][1]), -1)
    for key in keys:
        kept, wanted = (_hashed(columns) for columns in zip(*key))
        if in_order:
            rows = np.where(rows < 0, find_rows(kept, wanted), rows)
        distinct, first = np.unique(kept, return_index=True)
        place = np.minimum(np.searchsorted(distinct, wanted), len(distinct) - 1)
        rows = np.where((rows < 0) & (distinct[place] == wanted), first[place], rows)
        if (rows >= 0).all():
            break
    return rows


def _hashed(columns: Sequence[np.ndarray]) -> np.ndarray:
    key = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        key = (key + column) * 0x5851F42D4C957F2D  # wraps around
    return key
