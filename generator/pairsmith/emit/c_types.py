"""Shapes as C structs, and values as their initialisers."""

from collections.abc import Iterator, Sequence

from pairsmith.curve.field import Field
from pairsmith.ir.kernel import Modulus
from pairsmith.ir.program import Record, Shape, shape_name

_LINE = 100


def members(shape: Shape) -> list[tuple[str, Field]]:
    """The C name and the field of each part. Fp has none."""
    if isinstance(shape, Record):
        return list(shape.members)
    return [(f"c[{j}]", shape.below) for j in range(shape.steps[-1].degree)] if shape.steps else []


def with_parts(shape: Shape) -> Iterator[Shape]:
    """The shape, after all those that it is made of."""
    for _, field in members(shape):
        yield from with_parts(field)
    yield shape


def path(shape: Shape, offset: int, degree: int) -> list[str]:
    """The members that lead to `degree` coefficients at an offset."""
    if isinstance(shape, Field) and shape.degree == degree:
        return []
    for name, field in members(shape):
        if offset < field.degree:
            return [name, *path(field, offset, degree)]
        offset -= field.degree
    raise IndexError(f"{shape_name(shape)} has no such part")


def struct(shape: Shape, name: str, prefix: str, modulus: Modulus, limb_bits: str) -> str:
    """`prefix` goes before the names of the members' types."""
    if members(shape):
        return compound(shape, name, prefix)
    return f"typedef struct {{ {prefix}limb w[{modulus.word_bits * modulus.limbs} / {limb_bits}]; }} {name};"


def compound(shape: Shape, name: str, prefix: str) -> str:
    """The struct of a record or an extension."""
    if isinstance(shape, Record):
        body = " ".join(f"{prefix}{shape_name(field)} {member};" for member, field in shape.members)
    else:
        body = f"{prefix}{shape_name(shape.below)} c[{shape.steps[-1].degree}];"
    return f"typedef struct {{ {body} }} {name};"


def braced(items: Sequence[str], per_line: int = 1) -> str:
    """On one line if it is short, else `per_line` items to a line."""
    if len(line := ", ".join(items)) < _LINE and "\n" not in line:
        return f"{{{line}}}"
    rows = ",\n".join(", ".join(items[at : at + per_line]) for at in range(0, len(items), per_line))
    return "{\n    " + rows.replace("\n", "\n    ") + "}"


def words(value: int, count: int, word_bits: int) -> str:
    digits = [
        f"{value >> word_bits * j & (1 << word_bits) - 1:#0{word_bits // 4 + 2}x}" for j in range(count)
    ]
    return braced([f"WORD({d})" for d in digits], 4) if word_bits == 64 else braced(digits, 8)


def initialiser(shape: Shape, stored: Sequence[int], modulus: Modulus) -> str:
    parts, offset = [], 0
    for _, field in members(shape):
        parts.append(initialiser(field, stored[offset : offset + field.degree], modulus))
        offset += field.degree
    if isinstance(shape, Record):
        return braced(parts)
    return "{" + (braced(parts) if parts else words(stored[0], modulus.limbs, modulus.word_bits)) + "}"
