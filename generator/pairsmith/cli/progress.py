"""Progress on stderr: a line for each finished step, and on a terminal a spinner for the current one."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from rich.console import Console
from rich.text import Text


@contextmanager
def step(doing: str) -> Iterator[None]:
    console, start = Console(stderr=True, soft_wrap=True), time.monotonic()
    with console.status(Text(doing)) if console.is_terminal else nullcontext():
        yield
    console.print(Text(f"{doing} ({time.monotonic() - start:.1f} s)", style="dim"))
