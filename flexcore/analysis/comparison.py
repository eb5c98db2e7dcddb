"""A prediction against a measurement of the same residues."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..errors import FlexError
from ..profiles import origins
from ..profiles.correlation import pearson, spearman
from ..profiles.normalisation import SHORTEST_CHAIN, as_z_scores
from ..profiles.profile import Profile
from ..profiles.quantities import Z_SCORE, difference_of

FEWEST_VALUES = 3


@dataclass(frozen=True)
class Comparison:
    """Two profiles on the same rows, and how well they agree.

    Attributes
    ----------
    residual : predicted minus measured, in z-scores if their quantities differ; NaN if unscored
    count : the rows that were scored
    r, spearman : means over chains
    rmse : in the quantity's unit; NaN if the quantities differ
    """

    predicted: Profile
    measured: Profile
    residual: Profile
    count: int
    r: float
    spearman: float
    rmse: float

    @property
    def is_alike(self) -> bool:
        """Whether both sides hold one quantity, so that their levels compare."""
        return self.predicted.quantity.key == self.measured.quantity.key

    def outliers(self, most: int = 5) -> np.ndarray:
        """Rows of the largest residuals."""
        return np.argsort(-np.abs(self.residual.values))[: min(most, self.count)]


def compare(predicted: Profile, measured: Profile, chosen: np.ndarray | None = None) -> Comparison:
    """Score the rows `chosen`, by default all, of two profiles on the same rows.

    A quantity that only compares as a z-score, such as B, is first normalised in each whole chain.
    """
    if predicted.quantity.normalised and measured.quantity.normalised:
        predicted, measured = as_z_scores(predicted), as_z_scores(measured)
    if chosen is not None:
        predicted, measured = predicted.take(chosen), measured.take(chosen)
    chains = _scored_chains(predicted, measured)
    r, rank_r = (
        float(np.mean([score(predicted.values[rows], measured.values[rows]) for rows in chains]))
        for score in (pearson, spearman)
    )
    scored = np.zeros(len(predicted), bool)
    scored[np.concatenate(chains)] = True
    residual = _residual(predicted, measured, scored)
    is_alike = predicted.quantity.key == measured.quantity.key
    rmse = float(np.sqrt(np.nanmean(residual.values**2))) if is_alike else np.nan
    return Comparison(predicted, measured, residual, int(scored.sum()), r, rank_r, rmse)


def _scored_chains(predicted: Profile, measured: Profile) -> list[np.ndarray]:
    """The rows with both values, for each chain that has enough to give an r."""
    known = np.isfinite(measured.values + predicted.values) & predicted.observable
    chains = [rows[known[rows]] for rows in predicted.ids.chains()]
    chains = [
        rows for rows in chains if len(rows) >= FEWEST_VALUES and np.ptp(measured.values[rows])
    ]
    if not chains:
        raise FlexError(
            f"no chain has {FEWEST_VALUES} or more differing measured values to compare"
        )
    longest = max(map(len, chains))
    return [rows for rows in chains if len(rows) >= min(SHORTEST_CHAIN, longest)]


def _residual(predicted: Profile, measured: Profile, scored: np.ndarray) -> Profile:
    sides = [
        side.derived(np.where(scored, side.values, np.nan), side.quantity)
        for side in (predicted, measured)
    ]
    quantity = predicted.quantity
    if quantity.key != measured.quantity.key:
        sides, quantity = list(map(as_z_scores, sides)), Z_SCORE
    values = sides[0].values - sides[1].values
    return predicted.derived(values, difference_of(quantity, "residual"), origins.COMPUTED)
