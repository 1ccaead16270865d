"""An output folder is replaced whole or not at all, and the user's files are never touched."""

import hashlib
import json
from pathlib import Path

import pytest

from pairsmith.emit.folder import with_manifest, write_folder
from pairsmith.errors import InputError

FIRST = with_manifest({"a.c": "one", "same.h": "same", "old/x.c": "x", "test/t.c": "t"}, {"format": 1})
SECOND = with_manifest({"a.c": "two", "same.h": "same", "new/y.c": "y", "test/t.c": "u"}, {"format": 1})


def tree(folder):
    return {str(p.relative_to(folder)): p.read_text() if p.is_file() else None for p in folder.rglob("*")}


@pytest.fixture
def folder(tmp_path):
    write_folder(tmp_path / "deep" / "out", FIRST)
    return tmp_path / "deep" / "out"


def test_replaces_its_own_files_and_keeps_the_users(folder):
    (folder / "notes.txt").write_text("mine")
    inode = (folder / "same.h").stat().st_ino
    write_folder(folder, SECOND)
    assert tree(folder) == {**SECOND, "notes.txt": "mine", "new": None, "test": None}
    assert (folder / "same.h").stat().st_ino == inode
    assert json.loads(SECOND["manifest.json"])["sha256"]["a.c"] == hashlib.sha256(b"two").hexdigest()


def test_keeps_an_edited_file_that_is_no_longer_generated(folder):
    (folder / "old/x.c").write_text("edited")
    write_folder(folder, SECOND)
    assert (folder / "old/x.c").read_text() == "edited"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.c", "edited"),
        ("new", "a file where a folder goes"),
        ("manifest.json", FIRST["manifest.json"].replace('"format": 1', '"format": 1, "mine": 2')),
        ("manifest.json", "[]"),
        ("manifest.json", "not JSON"),
    ],
)
def test_refuses_to_overwrite_the_users_work(folder, name, text):
    (folder / name).write_text(text)
    before = tree(folder)
    with pytest.raises(InputError, match=f"will not overwrite.*{name}"):
        write_folder(folder, SECOND)
    assert tree(folder) == before


def test_does_not_write_through_a_link(folder, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (folder / "new").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(InputError, match="will not overwrite new/y"):
        write_folder(folder, SECOND)


def test_deletes_nothing_outside_the_folder(folder):
    (folder.parent / "outside").write_text("kept")
    (folder / "manifest.json").write_text(with_manifest({"../outside": "kept"}, {})["manifest.json"])
    write_folder(folder, with_manifest({}, {}))
    assert (folder.parent / "outside").read_text() == "kept"


@pytest.mark.parametrize("failing_move", range(8))
def test_a_failure_at_any_step_restores_the_folder(folder, monkeypatch, failing_move):
    before, rename, moves = tree(folder), Path.rename, iter(range(100))

    def failing_rename(source, destination):
        if next(moves) == failing_move:
            raise OSError(28, "No space left on device")
        return rename(source, destination)

    monkeypatch.setattr(Path, "rename", failing_rename)
    with pytest.raises(InputError, match="No space left"):
        write_folder(folder, SECOND)
    assert tree(folder) == before


def test_reports_a_place_that_cannot_be_written(folder):
    with pytest.raises(InputError, match="cannot write to"):
        write_folder(folder / "a.c" / "below", SECOND)
