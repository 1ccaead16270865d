"""The CPUs that libraries are built for, and the compiler flags that select each."""

from dataclasses import dataclass
from typing import Literal

Architecture = Literal["x86-64", "aarch64", "arm", "thumb", "riscv32"]


@dataclass(frozen=True)
class Core:
    name: str
    architecture: Architecture
    triple: str
    """Clang's --target."""
    flags: tuple[str, ...]
    """Understood by both GCC and clang."""
    gcc: str
    """Debian's name for a GCC that builds for this core."""
    macro: str
    """Predefined by every compiler for this architecture."""

    @property
    def word_bytes(self) -> int:
        return 8 if self.architecture in ("x86-64", "aarch64") else 4


def _arm(name: str, architecture: Architecture, flags: str) -> Core:
    return Core(name, architecture, "arm-none-eabi", tuple(flags.split()), "arm-none-eabi-gcc", "__arm__")


CORES = {
    core.name: core
    for core in (
        Core("x86-64", "x86-64", "x86_64-linux-gnu", (), "x86_64-linux-gnu-gcc", "__x86_64__"),
        Core("aarch64", "aarch64", "aarch64-linux-gnu", (), "aarch64-linux-gnu-gcc", "__aarch64__"),
        _arm("armv7-neon", "arm", "-march=armv7-a -marm -mfpu=neon -mfloat-abi=hard"),
        _arm("armv7", "arm", "-march=armv7-a -marm -mfloat-abi=soft"),
        _arm("armv5", "arm", "-march=armv5te -marm -mfloat-abi=soft"),
        _arm("cortex-m4", "thumb", "-mcpu=cortex-m4 -mthumb -mfloat-abi=soft"),
        _arm("cortex-m0", "thumb", "-mcpu=cortex-m0 -mthumb -mfloat-abi=soft"),
        Core(
            "riscv32",
            "riscv32",
            "riscv32-unknown-elf",
            ("-march=rv32im", "-mabi=ilp32"),
            "riscv64-unknown-elf-gcc",
            "__riscv",
        ),
    )
}
CORES["x86-64-ifma"] = CORES["x86-64"]
