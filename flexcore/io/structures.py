"""PDB and mmCIF files, through gemmi."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..errors import FlexError, require
from ..files import read_bytes, split_name
from ..structure.atoms import MAX_ATOMS, Atoms, check_size
from ..structure.boxes import Cell, periodic_box
from ..structure.build import build_structure
from ..structure.chemistry import residue_type
from ..structure.crystal import Crystal, space_group_setting
from ..structure.molecule import Molecule

SUFFIXES = (".pdb", ".ent", ".cif", ".mmcif")
MAX_BYTES = 120 * MAX_ATOMS
_ASSEMBLY_SUFFIX = re.compile(r"\.pdb\d+")
_LONGEST_NAME = 7  # that gemmi's table of atoms holds
_FOUR_LETTER_RESIDUE = re.compile(rb"(\n(?:ATOM |HETAT).{12})(\S{4})")
# Columns of an mmCIF file that gemmi insists on and other programs leave out, each with the
# column that can stand in.
_STAND_IN_COLUMNS = {
    "id": "",
    "type_symbol": "",
    "label_alt_id": "",
    "label_asym_id": "auth_asym_id",
}


@dataclass(frozen=True)
class StructureFile:
    """A file's models.

    Attributes
    ----------
    parsed : a `gemmi.Structure`
    cell_records : the CRYST1 lines, of which a trajectory has one for each model
    """

    name: str
    parsed: Any
    cell_records: tuple[bytes, ...] = ()

    @cached_property
    def flat(self) -> Any:
        """A `gemmi.FlatStructure` of all models. Read chain ids from `parsed`, not from here."""
        try:
            table = _gemmi().FlatStructure(self.parsed)
        except RuntimeError:
            table = _gemmi().FlatStructure(_with_short_names(self.parsed))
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
        """The file's B of each atom of a model."""
        return np.array(self.flat.b_iso[self.rows(model)], float)

    def atoms(self, model: int = 0) -> Atoms:
        """The atoms of a model, named as PyMOL names them."""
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
        return Molecule(
            count,
            lambda i: self.atoms(first + i),
            self.b(first),
            self.crystal,
            box=lambda i: self.box(first + i),
            numbers=range(first + 1, first + count + 1),
            state_b=lambda i: self.b(first + i),
        )

    def box(self, model: int) -> Cell | None:
        """A model's periodic box, counting models from 0; None if the cell cannot be one."""
        header = self.parsed
        if len(self.cell_records) == len(self) > 1:
            header = _gemmi().read_pdb_string(self.cell_records[model])
        return periodic_box(header.cell.parameters, header.spacegroup_hm)

    def crystal(self) -> Crystal:
        """The lattice, in the frame of any SCALE records and with any MTRIX copies."""
        cell, symbol = self.parsed.cell, self.parsed.spacegroup_hm
        if not symbol or min(cell.a, cell.b, cell.c) <= 1:
            raise FlexError("the file has no unit cell and space group, or only a placeholder")
        group = _gemmi().find_spacegroup_by_name(space_group_setting(symbol, cell.parameters))
        if group is None:
            raise FlexError(f"the space group {symbol!r} is unknown; mend it in the file")
        operators = [operation.float_seitz() for operation in group.operations()]
        crystal = Crystal(cell.parameters, np.array(operators))
        if cell.explicit_matrices:
            crystal = crystal.scaled(_matrix(cell.frac))
        copies = [_matrix(copy.tr) for copy in self.parsed.ncs if not copy.given]
        if copies:
            crystal = crystal.with_copies(copies, build_structure(self.atoms()).xyz)
        return crystal


def is_structure_name(path: str | os.PathLike[str]) -> bool:
    """Whether a file is named as PDB or mmCIF, gzipped or not; an assembly's .pdb1 counts."""
    suffix = split_name(path)[1]
    return suffix in SUFFIXES or bool(_ASSEMBLY_SUFFIX.fullmatch(suffix))


def read_structure(path: str | os.PathLike[str]) -> StructureFile:
    """Read a PDB or mmCIF file, gzipped or not."""
    return parse_structure(read_bytes(path, MAX_BYTES), split_name(path)[0], os.fspath(path))


def parse_structure(data: bytes, name: str, path: str = "") -> StructureFile:
    """The content of a PDB or mmCIF file, as the object `name`. Errors name any `path`."""
    check_size(data.count(b"\nATOM") + data.count(b"\nHETATM"))
    try:
        parsed = _parse(data)
    except (RuntimeError, ValueError, IndexError) as error:
        raise FlexError(f"cannot read {path or name} as PDB or mmCIF: {error}") from error
    if not len(parsed) or not parsed[0].count_atom_sites():
        raise FlexError(f"{path or name} has no atoms; give a PDB or mmCIF file")
    cells = re.findall(rb"\n(CRYST1.*)", b"\n" + data) if len(parsed) > 1 else []
    return StructureFile(name, parsed, tuple(cells))


def _parse(data: bytes) -> Any:
    gemmi = _gemmi()
    if b"_atom_site." not in data:
        return _parse_pdb(data)
    parsed = gemmi.read_structure_string(data, False, gemmi.CoorFormat.Detect)
    if len(parsed) or parsed.input_format == gemmi.CoorFormat.Pdb:
        return parsed
    block = gemmi.cif.read_string(data)[0]
    columns = block.get_mmcif_category("_atom_site.", raw=True)
    for name in ("Cartn_x", "Cartn_y", "Cartn_z"):
        if name not in columns:
            raise FlexError(f"it lacks the column _atom_site.{name}")
    blank = ["."] * len(columns["Cartn_x"])
    for name, other in _STAND_IN_COLUMNS.items():
        columns.setdefault(name, columns.get(other, blank))
    block.set_mmcif_category("_atom_site.", columns, raw=True)
    return gemmi.make_structure_from_block(block)


def _parse_pdb(data: bytes) -> Any:
    """gemmi reads the fourth letter of TIP3 or HISE into the chain id, so those get a code."""
    names = {name.decode("latin-1") for _, name in _FOUR_LETTER_RESIDUE.findall(b"\n" + data)}
    if any(residue_type(name[:3]) >= 0 > residue_type(name) for name in names):
        names = set()  # these are chain ids of two letters
    codes = {name: f"#{number:02x}" for number, name in enumerate(sorted(names)[:256])}

    def coded(record: re.Match[bytes]) -> bytes:
        name = record[2].decode("latin-1")
        return record[1] + codes.get(name, name).ljust(4).encode("latin-1")

    if codes:
        data = _FOUR_LETTER_RESIDUE.sub(coded, b"\n" + data)
    parsed = _gemmi().read_structure_string(data, False, _gemmi().CoorFormat.Detect)
    restored = {code: name for name, code in codes.items()}
    for model in parsed if codes else ():
        for residue in (residue for chain in model for residue in chain):
            residue.name = restored.get(residue.name, residue.name)
    return parsed


def _with_short_names(parsed: Any) -> Any:
    copy = parsed.clone()
    for site in (site for model in copy for site in model.all()):
        site.chain.name = site.residue.subchain = site.residue.entity_id = ""
        site.residue.name = site.residue.name[:_LONGEST_NAME]
        site.atom.name = site.atom.name[:_LONGEST_NAME]
    return copy


def _matrix(transform: Any) -> np.ndarray:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = transform.mat.tolist(), transform.vec.tolist()
    return matrix


def _gemmi() -> Any:
    return require("gemmi", "Reading structure files", "gemmi>=0.7.5")
