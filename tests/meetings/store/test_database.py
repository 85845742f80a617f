"""The file stays consistent whatever happens to a writer."""

import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

import subtopic
from subtopic.exceptions import StoreError
from subtopic.meetings.store import database
from tests.meeting_series import EXAMPLES, extract_minutes

# With a tiny cache, the transaction has already written to the file when the process exits.
INTERRUPTED_WRITE = """
import os, pathlib, sys
from subtopic.meetings.store.database import open_transaction
with open_transaction(pathlib.Path(sys.argv[1]), "write") as db:
    db.execute("PRAGMA cache_size = 1")
    db.execute("DELETE FROM meetings")
    os._exit(9)
"""


def dump_tables(path):
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert db.execute("PRAGMA foreign_key_check").fetchall() == []
        tables = ("meetings", "units", "threads", "segments", "items", "evidence", "suggestions")
        return [db.execute(f"SELECT * FROM {table}").fetchall() for table in tables]


def test_interrupted_write_leaves_store_unchanged(store):
    before, content = dump_tables(store.path), store.path.read_bytes()
    arguments = [sys.executable, "-c", INTERRUPTED_WRITE, store.path]
    assert subprocess.run(arguments, check=False).returncode == 9
    assert store.path.read_bytes() != content
    assert len(store.meetings()) == 4
    assert dump_tables(store.path) == before


def test_full_disk_leaves_store_unchanged(store, inputs, monkeypatch):
    before, connect = dump_tables(store.path), database._connect_database

    def connect_with_page_limit(*arguments):
        db = connect(*arguments)
        db.execute("PRAGMA max_page_count = 1")
        return db

    monkeypatch.setattr(database, "_connect_database", connect_with_page_limit)
    with pytest.raises(OSError, match=r"team\.db: database or disk is full"):
        store.add(inputs / "gutenberg_style.txt")
    assert dump_tables(store.path) == before


def test_concurrent_processes_add_each_meeting_once(tmp_path, command):
    path = tmp_path / "new.db"
    with ThreadPoolExecutor(2) as pool:
        orders = [EXAMPLES, EXAMPLES[::-1]]
        results = list(
            pool.map(lambda files: command("track", "add", *files, "--db", path), orders)
        )
    assert [result.stderr for result in results] == [""] * 2
    assert sum(result.stdout.count("added") for result in results) == len(dump_tables(path)[0]) == 4


def test_concurrent_threads_create_file(tmp_path):
    minutes = [extract_minutes(subtopic.read(path)) for path in EXAMPLES]
    for attempt in range(5):
        store = subtopic.Store(tmp_path / f"{attempt}.db")
        with ThreadPoolExecutor(4) as pool:
            assert {meeting.id for meeting, _ in pool.map(store.add, minutes)} == {1, 2, 3, 4}


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("PRAGMA user_version = 3", "has schema version 3"),
        ("PRAGMA application_id = 0", "not a Subtopic store"),
        ("PRAGMA journal_mode = WAL; PRAGMA application_id = 7", "not a Subtopic store"),
    ],
)
def test_newer_or_foreign_database_is_refused_unchanged(store, script, cause):
    with closing(sqlite3.connect(store.path)) as db:
        db.executescript(script)
    content = store.path.read_bytes()
    for call in (store.items, lambda: store.add(EXAMPLES[0])):
        with pytest.raises(StoreError, match=cause):
            call()
    assert store.path.read_bytes() == content
    assert list(store.path.parent.glob("team.db*")) == [store.path]


@pytest.mark.parametrize("content", [b"x", b"Notes that must not be lost.\n" * 200])
def test_other_file_is_refused_unchanged(tmp_path, content):
    path = tmp_path / "notes?.txt"
    path.write_bytes(content)
    with pytest.raises(StoreError, match="not a Subtopic store"):
        subtopic.Store(path).add(EXAMPLES[0])
    assert path.read_bytes() == content


def test_reading_creates_no_file(tmp_path):
    with pytest.raises(FileNotFoundError):
        subtopic.Store(tmp_path / "typo.db").items()
    assert not list(tmp_path.iterdir())
