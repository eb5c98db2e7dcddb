"""Making whole what a simulation wrapped across its periodic box.

Nothing moves without evidence: a bond that only an image restores, or a subunit or ligand
that binds only as an image.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, cached_property

import numpy as np

from . import gathering
from .boxes import Lattice
from .chemistry import UNKNOWN
from .connectivity import LONGEST_CA_STEP, LONGEST_PEPTIDE_BOND
from .protein import CA, C, N, O, Structure
from .vectors import best_rotation, coincident, dot, norm

STRETCHED = 13.0  # Å; no atom of an amino acid is farther from its C-alpha
TORN = 25.0  # Å; a bond that is longer spans a box, even where none is given
DRIFT = 3.0  # Å by which a frame's box may differ from the one given
# Å³ for each residue, below which a cell is a crystal's. 400 is two thirds solvent; an odd shape
# allows for a crystal from which chains were removed.
_CRYSTAL_VOLUME, _ODD_CRYSTAL_VOLUME = 400.0, 1200.0
NO_BOX = "it has no box to undo that with"
_MISFIT = "its box does not close the gaps, as after a fit or with another run's box"
# Fixed distances in Å: an atom, a second one, how many residues on that is, and how far.
_GEOMETRY = (
    (N, CA, 0, 1.46),
    (CA, C, 0, 1.52),
    (C, O, 0, 1.23),
    (N, C, 0, 2.46),
    (CA, O, 0, 2.40),
    (C, N, 1, 1.33),
    (O, N, 1, 2.25),
    (C, CA, 1, 2.43),
    (CA, CA, 1, 3.80),
)


class TornError(Exception):
    """A frame is in pieces that cannot be put together. Its text says why."""


class Wrapping:
    """What holds a structure together, for mending frames that have the same atoms.

    Frames are arrays like `Structure.xyz`.

    Parameters
    ----------
    structure : the first such frame, whole or not
    several : whether it is one of several states, in which jumps pass for motion
    """

    def __init__(self, structure: Structure, several: bool) -> None:
        self.structure, self.several = structure, several
        slots = structure.backbone_atoms
        self.ca = slots[:, CA]
        # The link from each residue to the next one listed, which may be a gap.
        has_peptide = (slots[:-1, C] >= 0) & (slots[1:, N] >= 0)
        self.starts = np.where(has_peptide, slots[:-1, C], self.ca[:-1])
        self.ends = np.where(has_peptide, slots[1:, N], self.ca[1:])
        self.longest = np.where(has_peptide, LONGEST_PEPTIDE_BOND, LONGEST_CA_STEP)
        self.bonded = structure.following[:-1] == np.arange(1, len(structure))
        # Ligands, and unknown residues with their long adducts, may be any size.
        is_amino_acid = np.append(structure.letter != UNKNOWN, False)[structure.residue]
        own_ca = self.ca[structure.residue]
        self.anchor = np.where(is_amino_acid, own_ca, np.arange(len(own_ca)))
        self.anchor[self.ca[1:][self.bonded]] = self.ca[:-1][self.bonded]

    def whole(self, xyz: np.ndarray, box: Callable[[], Lattice | None]) -> np.ndarray:
        """The frame made whole; the very same array if it was. `box` is only called at need.

        Raises
        ------
        TornError
        """
        reach = xyz - xyz.take(self.anchor, 0)
        is_stretched = dot(reach, reach).max() > STRETCHED**2
        has_ligands = self.structure.residue.min() < 0
        if not is_stretched and not has_ligands and self._still_together(xyz):
            return xyz
        lattice, is_torn = box(), is_stretched and self._is_torn(xyz)
        if lattice and (is_torn or not self._is_crystal(lattice)):
            mended = self._unwrapped(xyz, lattice, is_stretched)
            if mended is not None:
                return mended
        if is_torn:
            raise TornError(_MISFIT if lattice else NO_BOX)
        return xyz

    def _is_crystal(self, lattice: Lattice) -> bool:
        is_odd = not self.several and not lattice.is_regular
        volume = lattice.volume / len(self.structure)
        return volume < (_ODD_CRYSTAL_VOLUME if is_odd else _CRYSTAL_VOLUME)

    @cached_property
    def _holding(self) -> tuple[np.ndarray, bool]:
        return gathering.holding_pairs(self.structure.ca, self.structure.segment)

    def _still_together(self, xyz: np.ndarray) -> bool:
        """Whether the pieces are seen to touch as they first did, without a search."""
        if not self.structure.segment[-1]:
            return True
        if xyz is self.structure.xyz:
            return False
        pairs, holds_all = self._holding
        first, second = xyz[self.ca[pairs.T]]
        return holds_all and norm(first - second).max() < 2 * gathering.CONTACT

    def _is_torn(self, xyz: np.ndarray) -> bool:
        """Whether bonds span a box. Stray atoms, placeholders and noise do not count."""
        length = norm(xyz - xyz[self.anchor])
        is_piled = coincident(xyz)
        strays = np.flatnonzero((length > TORN) & ~is_piled & ~is_piled[self.anchor])
        torn = len(np.unique(self.structure.residue[strays]))
        noisy = np.count_nonzero((length > STRETCHED) & (length <= TORN))
        return torn >= (1 if self.several else 2) and len(strays) > int(noisy)

    def _unwrapped(
        self, xyz: np.ndarray, lattice: Lattice, is_stretched: bool
    ) -> np.ndarray | None:
        """The frame made whole, or None if this box does not restore its bonds."""
        shift, piece = np.zeros(xyz.shape), self.structure.segment
        if is_stretched or not self._still_together(xyz):
            shift, piece = self._chain_shifts(xyz, lattice)
        was_torn = bool(shift.any())
        if was_torn:
            refitted = self._refitted(xyz, shift, piece, lattice)
            if refitted is None:
                return None
            lattice = refitted
        mended = xyz + shift @ lattice.edges if was_torn else xyz
        if is_stretched and self._is_torn(mended):
            return None
        shift += self._molecule_shifts(mended, piece, lattice, was_torn)
        if not shift.any():
            return xyz
        return xyz + (shift - np.rint(np.median(shift[self.ca], 0))) @ lattice.edges

    def _molecule_shifts(
        self, xyz: np.ndarray, piece: np.ndarray, lattice: Lattice, was_torn: bool
    ) -> np.ndarray:
        """The edges to add to each atom to bring subunits and ligands together."""
        residue, ca, shift = self.structure.residue, xyz[self.ca], np.zeros(xyz.shape)
        is_ligand = residue < 0
        gathered = cache(lambda: gathering.gather(ca, piece, lattice, loose_too=self.several))
        if piece[-1] and (was_torn or not self._still_together(xyz)):
            moves = gathered().shift
            shift[~is_ligand] = (moves - moves[np.bincount(piece).argmax()])[
                piece[residue[~is_ligand]]
            ]
        if is_ligand.any():
            placed, is_wrapped = ca + shift[self.ca] @ lattice.edges, was_torn or bool(shift.any())
            shift[is_ligand] = gathering.ligand_shifts(placed, xyz[is_ligand], lattice, is_wrapped)
        # A crystal's chains and ligands may well lie nearer to a mate than to each other. One
        # whole frame could be a crystal, if it touches its images at all.
        most_directions = 2 if was_torn or self.several else 0
        if shift.any() and gathered().directions > most_directions:
            return np.zeros(xyz.shape)
        return shift

    def _chain_shifts(self, xyz: np.ndarray, lattice: Lattice) -> tuple[np.ndarray, np.ndarray]:
        """The edges to add to each atom to restore the bonds, and each residue's piece of chain."""
        residue = self.structure.residue
        shift = -lattice.crossings(xyz - xyz[self.ca[residue]])
        shift[residue < 0] = 0
        placed = xyz + shift @ lattice.edges
        step = placed[self.ends] - placed[self.starts]
        crossed = lattice.crossings(step)
        closes = norm(step - crossed @ lattice.edges) < self.longest + DRIFT
        linked = self.bonded | (closes & crossed.any(1))
        along = np.r_[np.zeros((1, 3)), np.cumsum(np.where(linked[:, None], crossed, 0), 0)]
        shift[residue >= 0] -= along[residue[residue >= 0]]
        return shift, np.r_[0, np.cumsum(~linked)]

    def _refitted(
        self, xyz: np.ndarray, shift: np.ndarray, piece: np.ndarray, lattice: Lattice
    ) -> Lattice | None:
        """The box in which the bonds across its faces are as long as the others, if there is one.

        At constant pressure a box changes from frame to frame, and some files keep only one.
        """
        first, second, length = self._fixed_distances(piece)
        apart, crossed = xyz[second] - xyz[first], shift[second] - shift[first]
        crosses = crossed.any(1)
        if not crosses.any() or crosses.all():
            return lattice
        usual = np.quantile(abs(norm(apart) - length)[~crosses], 0.9)

        def errors(scale: np.ndarray) -> np.ndarray:
            joined = apart[crosses] + crossed[crosses] * scale @ lattice.edges
            return abs(norm(joined) - length[crosses])

        if errors(np.ones(3)).mean() < usual + 0.03:
            return lattice
        scale = _best_scale(errors, 2 * DRIFT / lattice.widths.min())
        if np.quantile(errors(scale), 0.8) > 2 * usual + 0.3:
            return None
        return Lattice(scale[:, None] * lattice.edges)

    def _fixed_distances(self, piece: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Two rows of atoms, and the distances between them that `_GEOMETRY` fixes."""
        slots, found = self.structure.backbone_atoms, []
        for atom, other, ahead, length in _GEOMETRY:
            rows = np.arange(len(slots) - ahead)
            first, second = slots[rows, atom], slots[rows + ahead, other]
            exists = (first >= 0) & (second >= 0) & (piece[rows] == piece[rows + ahead])
            found.append((first[exists], second[exists], np.full(exists.sum(), length)))
        first, second, lengths = map(np.concatenate, zip(*found))
        return first, second, lengths

    @cached_property
    def _wide_gaps(self) -> np.ndarray:
        first = self.structure.xyz
        return np.flatnonzero(norm(first[self.ends] - first[self.starts]) > TORN)

    def closes_a_gap(self, xyz: np.ndarray) -> bool:
        """Whether a frame has a bond that spans a box in the first, which was therefore torn."""
        gaps = self._wide_gaps
        if not len(gaps):
            return False
        length = norm(xyz[self.ends[gaps]] - xyz[self.starts[gaps]])
        one_chain = self.structure.chain[gaps] == self.structure.chain[gaps + 1]
        return bool((one_chain & (length < self.longest[gaps])).any())

    def is_together(self, xyz: np.ndarray) -> bool:
        """Whether all of a frame's pieces of chain touch."""
        if xyz is self.structure.xyz and self.structure.segment[-1]:
            return self._holding[1]
        if self._still_together(xyz):
            return True
        return gathering.holding_pairs(xyz[self.ca], self.structure.segment)[1]

    def jumps(self, before: np.ndarray, after: np.ndarray) -> bool:
        """Whether a piece goes the length of a box between two frames, without turning."""
        piece = self.structure.segment
        largest = piece == np.bincount(piece).argmax()
        old, new = (xyz[self.ca] - xyz[self.ca[largest]].mean(0) for xyz in (before, after))
        moves = new @ best_rotation(new[largest].T @ old[largest]) - old
        for number in range(piece[-1] + 1):
            own = moves[piece == number]
            if norm(own.mean(0)) > TORN and np.median(norm(own - own.mean(0))) < DRIFT:
                return True
        return False


def _best_scale(errors: Callable[[np.ndarray], np.ndarray], span: float) -> np.ndarray:
    """The factors for the three edges, within about 1 ± `span`, that leave the least `errors`.

    A search, not a descent: a bond that points backwards has the right length too.
    """
    scale, steps = np.ones(3), np.linspace(-span, span, 61)[:, None]
    # All edges move together first, so that one that no bond crosses follows the others.
    edges = [np.ones(3), *np.eye(3), *np.eye(3), *np.eye(3) / 10]
    for edge in edges:
        trials = scale + steps * edge
        cost = errors(trials[:, None]).mean(1) + 0.1 * abs(steps[:, 0])
        scale = trials[cost.argmin()]
    return scale
