"""Models the cycles of compiled AVX-512 code on a machine that cannot run it.

No branch or address depends on a vector, so the code is traced under the emulator with its vector
instructions blanked. The trace then goes through a plain out-of-order core: ports, latencies, a window, and
dependencies through memory. Caches and branch prediction are perfect, so a real core is somewhat slower.
"""

import heapq
import re
import subprocess
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, replace
from typing import NamedTuple

import click
import unicorn
from unicorn import x86_const

from pairsmith.run.api import Api
from pairsmith.run.cores import CORES
from pairsmith.run.emulator import Emulator
from pairsmith.run.toolchain import installed_versions
from support import libraries


@dataclass(frozen=True)
class Pipeline:
    width: int
    vector_width: int
    window: int
    scheduler: int
    units: dict
    """For each class of instruction, its latency and the ports that can take it."""


_COMMON = {"load": (8, "lm"), "store": (3, "s"), "scalar load": (4, "lmn"), "scalar store": (1, "st")}
PIPELINES = {
    "zen5": Pipeline(8, 6, 448, 114, _COMMON | {
        "multiply": (4, "03"), "multiply64": (3, "03"), "permute": (5, "12"), "shift": (2, "12"),
        "vector": (2, "1203"), "scalar": (1, "abcdef"), "scalar multiply": (3, "abc"),
    }),
    "icelake": Pipeline(5, 5, 352, 97, _COMMON | {
        "multiply": (4, "0"), "multiply64": (15, "0"), "permute": (3, "5"), "shift": (1, "0"),
        "vector": (1, "50"), "scalar": (1, "6150"), "scalar multiply": (3, "1"),
    }),
}  # fmt: skip

# No path depends on the data, so any bytes will do as arguments.
OPERATIONS = {
    "pairing": lambda api: ("pairing", api.new("gt"), api.new("g1"), api.new("g2")),
    "product-2": lambda api: ("pairing_product", api.new("gt"), api.new("g1", 2), api.new("g2", 2), 2),
    "gt-exp": lambda api: ("gt_exp", api.new("gt"), api.new("gt"), api.scalar(1)),
    "g1-mul": lambda api: ("g1_mul", api.new("g1"), api.new("g1"), api.scalar(1)),
    "g2-mul": lambda api: ("g2_mul", api.new("g2"), api.new("g2"), api.scalar(1)),
}

_CLASSES = {
    "multiply": "vpmadd52",
    "multiply64": "vpmul",
    "permute": "vperm|valign|vshuf|vpshuf|vpunpck|vpmovzx|vinsert|vextract|vp?broadcast|vpexpand|vpcompress",
    "shift": "vps[lr]",
    "vector": "v|k",
    "scalar multiply": "i?mul",
    "scalar": "",
}
_MOVES = "v?mov|vp?broadcast|kmov|push|pop"
_OVERWRITES = "mov|lea|pop|set|mulx|rorx|s[ah][lr]x|andn|k|v(?!pmadd52|perm[ti]2|pternlog)"


class Instruction(NamedTuple):
    unit: str | None
    """None for a move, which takes no port of its own."""
    is_vector: bool
    reads: tuple
    writes: tuple
    memory: tuple | None
    """The displacement, and each register with its scale."""
    loads: bool
    stores: bool


def _registers(text):
    """By the name of the whole register."""
    names = []
    for name in re.findall(r"%(\w+)", text):
        if match := re.fullmatch(r"[xyz](mm\d+)|(r\d+)[dwb]?|(k\d)", name):
            names.append(match[match.lastindex])
        else:
            names.append("r" + re.sub(r"^([a-d])[lh]$", r"\1x", name).removesuffix("l")[-2:])
    return names


def _decode(mnemonic, text, following):
    operands = re.split(r", (?![^(]*\))", text) if text and not re.match("j|call|ret|nop", mnemonic) else []
    at = next((i for i, x in enumerate(operands) if "(" in x and not mnemonic.startswith("lea")), None)
    memory = None
    if at is not None:
        offset, base, index, scale = re.search(r"(-?\w*)\(%?(\w*),?%?(\w*),?(\d*)\)", operands[at]).groups()
        terms = tuple((r, s) for r, s in ((base, 1), (index, int(scale or 1))) if r and r != "rip")
        memory = int(offset or "0", 0) + following * (base == "rip"), terms
    compares = re.match("cmp|test|bt|push", mnemonic)
    stores = at == len(operands) - 1 and not compares
    used = [_registers(x) for i, x in enumerate(operands) if i != at]
    writes = used[-1][:1] if used and not stores and not compares else []
    merges = "{%k" in text and "{z}" not in text and "blend" not in mnemonic
    if writes and re.match(_OVERWRITES, mnemonic) and not merges:
        used[-1] = used[-1][1:]
    if mnemonic.startswith("mulx"):
        writes, used = writes + used[-2], [*used[:-2], ["rdx"]]
    reads = [r for group in used for r in group]
    if "xor" in mnemonic and at is None and len(set(operands)) == 1:
        reads = []
    flag = "overflow" if mnemonic.startswith("adox") else "flags"
    reads += [flag] * bool(re.match("ad[co]|sbb|cmov|set", mnemonic))
    writes += [flag] * bool(re.match("ad|sub|sbb|cmp|test|neg|and|x?or", mnemonic))
    is_move = re.match(_MOVES, mnemonic) and "{%k" not in text and (memory or "mov" in mnemonic)
    unit = None if is_move else next(name for name, start in _CLASSES.items() if re.match(start, mnemonic))
    loads = at is not None and not (stores and is_move)
    return Instruction(unit, mnemonic[0] in "vk", tuple(reads), tuple(writes), memory, loads, stores)


def trace(image, elf, function, *arguments):
    """Each executed instruction, with its function's name and the address that it touches."""
    command = [installed_versions("llvm-objdump")[0], "-d", elf]
    listing = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    code, decoded = bytearray(image.code), {}
    for where, raw, mnemonic, text in re.findall(r"(?m)^ *(\w+): ([\w ]+?) *\t(\w+)\t?([^#\n]*)", listing):
        address, size = int(where, 16), len(raw.split())
        if mnemonic[0] in "vk" or mnemonic in ("cpuid", "xgetbv"):
            code[address - image.base : address - image.base + size] = b"\x66" * (size - 1) + b"\x90"
        decoded[address] = (
            mnemonic,
            _decode(mnemonic, text.strip(), address + size),
            image.function_at(address),
        )
    executed = []

    def step(cpu, address, _size, _data):
        mnemonic, instruction, name = decoded[address]
        touched, terms = instruction.memory or (0, ())
        for register, scale in terms:
            touched += scale * cpu.reg_read(getattr(x86_const, f"UC_X86_REG_{register.upper()}"))
        if mnemonic in ("cpuid", "xgetbv"):
            for register in ("RAX", "RBX", "RCX") if mnemonic == "cpuid" else ("RAX",):
                cpu.reg_write(getattr(x86_const, f"UC_X86_REG_{register}"), 0x7FFFFFFF)
        executed.append((instruction, name, touched % (1 << 64)))

    emulator = Emulator(replace(image, code=bytes(code)))
    emulator.cpu.hook_add(unicorn.UC_HOOK_CODE, step, begin=image.base, end=image.base + len(code))
    emulator.call(function, *arguments)
    emulator.close()
    return executed


def cycles(executed, pipeline):
    """The cycles in which each routine held up retirement. Shared ifma_ kernels count toward their caller."""
    ready, taken = defaultdict(int), defaultdict(dict)
    window, waiting = deque([0] * pipeline.window), [0] * pipeline.scheduler
    clock = vector_clock = retired = 0
    profile, caller = Counter(), ""

    def first_free(later, time):
        """`later` maps each cycle in which a port is taken to the next one worth trying."""
        while time in later:
            later[time] = time = later.get(later[time], later[time])
        return time

    def issue(unit, time):
        latency, ports = pipeline.units[unit]
        time, at = min((first_free(taken[port], time), at) for at, port in enumerate(ports))
        taken[ports[at]][time] = time + 1
        return time, time + latency

    for instruction, name, address in executed:
        kind = "" if instruction.is_vector else "scalar "
        queues = instruction.unit or instruction.stores
        clock = max(clock + 1 / pipeline.width, window.popleft(), waiting[0] if queues else 0)
        if instruction.is_vector:
            clock = vector_clock = max(clock, vector_clock + 1 / pipeline.vector_width)
        start = done = max([int(clock), *(ready[r] for r in instruction.reads)])
        if instruction.loads:
            time = max(int(clock), ready[address], *(ready[r] for r, _ in instruction.memory[1]))
            start = done = max(done, issue(kind + "load", time)[1])
        if instruction.unit:
            start, done = issue(instruction.unit, done)
        if instruction.stores:
            start, ready[address] = issue(kind + "store", done)
        for register in instruction.writes:
            ready[register] = done
        if queues:
            heapq.heapreplace(waiting, start)
        caller = caller if name.startswith("ifma_") else name
        profile[caller] += max(0, done - retired)
        retired = max(retired, done)
        window.append(retired)
    return profile


@click.command(help=__doc__)
@click.option("--curve", "curves", multiple=True, default=["bn254", "alt-bn128", "bls12-381"])
@click.option("--cc", help="The compiler.")
@click.option("--profile", is_flag=True, help="List the costliest routines.")
@click.option(
    "--operation", "operations", multiple=True, default=["pairing"], type=click.Choice(list(OPERATIONS))
)
def main(curves, cc, profile, operations):
    for curve in curves:
        library = libraries.generate(curve, "x86-64-ifma")
        # The trace skips vector instructions, so the compiler must not move pointers with them.
        build = libraries.build(library, CORES["x86-64"], cc, ("-fno-tree-slp-vectorize",))
        api = Api(build, Emulator(build.image))
        for operation in operations:
            function, *arguments = OPERATIONS[operation](api)
            executed = trace(build.image, build.directory / "image.elf", api.symbol(function), *arguments)
            products = sum(instruction.unit == "multiply" for instruction, _, _ in executed)
            click.echo(f"{curve} {operation}: {len(executed):,} instructions, {products:,} of them IFMA")
            for name, pipeline in PIPELINES.items():
                shares = cycles(executed, pipeline)
                click.echo(f"  {name}: {shares.total():,} modelled cycles")
                for routine, share in shares.most_common(10 * profile):
                    click.echo(f"    {share:>10,}  {routine}")


if __name__ == "__main__":
    main()
