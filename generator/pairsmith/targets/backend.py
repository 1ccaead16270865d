"""Joins a machine and its syntax into the two functions that an Assembler offers."""

from collections.abc import Callable, Sequence
from functools import cache

from pairsmith.ir.kernel import Kernel
from pairsmith.kernels.describe import LEGEND, describe
from pairsmith.kernels.instructions import Routine
from pairsmith.kernels.lower import lower
from pairsmith.kernels.machine import Machine
from pairsmith.kernels.source import Function, Syntax, print_source


class Backend:
    def __init__(self, machine: Callable[[Kernel, bool], Machine], syntax: Syntax) -> None:
        self._machine = machine
        self._syntax = syntax
        self.assemble = cache(self._assemble)

    def _assemble(self, kernel: Kernel, small: bool) -> Routine:
        return lower(kernel, self._machine(kernel, small))

    def source(self, prefix: str, kernels: Sequence[Kernel], small: bool) -> str:
        functions = []
        for kernel in kernels:
            name = f"{prefix}_{kernel.name}"
            functions.append(Function(name, describe(name, kernel), self.assemble(kernel, small)))
        return f"{LEGEND}\n\n{print_source(self._syntax, functions)}"
