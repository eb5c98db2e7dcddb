"""What the user asks of a file, and which of its values answer that."""

from __future__ import annotations

from typing import NamedTuple

from ..errors import FlexError
from ..experiment import choosing, rci, relaxation, units
from ..experiment.choosing import RATES, of_quantity
from ..experiment.headings import SHIFT, key_of, read_heading
from ..experiment.records import MEASURED, Measurements
from ..experiment.sites import by_site
from ..profiles.quantities import QUANTITIES, S2, Quantity, known_quantity
from .catalogue import find_quantity


class Request(NamedTuple):
    """What the user says about a file.

    Attributes
    ----------
    list : one of its lists, by number or name
    column : the heading of the values
    quantity : which of its quantities to read, or what its unlabelled values are
    offset : added to its residue numbers, in place of a search by sequence
    unit : the one that its values are in
    field : the ¹H frequency of its rates, in MHz
    tumbling : the correlation time for fitting S², in ns
    """

    list: str = ""
    column: str = ""
    quantity: str = ""
    offset: int | None = None
    unit: str = ""
    field: float | None = None
    tumbling: float | None = None


def fulfil(every: list[Measurements], request: Request) -> tuple[list[Measurements], bool]:
    """The lists that a request means, in their quantities' units, and whether to fit S² to them.

    The one to show comes first. Any others are rates from the same experiment.
    """
    suitable, is_to_fit = _suitable(every, request)
    first = choosing.pick(every, choosing.at_field(suitable, request.field), request.list.strip())
    if first.fault:
        raise FlexError(first.fault)
    lists = choosing.with_companions(first, every) if first.quantity in RATES else [first]
    unread = [found for found in every if all(found is not one for one in lists)]
    if unread:
        names = ", ".join(dict.fromkeys(found.name for found in lists))
        note = f"read list {names}; others, for list=N: {choosing.listing(every, unread)}"
        lists[0] = first.noting(note)
    if first.quantity == SHIFT:
        return [rci.from_shifts(lists[0])], False
    if not is_to_fit:
        lists[0] = _labelled(lists[0], request)
    return _in_own_units(lists, request, is_to_fit), is_to_fit


def _suitable(every: list[Measurements], request: Request) -> tuple[list[Measurements], bool]:
    """The lists that can give what was asked for, and whether S² must be fitted to them."""
    wanted = _quantity_named(request.quantity)
    if not wanted:
        return every, False
    own, rates = of_quantity(every, wanted), of_quantity(every, *RATES)
    if wanted == S2:
        complete = [one for one in rates if len(choosing.with_companions(one, rates)) == len(RATES)]
        shifts = of_quantity(every, SHIFT)
        asks_for_fit = request.field or request.tumbling
        if rates and (asks_for_fit or not (own or shifts) or (complete and not own)):
            fitted = complete or rates
            return fitted, True
        if asks_for_fit and not own:
            raise FlexError("it has no R1, R2 or NOE to fit S² to; head their columns so")
        own += shifts
    if own:
        return own, False
    relabelled = [found for found in every if _may_be(found, wanted, request)]
    if not relabelled:
        held = dict.fromkeys(found.quantity.name for found in every if found.quantity)
        raise FlexError(
            f"it has {', '.join(held)} but no {wanted.name}; "
            "if a table's heading is wrong, name that column with column=HEADING as well"
        )
    return relabelled, False


def _quantity_named(word: str) -> Quantity | None:
    word = word.strip().lower()
    if not word:
        return None
    heading = read_heading(word)
    is_synonym = heading.is_exact and not known_quantity(word)
    return heading.quantity if is_synonym else find_quantity(word)


def _may_be(found: Measurements, wanted: Quantity, request: Request) -> bool:
    """Whether the user's word for a list overrules the file's."""
    stated = found.quantity
    if not stated or stated.key not in (*QUANTITIES, SHIFT.key):
        return True
    is_named_column = key_of(request.column) in key_of(found.name) if request.column else False
    is_scaled = bool(stated.normalised) and stated.normalised == wanted.normalised
    return is_named_column or is_scaled


def _labelled(found: Measurements, request: Request) -> Measurements:
    """The list with the quantity that the user or the file gives it. It is never guessed."""
    wanted, stated = _quantity_named(request.quantity), found.quantity
    if wanted and not (stated and stated.key == wanted.key):
        named = read_heading(request.quantity)
        unit = found.unit if units.takes(wanted, found.unit) else named.unit
        relabelled = found._replace(quantity=wanted, unit=unit, is_inverse=named.is_inverse)
        [found, *_] = by_site(relabelled)
        if found.fault:
            raise FlexError(found.fault)
        return found
    if not stated:
        values = [record.value for record in found.records]
        raise FlexError(
            f"nothing says what its values ({min(values):g} to {max(values):g}) are; give their "
            f"quantity ({', '.join(QUANTITIES)}, t1, t2 or a word of your own) and any unit, "
            "as in quantity=s2 or quantity=rmsf, unit=nm"
        )
    if found.version and not known_quantity(stated.key):  # it may be one of our features
        feature = find_quantity(stated.key)
        if feature.name != feature.key and stated.name in (stated.key, feature.name):
            return found._replace(quantity=feature)
    return found


def _in_own_units(
    lists: list[Measurements], request: Request, needs_all: bool
) -> list[Measurements]:
    """Unless all are needed, a companion that cannot be used is left out, and named."""
    unit = request.unit.strip()
    stated = [_with_unit(found, unit) for found in lists] if unit else lists
    if unit and all(new is old for new, old in zip(stated, lists)):
        names = " or ".join(found.quantity.name for found in lists if found.quantity)
        raise FlexError(f"{names} cannot be in {unit!r}; correct unit=, or leave it out")
    converted = [units.in_own_unit(stated[0])]
    for found in stated[1:]:
        try:
            if found.fault:
                raise FlexError(found.fault)
            converted.append(units.in_own_unit(found))
        except FlexError as error:
            if needs_all:
                raise
            converted[0] = converted[0].noting(f"left out {found.name}: {error}")
    return [_with_field(found, request.field) for found in converted]


def _with_unit(found: Measurements, unit: str) -> Measurements:
    assert found.quantity
    if units.takes(found.quantity, unit):
        return found._replace(unit=unit)
    if not known_quantity(found.quantity.key):
        return found._replace(quantity=found.quantity._replace(unit=unit))
    return found


def _with_field(found: Measurements, asked: float | None) -> Measurements:
    field = found.field or asked
    is_plain = all(record.model == MEASURED for record in found.records)
    if field and is_plain and found.quantity and found.quantity.needs_field:
        return found.made_by(relaxation.measured_at(field))
    return found
