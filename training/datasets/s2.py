"""Measured order parameters with their structures, and how they are scored."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np

from flexcore.features import dssp
from flexcore.io.structures import read_structure
from flexcore.profiles.correlation import pearson, spearman
from flexcore.structure import Structure
from flexcore.structure.atoms import Atoms
from flexcore.structure.build import build_structure
from flexcore.structure.molecule import Molecule

from .augment import reduced
from .folder import read_rows
from .solution import Record, read_records

T = TypeVar("T")
SECONDARY_MEAN = 0.86
_S2_PER_NOE = 0.55  # of their departures from the mean in secondary structure
_FEWEST_VALUES = 11
NEVER_FITTED = "ap4aase"  # so that the examples have a protein that no model saw


@dataclass(frozen=True)
class MeasuredSet:
    """One protein's values from one experiment. `rows` and the arrays after it are per value."""

    name: str
    group: str  # a protein with its relatives
    scored: bool  # False for the sets marked with a caution
    xray: bool
    s_oppe_r: float | None
    atoms: list[Atoms]  # of each state
    states: list[Structure]
    rows: np.ndarray  # the residues with an observable amide and a value
    measured: np.ndarray
    normalised: np.ndarray  # scaled to a mean of 0.86 in secondary structure
    error: np.ndarray  # NaN where none is given
    kind: str = "s2"  # or "noe", or "s2_fit" for values fitted to relaxation rates

    def molecule(self, detail: str = "atoms", first_only: bool = False) -> Molecule:
        """The structure at some detail, with all states or the first."""
        atoms = [state.take(reduced(state, detail)) for state in self.atoms]
        return Molecule(1 if first_only else len(atoms), atoms.__getitem__)

    def rows_in(self, molecule: Molecule) -> np.ndarray:
        """`rows`, among the residues of a `molecule`."""
        return molecule.structure.ids.find(self.states[0].ids)[self.rows]


def read_sets(data: Path) -> list[MeasuredSet]:
    """The deposited sets of the data folder's s2/, on which models are cross-validated."""
    return [_read_set(data / "s2", row) for row in read_rows(data / "s2" / "index.csv")]


def read_solution_sets(data: Path, split: str) -> list[MeasuredSet]:
    """The sets of solution/, in groups that s2/ has ("known") or lacks ("new")."""
    sets: list[MeasuredSet] = []
    for folder, kinds in (("s2", ["s2"]), ("relaxation", ["noe", "s2_fit"])):
        for record in read_records(data, folder, kinds, [split]):
            sets += _sets_of(record)
    return sets


def fitted(sets: Iterable[MeasuredSet]) -> list[MeasuredSet]:
    """Those that shipped weights may learn from."""
    return [s for s in sets if s.group != NEVER_FITTED]


def _sets_of(record: Record) -> Iterator[MeasuredSet]:
    atoms = [record.file.atoms(number) for number in range(len(record.file))]
    states, row = list(map(build_structure, atoms)), record.row
    in_secondary = dssp.dssp(states[0]) < dssp.S
    for kind, values in record.on(states[0]).items():
        rows = np.flatnonzero(np.isfinite(values) & states[0].has_amide)
        if len(rows) < _FEWEST_VALUES:
            continue
        normalised = normalise(values[rows], in_secondary[rows])
        if kind == "noe":
            normalised = SECONDARY_MEAN + _S2_PER_NOE * (normalised - SECONDARY_MEAN)
        yield MeasuredSet(
            name=f"{row['id']} {kind}",
            group=row["group"],
            scored=row["caution"] == "0",
            xray=row["structure_kind"] == "xray",
            s_oppe_r=None,
            atoms=atoms,
            states=states,
            rows=rows,
            measured=values[rows],
            normalised=normalised,
            error=np.full(len(rows), np.nan),
            kind=kind,
        )


def _read_set(folder: Path, row: dict[str, str]) -> MeasuredSet:
    file = read_structure(folder / row["structure_file"])
    chains = row["context_chains"].split()
    models = map(file.atoms, range(len(file)))
    atoms = [a.take(np.flatnonzero(np.isin(a.residues.chain, chains)[a.residue])) for a in models]
    states = list(map(build_structure, atoms))
    first = states[0]
    place = {key: i for i, key in enumerate(zip(first.ids.chain, first.ids.resi))}
    table = [
        (i, float(value["s2"]), float(value["s2_err"] or "nan"))
        for value in read_rows(folder / "values" / f"{row['entry']}.csv")
        if (i := place.get((value["chain"], value["resi"]))) is not None and first.has_amide[i]
    ]
    rows, measured, error = map(np.array, zip(*table))
    return MeasuredSet(
        row["entry"],
        row["group"],
        row["caution"] == "0",
        row["structure_kind"] == "xray",
        float(row["s_oppe_r"]) if row["s_oppe_r"] else None,
        atoms,
        states,
        rows,
        measured,
        normalise(measured, dssp.dssp(first)[rows] < dssp.S),
        error,
    )


def normalise(s2: np.ndarray, in_secondary: np.ndarray) -> np.ndarray:
    """Scale a set so that its residues in secondary structure average 0.86."""
    return s2 * SECONDARY_MEAN / s2[in_secondary if in_secondary.any() else ...].mean()


def set_weights(sets: Sequence[MeasuredSet]) -> list[np.ndarray]:
    """Each value's weight in a fit, following how sets count in the score.

    Large groups, long sets, sets with a wide spread and sets with a caution count for less.
    """
    relatives = Counter(s.group for s in sets)
    weights = [
        (1 if s.scored else 0.4)
        / (relatives[s.group] ** 0.7 * len(s.rows) ** 0.5 * s.normalised.std())
        for s in sets
    ]
    mean = np.average(weights, weights=[len(s.rows) for s in sets])
    return [np.full(len(s.rows), weight / mean) for s, weight in zip(sets, weights)]


def cross_validate(
    sets: Sequence[MeasuredSet],
    fit: Callable[[list[MeasuredSet]], Callable[[MeasuredSet], T]],
    folds: int = 0,
) -> dict[str, T]:
    """Each set's prediction by a fit without its group; by default, one group a fold."""
    groups, predicted = list(dict.fromkeys(s.group for s in sets)), {}
    folds = folds or len(groups)
    for held_out in (groups[fold::folds] for fold in range(folds)):
        model = fit([s for s in sets if s.group not in held_out])
        predicted.update({s.name: model(s) for s in sets if s.group in held_out})
    return predicted


def metrics(s: MeasuredSet, predicted: np.ndarray) -> list[float]:
    """r, Spearman, RMSE against the normalised values, and RMSE against the deposited ones."""
    errors = [np.sqrt(np.mean((predicted - s2) ** 2)) for s2 in (s.normalised, s.measured)]
    return [pearson(predicted, s.measured), spearman(predicted, s.measured), *errors]


def by_group(
    sets: Iterable[MeasuredSet], value: Callable[[MeasuredSet], Sequence[float] | np.ndarray]
) -> np.ndarray:
    """One row for each group: the mean of `value` over its scored sets."""
    groups = defaultdict(list)
    for s in sets:
        if s.scored:
            groups[s.group].append(np.asarray(value(s)))
    return np.array([np.mean(values, 0) for values in groups.values()])


def summary(sets: Sequence[MeasuredSet], predicted: dict[str, np.ndarray]) -> str:
    def of(chosen: Iterable[MeasuredSet]) -> np.ndarray:
        return by_group(chosen, lambda s: metrics(s, predicted[s.name])).mean(0)

    nine = np.mean([pearson(predicted[s.name], s.measured) for s in sets if s.s_oppe_r])
    return (
        "r {:.3f}  Spearman {:.3f}  RMSE {:.3f} (as deposited {:.3f})".format(*of(sets))
        + f"  X-ray r {of(s for s in sets if s.xray)[0]:.3f}  S-OPPE's nine {nine:.3f}"
    )
