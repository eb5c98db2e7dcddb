"""What `context=` means, in a form that outlasts the names in the user's selection."""

from __future__ import annotations

import zlib
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from flexcore.structure.groups import encode, group_any

from ..objects.table import Table

EACH_CHAIN = "chain"
Site = tuple[str, str, str]  # segi, chain and resi
_WHOLE_CHAIN = "*"  # in place of a resi


class Partner(NamedTuple):
    """Another object among the surroundings. The checksum finds it again under a new name."""

    name: str
    checksum: int
    left_out: tuple[Site, ...]

    def present_name(self, own: str, _self: Any) -> str | None:
        """Its name now, which is not `own`; None if it is gone."""
        names = _self.get_names_of_type("object:molecule")
        if self.name in names:
            return self.name
        return next((n for n in names if n != own and checksum(n, _self) == self.checksum), None)


class Surroundings(NamedTuple):
    """By default, the whole object and nothing else."""

    left_out: tuple[Site, ...] = ()
    partners: tuple[Partner, ...] = ()
    each_chain: bool = False


def checksum(name: str, _self: Any) -> int:
    """Of an object's first state."""
    xyz = _self.get_coordset(name, 1, copy=0)
    return 0 if xyz is None else zlib.crc32(xyz.tobytes())


def own_part(table: Table, selected: np.ndarray, context: np.ndarray) -> np.ndarray:
    """Which of an object's atoms surround its `selected` ones, given those in the `context`.

    A context that holds the selection is meant exactly. Any other names partners, which are added
    to the selection's own chains, or to the whole object if they all lie outside it.
    """
    if not context.any():
        return np.ones(len(table), bool)
    residue = table.atoms.residue
    if group_any(residue, context, len(table.atoms.residues.resi))[residue[selected]].all():
        return context
    return context | own_chains(table, selected)


def own_chains(table: Table, selected: np.ndarray) -> np.ndarray:
    """Which atoms share a chain id with a selected one; or a segi, where there are no ids."""
    ids = table.atoms.residues
    chain = encode(name or segi for name, segi in zip(ids.chain, ids.segi))[0][table.atoms.residue]
    return np.isin(chain, chain[selected])


def sites_without(table: Table, atoms: np.ndarray) -> tuple[Site, ...]:
    """Residues with none of these atoms. A whole chain is one entry, to outlast renumbering."""
    if atoms.all():
        return ()
    sites = table.sites()
    kept = group_any(table.atoms.residue, atoms, len(sites))
    chains = {site[:2] for site, is_kept in zip(sites, kept) if is_kept}
    left_out = (site for site, is_kept in zip(sites, kept) if not is_kept)
    return tuple(dict.fromkeys(s if s[:2] in chains else (*s[:2], _WHOLE_CHAIN) for s in left_out))


def atoms_outside(table: Table, left_out: Iterable[Site]) -> np.ndarray:
    """Which atoms are in none of the residues that `sites_without` listed."""
    listed = set(left_out)
    kept = [not {site, (*site[:2], _WHOLE_CHAIN)} & listed for site in table.sites()]
    return np.array(kept, bool)[table.atoms.residue]
