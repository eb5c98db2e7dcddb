"""Which of the lists in a file the user means, and what its values are."""

from __future__ import annotations

from ..errors import FlexError
from ..profiles.quantities import NOE, QUANTITIES, R1, R2, Quantity
from .headings import SHIFT
from .records import Measurements

RATES = (NOE, R2, R1)
SAME_FIELD = 0.01  # 600 and 599.7 MHz are one magnet
_MOST_LISTED = 8


def in_order(lists: list[Measurements]) -> list[Measurements]:
    """Lists as they are numbered: by the table of quantities, then as in the file."""
    rank = {key: place for place, key in enumerate(QUANTITIES)}
    rank[SHIFT.key] = len(rank) + 1
    return sorted(
        lists, key=lambda one: rank.get(one.quantity.key if one.quantity else "", len(QUANTITIES))
    )


def of_quantity(lists: list[Measurements], *quantities: Quantity) -> list[Measurements]:
    """The lists of these quantities."""
    keys = {quantity.key for quantity in quantities}
    return [found for found in lists if found.quantity and found.quantity.key in keys]


def is_same_field(first: float | None, second: float | None) -> bool:
    """Whether two ¹H frequencies may be one; an unknown one may be any."""
    return not first or not second or abs(first - second) <= SAME_FIELD * first


def at_field(lists: list[Measurements], field: float | None) -> list[Measurements]:
    """The lists that may have been measured at a ¹H frequency in MHz."""
    kept = [found for found in lists if is_same_field(found.field, field)]
    if lists and not kept:
        fields = ", ".join(dict.fromkeys(f"{found.field:g}" for found in lists))
        raise FlexError(f"it has no values at {field:g} MHz, only at {fields}; correct field=")
    return kept


def pick(every: list[Measurements], suitable: list[Measurements], which: str) -> Measurements:
    """The list with a name or number; without one, the first that is not a fragment.

    A number counts through `every` list. If that one is not `suitable`, it counts through those.
    """
    if not which:
        return _substantial(suitable)[0]
    for lists in (every, suitable):
        for number, found in enumerate(lists, 1):
            is_named = which.lower() in (str(number), found.name.lower())
            if is_named and any(found is one for one in suitable):
                return found
    raise FlexError(f"it has no list {which!r}; choose from {listing(every, suitable)}")


def listing(every: list[Measurements], shown: list[Measurements]) -> str:
    """Lists with their numbers, as `list=` takes them."""
    names = [
        f"{number} ({found.name})"
        for number, found in enumerate(every, 1)
        if any(found is one for one in shown)
    ]
    more = [f"and {len(names) - _MOST_LISTED} more"] if len(names) > _MOST_LISTED else []
    return ", ".join([*names[:_MOST_LISTED], *more])


def with_companions(first: Measurements, lists: list[Measurements]) -> list[Measurements]:
    """A list of rates, and one list of each other kind of rate from the same experiment.

    That is the same field and, where possible, sample. Of repeats, the second goes with the second.
    """
    assert first.quantity
    lists = [found for found in lists if is_same_field(found.field, first.field)]

    def alike(quantity: Quantity) -> list[Measurements]:
        found = of_quantity(lists, quantity)
        return _substantial([one for one in found if one.conditions == first.conditions] or found)

    repeat = next((i for i, one in enumerate(alike(first.quantity)) if one is first), 0)
    others = [alike(quantity) for quantity in RATES if quantity != first.quantity]
    return [first, *(found[min(repeat, len(found) - 1)] for found in others if found)]


def _substantial(lists: list[Measurements]) -> list[Measurements]:
    """Entries list the rates of a few side chains apart, often without naming the atoms."""
    largest = {
        quantity.key: max((len(one.records) for one in of_quantity(lists, quantity)), default=0)
        for quantity in RATES
    }
    return [
        one
        for one in lists
        if one.fault or not one.quantity or 4 * len(one.records) >= largest.get(one.quantity.key, 0)
    ]
