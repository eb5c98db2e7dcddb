"""Check features against other programs, and run the models on every structure that we have."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np

from flexcore import FlexError, read_structure
from flexcore.analysis.modes import find_modes
from flexcore.analysis.prediction import predict
from flexcore.models import MODELS, find_model
from flexcore.models.model import Model
from flexcore.profiles.correlation import pearson
from flexcore.structure.molecule import Molecule

from .datasets import solution
from .datasets.folder import arguments
from .datasets.parallel import parallel
from .datasets.xray import labelled_molecule, structure_rows
from .evaluate import features

WORST = 10


def _features_of(path: Path) -> tuple[Any, ...]:
    molecule = read_structure(path).molecule()
    structure = molecule.structure
    return (
        features.dssp_agreement(structure),
        features.area_agreement(structure),
        features.ligand_places(molecule),
    )


def check_features(data: Path) -> None:
    """On every `test` structure."""
    same, areas, places = zip(*parallel(_features_of, sorted((data / "xray" / "test").iterdir())))
    residues, (error, r) = np.concatenate(same), np.transpose(areas)
    buried, inside = np.transpose([place for found in places for place in found])
    print(f"DSSP: {residues.mean():.2%} of {len(residues):,} residues in {len(same)} structures")
    print(f"area: every protein within {error.max():.1%}; r by residue at least {r.min():.4f}")
    print(
        f"in a pocket: {inside[buried].mean():.0%} of {buried.sum()} buried ligands, "
        f"{inside.mean():.0%} of all {len(inside)}"
    )


def _fault(model: Model, molecule: Molecule) -> str:
    """Why a model's values for a molecule are no use, or "". Anything but a refusal raises."""
    try:
        profile = predict(model, molecule)
    except FlexError as error:
        return f"refused: {error}"
    values = profile.values[np.isfinite(profile.values)]
    if not len(values) or (np.clip(values, *model.quantity.bounds) != values).any():
        return "no values, or impossible ones"
    return ""


def _crystal_structure(row: dict[str, Any]) -> tuple[float, float, list[str]]:
    molecule, own = labelled_molecule(row)
    defaults = [find_model(word) for word in ("s2", "s2_axis", "rmsf")] + [
        find_model("b", atoms=True)
    ]
    faults = [
        f"{row['pdb']}, {m.quantity.key}: {why}" for m in defaults if (why := _fault(m, molecule))
    ]
    values = predict(find_model("b"), molecule).values
    return pearson(values[own], molecule.b[own]), molecule.b[own].std(), faults


def check_crystals(data: Path) -> None:
    """Every default model on every crystal structure, and the chains where B fits worst."""
    rows = [row for split in ("train", "valid", "test") for row in structure_rows(data, split)]
    r, spread, faults = zip(*parallel(_crystal_structure, rows))
    print(f"{len(rows):,} chains", *(fault for found in faults for fault in found), sep="\n")
    for i in np.argsort(r)[:WORST]:
        name, coordinates = f"{rows[i]['pdb']} {rows[i]['chain']}", rows[i]["coordinates"]
        print(f"{name}: r {r[i]:.2f}, file holds: {coordinates}, SD of B {spread[i]:.1f} Å²")


def _predicted_model(name: str, molecule: Molecule) -> list[str]:
    offline = [model for model in MODELS if "weights" not in model.options]
    faults = [
        f"{name}, {m.quantity.key} {m.name}: {why}" for m in offline if (why := _fault(m, molecule))
    ]
    try:
        if not np.isfinite(find_modes(molecule).vectors).all():
            faults.append(f"{name}, modes: not finite")
    except FlexError as error:
        faults.append(f"{name}, modes: refused: {error}")
    return faults


def check_alphafold(data: Path) -> None:
    """Every model that needs no download, and the modes, on every AlphaFold model."""
    files = solution.read_structures(data, "alphafold")
    faults = [_predicted_model(name, file.molecule()) for name, file in files]
    print(
        f"{len(faults)} AlphaFold models", *(fault for found in faults for fault in found), sep="\n"
    )


PARTS = {"features": check_features, "crystals": check_crystals, "alphafold": check_alphafold}


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("parts", nargs="+", choices=PARTS)
    args = parser.parse_args()
    for part in args.parts:
        PARTS[part](args.data)


if __name__ == "__main__":
    main()
