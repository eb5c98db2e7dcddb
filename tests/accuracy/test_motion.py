"""Floors on a sample of the reference data. `python -m training.score` gives the figures."""

from itertools import islice

import numpy as np

from flexcore import predict_rmsf
from flexcore.profiles.correlation import pearson
from training.datasets.motion import read_entries
from training.evaluate.motion import overlaps


def test_rmsf_follows_simulations(data):
    scores = []
    for entry in islice(read_entries(data, "atlas", ["valid"]), 60):
        simulated, profile = entry.values("rmsf"), predict_rmsf(entry.molecule)
        known = np.isfinite(simulated)
        errors = np.abs(profile.values - simulated)[known]
        inside = np.mean(errors <= profile.uncertainty[known])
        scores.append((pearson(profile.values[known], simulated[known]), errors.mean(), inside))
    r, error, inside = np.mean(scores, 0)
    assert r > 0.79 and error < 0.55 and 0.75 < inside < 0.93


def test_modes_explain_more_of_real_changes_than_the_textbook_network(data):
    entries = list(read_entries(data, "pairs", ["test"]))[::4]
    ours, textbook = (np.mean([overlaps(e, m)[-1] for e in entries]) for m in ("network", "anm"))
    assert ours > 0.77 and ours > textbook + 0.03
