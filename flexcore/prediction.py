"""From a molecule, a file or a sequence to a `Profile`."""

from __future__ import annotations

import os
from dataclasses import replace
from functools import cache

import numpy as np

from . import bfactors, progress, sequences
from .atoms import ResidueIds
from .chemistry import THREE_LETTERS
from .errors import FlexError
from .features.ensemble import measure_motion
from .io.fasta import read_fasta
from .io.structures import read_structure
from .models import Model, find_model, weights
from .models.estimate import Estimate, Options
from .molecule import Molecule
from .profile import B_NORM, RMSF, S2, B, Profile

LOWEST_B = 1.0  # Å²
_LESS_KNOWN = {
    "backbone": "only the backbone was known, so this is less accurate than with side chains",
    "trace": "only a C-alpha trace was known, so this is less accurate than with all atoms",
}


def predict_s2(
    source: Molecule | str | os.PathLike[str], model: str = "", state: int = 0
) -> Profile:
    """Backbone N-H order parameters of a PDB or mmCIF file, or of a `Molecule`.

    `state` picks one of a file's models, counting from 1; 0 averages over them.
    """
    return predict(find_model("s2", model), _molecule(source, state))


def predict_b(
    source: Molecule | str | os.PathLike[str],
    model: str = "",
    state: int = 0,
    crystal: bool = False,
    scale: bool = False,
    weights: str = "",
) -> Profile:
    """Normalised B of a PDB or mmCIF file, or of a `Molecule`.

    `crystal` adds the packing of symmetry mates, `scale` gives Å², and `weights` names a
    folder with ESM-2.
    """
    return predict(
        find_model("b", model), _molecule(source, state), Options(crystal, weights), scale
    )


def predict_sequence(
    sequence: str, model: str = "sequence", name: str = "", weights: str = ""
) -> Profile:
    """Normalised B from one-letter codes. Residues are numbered from 1."""
    chosen = find_model("b", model or "sequence")
    if not chosen.from_sequence:
        raise FlexError(f"model {chosen.name} needs a structure; use sequence, esm or svr")
    sequence = sequences.clean(sequence)
    estimate, size = chosen.from_sequence(sequence, Options(weights=weights)), len(sequence)
    labels = [np.full(size, text, object) for text in (name, "", "")]
    resi = np.array(list(map(str, range(1, size + 1))), object)
    ids = ResidueIds._make(
        [*labels, resi, np.array(THREE_LETTERS, object)[sequences.codes(sequence)]]
    )
    flags = np.ones(size, bool), np.zeros(size, np.intp)
    return Profile(ids, estimate.values, B_NORM, chosen.name, *flags, estimate.uncertainty)


def predict_fasta(
    path: str | os.PathLike[str], model: str = "sequence", weights: str = ""
) -> dict[str, Profile]:
    """`predict_sequence` for each record of a FASTA file, by name."""
    return {name: predict_sequence(s, model, name, weights) for name, s in read_fasta(path).items()}


def predict(
    model: Model, molecule: Molecule, options: Options | None = None, scale: bool = False
) -> Profile:
    options, structure = options or Options(), molecule.structure
    if options.crystal and not model.reads_crystal:
        raise FlexError(f"crystal packing is only for the default B model, not {model.name}")
    if scale and model.quantity != "b":
        raise FlexError("only B can be scaled to Å²")
    if model.from_molecule:
        estimate = model.from_molecule(molecule, options)
        less_known = _LESS_KNOWN.get(structure.detail)
        notes = molecule.notes + ((less_known,) if less_known else ())
    else:
        estimate, notes = _from_sequences(model, molecule, options), structure.notes
    profile = Profile.of(
        structure,
        estimate.values,
        S2 if model.quantity == "s2" else B_NORM,
        model.name + " in crystal" * options.crystal,
        uncertainty=estimate.uncertainty,
        spread=estimate.spread if molecule.count > 1 else None,
        notes=notes,
    )
    return _in_square_angstroms(profile, molecule) if scale else profile


def measure_ensemble(molecule: Molecule, quantity: str = "s2") -> Profile:
    """Measure "s2" or "rmsf" over all states."""
    structure = molecule.structure
    if molecule.count < 2:
        raise FlexError("one state has no motion to measure; load an ensemble or a trajectory")
    if quantity == S2.key and structure.detail == "trace":
        raise FlexError("a C-alpha trace has no N-H bonds to give S2; use quantity=rmsf")
    motion = measure_motion(molecule.count, molecule.bonds)
    s2 = np.where(structure.has_backbone, motion.s2, np.nan)
    note = f"measured over {molecule.count} states; median RMSF {np.median(motion.rmsf):.2f} Å"
    values, kind = (s2, S2) if quantity == S2.key else (motion.rmsf, RMSF)
    return Profile.of(structure, values, kind, "ensemble", notes=(*structure.notes, note))


def _molecule(source: Molecule | str | os.PathLike[str], state: int) -> Molecule:
    return source if isinstance(source, Molecule) else read_structure(source).molecule(state)


def _from_sequences(model: Model, molecule: Molecule, options: Options) -> Estimate:
    assert model.from_sequence
    run = cache(model.from_sequence)  # copies of a chain are predicted once
    chains, parts = molecule.structure.sequences(), []
    for done, (_, sequence) in enumerate(chains):
        with progress.step(done, len(chains)):
            parts.append(run(sequence, options))
    bands = [part.uncertainty for part in parts if part.uncertainty is not None]
    return Estimate(
        np.concatenate([p.values for p in parts]), np.concatenate(bands) if bands else None
    )


def _in_square_angstroms(profile: Profile, molecule: Molecule) -> Profile:
    """Match each chain's measured mean and spread, or else typical ones."""
    structure, b = molecule.structure, molecule.b
    reason = bfactors.why_not_measured(structure, b)
    if reason:
        typical = weights.load("calibration")["typical_b"]
        mean, deviation = (np.full(len(b), value) for value in typical)
        note = f"scaled to a typical {typical[0]:.0f} ± {typical[1]:.0f} Å², as {reason}"
    else:
        mean, deviation = bfactors.moments(b, structure.chain)
        deviation = np.where(deviation > 1e-3, deviation, b.std())
        note = "scaled to each chain's measured mean and spread"
    assert B_NORM.limits
    low, high = (max(round(mean.mean() + z * deviation.mean()), 0) for z in B_NORM.limits)
    quantity = B._replace(limits=(low, max(high, low + 1)), cutoff=float(np.mean(mean + deviation)))
    widths = {
        k: v * deviation for k, v in profile.arrays().items() if k in ("uncertainty", "spread")
    }
    values = np.maximum(mean + deviation * profile.values, LOWEST_B)
    return replace(
        profile, values=values, quantity=quantity, notes=(*profile.notes, note), **widths
    )
