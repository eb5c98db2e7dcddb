"""Score every model and the peers through the shipped code. Prints Markdown tables."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from flexcore import FlexError, predict_b, predict_s2, predict_sequence, read_structure
from flexcore.profiles.correlation import pearson
from flexcore.profiles.normalisation import normalised
from flexcore.profiles.profile import Profile
from flexcore.structure import CA
from flexcore.structure.crystal import mates
from flexcore.structure.molecule import Molecule

from .datasets.augment import reduced
from .datasets.folder import arguments
from .datasets.parallel import parallel
from .datasets.s2 import MeasuredSet, by_group, cross_validate, metrics, read_sets
from .datasets.xray import labelled_molecule, read_chains, structure_rows
from .evaluate import peers
from .perceptron import TABLE_4, Perceptron
from .s2_head import HeadFitter, coverage

NOISE = 0.2  # Å on each coordinate
Scores = dict[str, tuple[float, int, int]]  # r, then the residues inside the band and all with one
_PEERS = {"ProDy GNM": peers.gnm, "contact number": peers.contact_number, "pfFRI": peers.pf_fri}


def interval(values: Sequence[float] | np.ndarray) -> str:
    """The mean, with its 95 % bootstrap interval."""
    draws = np.random.default_rng(0).choice(values, (5000, len(values))).mean(1)
    low, high = np.percentile(draws, [2.5, 97.5])
    return f"{np.mean(values):.3f} ({low:.3f} to {high:.3f})"


def _scored(
    predicted: Profile | np.ndarray, z: np.ndarray, rows: Any = ...
) -> tuple[float, int, int]:
    if isinstance(predicted, np.ndarray):
        return pearson(predicted[rows], z[rows]), 0, 0
    r = pearson(predicted.values[rows], z[rows])
    if predicted.uncertainty is None:
        return r, 0, 0
    inside = (np.abs(predicted.values - z) <= predicted.uncertainty)[rows]
    return r, int(inside.sum()), len(inside)


def _entry(row: dict[str, Any]) -> Scores:
    scores = {}
    for detail, name in (
        ("trace", ", C-alpha only"),
        ("backbone", ", backbone only"),
        ("atoms", ""),
    ):
        molecule, rows = labelled_molecule(row, detail)
        z = normalised(molecule.b, molecule.structure.chain)
        scores[f"network{name}"] = _scored(predict_b(molecule), z, rows)
    structure, atoms = molecule.structure, molecule.atoms
    noise = np.random.default_rng(list(row["pdb"].encode())).normal(0, NOISE, atoms.xyz.shape)
    shaken = predict_b(Molecule(1, lambda _: replace(atoms, xyz=atoms.xyz + noise)))
    scores[f"network, {NOISE} Å of noise"] = _scored(shaken.on(structure.ids), z, rows)
    scores.update({name: _scored(peer(structure.ca), z, rows) for name, peer in _PEERS.items()})
    with suppress(FlexError):
        crystal = molecule.crystal()
        scores["with a cell: network, `crystal=0`"] = scores["network"]
        # An entry whose cell is refused counts with what the user is then left with.
        scores["with a cell: network, `crystal=1`"] = scores["network"]
        others = mates(structure, crystal, structure.backbone_atoms[:, CA], 30).xyz
        scores["with a cell: contact number with mates"] = _scored(
            peers.contact_number(structure.ca, others), z, rows
        )
        scores["with a cell: network, `crystal=1`"] = _scored(
            predict_b(molecule, crystal=True), z, rows
        )
    return scores


def _trace_file(path: Path) -> Scores:
    file = read_structure(path)
    atoms = file.atoms()
    kept = reduced(atoms, "trace")
    molecule = Molecule(1, lambda _: atoms.take(kept), file.b()[kept])
    found = {name: peer(molecule.structure.ca) for name, peer in _PEERS.items()}
    return {
        k: _scored(v, molecule.b)
        for k, v in {"network": predict_b(molecule).values, **found}.items()
    }


def _print_b(title: str, results: Iterable[Scores]) -> None:
    table = defaultdict(list)
    for scores in results:
        for name, score in scores.items():
            table[name].append(score)
    print(f"\n| {title} | n | r | inside the 80 % band |\n|---|---|---|---|")
    for name in sorted(table):
        r, inside, total = np.transpose(table[name])
        covered = f"{inside.sum() / total.sum():.1%}" if total.any() else ""
        print(f"| {name} | {len(r)} | {interval(r)} | {covered} |", flush=True)


def score_structure(data: Path, split: str) -> None:
    _print_b(f"B from structure, {split}", parallel(_entry, structure_rows(data, split)))


def score_set364(data: Path, split: str) -> None:
    _print_b("set364", parallel(_trace_file, sorted((data / "set364").iterdir())))


def score_sequence(data: Path, split: str) -> None:
    _print_b(
        f"B from sequence, {split}",
        (
            {
                m: _scored(predict_sequence(chain.sequence, m), chain.z)
                for m in ("svr", "sequence", "esm")
            }
            for chain in read_chains(data, split)
        ),
    )


def score_s2(data: Path, split: str) -> None:
    sets = read_sets(data)
    print("\n| S², 31 groups | r | Spearman | RMSE | as deposited | r, X-ray | r, S-OPPE's nine |")
    print("|---" * 7 + "|")

    def report(name: str, predicted: dict[str, np.ndarray]) -> None:
        def of(chosen: Iterable[MeasuredSet]) -> np.ndarray:
            return by_group(chosen, lambda s: metrics(s, predicted[s.name])).T

        r, *rest = of(sets)
        nine = [pearson(predicted[s.name], s.measured) for s in sets if s.s_oppe_r]
        cells = [f"{np.mean(v):.3f}" for v in (*rest, of(s for s in sets if s.xray)[0], nine)]
        print(f"| {name} | {interval(r)} | {' | '.join(cells)} |", flush=True)

    report("contact", {s.name: predict_s2(s.molecule(), "contact").values[s.rows] for s in sets})
    perceptron = Perceptron(sets)
    report("perceptron, Table 4 weights", {s.name: perceptron.predictor(TABLE_4)(s) for s in sets})
    report("perceptron", cross_validate(sets, perceptron.fit))
    both = cross_validate(sets, HeadFitter(sets, "atoms").fit)
    predicted = {name: rows[0] for name, rows in both.items()}
    report("network", predicted)
    report("network, first state only", {name: rows[1] for name, rows in both.items()})
    for detail in ("backbone", "trace"):
        both = cross_validate(sets, HeadFitter(sets, detail).fit, folds=8)
        report(f"network, {detail} only, 8 folds", {name: rows[0] for name, rows in both.items()})
    print(
        "\nInside the 80 % band: {:.1%} normalised, {:.1%} as deposited".format(
            *coverage(sets, predicted)
        )
    )


PARTS = {
    "structure": score_structure,
    "set364": score_set364,
    "sequence": score_sequence,
    "s2": score_s2,
}


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--split", choices=["valid", "test"], default="test")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    args = parser.parse_args()
    for part in args.only:
        PARTS[part](args.data, args.split)


if __name__ == "__main__":
    main()
