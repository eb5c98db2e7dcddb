"""From profiles of R1, R2 and NOE to profiles of S² and exchange."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..errors import FlexError
from ..profiles import origins
from ..profiles.profile import Profile
from ..profiles.quantities import NOE, R1, R2, REX, S2, Quantity
from ..structure import Structure
from ..structure.protein import N
from ..structure.vectors import unit
from . import lipari_szabo
from .choosing import is_same_field
from .records import MEASURED
from .tumbling import RIGID_NOE, Tumbling, tumbling_of

MODEL = "Lipari-Szabo fit"
FEWEST_RESIDUES = 5
MOST_ANISOTROPY = 1.5
MOST_SCATTER = 0.1
# No error is taken to be smaller. The bond length and the shielding vary by about this much.
_LEAST_RATE_ERROR = 0.04  # relative
_LEAST_NOE_ERROR = 0.04
_SIMULATIONS = 50
_USUAL_CORE = (0.6, 1.1)  # of the S² that R1 of the rigid residues implies


class _Chain(NamedTuple):
    """The fit of one chain, with arrays of shape (residues that have all three rates,)."""

    fit: lipari_szabo.Fit
    s2_error: np.ndarray
    exchange_error: np.ndarray
    notes: list[str]


def measured_at(field: float) -> str:
    """The model's name for rates, which is how a profile remembers their ¹H frequency in MHz."""
    return f"{MEASURED} at {field:g} MHz"


def fit_rates(
    structure: Structure,
    profiles: Sequence[Profile],
    field: float | None = None,
    tumbling: float | None = None,
) -> list[Profile]:
    """S² and exchange, fitted chain by chain.

    Parameters
    ----------
    profiles : the first of each of R1, R2 and NOE among them is used
    field : the ¹H frequency in MHz, if they do not name theirs
    tumbling : the correlation time in ns, in place of that of the rigid residues
    """
    three = [_first_of(quantity, profiles).on(structure.ids) for quantity in (R1, R2, NOE)]
    field = _common_field(three, field)
    values = np.stack([profile.values for profile in three], -1)
    stated = np.stack([p.columns().get("uncertainty", np.zeros(len(p))) for p in three], -1)
    bonds = unit(structure.amide_hydrogen - structure.backbone[:, N])
    s2, s2_error, exchange, exchange_error = np.full((4, len(structure)), np.nan)
    notes: list[str] = []
    for rows, _ in structure.sequences():
        rows = rows[np.isfinite(values[rows]).all(1)]
        if len(rows) >= (1 if tumbling else FEWEST_RESIDUES):
            chain = _fit_chain(values[rows], stated[rows], bonds[rows], field, tumbling)
            s2[rows], exchange[rows] = chain.fit.s2, chain.fit.exchange
            s2_error[rows], exchange_error[rows] = chain.s2_error, chain.exchange_error
            name = structure.ids.chain_name(rows[0])
            notes += [f"chain {name}: {note}" if name else note for note in chain.notes]
    if not notes:
        raise FlexError(
            f"fewer than {FEWEST_RESIDUES} residues of a chain have all of R1, R2 and NOE, "
            "too few to find the tumbling time; give it in ns, as in tumbling=8.5"
        )
    is_measured = all(profile.origin == origins.LOADED for profile in three)
    origin = origins.LOADED if is_measured else origins.LOADED_PREDICTION
    fitted = Profile.of(structure, s2, S2, origin, MODEL, uncertainty=s2_error)
    rex = replace(fitted.derived(exchange, REX), uncertainty=exchange_error)
    return [fitted.noting(*notes), rex]


def _first_of(quantity: Quantity, profiles: Sequence[Profile]) -> Profile:
    for profile in profiles:
        if profile.quantity.key == quantity.key:
            return profile
    raise FlexError(
        f"fitting S² needs R1, R2 and NOE, and there is no {quantity.name}; "
        "load it onto this object first, or name all the files with a pattern such as ubq_*.txt"
    )


def _common_field(profiles: Sequence[Profile], asked: float | None) -> float:
    stated = [float(text) for p in profiles for text in re.findall(r"at ([\d.]+) MHz", p.model)]
    fields = [*stated, asked] if asked else stated
    if not fields:
        raise FlexError("fitting S² needs the ¹H frequency; give it in MHz, as in field=600")
    if not all(is_same_field(fields[0], other) for other in fields):
        listing = " and ".join(dict.fromkeys(f"{field:g}" for field in fields))
        raise FlexError(f"these rates are at {listing} MHz; load all three at one field")
    return fields[0]


def _fit_chain(
    values: np.ndarray, stated: np.ndarray, bonds: np.ndarray, field: float, time: float | None
) -> _Chain:
    """`values` and their `stated` errors have shape (residues, 3): R1, R2 and NOE."""
    r1, r2, noe = values.T
    least = np.stack(
        [_LEAST_RATE_ERROR * r1, _LEAST_RATE_ERROR * r2, np.full_like(noe, _LEAST_NOE_ERROR)], -1
    )
    r1_error, r2_error, noe_error = np.fmax(stated, least).T
    cross = lipari_szabo.cross_relaxation(noe, r1)
    cross_error = abs(lipari_szabo.GAMMA_RATIO) * np.hypot(noe_error * r1, (noe - 1) * r1_error)
    rates, errors = np.stack([r1, r2, cross], -1), np.stack([r1_error, r2_error, cross_error], -1)
    tumbling = tumbling_of(r2 / r1, noe, bonds, field)
    if time:
        tumbling = tumbling._replace(time=time, local=tumbling.local * time / tumbling.time)
    warnings = _warnings(tumbling, r1, noe, field)
    best = lipari_szabo.fit(rates, errors, tumbling.local, field)
    noise = np.random.default_rng(0).standard_normal((_SIMULATIONS, *rates.shape))
    trials = [
        lipari_szabo.fit(rates + errors * one, errors, tumbling.local, field) for one in noise
    ]
    s2_error = np.std([trial.s2 for trial in trials], 0)
    exchange_error = np.std([trial.exchange for trial in trials], 0)
    origin = "as given" if time else f"from {np.count_nonzero(tumbling.rigid)} rigid residues"
    shape = f"Dmax/Dmin {tumbling.anisotropy:.2f}" if tumbling.anisotropy > 1 else "isotropic"
    counts = sorted(Counter(best.model.tolist()).items())
    notes = [
        f"tumbling time {tumbling.time:.2f} ns {origin}, {shape}, at {field:g} MHz",
        "models: " + "; ".join(f"{count} with {lipari_szabo.MODELS[i]}" for i, count in counts),
    ]
    return _Chain(best, s2_error, exchange_error, [*notes, *warnings])


def _warnings(tumbling: Tumbling, r1: np.ndarray, noe: np.ndarray, field: float) -> list[str]:
    """Why the fit is not to be trusted. Rates that no protein can have are refused."""
    rigid_r1 = lipari_szabo.rigid_rates(tumbling.local, field)[:, lipari_szabo.R1]
    core = float(np.median((r1 / rigid_r1)[tumbling.rigid]))
    is_folded = np.median(noe[tumbling.rigid]) >= RIGID_NOE - 0.1
    misfit = (
        f"R1 of the rigid residues implies an S² of {core:.2f} at {tumbling.time:.1f} ns and "
        f"{field:g} MHz; check the field, the units, and that the rates are of ¹⁵N"
    )
    if is_folded and not _USUAL_CORE[0] / 2 < core < _USUAL_CORE[1] * 1.5:
        raise FlexError(misfit)
    warnings = []
    if tumbling.anisotropy > MOST_ANISOTROPY:
        warnings.append("warning: tumbling is too anisotropic to trust this fit, above all its Rex")
    elif tumbling.scatter > MOST_SCATTER:
        warnings.append(
            f"warning: the rigid residues' tumbling times differ by {tumbling.scatter:.0%}; "
            "anisotropic tumbling, separate domains or noise make this fit uncertain"
        )
    if not is_folded:
        warnings.append("warning: no part is rigid by its NOE, so one tumbling time may not hold")
    elif not _USUAL_CORE[0] < core < _USUAL_CORE[1]:
        warnings.append(f"warning: {misfit}")
    return warnings
