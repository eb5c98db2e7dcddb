"""How often the B column is taken for pLDDT: `python -m training.evaluate.confidence DATA`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np

from flexcore import predict_s2, read_structure
from flexcore.profiles.confidence import plddt_of
from flexcore.structure.molecule import Molecule

from ..datasets.folder import arguments
from ..datasets.solution import read_structures
from .tables import heading, line

Columns = Iterator[tuple[str, np.ndarray]]


def is_taken(molecule: Molecule, raw_b: np.ndarray) -> bool:
    """Whether the molecule's first state would seem to hold pLDDT, with this B column."""
    return plddt_of(Molecule(1, molecule.read, raw_b)) is not None


def as_other_programs_write(molecule: Molecule) -> Columns:
    """A predicted model's B column on both scales, by residue and by atom."""
    b, structure = np.asarray(molecule.raw_b), molecule.structure
    # AlphaFold 3 and ESMFold are less sure of a side chain than of its backbone.
    drop = np.abs(np.random.default_rng(0).normal(0, 1, len(b)))
    drop[structure.source[structure.side_chain_atoms]] *= 6
    for name, column in (("by residue", b), ("by atom", b - drop * b / 100)):
        yield f"0 to 100, {name}", column
        yield f"0 to 1, {name}", np.round(column / 100, 2)


def as_measured(molecule: Molecule) -> Columns:
    """A crystal's B column, and as low-resolution maps have it: high, and one to a residue."""
    b, by_residue = np.asarray(molecule.raw_b), molecule.b[molecule.structure.owner]
    yield "as deposited", b
    yield "by residue", by_residue
    yield (
        "by residue, moved to 40 to 100",
        np.interp(by_residue, np.sort(by_residue)[[0, -1]], [40, 100]),
    )


def saved_s2(molecule: Molecule) -> np.ndarray:
    """The B column of a PDB file saved after `predict_s2`."""
    return np.round(predict_s2(molecule).values, 2)[molecule.structure.owner]


def report(data: Path) -> None:
    """Print a Markdown table, over all splits."""
    models = (file.molecule() for _, file in read_structures(data, "alphafold"))
    crystals = (read_structure(path).molecule(1) for path in sorted(data.glob("xray/*/*.cif.gz")))
    heading("B column", "structures", "taken for pLDDT")
    _count("AlphaFold", models, as_other_programs_write, predicted_every=1)
    _count("X-ray", crystals, as_measured, predicted_every=10)  # predicting is the slow part


def _count(
    source: str,
    molecules: Iterable[Molecule],
    columns: Callable[[Molecule], Columns],
    predicted_every: int,
) -> None:
    taken = defaultdict(list)
    for number, molecule in enumerate(molecules):
        for name, column in columns(molecule):
            taken[name].append(is_taken(molecule, column))
        if number % predicted_every == 0:
            taken["with predicted S² saved in it"].append(is_taken(molecule, saved_s2(molecule)))
    for name, verdicts in taken.items():
        line(f"{source}, {name}", len(verdicts), sum(verdicts))


if __name__ == "__main__":
    report(arguments(__doc__).parse_args().data)
