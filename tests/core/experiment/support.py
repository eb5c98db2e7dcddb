"""Loading a file or a typed table onto a structure, without PyMOL."""

from functools import cache

import numpy as np

from flexcore import read_structure
from flexcore.analysis.loading import Request, read_file
from tests.support import CASES, path_of

HELIX = CASES / "helix.pdb"  # 20 residues, numbered from 1
IL2, TOXIN = path_of("il2"), path_of("1tii")


@cache
def structure_of(path):
    return read_structure(path).molecule(1).structure


def load_all(file, onto=HELIX, chains="", held=(), **request):
    structure = structure_of(onto)
    chosen = np.array([not chains or chain in chains for chain in structure.ids.chain])
    return read_file(file, Request(**request)).onto(structure, chosen, held)


def load(file, onto=HELIX, **options):
    return load_all(file, onto, **options)[0]


def values(profile, column="values", chain=None):
    """The rows that have a value, by residue number, or by (number, atom)."""
    found = {}
    for row, value in enumerate(getattr(profile, column)):
        if np.isfinite(value) and chain in (None, profile.ids.chain[row]):
            number = int(profile.ids.resi[row])
            found[number if profile.atom is None else (number, profile.atom[row])] = round(value, 6)
    return found


def star(*frames):
    """An NMR-STAR entry of (name, list's tags, loop's category, loop's tags, rows)."""
    text = ["data_made"]
    for name, about, category, tags, rows in frames:
        text += [f"save_{name}", "_List.Sf_category made", f"_List.Sf_framecode {name}"]
        text += [f"_List.{tag} {value}" for tag, value in about.items()]
        text += ["loop_", *(f"_{category}.{tag}" for tag in tags.split())]
        text += [*(" ".join(map(str, row)) for row in rows), "stop_", "save_"]
    return "\n".join(text) + "\n"
