"""Every feature by name."""

from __future__ import annotations

import difflib
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ..errors import FlexError
from ..features import dssp, pockets, surface, topology
from ..features.contacts import contact_sum
from ..models import find_model
from ..models.estimation import where_known
from ..models.model import Options
from ..profiles import origins
from ..profiles.normalisation import as_z_scores
from ..profiles.profile import Profile, repeated
from ..profiles.quantities import B_NORM, PLDDT, Quantity, difference_of, known_quantity
from ..structure import Structure
from ..structure.molecule import Molecule
from ..wording import counted
from .b_column import b_column, measured_b
from .prediction import predict

Function = Callable[[Structure], np.ndarray]


class Feature(NamedTuple):
    """A function of a structure that gives one value for each residue."""

    label: str
    high_is_flexible: bool
    function: Function
    needs: str = "trace"  # the least detail that gives it meaning
    classes: bool = False  # values are class numbers, which cannot be averaged over states

    def quantity(self, key: str) -> Quantity:
        """What its values are, under the name `key`."""
        ends = ("low", "high") if self.high_is_flexible else ("high", "low")
        return Quantity(key, self.label, self.high_is_flexible, ends=ends)


def _of_areas(function: Callable[[Structure, np.ndarray], np.ndarray]) -> Function:
    return lambda structure: function(structure, surface.protein_areas(structure))


def _lining(has_mouth: bool) -> Function:
    return lambda s: pockets.lined_volume(s, pockets.find_pockets(s), has_mouth)


def _state_weight(state: int, structure: Structure) -> np.ndarray:
    return dssp.dssp_continuous(structure)[:, state]


_FIXED = {
    "dcom": Feature("distance to the centre of mass (Å)", True, topology.distance_to_centre),
    "size": Feature("heavy atoms", False, topology.residue_size, "atoms"),
    "loop_left": Feature(
        "loop left", True, partial(topology.loop_extent, direction=-1), "backbone"
    ),
    "loop_right": Feature(
        "loop right", True, partial(topology.loop_extent, direction=1), "backbone"
    ),
    "hbond_energy": Feature(
        "H-bond energy (kcal/mol)", True, topology.hydrogen_bond_energy, "backbone"
    ),
    "secondary": Feature(
        "secondary structure",
        False,
        lambda s: topology.secondary(dssp.dssp_continuous(s)),
        "backbone",
    ),
    **{
        f"dssp_{name.lower()}": Feature(
            f"DSSPcont {name}", state >= dssp.S, partial(_state_weight, state), "backbone"
        )
        for state, name in enumerate(dssp.STATES)
    },
    "asa": Feature("accessible area (Å²)", True, _of_areas(surface.residue_areas), "atoms"),
    "rsa": Feature("relative accessible area", True, _of_areas(surface.relative_areas), "atoms"),
    "burial": Feature(
        "0 buried, 1 intermediate, 2 exposed", True, _of_areas(surface.burial), "atoms", True
    ),
    "depth": Feature("depth (Å)", False, _of_areas(surface.depth), "atoms"),
    "pocket": Feature("volume of the pocket lined (Å³)", True, _lining(True), "atoms"),
    "cavity": Feature("volume of the cavity lined (Å³)", True, _lining(False), "atoms"),
    "ss3": Feature("0 helix, 1 sheet, 2 other", True, dssp.three_state, "backbone", True),
    "residue_class": Feature(
        "0 positive, 1 negative, 2 polar, 3 non-polar", False, topology.residue_class, classes=True
    ),
}
_CONTACT = re.compile(r"(inv_)?(exp|sigm|hard)_([honc])_(\d{1,2}(?:\.\d+)?)(?:_(bb|all))?")
_ALONG_CHAIN = re.compile(r"(tail|bend)_([1-9]\d?)")

# The rows of the 2008 paper's Tables 2 and 3. Any other length or span works as well.
_LENGTHS = (1, 2, 3, 4, 5, 7, 10)
PAPER_FEATURES = [
    *(f"{kind}_{site}_{n}" for site in "OH" for kind in ("exp", "inv_exp") for n in _LENGTHS),
    *(f"{kind}_H_{n}" for kind in ("sigm", "inv_sigm", "hard") for n in _LENGTHS[2:]),
    *("exp_N_3_bb", "inv_hard_C_7_all", "dcom"),
    *(f"tail_{n}" for n in range(1, 7)),
    *(f"dssp_{state}" for state in dssp.STATES),
    *("secondary", "bend_1", "bend_2", "loop_left", "loop_right", "size", "hbond_energy"),
]
_CRYSTAL_EFFECT = difference_of(B_NORM)._replace(name="crystal effect on B")


def _crystal_effect(molecule: Molecule) -> Profile:
    model = find_model(B_NORM.key)
    packed, alone = predict(model, molecule, Options(crystal=True)), predict(model, molecule)
    return alone.derived(packed.values - alone.values, _CRYSTAL_EFFECT, origins.COMPUTED)


def _confidence(molecule: Molecule) -> Profile:
    with suppress(FlexError):
        column = b_column(molecule)
        if column.quantity is PLDDT:
            return column
    raise FlexError("the b column does not hold pLDDT; load the model as its predictor wrote it")


# These need more than a structure: its B column, or its unit cell.
OF_MOLECULE: dict[str, Callable[[Molecule], Profile]] = {
    B_NORM.key: lambda molecule: as_z_scores(measured_b(molecule)),
    PLDDT.key: _confidence,
    "crystal_effect": _crystal_effect,
}
NAMES = sorted({*PAPER_FEATURES, *(name for name in _FIXED if "dssp" not in name), *OF_MOLECULE})


def find_feature(name: str) -> Feature:
    """The feature of a structure with this name, in any letter case."""
    key = name.strip().lower()
    if key in _FIXED:
        return _FIXED[key]
    if match := _ALONG_CHAIN.fullmatch(key):
        function = topology.tail if match[1] == "tail" else dssp.bend
        return Feature(key.replace("_", " "), True, lambda s: function(s, int(match[2])))
    contact = _CONTACT.fullmatch(key)
    if not contact or not 0.1 <= float(contact[4]) <= 30:
        close = difflib.get_close_matches(name, NAMES, 4, 0.4) or ["exp_H_2", "secondary", "asa"]
        raise FlexError(
            f"unknown feature {name!r}; try {', '.join(close)}, or see help flex_feature"
        )
    inverse, kernel, site, length, atoms = contact.groups("")

    def contacts(structure: Structure) -> np.ndarray:
        total = contact_sum(structure, kernel, site.upper(), float(length), atoms)
        return 1 / np.maximum(total, 1 if kernel == "hard" else 0.01) if inverse else total

    return Feature(name, bool(inverse), contacts, "trace" if site == "c" else "backbone")


def find_quantity(key: str) -> Quantity:
    """The quantity of the table or the feature with this key; any other is one of its own."""
    known = known_quantity(key)
    if known:
        return known
    try:
        return find_feature(key).quantity(key)
    except FlexError:
        return Quantity(key, key, high_is_flexible=True, ends=("low", "high"))


def compute_feature(molecule: Molecule, name: str, offset: int = 0) -> Profile:
    """A feature of residue i + offset at each residue i, averaged over states.

    Near an end, the last residue stands in and the value is marked as not observable.
    """
    structure, name = molecule.structure, name.strip()
    profile = OF_MOLECULE.get(name.lower(), partial(_of_structure, name))(molecule)
    return replace(
        profile,
        values=profile.values[structure.clamped(offset)].astype(float),
        models=repeated(f"{name}{offset:+}" if offset else name, len(profile)),
        observable=structure.offset(offset) >= 0,
        notes=tuple(dict.fromkeys((*molecule.notes, *profile.notes))),
    )


def _of_structure(name: str, molecule: Molecule) -> Profile:
    structure, found = molecule.structure, find_feature(name)

    def compute(known: Molecule) -> np.ndarray:
        if found.classes:
            return known.of_first(found.function)
        return known.average(found.function)[0]

    values = where_known(molecule, found.needs, name, compute)
    profile = Profile.of(structure, values, found.quantity(name.lower()), origins.COMPUTED, name)
    lacking = np.count_nonzero(np.isnan(values))
    if lacking:
        return profile.noting(
            f"no values for {counted(lacking, 'residue')} without the atoms for {name}"
        )
    return profile
