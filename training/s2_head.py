"""Fit the default S² model's heads, one for each level of detail, and its reader of pLDDT.

Takes about a minute on one core. Run `training.s2_encoder` first.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from flexcore import predict_s2
from flexcore.models.s2.network import BAND_KNOTS
from flexcore.structure.molecule import Molecule

from .datasets.augment import reduced
from .datasets.folder import arguments
from .datasets.s2 import MeasuredSet, cross_validate, fitted, read_sets, read_solution_sets, summary
from .datasets.shifts import DISORDERED_Z, ShiftSet, read_shift_sets
from .fit.export import save_weights
from .fit.plddt import fit_plddt
from .fit.s2 import HeadFitter, band_pairs, fit_band, fit_cutoff, inner_pairs

FOLDS = 9
LOOSE = 0.7  # below this predicted S², shifts help to set the band


def _loose_pairs(sets: Sequence[ShiftSet], detail: str) -> np.ndarray:
    """The saved model's predictions in disorder beside S² from shifts; shape (2, values)."""
    pairs = []
    for s in sets:
        atoms, b = s.molecule.atoms, np.asarray(s.molecule.raw_b)
        kept = reduced(atoms, detail)
        molecule = Molecule(1, [atoms.take(kept)].__getitem__, b[kept])
        s2 = predict_s2(molecule).on(s.molecule.structure.ids).values
        used = ((s2 < LOOSE) | (s.chezod_z < DISORDERED_Z)) & np.isfinite(s.s2_talosn)
        pairs.append((s2[used], s.s2_talosn[used]))
    return np.concatenate(pairs, 1)


def fit_and_save(data: Path, deposited: list[MeasuredSet], others: list[MeasuredSet]) -> None:
    """Fit on both lists of sets. Bands and the cutoff come from held-out `deposited` ones."""
    train = [
        s for folder in ("shifts", "alphafold") for s in read_shift_sets(data, folder, "train")
    ]
    save_weights("s2_plddt", fit_plddt(train))
    sets, valid = deposited + others, read_shift_sets(data, "shifts", "valid")
    for detail in ("trace", "backbone", "atoms"):
        fitter = HeadFitter(sets, detail)
        held_out = cross_validate(sets, fitter.fit, FOLDS)
        scores = summary(deposited, {name: p.all_states for name, p in held_out.items()})
        print(f"{detail}, in {FOLDS} folds: {scores}", flush=True)
        head, measured = fitter.head(sets), band_pairs(deposited, held_out)
        save_weights(f"s2_{detail}", {**head, "band": np.zeros(len(BAND_KNOTS))})
        band = fit_band(np.c_[measured, _loose_pairs(valid, detail)])
        save_weights(f"s2_{detail}", {**head, "band": band})
    cutoff = fit_cutoff(inner_pairs([s for s in deposited if s.xray], held_out))
    print(f"CUTOFF in flexcore/models/s2/network.py should be {cutoff}")


def main() -> None:
    data = arguments(__doc__).parse_args().data
    others = fitted(read_solution_sets(data, "known") + read_solution_sets(data, "new"))
    fit_and_save(data, read_sets(data), others)


if __name__ == "__main__":
    main()
