"""Valgrind's taint tracking on x86-64: no branch and no address may depend on a secret byte."""

import re
import shutil
import struct
import subprocess
from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from pairsmith.emit.templates import render
from pairsmith.errors import BuildError
from pairsmith.run.build import Build
from pairsmith.run.calls import Arguments
from pairsmith.run.host import runs_natively

_WORD = 4


def can_taint(build: Build) -> bool:
    core = build.toolchain.core
    return core.architecture == "x86-64" and runs_natively("x86-64", core) and bool(shutil.which("valgrind"))


def _call(symbol: str, samples: Sequence[Arguments]) -> dict[str, object]:
    """The secrets are the words that differ between samples, which leaves out tags and counters."""
    buffers, secrets, arguments = {}, [], []
    for position, values in enumerate(zip(*samples, strict=True)):
        name = f"argument{position}"
        if isinstance(values[0], int):
            arguments.append(str(values[0]))
            continue
        buffers[name] = list(values[0])
        arguments.append(f"(void *){name}")
        varies = {
            at: len({bytes(value[at : at + _WORD]) for value in values}) > 1
            for at in range(0, len(values[0]), _WORD)
        }
        for is_secret, run in groupby(varies, varies.__getitem__):
            if is_secret:
                starts = list(run)
                secrets.append((name, starts[0], min(_WORD * len(starts), len(values[0]) - starts[0])))
    return {"symbol": symbol, "buffers": buffers, "secrets": secrets, "arguments": arguments}


def check_taint(build: Build, samples: Mapping[str, Sequence[Arguments]]) -> None:
    """`samples` gives, for each symbol, its arguments in every flavour."""
    calls = [_call(symbol, each) for symbol, each in samples.items()]
    with TemporaryDirectory(prefix="pairsmith-") as scratch:
        directory = Path(scratch)
        (directory / "taint.c").write_text(render("harness/taint.c", prefix=build.prefix, calls=calls))
        build.toolchain.compile([f"-I{build.directory}", "-c", "taint.c"], directory)
        # Valgrind reads the symbols of a program only if it has a writable segment, as the buffers ensure.
        flags = ["-static", "--no-rosegment", "--strip-debug"]
        build.toolchain.link([*flags, "taint.o", *build.objects, "-o", "taint"], directory)
        command = [
            "valgrind",
            "--command-line-only=yes",
            "--quiet",
            "--error-limit=no",
            "--vgdb=no",
            "./taint",
        ]
        done = subprocess.run(command, cwd=directory, capture_output=True)
    log = done.stderr.decode(errors="replace")
    counts = [count for (count,) in struct.iter_unpack("q", done.stdout)]
    if done.returncode or len(counts) != len(calls) or min(counts) < 0:
        raise BuildError("Valgrind could not run the library:\n" + "\n".join(log.splitlines()[:8]))
    leaks = [symbol for symbol, old, new in zip(samples, [0, *counts], counts, strict=False) if new > old]
    if leaks:
        places = ", ".join(dict.fromkeys(re.findall(r"\bat 0x\w+: (\S+)", log)))
        raise BuildError(f"a branch or an address depends on a secret in {', '.join(leaks)}; see {places}")
