"""Tables without residue names are still checked against the protein."""

import pytest

from flexcore.errors import FlexError
from tests.core.experiment.support import IL2, load, structure_of, values


def table(heading, numbers):
    return "\n".join([f"resi,{heading}", *(f"{number},0.8" for number in numbers)])


def amides():
    structure = structure_of(IL2)
    return structure.ids.numbers()[structure.has_amide].tolist()


@pytest.mark.parametrize(
    ("heading", "numbers", "reason"),
    [
        ("RMSF", range(28, 291), "past its ends"),
        ("RMSF", range(1, 77), "reach over only"),
        ("S2", [n for n in range(4, 134) if n % 10], "on prolines"),
    ],
)
def test_another_proteins_numbers_are_refused(typed, heading, numbers, reason):
    with pytest.raises(FlexError, match=reason):
        load(typed(table(heading, numbers)), IL2)
    assert values(load(typed(table(heading, numbers)), IL2, offset=0))[31] == 0.8


def test_own_numbers_are_taken_with_tails_that_the_structure_lacks(typed):
    assert list(values(load(typed(table("S2", [*amides(), *range(134, 160)])), IL2))) == amides()


def test_exactly_the_chains_numbers_are_taken_with_its_prolines(typed):
    numbers = [number for number in structure_of(IL2).ids.numbers() if number % 10]
    assert list(values(load(typed(table("S2", numbers)), IL2))) == numbers


def test_prolines_show_a_shifted_numbering(typed):
    path = typed(table("S2", [number + 1 for number in amides()]))
    with pytest.raises(FlexError, match="on prolines"):
        load(path, IL2)
    assert list(values(load(path, IL2, offset=-1))) == amides()
