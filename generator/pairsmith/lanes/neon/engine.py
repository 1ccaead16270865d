"""The lane engine for ARMv7 NEON."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import islice

from pairsmith.curve.field import Field
from pairsmith.curve.model import Curve
from pairsmith.formulas import fields
from pairsmith.ir.choices import Choices
from pairsmith.ir.kernel import Modulus
from pairsmith.ir.matrix import centred
from pairsmith.ir.neon_kernel import SLICED_WEIGHT
from pairsmith.ir.program import Routine, Shape
from pairsmith.lanes.engine import LaneCode
from pairsmith.lanes.neon.compiler import CompiledRoutine, Compiler
from pairsmith.lanes.neon.layouts import layouts
from pairsmith.lanes.neon.printer import Listing
from pairsmith.optimise.inversion import inversion_cost
from pairsmith.optimise.options import Options
from pairsmith.prove.neon.kernels import check_kernel
from pairsmith.prove.neon.routines import check_routine
from pairsmith.targets.armv7 import ARMV7

_LAYOUTS_TRIED = 4


class NeonEngine:
    def __init__(self, curve: Curve, modulus: Modulus, options: Options) -> None:
        self._curve, self._modulus = curve, modulus
        self._small = options.opt == "size"
        self.byte_cost = 40.0 if self._small else 0.5
        self.preferences: Mapping[str, str] = {}

    def supports(self) -> bool:
        return True

    @cached_property
    def compiler(self) -> Compiler:
        """For the layout in which a dense product is cheapest."""
        curve, modulus = self._curve, self._modulus
        unit, least_weight = curve.base_field, 2
        for step in curve.twist.field.steps[:1]:
            # Without room for the non-residue in a factor, the lanes hold unrelated elements of Fp.
            weight = 2 * abs(centred(step.tail[0][0], curve.p)) + 2
            if step.degree == 2 and step.is_binomial and any(layouts(curve.p, weight)):
                unit, least_weight = Field(curve.p, (step,)), weight
        inversion = inversion_cost(modulus, ARMV7, self._small, 4 * modulus.limbs**2) + 70 * modulus.limbs
        tried: list[tuple[float, Compiler]] = []
        for layout in islice(layouts(curve.p, least_weight), _LAYOUTS_TRIED):
            compiler = Compiler(layout, unit, modulus.radix, inversion, self._small)
            sample = compiler.variant(fields.multiply(curve.gt_field), Choices())
            tried.append((sample.cost, compiler))
            if sample.counts.r <= curve.k:
                break
        return min(tried, key=lambda option: option[0])[1]

    def compiled(self, routine: Routine) -> CompiledRoutine:
        return self.compiler.compiled(routine)

    def listing(self, prefix: str, routines: Sequence[Routine]) -> Listing:
        """These routines, the conversions and their kernels, all checked."""
        compiler, radix = self.compiler, self._modulus.radix
        enter, leave = compiler.conversion(inward=True), compiler.conversion(inward=False)
        listing = Listing(prefix, compiler.kernels, [enter, leave], [(r, self.compiled(r)) for r in routines])
        for symbol, (kernel, lines) in listing.kernels.items():
            check_kernel(symbol, compiler.layout, kernel, lines)
        contracts = {symbol: kernel for symbol, (kernel, _) in listing.kernels.items()}
        for entry in listing.entries:
            weight = SLICED_WEIGHT if entry.routine is enter[0] else 1
            check_routine(
                compiler.layout,
                radix,
                contracts,
                entry.routine,
                entry.graph,
                entry.lines,
                entry.table,
                weight,
            )
        return listing

    def code(
        self,
        prefix: str,
        routines: Sequence[Routine],
        shapes: Sequence[Shape],
        imports: Sequence[Shape],
        exports: Sequence[Shape],
    ) -> LaneCode:
        listing = self.listing(prefix, routines)
        return LaneCode(
            c=listing.c(self._modulus, shapes, imports, exports),
            assembly=listing.assembly(),
            condition=f"{prefix.upper()}_ASSEMBLY && defined(__ARM_NEON) && !defined(__ARM_BIG_ENDIAN)",
            available=None,
            attribute="",
            proved=(
                "the contract of each NEON kernel, from its final instructions",
                "that no NEON lane overflows in any routine",
            ),
        )
