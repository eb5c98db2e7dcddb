"""Reading PyMOL's atoms."""

from pathlib import Path

import numpy as np
from pymol import cmd

DEMO = Path(cmd.exp_path("$PYMOL_DATA/demo"))


def column(selection, expression="b"):
    found = []
    cmd.iterate(selection, f"found.append({expression})", space={"found": found})
    return found


def ca_values(selection):
    return np.array(column(f"({selection}) and name CA and not elem Ca"))


def loaded(profile):
    return {
        int(resi): value
        for resi, value in zip(profile.ids.resi, profile.values)
        if np.isfinite(value)
    }


def snapshot(selection="all"):
    fields = (
        "(model, segi, chain, resi, name, alt, b, color, cartoon, reps, text_type, numeric_type)"
    )
    return column(selection, fields)
