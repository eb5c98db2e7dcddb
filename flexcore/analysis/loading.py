"""From files to `Profile`s on a structure: all that `flex_load` does, short of painting."""

from __future__ import annotations

import glob
import os
from collections.abc import Sequence
from typing import NamedTuple, Union

import numpy as np

from ..errors import FlexError
from ..experiment import choosing, relaxation
from ..experiment.matching import match
from ..experiment.readers import read_lists
from ..experiment.readers.source import Source
from ..experiment.records import Measurements
from ..experiment.sites import by_site
from ..profiles import origins
from ..profiles.profile import Profile
from ..structure import Structure
from .request import Request, fulfil

__all__ = ["Loaded", "Request", "read_file"]

Path = Union[str, "os.PathLike[str]"]
FIELDS = (40, 2000)  # MHz
TUMBLING_TIMES = (0.5, 200)  # ns


class Loaded(NamedTuple):
    """The lists that were asked for, the one to show first, and whether to fit S² to them."""

    lists: list[Measurements]
    request: Request
    is_to_fit: bool = False

    def onto(
        self, structure: Structure, chosen: np.ndarray, held: Sequence[Profile] = ()
    ) -> list[Profile]:
        """A profile of each quantity, the one to show first; NaN where the file has no value.

        Parameters
        ----------
        chosen : bool array, shape (residues,); the chains with any of these get values
        held : what was loaded onto the structure before; a fit takes missing rates from it
        """
        first, *others = self.lists
        profiles = [match(first, structure, chosen, self.request.offset)]
        for found in others:
            try:
                profiles.append(match(found, structure, chosen, self.request.offset))
            except FlexError as error:
                if self.is_to_fit:
                    raise
                profiles[0] = profiles[0].noting(f"left out {found.name}: {error}")
        if not self.is_to_fit:
            return profiles
        rates = [*profiles, *(profile for profile in held if profile.origin == origins.LOADED)]
        s2, exchange = relaxation.fit_rates(
            structure, rates, self.request.field, self.request.tumbling
        )
        return [s2.noting(*(note for rate in profiles for note in rate.notes)), exchange, *profiles]


def read_file(file: Path | Sequence[Path], request: Request) -> Loaded:
    """Read a file, the files that a pattern such as ubq_*.txt names, or a list of files."""
    _check_range(request.field, FIELDS, "field is the ¹H frequency in MHz")
    _check_range(request.tumbling, TUMBLING_TIMES, "tumbling is a time in ns")
    paths = _paths(file)
    lists = [found for path in paths for found in _lists_in(path, request.column, len(paths) > 1)]
    try:
        if len(paths) > 1:
            _check_combinable(lists)
        lists, is_to_fit = fulfil(choosing.in_order(lists), request)
    except FlexError as error:
        raise FlexError(f"{', '.join(map(str, paths))}: {error}") from error
    return Loaded(lists, request, is_to_fit)


def _check_range(value: float | None, limits: tuple[float, float], meaning: str) -> None:
    if value is not None and not limits[0] <= value <= limits[1]:
        raise FlexError(f"{meaning}, from {limits[0]} to {limits[1]}, not {value:g}")


def _paths(file: Path | Sequence[Path]) -> list[Path]:
    if not isinstance(file, (str, os.PathLike)):
        return [path for one in file for path in _paths(one)]
    matching = [] if os.path.exists(file) else sorted(glob.glob(os.fspath(file)))
    return [*matching] or [file]


def _lists_in(path: Path, column: str, is_one_of_several: bool) -> list[Measurements]:
    try:
        lists = [
            part for found in read_lists(Source(path, column.strip())) for part in by_site(found)
        ]
        lists = [found for found in lists if found.records or found.fault]
        if not lists:
            raise FlexError(f"it has no values under {column!r}" if column else "it has no values")
    except FlexError as error:
        if str(path) in str(error):
            raise
        raise FlexError(f"{path}: {error}") from error
    if is_one_of_several:
        return [one._replace(name=f"{one.name} of {os.path.basename(path)}") for one in lists]
    return lists


def _check_combinable(lists: list[Measurements]) -> None:
    for found in lists:
        if found.fault:
            raise FlexError(f"{found.name}: {found.fault}")
        if not found.quantity:
            raise FlexError(f"nothing says what {found.name} is; load it alone, with quantity=")
