"""The SQLite file: transactions, format checks, and small query helpers."""

import errno
import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, Literal

from subtopic.exceptions import StoreError
from subtopic.meetings.store.migrations import SCHEMA_VERSION, upgrade_schema

# "SUBT", in the file's header.
APPLICATION_ID = 0x53554254
_LOCK_TIMEOUT = 60

Connection = sqlite3.Connection
type Mode = Literal["read", "write", "create", "dry_run"]


@contextmanager
def open_transaction(path: Path, mode: Mode = "read") -> Iterator[Connection]:
    """Open the store for one transaction, which commits unless the block raises.

    Args:
        path: The database file.
        mode: `create` is `write`, but accepts a missing file. `dry_run` is `create`, but rolls
            back. Only a committed write upgrades the schema of the file.
    """
    try:
        with ExitStack() as stack:
            db = _begin_transaction(stack, path, mode)
            yield db
            if mode != "dry_run":
                db.commit()
    except (sqlite3.IntegrityError, sqlite3.DataError, OverflowError) as error:
        raise StoreError(f"{path}: {error}") from None
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_NOTADB:
            raise StoreError(f"{path} is not a Subtopic store") from None
        raise OSError(f"{path}: {error}; nothing was changed") from error


def insert_row(db: Connection, table: str, **values: Any) -> int:  # noqa: ANN401
    """Insert a row, and return its id."""
    placeholders = ", ".join("?" * len(values))
    cursor = db.execute(
        f"INSERT INTO {table} ({', '.join(values)}) VALUES ({placeholders})", [*values.values()]
    )
    return cursor.lastrowid or 0


def fetch_column(db: Connection, query: str, *values: object) -> list[Any]:
    """Return the first value of each row."""
    return [row[0] for row in db.execute(query, values)]


def sanitize_stored_text(text: str) -> str:
    """Return `text` without what SQLite cannot hold: lone surrogates and the null character."""
    return text.encode(errors="replace").decode().replace("\0", "\ufffd")


def _begin_transaction(stack: ExitStack, path: Path, mode: Mode) -> Connection:
    def open_connection(uri: str) -> Connection:
        return stack.enter_context(closing(_connect_database(uri)))

    if path.exists():
        _reject_foreign_file(path)
    elif mode in ("read", "write"):
        message = "the database does not exist; add a meeting first"
        raise FileNotFoundError(errno.ENOENT, message, str(path))
    elif mode == "dry_run":
        db = open_connection("file::memory:")
        upgrade_schema(db, 0)
        return db
    db = open_connection(_build_uri(path, "mode=rwc" if mode == "create" else "mode=rw"))
    db.execute("BEGIN" if mode == "read" else "BEGIN IMMEDIATE")
    version = _read_version(db, path)
    if version == SCHEMA_VERSION:
        return db
    if mode == "read":
        # The file may be read-only, or shared with someone who has the older release.
        original, db = db, open_connection("file::memory:")
        original.backup(db)
    upgrade_schema(db, version)
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    if not version and mode == "create":
        # The schema is committed alone, so that a file never has pages without a header.
        db.commit()
        db.execute("BEGIN IMMEDIATE")
    return db


def _connect_database(uri: str) -> Connection:
    db = sqlite3.connect(uri, timeout=_LOCK_TIMEOUT, isolation_level=None, uri=True)
    db.execute("PRAGMA foreign_keys = ON")
    db.execute("PRAGMA secure_delete = ON")
    return db


def _build_uri(path: Path, options: str) -> str:
    if path.is_dir():
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), str(path))
    return f"{path.absolute().as_uri()}?{options}"


def _reject_foreign_file(path: Path) -> None:
    """Read without locks, since opening another program's database could replay its journal."""
    # This connection would still see an empty file after another writer had filled it.
    if path.stat().st_size:
        with closing(_connect_database(_build_uri(path, "immutable=1"))) as db:
            # A write may be in progress, so that the header does not match the size.
            db.execute("PRAGMA writable_schema = ON")
            _read_version(db, path)


def _read_version(db: Connection, path: Path) -> int:
    """Return the store's schema version, or 0 for an empty file. Reject any other file."""
    size = path.stat().st_size
    [application_id] = fetch_column(db, "PRAGMA application_id")
    if application_id != APPLICATION_ID:
        if size and path.stat().st_size:
            raise StoreError(f"{path} is not a Subtopic store")
        return 0
    version: int = fetch_column(db, "PRAGMA user_version")[0]
    if not 1 <= version <= SCHEMA_VERSION:
        raise StoreError(
            f"{path} has schema version {version}; this release reads 1 to {SCHEMA_VERSION}"
        )
    return version
