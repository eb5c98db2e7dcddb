"""S² from chemical shifts by the random coil index, through makeshift-nmr.

Berjanskii and Wishart, J. Am. Chem. Soc. 127, 14970 (2005).
"""

from __future__ import annotations

import math
from collections import defaultdict
from statistics import median

from ..errors import FlexError, require
from ..profiles.quantities import S2
from ..structure.chemistry import LETTERS, THREE_LETTERS, residue_type
from ..structure.residues import split_resi
from .headings import BACKBONE_SHIFTS
from .records import FROM_SHIFTS, Measurements, Record

MODEL = FROM_SHIFTS.format("RCI")
_CA_SHIFTS = (40, 70)  # ppm
_FEWEST_RESIDUES = 5
_LONGEST = 10_000  # residues
_NOTE = "S² is derived from chemical shifts: it tells disorder well, and folded loops only roughly"


def from_shifts(shifts: Measurements) -> Measurements:
    """S² of each residue with backbone shifts. Records without a value only give the sequence."""
    molecules: dict[tuple[str, ...], list[Record]] = defaultdict(list)
    for record in shifts.records:
        if record.resn:
            molecules[record.segi, record.chain, record.molecule].append(record)
    records = [record for own in molecules.values() for record in _of_molecule(own)]
    if not records:
        raise FlexError(
            "S² from shifts needs residue names, and CA, CB, C, N or HA shifts "
            f"of at least {_FEWEST_RESIDUES} residues"
        )
    return Measurements(records, S2, shifts.name, notes=(*shifts.notes, _NOTE))


def _of_molecule(records: list[Record]) -> list[Record]:
    residues = {split_resi(record.resi)[0]: record for record in records}
    rows = [
        (
            split_resi(r.resi)[0],
            THREE_LETTERS[residue_type(r.resn)],
            BACKBONE_SHIFTS[r.atom.upper()],
            r.value,
        )
        for r in records
        if r.atom.upper() in BACKBONE_SHIFTS and math.isfinite(r.value)
    ]
    carbons = [value for _, _, atom, value in rows if atom == "CA"]
    if carbons and not _CA_SHIFTS[0] < median(carbons) < _CA_SHIFTS[1]:
        raise FlexError(
            f"its CA values (median {median(carbons):g}) are no chemical shifts in ppm; "
            "to paint one column as it is, name it with column=HEADING"
        )
    assigned = {number for number, *_ in rows}
    if len(assigned) < _FEWEST_RESIDUES:
        return []
    numbers = range(min(residues), max(residues) + 1)
    if len(numbers) > _LONGEST:
        raise FlexError(f"its residue numbers span over {_LONGEST}; keep one chain")
    sequence = "".join(
        LETTERS[residue_type(residues[n].resn)] if n in residues else "X" for n in numbers
    )
    makeshift = require("makeshift", "Deriving S² from chemical shifts", "makeshift-nmr")
    pandas = require("pandas", "Deriving S² from chemical shifts")
    table = pandas.DataFrame(rows, columns=["Seq_ID", "Comp_ID", "Atom_ID", "Val"])
    results = makeshift.RCI(table, sequence, first_resid=numbers[0]).run().results
    return [
        residues[row.Seq_ID]._replace(value=row.S2, error=math.nan, atom="", model=MODEL)
        for row in results.itertuples()
        if row.Seq_ID in assigned
    ]
