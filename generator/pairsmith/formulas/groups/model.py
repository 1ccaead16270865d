"""What a curve model supplies. Its formulas need only hold for distinct points of odd order."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from pairsmith.curve.field import Element
from pairsmith.curve.points import Weierstrass
from pairsmith.formulas.tower import Traced
from pairsmith.ir.matrix import centred

Coordinates = Sequence[Traced]


class Model(ABC):
    """An addend is an affine point, and a running point is an addend's coordinates followed by z."""

    name: ClassVar[str]
    addend_names: ClassVar[str] = "xy"

    def __init__(self, equation: Weierstrass) -> None:
        self.equation = equation

    @property
    def is_scale_free(self) -> bool:
        """Whether the formulas still hold when every z is divided by one factor, which changes the curve."""
        return False

    @abstractmethod
    def enter(self, p: Coordinates) -> Coordinates:
        """From Jacobian coordinates to the (x, y, z) that `normalised` takes."""

    @abstractmethod
    def leave(self, p: Coordinates) -> Coordinates:
        """From a running point to Jacobian coordinates."""

    @abstractmethod
    def double(self, p: Coordinates) -> Coordinates: ...

    @abstractmethod
    def add(self, p: Coordinates, q: Coordinates) -> Coordinates:
        """Of two running points. A z that is known to be 1 folds away, which gives the mixed formulas."""

    @abstractmethod
    def negate(self, p: Coordinates) -> Coordinates:
        """Of an addend."""

    def normalised(self, p: Coordinates, over_z: Traced) -> Coordinates:
        return p[0] * over_z, p[1] * over_z


def constant(like: Traced, value: int | Element) -> Traced:
    return like.tracer.constant(like.field, value)


def lifted(p: Coordinates) -> Coordinates:
    return (*p, constant(p[0], 1))


def magnitude(equation: Weierstrass, value: Element) -> int:
    """Small for constants that cost additions instead of a product."""
    return sum(abs(centred(c, equation.field.p)) for c in value)


def two_torsion(equation: Weierstrass) -> list[Element]:
    """The x of each point of order 2, the cheapest to multiply by first."""
    field = equation.field
    roots = field.roots([equation.b, equation.a, field.embed(0), field.embed(1)])
    return sorted(roots, key=lambda root: magnitude(equation, root))
