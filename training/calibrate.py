"""Set the width of the B network's 80 % bands on `valid`, and typical B from `train`."""

from __future__ import annotations

from typing import Any

import numpy as np

from flexcore.errors import FlexError
from flexcore.models.b import network as network_b
from flexcore.models.model import Options
from flexcore.profiles.normalisation import normalised

from .datasets.folder import arguments
from .datasets.parallel import parallel
from .datasets.xray import labelled_molecule, read_profiles, structure_rows
from .fit.export import save_weights

CASES = ("atoms", "crystal", "backbone", "trace")


def _errors_in_bands(row: dict[str, Any]) -> list[np.ndarray]:
    ratios = []
    for case in CASES:
        molecule, rows = labelled_molecule(row, case)
        try:
            values, half_width, *_ = network_b.predict(molecule, Options(case == "crystal"))
        except FlexError:
            ratios.append(np.empty(0))
            continue
        z = normalised(molecule.b, molecule.structure.chain)
        ratios.append((np.abs(values - z) / half_width)[rows])
    return ratios


def _atoms_against_ca(row: dict[str, Any]) -> tuple[float, float]:
    """The mean and the spread of B over a chain's atoms, as multiples of those at C-alpha."""
    molecule, rows = labelled_molecule(row)
    residue = molecule.structure.residue
    atoms, alphas = molecule.atom_b[rows[residue] & (residue >= 0)], molecule.b[rows]
    return atoms.mean() / alphas.mean(), atoms.std() / alphas.std()


def main() -> None:
    data = arguments(__doc__).parse_args().data
    profiles = [np.array(record["b"]) for record in read_profiles(data, "train")]
    at_ca = np.median([(b.mean(), b.std()) for b in profiles], 0)
    valid = structure_rows(data, "valid")
    at_atoms = at_ca * np.median(list(map(_atoms_against_ca, valid)), 0)
    typical = {"typical_b": at_ca, "typical_atom_b": at_atoms}
    save_weights("calibration", {**typical, **dict.fromkeys(CASES, 1.0)})
    ratios = zip(*parallel(_errors_in_bands, valid))
    stretch = {case: np.quantile(np.concatenate(r), 0.8) for case, r in zip(CASES, ratios)}
    print(stretch, typical)
    save_weights("calibration", {**typical, **stretch})


if __name__ == "__main__":
    main()
