"""gen lines."""

import json
import re

import click

from pairsmith.cli.request import Request, json_option, request_options
from pairsmith.curve.model import Curve, Point
from pairsmith.curve.names import is_c_identifier
from pairsmith.emit.lines import lines_header
from pairsmith.errors import InputError
from pairsmith.reference.encoding import field_bytes, g2_from_bytes


def _read_point(curve: Curve, text: str) -> Point:
    digits, expected = text.removeprefix("0x"), 4 * curve.twist.field.degree * field_bytes(curve)
    if not re.fullmatch(f"[0-9a-fA-F]{{{expected}}}", digits):
        raise InputError(f"a point is the {expected} hexadecimal digits of what g2_to_bytes writes")
    point = g2_from_bytes(curve, bytes.fromhex(digits))
    if point is None:
        raise InputError("infinity pairs to 1, so it needs no lines")
    return point


@click.command()
@request_options
@click.option("--name", default="fixed_lines", metavar="NAME", help="Of the C array. Default: fixed_lines.")
@click.argument("points", nargs=-1)
@json_option
def lines(request: Request, name: str, points: tuple[str, ...], as_json: bool) -> None:
    """Print a C header with the Miller lines of fixed POINTS of G2, by default the generator.

    Each point is what g2_to_bytes writes, in hexadecimal. Give the options that the library was made with.
    """
    curve = request.curve
    if curve.p <= 3:
        raise InputError("libraries in small characteristic have no stored lines")
    if not is_c_identifier(name):
        raise InputError("--name must be a C identifier, and not a keyword")
    fixed = [_read_point(curve, text) for text in points] or [curve.g2]
    header = lines_header(curve, request.target, request.options, name, fixed)
    click.echo(
        json.dumps({"name": name, "points": len(fixed), "header": header}) if as_json else header.rstrip()
    )
