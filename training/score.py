"""Score every model and the peers through the shipped code. Prints Markdown tables."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from flexcore import FlexError, predict_b, predict_sequence, read_structure
from flexcore.profiles.correlation import pearson
from flexcore.profiles.normalisation import normalised
from flexcore.profiles.profile import Profile
from flexcore.structure import CA
from flexcore.structure.crystal import mates
from flexcore.structure.molecule import Molecule

from .datasets.augment import reduced
from .datasets.folder import arguments
from .datasets.parallel import parallel
from .datasets.xray import labelled_molecule, read_chains, structure_rows
from .evaluate import peers, s2
from .evaluate.atoms import score_atoms
from .evaluate.methyl import score_methyl
from .evaluate.motion import score_modes, score_rmsf
from .evaluate.tables import interval

NOISE = 0.2  # Å on each coordinate
Scores = dict[str, tuple[float, int, int]]  # r, then the residues inside the band and all with one
_PEERS = {"ProDy GNM": peers.gnm, "contact number": peers.contact_number, "pfFRI": peers.pf_fri}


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


PARTS = {
    "structure": score_structure,
    "set364": score_set364,
    "atoms": score_atoms,
    "methyl": score_methyl,
    "rmsf": score_rmsf,
    "modes": score_modes,
    "sequence": score_sequence,
    "s2": s2.report,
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
