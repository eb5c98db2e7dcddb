"""The profiles that selected atoms link to, under the residues' present names."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from flexcore.analysis.prediction import predict
from flexcore.errors import FlexError
from flexcore.models import find_model, model_names
from flexcore.profiles.profile import Profile, join
from flexcore.profiles.quantities import B_NORM, S2
from flexcore.profiles.scales import Scale
from flexcore.structure.groups import encode

from . import marks, store
from .table import Table
from .targets import Target


class Link(NamedTuple):
    """A stored profile, and each atom's row in it or -1."""

    entry: store.Entry
    owner: np.ndarray


def whole_residues(table: Table, selected: np.ndarray) -> np.ndarray:
    """The painted atoms of the residues that have a selected atom."""
    if selected.all():
        return table.painted
    ids, residue = table.atoms.residues, table.atoms.residue
    site = encode(zip(ids.segi, ids.chain, ids.resi))[0][residue]
    shown = encode(marks.split(m)[0] if marks.is_mark(m) else "" for m in table.marks)[0][
        table.mark
    ]
    key = site * len(table.marks) + shown
    return table.painted & np.isin(key, key[selected])


def links(target: Target, layer: str) -> list[Link]:
    table, position = target.table, marks.LAYERS.index(layer)
    pairs = [
        marks.split(m)[position].partition(".") if marks.is_mark(m) else ("", "", "")
        for m in table.marks
    ]
    token, tokens = encode(pair[0] for pair in pairs)
    row = np.array([int(pair[2] or -1) for pair in pairs], np.intp)[table.mark]
    token = np.where(whole_residues(table, target.selected), token[table.mark], -1)
    entries = {code: store.get(tokens[code]) for code in np.unique(token[token >= 0])}
    return [
        Link(entry, np.where(token == code, row, -1)) for code, entry in entries.items() if entry
    ]


def as_profile(table: Table, found: list[Link]) -> Profile:
    _require_one_quantity(table.name, [link.entry.profile for link in found])
    ids, residue = table.atoms.residues, table.atoms.residue
    chain = encode(zip(ids.segi, ids.chain))[0][residue]
    parts, places = [], []
    for entry, owner in found:
        atoms = np.flatnonzero(owner >= 0)
        first = atoms[
            np.unique(chain[atoms] * len(entry.profile) + owner[atoms], return_index=True)[1]
        ]
        parts.append(replace(entry.profile.take(owner[first]), ids=ids.take(residue[first])))
        places.append(first)
    if len(parts) == 1:
        return parts[0]
    return join(parts).take(np.argsort(np.concatenate(places)))


def layer_profile(target: Target, layer: str) -> Profile | None:
    found = links(target, layer)
    return as_profile(target.table, found) if found else None


class Shown(NamedTuple):
    target: Target
    links: list[Link]

    @property
    def profile(self) -> Profile:
        return as_profile(self.target.table, self.links)

    @property
    def scale(self) -> Scale:
        return self.links[0].entry.scale


def shown(found: list[Target]) -> list[Shown]:
    """What each target shows. An unpainted one is predicted like the others, without painting."""
    linked = [links(target, "shown") for target in found]
    like = next((some[0].entry for some in linked if some), None)
    key, model = (like.profile.quantity.key, like.profile.model) if like else (S2.key, "")
    kind = {S2.key: "s2", B_NORM.key: "b"}.get(key, "")
    can_predict = not like or (kind and model in model_names(kind))
    for target, some in zip(found, linked):
        if not some and can_predict:
            profile = predict(find_model(kind, model), target.molecule)
            entry = store.Entry(profile, like.scale if like else Scale.default(profile))
            some.append(Link(entry, target.owner))
        elif not some:
            print(f" pymol-flex skipped {target.table.name}: it is not painted")
    return [Shown(target, some) for target, some in zip(found, linked) if some]


def of_one_quantity(found: list[Shown]) -> list[Profile]:
    profiles = [item.profile for item in found]
    _require_one_quantity("the selection", profiles)
    return profiles


def _require_one_quantity(where: str, profiles: list[Profile]) -> None:
    labels = sorted({profile.quantity.label for profile in profiles})
    if len(labels) > 1:
        raise FlexError(
            f"{where} shows both {' and '.join(labels)}; select the part with one of them"
        )
