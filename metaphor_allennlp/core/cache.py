"""Keeps the cache folder private to its owner, and free of users' texts."""

import hashlib
import re
import sqlite3
import stat
from contextlib import closing, suppress
from pathlib import Path

from metaphor_allennlp.core.errors import warn
from metaphor_allennlp.core.storage import cache_folder

_OURS = {"charts", "data", "encodings", "int8", "marks"}
_OWNER_ONLY = 0o700
_DATABASE = "cache.db"  # diskcache's name for it.
_DIGEST = re.compile(r"[0-9a-f]{64}")

# Before 0.3, the key of a text's word was `('MODEL', 'word')`, and that of a training sentence's
# teacher outputs was `('MODEL', ('its', 'words'))`. Every other key was a digest.
_CLEAR_KEYS = "SELECT key FROM Cache WHERE key >= '(' AND key < ')'"
_TEACHER_KEY = re.compile(r"\('[0-9a-f]{64}', \(")


def private_folder(name: str) -> Path:
    """The path of a folder in the cache. It is made, if it can be, for its owner alone."""
    root = cache_folder()
    with suppress(OSError):
        root.mkdir(_OWNER_ONLY, parents=True, exist_ok=True)
        (root / name).mkdir(_OWNER_ONLY, exist_ok=True)
    return root / name


def digest_of(key: str) -> str:
    """The form in which a key is stored, so that the cache holds no words."""
    return key if _DIGEST.fullmatch(key) else hashlib.sha256(key.encode()).hexdigest()


def secure_cache() -> None:
    """Closes the cache to other users, and removes the text that releases before 0.3 left in it."""
    root = cache_folder()
    with suppress(OSError):
        names = {path.name for path in root.iterdir()}
        # METAPHOR_CACHE may name a folder that has other uses, which must stay as it is.
        whole = names <= _OURS and not root.stat().st_mode & stat.S_ISVTX
        for folder in [root] * whole + [root / "encodings", root / "int8"]:
            if folder.is_dir() and stat.S_IMODE(folder.stat().st_mode) & ~_OWNER_ONLY:
                folder.chmod(folder.stat().st_mode & _OWNER_ONLY)
    for name, remove in (("marks", _remove_marks), ("encodings", _remove_words)):
        try:
            if (root / name / _DATABASE).is_file():
                remove(root / name)
        except (OSError, sqlite3.Error) as error:
            warn(
                f"{root / name}: may hold text that an earlier release stored, and cannot be "
                f"cleaned ({error}); delete that folder"
            )


def _remove_marks(folder: Path) -> None:
    """Deletes diskcache's own files, and the folder if that leaves it empty."""
    for path in (*folder.glob("??/??/*.val"), *folder.glob(f"{_DATABASE}*")):
        path.unlink(missing_ok=True)
    for each in (*folder.glob("??/??"), *folder.glob("??"), folder):
        with suppress(OSError):
            each.rmdir()


def _remove_words(folder: Path) -> None:
    """Deletes the entries for words. Teachers' outputs are costly, so they stay, under digests."""
    with closing(sqlite3.connect(folder / _DATABASE, timeout=1)) as database:
        try:
            keys = [key for (key,) in database.execute(_CLEAR_KEYS)]
        except sqlite3.OperationalError:  # Another run is making it, or writing to it. Next time.
            return
        if not keys:
            return
        database.execute("PRAGMA secure_delete = ON")
        with database:
            kept = [(digest_of(key), key) for key in keys if _TEACHER_KEY.match(key)]
            database.executemany("UPDATE OR IGNORE Cache SET key = ? WHERE key = ?", kept)
            database.executemany("DELETE FROM Cache WHERE key = ?", [(key,) for key in keys])
        database.execute("VACUUM")  # Unused parts of the file's pages may still hold old keys.
