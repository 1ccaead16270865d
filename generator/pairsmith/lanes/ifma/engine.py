"""The lane engine for AVX-512 IFMA."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pairsmith.curve.model import Curve
from pairsmith.ir.choices import Choices
from pairsmith.ir.counts import Counts
from pairsmith.ir.graph import Graph
from pairsmith.ir.kernel import Modulus
from pairsmith.ir.program import Routine, Shape
from pairsmith.lanes.engine import LaneCode
from pairsmith.lanes.ifma import cost
from pairsmith.lanes.ifma.allocate import allocate
from pairsmith.lanes.ifma.plan import Format, Plan
from pairsmith.lanes.ifma.planner import Planner, longest_sum
from pairsmith.lanes.ifma.polish import polished
from pairsmith.lanes.ifma.printer import Printer
from pairsmith.lanes.ifma.stages import flatten
from pairsmith.lanes.ifma.support import support_code
from pairsmith.lanes.ifma.timing import schedule
from pairsmith.optimise.options import Options
from pairsmith.optimise.search import search
from pairsmith.prove.ifma import check_plan

_MOST_LIMBS = 20
_LEAST_DEGREE = 4
"""A smaller Fp^k leaves most lanes idle."""

_LARGEST_UNROLLED_BYTES = 16_000

# GCC for Windows does not align the stack for 512-bit values.
_COMPILERS = "(defined(__clang__) ? __clang_major__ >= 9 : __GNUC__ >= 8 && !defined(_WIN32))"


@dataclass(frozen=True)
class Packed:
    graph: Graph
    plan: Plan
    unrolled: bool
    counts: Counts
    cost: float
    code_bytes: int


class IfmaEngine:
    def __init__(self, curve: Curve, modulus: Modulus, options: Options) -> None:
        self._curve, self._modulus = curve, modulus
        self._small = options.opt == "size"
        self._packed: dict[str, Packed] = {}
        self.format = Format(curve.p, curve.gt_field)
        self.byte_cost = 10.0 if self._small else 0.05
        self.preferences: Mapping[str, str] = {"lines": "one by one", "first and last steps": "plain"}

    def supports(self) -> bool:
        return self.format.limbs <= _MOST_LIMBS and self._curve.k >= _LEAST_DEGREE

    def compiled(self, routine: Routine) -> Packed:
        if routine.name not in self._packed:
            self._packed[routine.name] = self._pack(routine)
        return self._packed[routine.name]

    def _pack(self, routine: Routine) -> Packed:
        form = self.format

        def build(choices: Choices) -> tuple[float, Graph, Plan]:
            graph = routine.trace(self._curve.base_field, choices)
            return self._best_plan(routine, graph)

        self.tried = search(build, lambda result: result[0])
        cycles, graph, plan = self.tried[0].result
        plan = allocate(routine, plan)
        unrolled = not self._small and cost.code_bytes(form, plan, True) <= _LARGEST_UNROLLED_BYTES
        return Packed(graph, plan, unrolled, cost.counts(plan), cycles, cost.code_bytes(form, plan, unrolled))

    def _best_plan(self, routine: Routine, graph: Graph) -> tuple[float, Graph, Plan]:
        form = self.format
        inputs, outputs = ([form.positions(v.shape) for v in x] for x in (routine.inputs, routine.outputs))
        staged = flatten(graph, longest_sum(form), inputs, outputs)
        found = []
        for mix_wide in (False, True):
            plan = Planner(form, staged, mix_wide).plan(form.stored)
            cycles, ops = schedule(form, polished(plan.ops))
            found.append((cycles, graph, Plan(tuple(ops), plan.tables)))
        return min(found, key=lambda x: x[0])

    def code(
        self,
        prefix: str,
        routines: Sequence[Routine],
        shapes: Sequence[Shape],
        imports: Sequence[Shape],
        exports: Sequence[Shape],
    ) -> LaneCode:
        printer, functions = Printer(self.format), []
        for routine in routines:
            packed = self.compiled(routine)
            check_plan(self.format, routine, packed.graph, packed.plan)
            functions.append(printer.function(routine, packed.plan, packed.unrolled))
        support = support_code(prefix, self.format, self._modulus, shapes, imports, exports)
        return LaneCode(
            c="\n".join([support, printer.constants(), *functions]),
            assembly="",
            condition=f"defined({prefix.upper()}_IFMA_MODEL) || ({prefix.upper()}_ASSEMBLY && {_COMPILERS})",
            available="ifma_available()",
            attribute="IFMA_TARGET",
            proved=(
                "lane packing against each formula, on random inputs",
                "limb and value ranges in every lane",
            ),
        )
