"""Relaxation of a protein whose motions are known."""

import numpy as np
import pytest

from flexcore.structure.protein import N
from flexcore.structure.vectors import unit
from tests.core.experiment.support import IL2, structure_of, values

FIELD, TUMBLING = 600, 8.0


def relax(s2, internal=0.02, fast=1.0, exchange=0.0, tumbling=TUMBLING):
    """R1, R2 and NOE by the textbook equations, written apart from the fit's. Times are in ns."""
    h = 2 * np.pi * FIELD * 1e6
    n = h * 2.7126 / 26.7522
    overall, effective = tumbling * 1e-9, 1e-9 / (1 / tumbling + 1 / internal)

    def j(w):
        slow = (fast - s2) * effective / (1 + (w * effective) ** 2)
        return 0.4 * (s2 * overall / (1 + (w * overall) ** 2) + slow)

    d2, c2 = 7.211e4**2, (n * 172e-6) ** 2 / 3
    r1 = d2 / 4 * (j(h + n) + 3 * j(n) + 6 * j(h - n)) + c2 * j(n)
    r2 = d2 / 8 * (4 * j(0) + j(h + n) + 3 * j(n) + 6 * j(h) + 6 * j(h - n))
    r2 += c2 / 6 * (4 * j(0) + 3 * j(n)) + exchange
    return r1, r2, 1 - d2 / 4 * h / n * (6 * j(h - n) - j(h + n)) / r1


def protein(anisotropy=1.0):
    """Each amide of IL-2 with its true S² and its rates."""
    structure = structure_of(IL2)
    along = unit(structure.amide_hydrogen - structure.backbone[:, N])[:, 2]
    rate = 1 + (anisotropy - 1) * (1 - along**2) / 2
    times = TUMBLING * (2 + anisotropy) / 3 / rate
    special = {20: {"s2": 0.85, "exchange": 5.0}, 21: {"s2": 0.6, "internal": 0.08}}
    special[22] = {"s2": 0.4, "fast": 0.8, "internal": 1.0}
    rows = {}
    for row in np.flatnonzero(structure.has_amide):
        number = int(structure.ids.resi[row])
        motion = special.get(number, {"s2": 0.8 + number % 7 / 50})
        rows[number] = (
            structure.ids.resn[row],
            motion["s2"],
            *relax(**motion, tumbling=times[row]),
        )
    return rows


def table(rows):
    lines = [f"{i},{name},{r1},{r2},{noe}" for i, (name, _, r1, r2, noe) in rows.items()]
    return "\n".join(["resi,resn,R1,R2,NOE", *lines])


def assert_recovered(profile, rows):
    assert values(profile) == pytest.approx({i: row[1] for i, row in rows.items()}, abs=0.03)


def separate_files(folder, rows, fields=(FIELD, FIELD, FIELD)):
    columns = {
        "T1 (ms)": lambda r1, *_: 1000 / r1,
        "T2": lambda _, r2, __: 1 / r2,
        "NOE": lambda *rates: rates[2],
    }
    paths = []
    for (heading, value), field in zip(columns.items(), fields):
        lines = [f"{name}{i},{value(*rates)}" for i, (name, _, *rates) in rows.items()]
        paths.append(folder / f"part{len(paths)}.csv")
        paths[-1].write_text("\n".join([f"resi,{field} MHz {heading}", *lines]))
    return paths
