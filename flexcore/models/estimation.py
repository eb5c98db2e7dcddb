"""Running a model on a molecule, with each part judged on what is known of it.

A model sees one level of detail at a time. Where parts differ, it runs once for each level, on
the whole molecule brought to that level, and each residue takes its value from its own level.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

import numpy as np
from scipy.spatial import cKDTree

from .. import progress
from ..errors import FlexError
from ..structure import Structure
from ..structure.detail import ATOMS, BACKBONE, DETAILS, TRACE
from ..structure.groups import encode, group_mean
from ..structure.molecule import Molecule
from ..structure.stand_ins import at_level, kept_atoms
from ..structure.views import View
from ..wording import counted
from .model import Estimate, Model, Options

_LESS_KNOWN = {
    BACKBONE: "only the backbone was known{}, so this is less accurate than with side chains",
    TRACE: "only a C-alpha trace was known{}, so this is less accurate than with all atoms",
}
_MOST_NAMED = 8
_SHELLS = (6.0, 8.0, 11.0)  # Å from the nearest C-alpha of a trace
_ARRAYS = ("values", "uncertainty", "spread")
_Columns = dict[str, np.ndarray]


def estimate(model: Model, molecule: Molecule, options: Options) -> Estimate:
    """A model's values for a molecule, with all that the user should be told of them.

    A part that lacks the atoms that the model needs gets NaN, or no rows if those are atoms.
    """
    if not model.from_molecule:
        return _from_sequences(model, molecule.structure, options)
    if molecule.structure.residue_detail.min() == ATOMS:
        found = model.from_molecule(molecule, options)
    else:
        found = _by_level(model, molecule, options)
    notes = (*molecule.notes, *found.notes)
    return found._replace(spread=found.spread if molecule.count > 1 else None, notes=notes)


def where_known(
    molecule: Molecule, needs: str, purpose: str, function: Callable[[Molecule], np.ndarray]
) -> np.ndarray:
    """A function of a molecule, with stand-ins for the atoms that lesser known parts lack.

    Parameters
    ----------
    needs : the least of `DETAILS` that gives the function meaning
    purpose : its name, for the error if no part has that much

    Returns
    -------
    Its values, shape (residues,), with NaN for the residues that have less than it needs.
    """
    molecule.structure.require_detail(needs, purpose)
    detail = molecule.structure.residue_detail
    if detail.min() == detail.max():
        return function(molecule)
    values = function(_view(molecule, detail.max()))
    return np.where(detail >= DETAILS.index(needs), values, np.nan)


def _view(molecule: Molecule, level: int) -> Molecule:
    return View(molecule, lambda structure: at_level(structure, level))


def _by_level(model: Model, molecule: Molecule, options: Options) -> Estimate:
    assert model.from_molecule
    structure, detail = molecule.structure, molecule.structure.residue_detail
    levels = np.unique(detail)[::-1].tolist()
    parts: dict[int, _Columns] = {}
    notes: list[str] = []
    for done, level in enumerate(levels):
        where = _name_part(structure, detail == level) if len(levels) > 1 else ""
        try:
            with progress.step(done, len(levels)):
                found = model.from_molecule(_view(molecule, level), options)
        except FlexError as error:
            if not parts:
                raise
            # It has just run on the same molecule with more atoms, so those are what it misses.
            notes.append(f"no values{where}: {error}")
            continue
        parts[level] = _on_real_rows(structure, level, found)
        notes += found.notes
        if level in _LESS_KNOWN:
            notes.append(_LESS_KNOWN[level].format(where))
    return _merged(model, structure, parts)._replace(notes=tuple(dict.fromkeys(notes)))


def _on_real_rows(structure: Structure, level: int, found: Estimate) -> _Columns:
    """An estimate's arrays for all residues, or all real atoms; NaN where it has no row."""
    columns = {n: getattr(found, n) for n in _ARRAYS if getattr(found, n) is not None}
    if found.atoms is None:
        return columns
    real = kept_atoms(structure, level)
    is_real = found.atoms < len(real)
    for name, column in columns.items():
        columns[name] = np.full(len(structure.xyz), np.nan)
        columns[name][real[found.atoms[is_real]]] = column[is_real]
    return columns


def _merged(model: Model, structure: Structure, parts: dict[int, _Columns]) -> Estimate:
    """Each residue, or each of its atoms, from the estimate at its own level."""
    rows = structure.protein_atoms if model.per_atom else np.arange(len(structure))
    residue = structure.residue[rows] if model.per_atom else rows
    merged: _Columns = {}
    for level, columns in parts.items():
        own = structure.residue_detail[residue] == level
        for name, column in columns.items():
            merged.setdefault(name, np.full(len(rows), np.nan))[own] = column[rows[own]]

    values = merged["values"]
    if model.quantity.normalised:
        by_level = {level: columns["values"][rows] for level, columns in parts.items()}
        values += _skew(structure, residue, values, by_level)

    if not model.per_atom:
        return Estimate(values, merged.get("uncertainty"), merged.get("spread"))
    if model.quantity.site == "residue":
        merged = {name: _filled(column, residue) for name, column in merged.items()}
    given = np.isfinite(merged["values"])
    merged = {name: column[given] for name, column in merged.items()}
    return Estimate(merged["values"], merged.get("uncertainty"), merged.get("spread"), rows[given])


def _filled(values: np.ndarray, residue: np.ndarray) -> np.ndarray:
    """Atoms that their level leaves out, as CB on a backbone, take their residue's mean."""
    known = np.isfinite(values)
    mean = group_mean(residue, np.nan_to_num(values), known)
    mean[np.bincount(residue, known) == 0] = np.nan
    return np.where(known, values, mean[residue])


def _skew(
    structure: Structure, residue: np.ndarray, values: np.ndarray, by_level: dict[int, np.ndarray]
) -> np.ndarray:
    """What to add to values that are relative to their chain; all shapes are (rows,).

    Stand-ins shift a chain's mean, and a made-up backbone loosens its neighbours. The lowest
    level in or beside a chain knows all of it equally well, so each part gets its mean from there.
    """
    detail, chain = structure.residue_detail, structure.chain
    to_trace = cKDTree(structure.ca[detail == TRACE]).query(
        structure.ca, distance_upper_bound=_SHELLS[-1]
    )[0]
    lowest = np.full(chain.max() + 1, ATOMS)
    np.minimum.at(lowest, chain, np.where(np.isfinite(to_trace), TRACE, detail))
    at_lowest = [lowest[chain[residue]] == level for level in by_level]
    gap = np.select(at_lowest, list(by_level.values()), np.nan) - values
    part = encode(zip(chain, detail, np.digitize(to_trace, _SHELLS)))[0][residue]
    return group_mean(part, np.nan_to_num(gap), np.isfinite(gap))[part]


def _name_part(structure: Structure, mask: np.ndarray) -> str:
    rows = np.flatnonzero(mask).tolist()
    names = [name for name in dict.fromkeys(map(structure.ids.chain_name, rows)) if name]
    listed = ", ".join(names[:_MOST_NAMED]) + (", ..." if len(names) > _MOST_NAMED else "")
    return f" for {counted(len(rows), 'residue')}" + (f" of chain {listed}" if names else "")


def _from_sequences(model: Model, structure: Structure, options: Options) -> Estimate:
    assert model.from_sequence
    run = cache(model.from_sequence)  # copies of a chain are predicted once
    chains, parts = structure.sequences(), []
    for done, (_, sequence) in enumerate(chains):
        with progress.step(done, len(chains)):
            parts.append(run(sequence, options))
    bands = [part.uncertainty for part in parts if part.uncertainty is not None]
    values = np.concatenate([part.values for part in parts])
    return Estimate(values, np.concatenate(bands) if bands else None, notes=structure.notes)
