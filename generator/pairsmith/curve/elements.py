"""Field elements and points as a spec writes them, in the names of its tower."""

from collections.abc import Callable
from dataclasses import replace

from pairsmith.curve.document import Entry
from pairsmith.curve.expression import Terms, parse
from pairsmith.curve.field import Element, Field
from pairsmith.curve.model import Point
from pairsmith.curve.tokens import ExpressionError, shorten

_MAX_TERMS = 256


def generators(field: Field) -> dict[str, Element]:
    if not field.steps:
        return {}
    lower = {name: field.embed(value) for name, value in generators(field.below).items()}
    return {**lower, field.steps[-1].name: field.generator}


def element_of(terms: Terms, field: Field) -> Element:
    if len(terms) > _MAX_TERMS:
        raise ExpressionError(f"the element is over the limit of {_MAX_TERMS} terms")
    named = generators(field)
    total = field.embed(0)
    for monomial, coefficient in terms.items():
        value = field.embed(1)
        for name, exponent in monomial:
            if name not in named:
                known = f"the tower's names are {', '.join(named)}" if named else "expected a number"
                raise ExpressionError(f"unknown name {shorten(name)!r}: {known}")
            value = field.mul(value, field.pow(named[name], exponent))
        if coefficient.denominator % field.p == 0:
            raise ExpressionError("division by a multiple of p")
        factor = coefficient.numerator * pow(coefficient.denominator, -1, field.p)
        total = field.add(total, field.scale(value, factor))
    return total


def read_element(entry: Entry, field: Field) -> Element:
    names = [step.name for step in field.steps]
    return entry.formula(lambda text: element_of(parse(text, names), field))


def read_point(entry: Entry, read: Callable[[Entry], Element]) -> Point:
    """Accepts {x: ..., y: ...}, [x, y] and (x, y)."""
    if isinstance(entry.value, dict):
        parts = [entry.value[key] for key in "xy"] if set(entry.value) == {"x", "y"} else []
    elif isinstance(entry.value, str):
        parts = replace(entry, value=entry.text().removeprefix("(").removesuffix(")") or "0").items()
    else:
        parts = entry.value
    if len(parts) != 2:
        raise entry.error("expected a point with two coordinates, written {x: ..., y: ...}")
    return read(parts[0]), read(parts[1])
