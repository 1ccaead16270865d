"""gen verify passes a fresh folder, and says what is wrong with a changed one."""

import json

import pytest

from pairsmith.cli import verify
from support.commands import TINY, gen, output_folder
from support.libraries import generate

LEAK = """
#undef tiny_g1_neg
void tiny_g1_neg(tiny_g1 *out, const tiny_g1 *p)
{
    static const volatile uint8_t table[256] = {1};
    (void)table[*(const uint8_t *)p];
    sound_neg(out, p);
}
"""


@pytest.fixture(autouse=True)
def cached_generation(monkeypatch):
    monkeypatch.setattr(verify, "build_library", lambda _, target, options: generate(TINY, target.name))


@pytest.mark.matrix
def test_a_fresh_folder_passes_with_the_users_compiler(tmp_path):
    output_folder(tmp_path, TINY, "cortex-m4")
    done = gen("verify", tmp_path, "--cc", "arm-none-eabi-gcc", "--cflags", "-Os -mcpu=cortex-m7")
    assert done.status == 0, done.out + done.err
    for text in ("GCC", "-Os", "kernels", "allow-list", "address traces", "stack alignment", "is verified"):
        assert text in done.out


def test_an_edit_is_reported_and_its_leak_found(tmp_path):
    source, _ = output_folder(tmp_path, TINY, "x86-64")
    source.write_text(source.read_text().replace("void tiny_g1_neg(", "static void sound_neg(") + LEAK)
    (tmp_path / "README.md").unlink()
    done = gen("verify", tmp_path, "--json")
    report = json.loads(done.out)
    assert (done.status, report["ok"], report["edited"]) == (1, False, ["README.md", "tiny.c"])
    (failure,) = report["failed"]
    assert "depends on a secret in tiny_g1_neg" in failure


def test_flags_reach_the_compiler(tmp_path):
    output_folder(tmp_path, TINY, "cortex-m4")
    done = gen("verify", tmp_path, "--cflags", "-mcpu=cortex-m0")
    assert done.status == 1
    assert "cortex-m4" in done.out and "FAILED" in done.out


@pytest.mark.parametrize(
    ("manifest", "message"),
    [
        (None, "not an output folder"),
        ("{", "not JSON"),
        ("[]", "not written by pairsmith"),
        ('{"sha256": {}, "format": 2}', "upgrade"),
        ('{"sha256": {}, "format": 1}', "damaged"),
    ],
)
def test_a_bad_manifest_gets_status_2(manifest, message, tmp_path):
    if manifest:
        (tmp_path / "manifest.json").write_text(manifest)
    done = gen("verify", tmp_path)
    assert done.status == 2
    assert message in done.err
