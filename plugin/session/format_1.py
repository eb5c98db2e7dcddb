"""Migrating what format 1 left on atoms and in a .pse.

There, an atom's `numeric_type` was its original B, and its `text_type` read
flex1|SHOWN|PREDICTED|MEASURED|color|cartoon|visible|numeric_type|cartoon_color|putty|text_type
with each capital word empty, or TOKEN.ROW of a stored profile.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from flexcore.profiles import origins
from flexcore.profiles.profile import Profile, repeated
from flexcore.profiles.quantities import Quantity, known_quantity
from flexcore.profiles.scales import Scale
from flexcore.structure.groups import encode
from flexcore.structure.residues import ResidueIds

from ..objects.settings import FOLLOWS_ATOM, INHERITED
from ..objects.table import CARTOON_BIT, DIRECT_RGB
from .holdings import Holdings
from .ledger import Link, bits
from .results import Recipe, Result, States
from .targets import Target

PREFIX = "flex1|"
_CARTOON_COLOURS = {"": FOLLOWS_ATOM, "unset": INHERITED}


class _Marks(NamedTuple):
    """The fields of marks as columns of text, with a row for each marked atom."""

    shown: np.ndarray
    predicted: np.ndarray
    measured: np.ndarray
    color: np.ndarray
    cartoon: np.ndarray
    visible: np.ndarray
    numeric_type: np.ndarray
    cartoon_color: np.ndarray
    putty: np.ndarray
    text_type: np.ndarray


def migrate(holdings: Holdings) -> bool:
    """Prepare a ledger for the atoms with marks of format 1. Returns whether there are any."""
    table, count = holdings.table, len(_Marks._fields)
    if not any(text.startswith(PREFIX) for text in table.texts):
        return False
    is_mark = np.array([text.startswith(PREFIX) for text in table.texts])
    fields = [(text.split("|", count)[1:] + [""] * count)[:count] for text in table.texts]
    atoms = np.flatnonzero(is_mark[table.text])
    marks = _Marks._make(np.array(fields, object)[table.text[atoms]].T)
    _recall_originals(holdings, atoms, marks)
    for layer in (marks.predicted, marks.measured, marks.shown):
        _recall_results(holdings, atoms, layer, is_shown=layer is marks.shown)
    _adopt_added_atoms(holdings)
    return True


def _recall_originals(holdings: Holdings, atoms: np.ndarray, marks: _Marks) -> None:
    records, now = holdings.records, holdings.table.columns
    holdings.held[atoms] = holdings.touched[atoms] = True
    records.original_b[atoms] = records.own_b[atoms] = now.numeric_type[atoms].view(np.float32)
    is_painted = now.color[atoms] & DIRECT_RGB > 0  # any other colour is the user's
    records.own_color[atoms] = np.where(is_painted, marks.color.astype(int), now.color[atoms])
    records.own_cartoon[atoms] = marks.cartoon.astype(int)
    records.own_numeric_type[atoms] = marks.numeric_type.astype(int)
    records.own_text_type[atoms] = marks.text_type
    records.own_cartoon_color[atoms] = [
        _CARTOON_COLOURS.get(c) or int(c) for c in marks.cartoon_color
    ]
    records.added_reps[atoms] = np.where(marks.visible == "0", CARTOON_BIT, 0)
    settings = (word.split("=") for word in marks.putty[0].split())
    holdings.putty = {name: float(value) for name, value in settings}


def _recall_results(
    holdings: Holdings, atoms: np.ndarray, layer: np.ndarray, is_shown: bool
) -> None:
    code, tokens = encode(link.partition(".")[0] for link in layer)
    for number, token in enumerate(tokens):
        if token not in holdings.session.format_1:
            continue
        rows = np.full(len(holdings.table), -1)
        rows[atoms[code == number]] = [
            int(link.partition(".")[2]) for link in layer[code == number]
        ]
        result = _result(holdings.session.format_1[token], holdings, rows)
        holdings.add(Link(result, rows), rows >= 0)
        if is_shown:
            _show(holdings, result, rows)


def _show(holdings: Holdings, result: Result, rows: np.ndarray) -> None:
    records, b = holdings.records, holdings.table.columns.b
    values = result.profile.values[rows].astype(np.float32)
    written = np.where(np.isfinite(values), values, records.original_b)
    records.shown[rows >= 0] = result.made
    np.copyto(records.own_b, b, where=(rows >= 0) & (bits(b) != bits(written)))


def _adopt_added_atoms(holdings: Holdings) -> None:
    """An atom that copied a painted b, as those of h_add do, restores as its residue's first."""
    table, records = holdings.table, holdings.records
    residue, held = table.atoms.residue, np.flatnonzero(holdings.held)[::-1]
    first = np.full(len(table.atoms.residues.resi), -1)
    first[residue[held]] = held
    donor, b = first[residue], table.columns.b
    added = ~holdings.held & (donor >= 0) & (b == b[donor])
    for column in (records.original_b, records.own_b, records.own_color):
        column[added] = column[donor[added]]
    holdings.touch(added)


def _result(stored: dict[str, Any], holdings: Holdings, rows: np.ndarray) -> Result:
    """Format 1 did not say what a prediction was made from, so the atoms as they are stand in."""
    profile, scale = _profile(stored), Scale(**stored["scale"])
    if profile.origin != origins.PREDICTED:
        return Result(profile, scale)
    name, _, place = profile.model.partition(" ")
    options = {"crystal": bool(place), "scale": bool(profile.quantity.unit)}
    arguments = {"word": profile.quantity.word, "model": name, "atoms": False, "options": options}
    was_averaged = any(note.startswith("mean over") for note in profile.notes)
    state = holdings.table.state_in_view
    recipe = Recipe("predict", arguments, States() if was_averaged else States(state, state))
    unselected = np.setdiff1d(range(len(profile)), rows)
    released = set(
        zip(
            *(
                column[unselected]
                for column in (profile.ids.segi, profile.ids.chain, profile.ids.resi)
            )
        )
    )
    basis = Target(holdings, rows >= 0, recipe.states).basis
    return Result(profile, scale, recipe, basis, released=released)


def _profile(stored: dict[str, Any]) -> Profile:
    about, fields = stored["about"], dict(stored["quantity"])
    label, known = fields.pop("label"), known_quantity(fields["key"])
    arrays: dict[str, Any] = {name: np.array(values) for name, values in stored["arrays"].items()}
    origin = origins.of_format_1(about["model"], bool(known and not known.is_difference))
    profile = Profile(
        ids=ResidueIds(*np.array(stored["ids"], object)),
        quantity=Quantity(name=label, **fields),
        models=repeated(about["model"], len(arrays["values"])),
        origins=repeated(origin, len(arrays["values"])),
        notes=about["notes"],
        version=about["version"],
        **arrays,
    )
    if known and known.label == label:
        return replace(profile, quantity=known._replace(**fields))
    return profile
