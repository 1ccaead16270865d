"""gen lines."""

import json

import pytest

from pairsmith.cli.main import run
from pairsmith.errors import BuildError
from support.libraries import generate, load
from support.marks import exhaustive
from support.points import multiply, strangers
from support.protocols import HOST, curve_named, multiple, plain_bytes


@pytest.mark.parametrize("target", [HOST, pytest.param("cortex-m4", marks=(pytest.mark.matrix, exhaustive))])
def test_constant_lines_pair_as_their_points_do(target, capsys):
    curve = curve_named("bn254")
    points = [plain_bytes(curve, "g2", multiply(curve, "g2", curve.g2, n)).hex() for n in (3, 5)]
    assert run(["lines", "--curve", "bn254", "--target", target, "--name", "key", "--json", *points]) == 0
    source = json.loads(capsys.readouterr().out)["header"]
    source += (
        "void add(bn254_product *s, const bn254_g1 *p) { bn254_product_add_lines(s, 0, 0, 0, p, key, 2); }\n"
    )
    api = load("bn254", target, extra=source, flags=("-O0",))
    state = bytearray(api.make("product", "product_init"))
    api.machine.call("add", state, multiple(api, "g1", 7) + multiple(api, "g1", 2))
    expected = api.make("gt", "pairing", multiple(api, "g1", 31), api.generator("g2"))
    assert api.encode("gt", api.make("gt", "product_finish", bytes(state))) == api.encode("gt", expected)


@pytest.mark.parametrize("other", [["--target", "cortex-m4"], ["--target", HOST, "--pairing", "ate"]])
def test_lines_for_another_library_do_not_compile(other, capsys):
    assert run(["lines", "--curve", "bn254", *other]) == 0
    with pytest.raises(BuildError, match="suit another library"):
        load("bn254", HOST, extra=capsys.readouterr().out, flags=("-O0",))


def test_the_format_of_stored_lines_never_changes():
    assert "#define BN254_LINES_FORMAT 0x5b5cd9ed" in generate("bn254", "x86-64").files["bn254.h"]


def test_bad_requests_are_refused(capsys):
    curve = curve_named("bn254")
    for arguments, cause in (
        (["12"], "256 hexadecimal digits"),
        (["00" * 128], "infinity"),
        (["ff" * 128], "not below p"),
        (["01" * 128], "not in G2"),
        ([plain_bytes(curve, "g2", strangers(curve, "g2")[0]).hex()], "not in G2"),
        (["--name", "a b"], "identifier"),
        (["--name", "int"], "keyword"),
        (["--pairing", "tate"], "use an ate pairing"),
    ):
        assert run(["lines", "--curve", "bn254", "--target", "portable", *arguments]) == 2
        assert cause in capsys.readouterr().err
