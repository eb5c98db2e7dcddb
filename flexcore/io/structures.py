"""PDB and mmCIF files, through gemmi."""

from __future__ import annotations

import os
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..errors import FlexError, require
from ..files import read_bytes, split_name
from ..structure.atoms import MAX_ATOMS, Atoms, check_size
from ..structure.crystal import Crystal
from ..structure.molecule import Molecule

SUFFIXES = (".pdb", ".ent", ".cif", ".mmcif")
MAX_BYTES = 120 * MAX_ATOMS


@dataclass(frozen=True)
class StructureFile:
    """A file's models. `parsed` is a `gemmi.Structure`."""

    name: str
    parsed: Any

    @cached_property
    def flat(self) -> Any:
        table = _gemmi().FlatStructure(self.parsed)
        table.strings_as_numbers = False
        return table

    @cached_property
    def _bounds(self) -> np.ndarray:
        return np.cumsum([0, *(model.count_atom_sites() for model in self.parsed)])

    def __len__(self) -> int:
        return len(self.parsed)

    def rows(self, model: int) -> slice:
        """A model's rows in `flat`, counting models from 0."""
        return slice(*self._bounds[model : model + 2])

    def b(self, model: int = 0) -> np.ndarray:
        return np.array(self.flat.b_iso[self.rows(model)], float)

    def atoms(self, model: int = 0) -> Atoms:
        flat, rows = self.flat, self.rows(model)
        chains = list(self.parsed[model])
        is_pdb = self.parsed.input_format == _gemmi().CoorFormat.Pdb
        # As in PyMOL, an mmCIF file's label_asym_id is the segi.
        residues = [
            (r.segment if is_pdb else r.subchain, chain.name, str(r.seqid), r.name, len(r))
            for chain in chains
            for r in chain
        ]
        labelled = Atoms.from_rows(
            ((self.name, *residue[:4]) for residue in residues), [], np.empty((0, 3))
        )
        columns = [flat.atom_names[rows], flat.element_names[rows], flat.altlocs[rows].view("S1")]
        table = np.rec.fromarrays(columns)
        distinct, kind = np.unique(table.view(f"V{table.itemsize}"), return_inverse=True)
        kinds = [
            (name.decode(), element.decode().replace("X", "", element == b"X"), alt.decode())
            for name, element, alt in distinct.view(table.dtype).tolist()
        ]
        residue = np.repeat(labelled.residue, [residue[4] for residue in residues])
        # In single precision, as PyMOL holds them, so that both give the same numbers.
        xyz = np.clip(flat.pos[rows], -1e30, 1e30).astype(np.float32).astype(float)
        return Atoms(residue, labelled.residues, kind, kinds, xyz)

    def molecule(self, state: int = 0) -> Molecule:
        """All models, or for `state` from 1 up, that one."""
        if not 0 <= state <= len(self):
            raise FlexError(f"there is no state {state}; {self.name} has {len(self)}")
        first = max(state - 1, 0)
        count = 1 if state else len(self)
        return Molecule(count, lambda i: self.atoms(first + i), self.b(first), self.crystal)

    def crystal(self) -> Crystal:
        group = self.parsed.find_spacegroup()
        if group is None or not self.parsed.cell.is_crystal():
            raise FlexError("the file has no unit cell and space group, or only a placeholder")
        operators = [operation.float_seitz() for operation in group.operations()]
        return Crystal(self.parsed.cell.parameters, np.array(operators))

    def text_with_b(self, b: np.ndarray, suffix: str) -> str:
        """The file as PDB or mmCIF text, with new B for all atoms of all models."""
        copy = self.parsed.clone()
        atoms = (site.atom for model in copy for site in model.all())
        for atom, old, new in zip(atoms, self.flat.b_iso.tolist(), b.tolist()):
            if new != old:
                # Viewers would draw a stale ellipsoid in place of the new B.
                atom.b_iso, atom.aniso = new, _gemmi().SMat33f(0, 0, 0, 0, 0, 0)
        if suffix == ".pdb":
            return copy.make_pdb_string()
        copy.setup_entities()
        return copy.make_mmcif_document().as_string()


def read_structure(path: str | os.PathLike[str]) -> StructureFile:
    """Read a PDB or mmCIF file, gzipped or not."""
    gemmi, data = _gemmi(), read_bytes(path, MAX_BYTES)
    check_size(data.count(b"\nATOM") + data.count(b"\nHETATM"))
    try:
        parsed = gemmi.read_structure_string(data, False, gemmi.CoorFormat.Detect)
    except (RuntimeError, ValueError, IndexError) as error:
        raise FlexError(f"cannot read {path} as PDB or mmCIF: {error}") from error
    if not len(parsed) or not parsed[0].count_atom_sites():
        raise FlexError(f"{path} has no atoms; give a PDB or mmCIF file")
    return StructureFile(split_name(path)[0], parsed)


def _gemmi() -> Any:
    return require("gemmi", "Reading structure files", "gemmi>=0.7.5")
