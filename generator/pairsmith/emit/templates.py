"""Renders the Jinja skeletons."""

from functools import cache

import jinja2

from pairsmith.resources import RUNTIME, TEMPLATES


def _runtime(name: str) -> str:
    return (RUNTIME / f"{name}.c").read_text(encoding="utf-8").rstrip()


@cache
def _environment() -> jinja2.Environment:
    loader = jinja2.FileSystemLoader(TEMPLATES)
    environment = jinja2.Environment(
        loader=loader, undefined=jinja2.StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    environment.globals["runtime"] = _runtime
    return environment


def render(template: str, **values: object) -> str:
    return _environment().get_template(f"{template}.j2").render(values)
