"""Writing an output folder: all of it or none, and never over anything the generator did not write.

The manifest records a hash of each file and of itself. A file is the generator's to replace or delete only
while it still has the recorded hash.
"""

import hashlib
import json
import os
import shutil
import signal
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path, PurePosixPath
from tempfile import mkdtemp
from typing import Any

from pairsmith.errors import InputError

MANIFEST = "manifest.json"


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _manifest_text(manifest: Mapping[str, object]) -> str:
    checksum = _hash(json.dumps(manifest).encode())
    return json.dumps({**manifest, "checksum": checksum}, indent=2) + "\n"


def with_manifest(files: Mapping[str, str], manifest: Mapping[str, object]) -> dict[str, str]:
    hashes = {name: _hash(files[name].encode()) for name in sorted(files)}
    return {**files, MANIFEST: _manifest_text({**manifest, "sha256": hashes})}


def _content(folder: Path, name: str) -> bytes | None:
    """None unless this is a regular file inside the folder, reached through no link."""
    path = folder / name
    inside = ".." not in PurePosixPath(name).parts and not PurePosixPath(name).is_absolute()
    if inside and path.is_file() and path.resolve() == folder.resolve() / name:
        return path.read_bytes()
    return None


def _unedited(folder: Path) -> set[str]:
    """The files of an earlier run that are still as it wrote them."""
    try:
        manifest = read_manifest(folder)
    except InputError:
        return set()
    edited = edited_files(folder, manifest)
    return set() if MANIFEST in edited else {MANIFEST, *manifest["sha256"]} - {*edited}


def read_manifest(folder: Path) -> dict[str, Any]:
    path = folder / MANIFEST
    try:
        manifest = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"{folder} is not an output folder: {MANIFEST}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON: {error}") from error
    if not isinstance(manifest, dict) or not isinstance(manifest.get("sha256"), dict):
        raise InputError(f"{path} was not written by pairsmith")
    return manifest


def edited_files(folder: Path, manifest: Mapping[str, Any]) -> list[str]:
    """Those changed or removed since generation, the manifest included."""
    recorded = {key: value for key, value in manifest.items() if key != "checksum"}
    edited = [] if _manifest_text(recorded).encode() == _content(folder, MANIFEST) else [MANIFEST]
    for name, expected in manifest["sha256"].items():
        content = _content(folder, name)
        if content is None or _hash(content) != expected:
            edited.append(name)
    return edited


def _is_taken(folder: Path, name: str) -> bool:
    parents = [folder / parent for parent in PurePosixPath(name).parents[:-1]]
    return os.path.lexists(folder / name) or any(path.is_symlink() or path.is_file() for path in parents)


def _plan(folder: Path, files: Mapping[str, str]) -> tuple[list[str], list[str]]:
    """The files to take away and the files to put in. Those that would not change keep their dates."""
    ours = _unedited(folder)
    changed = [name for name, text in files.items() if _content(folder, name) != text.encode()]
    if foreign := [name for name in changed if name not in ours and _is_taken(folder, name)]:
        raise InputError(
            f"will not overwrite {', '.join(sorted(foreign))} in {folder}: edited, or not written by "
            "pairsmith. Move them away, or choose another folder with --out"
        )
    return sorted(name for name in ours if name in changed or name not in files), changed


@contextmanager
def _staging(folder: Path) -> Iterator[Path]:
    """A scratch folder on the same file system, so that renaming out of it is atomic."""
    try:
        nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
        scratch = Path(mkdtemp(prefix=".pairsmith-", dir=nearest))
        try:
            yield scratch
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from error


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Ignores Ctrl-C while files change places, which takes an instant and ends the job."""
    with ExitStack() as restore:
        for number in (signal.SIGINT, signal.SIGTERM):
            restore.callback(signal.signal, number, signal.signal(number, signal.SIG_IGN))
        yield


def check_destination(folder: Path, files: Mapping[str, str]) -> None:
    """Raises what `write_folder` would, before time goes into compiling and testing."""
    with _staging(folder):
        _plan(folder, files)


def write_folder(folder: Path, files: Mapping[str, str]) -> None:
    with _staging(folder) as scratch:
        old, new = _plan(folder, files)
        for name in new:
            (scratch / "new" / name).parent.mkdir(parents=True, exist_ok=True)
            (scratch / "new" / name).write_bytes(files[name].encode())
        if folder.exists():
            moves = [(folder / name, scratch / "old" / name) for name in old]
            moves += [(scratch / "new" / name, folder / name) for name in new]
        else:
            moves = [(scratch / "new", folder)]
        with _uninterrupted(), ExitStack() as undo:
            for source, destination in moves:
                for parent in reversed(destination.parents):
                    if not parent.is_dir():
                        parent.mkdir()
                        undo.callback(parent.rmdir)
                source.rename(destination)
                undo.callback(destination.rename, source)
            undo.pop_all()
        for name in old:
            with suppress(OSError):
                for emptied in PurePosixPath(name).parents[:-1]:
                    (folder / emptied).rmdir()
