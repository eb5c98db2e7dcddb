"""The clean table of a protein and its surroundings that every feature reads."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from ..errors import FlexError
from .chemistry import LETTERS
from .detail import DETAILS, residue_detail
from .residues import ResidueIds
from .vectors import unit

N, CA, C, O = range(4)
NH_LENGTH = 1.02  # Å
_SAME_IN_EVERY_STATE = (
    "preceding",
    "to_ends",
    "has_backbone",
    "side_chain_atoms",
    "residue_detail",
    "letters",
)


@dataclass(frozen=True)
class Structure:
    """Heavy atoms without solvent, and amino-acid residues in chain order.

    Made by `build_structure`. Arrays are read-only.

    Attributes
    ----------
    xyz : float array, shape (atoms, 3), in Å
    element, name : per atom
    residue : per atom, the row of its amino acid, or -1 for ligands and nucleic acids
    source : per atom, its row among the raw atoms
    owner : per *raw* atom, the amino acid whose value it gets, or -1
    ids, letter : per residue; `letter` indexes `chemistry.LETTERS`
    backbone_atoms : per residue, the rows of N, CA, C and O, or -1 where one is missing
    following : per residue, the one that it is bonded to on its C side, or -1
    segment, chain : per residue, its unbroken stretch, and its chain across any gaps
    notes : what was skipped, and why
    stand_ins : how many of the last atoms were made up, by `stand_ins.completed`
    """

    xyz: np.ndarray
    element: np.ndarray
    name: np.ndarray
    residue: np.ndarray
    source: np.ndarray
    owner: np.ndarray
    ids: ResidueIds
    letter: np.ndarray
    backbone_atoms: np.ndarray
    following: np.ndarray
    segment: np.ndarray
    chain: np.ndarray
    notes: tuple[str, ...] = ()
    stand_ins: int = 0

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if isinstance(value, np.ndarray):
                value.flags.writeable = False

    def __len__(self) -> int:
        return len(self.letter)

    def moved(self, raw_xyz: np.ndarray) -> Structure:
        """The same molecule in another state, from the coordinates of all raw atoms."""
        state = replace(self, xyz=raw_xyz.take(self.source, 0).astype(float))
        state.__dict__.update({k: getattr(self, k) for k in _SAME_IN_EVERY_STATE})
        return state

    def at_ca(self, raw_values: np.ndarray) -> np.ndarray:
        """A column of the raw atoms, such as B, at each residue's C-alpha."""
        return raw_values[self.source[self.backbone_atoms[:, CA]]]

    @cached_property
    def preceding(self) -> np.ndarray:
        """Per residue, the one that it is bonded to on its N side, or -1."""
        before = np.full(len(self) + 1, -1)
        before[self.following] = np.arange(len(self))
        return before[:-1]

    def offset(self, k: int) -> np.ndarray:
        """Row of the residue k places along the chain, or -1 past an end."""
        step = np.append(self.following if k > 0 else self.preceding, -1)
        rows = np.arange(len(self))
        for _ in range(min(abs(k), 10_000)):
            rows = step[rows]
        return rows

    def clamped(self, k: int) -> np.ndarray:
        """Like `offset`, but stops at the last residue before an end."""
        rows = self.offset(k)
        end = np.searchsorted(self.segment, self.segment, "right" if k > 0 else "left") - (k > 0)
        return np.where(rows < 0, end, rows)

    @cached_property
    def to_ends(self) -> tuple[np.ndarray, np.ndarray]:
        """Residues between each residue and its segment's N and C end; infinite in a ring."""
        first = np.searchsorted(self.segment, self.segment, "left")
        last = np.searchsorted(self.segment, self.segment, "right") - 1
        ring = np.where(self.following[last] >= 0, np.inf, 0)
        rows = np.arange(len(self))
        return rows - first + ring, last - rows + ring

    @cached_property
    def ca(self) -> np.ndarray:
        """C-alpha positions, shape (residues, 3), in Å."""
        return self.xyz.take(self.backbone_atoms[:, CA], 0)

    @cached_property
    def has_backbone(self) -> np.ndarray:
        """Which residues have both their N and their C."""
        return (self.backbone_atoms[:, N] >= 0) & (self.backbone_atoms[:, C] >= 0)

    @cached_property
    def backbone(self) -> np.ndarray:
        """N, CA, C and O, shape (residues, 4, 3), with missing atoms estimated."""
        xyz, missing, ca = self.xyz.take(self.backbone_atoms, 0), self.backbone_atoms < 0, self.ca
        if not missing.any():
            return xyz
        before, after = self.clamped(-1), self.clamped(1)
        back, forth = ca[before] - ca, ca[after] - ca
        # At an end, repeat the step that lies two along, as a strand would.
        towards_n = np.where((self.preceding < 0)[:, None], -forth[after], back)
        towards_c = np.where((self.following < 0)[:, None], -back[before], forth)
        xyz[missing[:, N], N] = (ca + 1.46 * unit(towards_n))[missing[:, N]]
        xyz[missing[:, C], C] = (ca + 1.52 * unit(towards_c))[missing[:, C]]
        from_next = unit(xyz[:, C] - xyz[after, N]) * (self.following >= 0)[:, None]
        outwards = unit(unit(xyz[:, C] - ca) + from_next) * self.has_backbone[:, None]
        xyz[missing[:, O], O] = (xyz[:, C] + 1.23 * outwards)[missing[:, O]]
        return xyz

    @cached_property
    def amide_hydrogen(self) -> np.ndarray:
        """H in the peptide plane, on the bisector of C(i-1), N and CA."""
        nitrogen = self.backbone[:, N]
        from_c = unit(nitrogen - self.backbone[self.preceding, C]) * (self.preceding >= 0)[:, None]
        outwards = unit(from_c + unit(nitrogen - self.ca)) * self.has_backbone[:, None]
        return nitrogen + NH_LENGTH * outwards

    @cached_property
    def has_amide(self) -> np.ndarray:
        """False for proline and for the first residue of a chain."""
        continues = np.r_[False, self.chain[1:] == self.chain[:-1]] | (self.preceding >= 0)
        return continues & (self.letters != "P")

    @cached_property
    def protein_atoms(self) -> np.ndarray:
        """Rows of the atoms in amino acids, in the order of their residues."""
        rows = np.flatnonzero(self.residue >= 0)
        return rows[np.argsort(self.residue[rows], kind="stable")]

    @cached_property
    def side_chain_atoms(self) -> np.ndarray:
        """Rows of the atoms in side chains."""
        side = np.append(self.residue >= 0, False)
        side[self.backbone_atoms] = False
        return np.flatnonzero(side[:-1] & (self.name != "OXT"))

    @cached_property
    def residue_detail(self) -> np.ndarray:
        """How much is known of each residue, as an index into `DETAILS`."""
        return residue_detail(self)

    @cached_property
    def detail(self) -> str:
        """What the best known part has: all `atoms`, a `backbone`, or a C-alpha `trace`."""
        return DETAILS[self.residue_detail.max()]

    def require_detail(self, needed: str, purpose: str) -> None:
        """Refuse a structure in which no part has the `needed` one of `DETAILS`."""
        if DETAILS.index(self.detail) < DETAILS.index(needed):
            missing = "side-chain" if needed == "atoms" else "backbone N, C and O"
            found = "a C-alpha trace" if self.detail == "trace" else "a backbone"
            raise FlexError(f"{purpose} needs {missing} atoms, but this is only {found}")

    @cached_property
    def letters(self) -> np.ndarray:
        """Each residue's one-letter code."""
        return np.array(list(LETTERS))[self.letter]

    def sequences(self) -> list[tuple[np.ndarray, str]]:
        """Each chain's rows and one-letter sequence, with gaps closed."""
        chains = np.split(np.arange(len(self)), np.flatnonzero(np.diff(self.chain)) + 1)
        return [(rows, "".join(self.letters[rows])) for rows in chains]
