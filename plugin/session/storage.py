"""Ledgers as the plain dictionaries, lists, text and bytes that a .pse holds: format 2.

A PyMOL without the plugin must be able to unpickle them. Users' sessions hold these names, so a
change needs a new attribute and a migration from this one.
"""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

import numpy as np

from flexcore.profiles.profile import Profile
from flexcore.profiles.quantities import Quantity
from flexcore.profiles.scales import Scale
from flexcore.structure.atoms import Atoms
from flexcore.structure.groups import encode
from flexcore.structure.residues import ResidueIds

from .basis import Basis
from .ledger import Ledger, Link, Records
from .results import Recipe, Result, States
from .surroundings import Partner, Surroundings

Plain = dict[str, Any]


def freeze(ledgers: Collection[Ledger]) -> dict[str, dict[Any, Any]]:
    """The ledgers by token, and the results that they share by `Result.made`."""
    results = {link.result.made: link.result for ledger in ledgers for link in ledger.links}
    return {
        "ledgers": {ledger.token: _plain_ledger(ledger) for ledger in ledgers},
        "results": {made: _plain_result(result) for made, result in results.items()},
    }


def thaw(frozen: dict[str, dict[Any, Any]]) -> list[Ledger]:
    """The ledgers that `freeze` was given."""
    results = {made: _result(made, plain) for made, plain in frozen["results"].items()}
    return [_ledger(token, plain, results) for token, plain in frozen["ledgers"].items()]


def _plain_array(array: np.ndarray) -> Plain:
    if array.dtype.kind in "OU":
        codes, texts = encode(array.tolist())
        return {
            **_plain_array(codes.astype(np.min_scalar_type(len(texts)))),
            "texts": list(map(str, texts)),
        }
    return {"type": array.dtype.str, "bytes": array.tobytes()}


def _array(plain: Plain) -> np.ndarray:
    array: np.ndarray = np.frombuffer(plain["bytes"], plain["type"])
    return np.array(plain["texts"], object)[array] if "texts" in plain else array


def _plain_arrays(arrays: dict[str, np.ndarray]) -> Plain:
    return {name: _plain_array(array) for name, array in arrays.items()}


def _arrays(plain: Plain) -> dict[str, Any]:
    return {name: _array(array) for name, array in plain.items()}


def _plain_ledger(ledger: Ledger) -> Plain:
    atoms = ledger.atoms
    return {
        "name": ledger.name,
        "atoms": _plain_arrays(
            {"residue": atoms.residue.astype(np.int32), "kind": atoms.kind.astype(np.int32)}
        ),
        "residues": _plain_arrays(atoms.residues._asdict()),
        "kinds": atoms.kinds,
        "records": _plain_arrays(ledger.records._asdict()),
        "links": {result.made: _plain_array(rows) for result, rows in ledger.links},
        "putty": ledger.putty,
    }


def _ledger(token: str, plain: Plain, results: dict[int, Result]) -> Ledger:
    residues = ResidueIds(**_arrays(plain["residues"]))
    return Ledger(
        plain["name"],
        Atoms(
            residues=residues, kinds=plain["kinds"], xyz=np.empty((0, 3)), **_arrays(plain["atoms"])
        ),
        Records(**_arrays(plain["records"])),
        tuple(Link(results[made], _array(rows)) for made, rows in plain["links"].items()),
        plain["putty"],
        token,
    )


def _plain_result(result: Result) -> Plain:
    profile, basis = result.profile, result.basis
    return {
        "ids": _plain_arrays(profile.ids._asdict()),
        "columns": _plain_arrays(profile.columns()),
        "quantity": _builtin(profile.quantity._asdict()),
        "about": {"notes": _builtin(profile.notes), "version": profile.version},
        "scale": _builtin(result.scale._asdict()),
        "recipe": result.recipe and _builtin(result.recipe._asdict()),
        "basis": basis and {"chemistry": basis.chemistry, "shape": _plain_array(basis.shape)},
        "flags": {"is_whole": bool(result.is_whole), "is_styled": result.is_styled},
        "released": sorted(result.released),
    }


def _builtin(value: Any) -> Any:
    """Without named tuples and numpy's scalars, whose classes a pickle would name."""
    if isinstance(value, dict):
        return {key: _builtin(item) for key, item in value.items()}
    if isinstance(value, (tuple, list)):
        return tuple(map(_builtin, value))
    return value.item() if isinstance(value, np.generic) else value


def _result(made: int, plain: Plain) -> Result:
    profile = Profile(
        ids=ResidueIds(**_arrays(plain["ids"])),
        quantity=Quantity(**plain["quantity"]),
        **_arrays(plain["columns"]),
        **plain["about"],
    )
    basis = plain["basis"]
    return Result(
        profile,
        Scale(**plain["scale"]),
        plain["recipe"] and _recipe(plain["recipe"]),
        basis and Basis(basis["chemistry"], _array(basis["shape"])),
        released=set(plain["released"]),
        made=made,
        **plain["flags"],
    )


def _recipe(plain: Plain) -> Recipe:
    left_out, partners, each_chain = plain["surroundings"]
    surroundings = Surroundings(left_out, tuple(map(Partner._make, partners)), each_chain)
    return Recipe(plain["maker"], plain["arguments"], States(*plain["states"]), surroundings)
