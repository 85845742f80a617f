"""A store of schema version 1 opens whole.

Release 0.1.0 wrote `version_1/team.sqlite` from the example meetings, and exported `items.json`.
It has an edit of every field, cleared and confirmed fields, an edit made in SQL, added items, an
item that outlived its evidence, a given date and name, and aliases of both scopes.
"""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import subtopic
from subtopic.exceptions import ParameterError
from tests.meeting_series import EXAMPLES, add_turns, find_item, rewrite_file

VERSION_1 = Path(__file__).with_name("version_1")
# The one reopening that no person set: item 24 reopens item 2.
INFERRED_LINK = {24: {"reopens": None}, 2: {"reopened_by": None}}


@pytest.fixture
def old_store(tmp_path):
    return subtopic.Store((VERSION_1 / "team.sqlite").copy_into(tmp_path))


def run_query(path, query):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(query).fetchall()


def force_upgrade(store):
    store.set()
    assert run_query(store.path, "PRAGMA user_version") == [(2,)]


@pytest.mark.parametrize("is_upgraded", [False, True])
def test_every_item_and_edit_is_kept(old_store, is_upgraded):
    if is_upgraded:
        force_upgrade(old_store)
    expected = json.loads((VERSION_1 / "items.json").read_bytes())["items"]
    actual = json.loads(old_store.export("json", status="all"))["items"]
    for old, new in zip(expected, actual, strict=True):
        assert {key: new[key] for key in old} == old | INFERRED_LINK.get(old["id"], {})
    fields = {edit.field for item in actual for edit in old_store.show(item["id"]).edits}
    assert fields == {*"kind status text owner due due_date answers follows reopens".split()}  # noqa: SIM905
    assert [(each.item.id, each.target.id) for each in old_store.list_suggestions()] == [(24, 2)]
    assert old_store.search("barcod*").quotes


def test_upgrade_keeps_rows_and_matches_new_schema(old_store, store):
    force_upgrade(old_store)
    for table in ("meetings", "units", "threads", "segments", "evidence", "edits", "aliases"):
        old, new = (
            run_query(path, f"SELECT * FROM {table}")
            for path in (VERSION_1 / "team.sqlite", old_store.path)
        )
        assert [row[: len(old[0])] for row in new] == old
    schema = """SELECT object.type, object.name, info.name, info.type FROM sqlite_schema AS object
        LEFT JOIN pragma_table_xinfo(object.name) AS info ORDER BY 2, info.cid"""
    assert run_query(old_store.path, schema) == run_query(store.path, schema)
    assert run_query(old_store.path, "PRAGMA integrity_check") == [("ok",)]


def test_reading_or_failed_write_leaves_file_unchanged(old_store):
    assert len(old_store.meetings()) == 4
    with pytest.raises(ParameterError):
        old_store.set(1, status="late")
    assert old_store.path.read_bytes() == (VERSION_1 / "team.sqlite").read_bytes()


def test_given_date_still_overrides_filename(old_store, tmp_path):
    corrected = rewrite_file(EXAMPLES[1], ("Hello, all.", "Hi."), destination=tmp_path / "a.txt")
    meeting, outcome = old_store.add(corrected, source=f"/meetings/{EXAMPLES[1].name}")
    assert (meeting[:3], outcome) == ((2, "Billing sync", "2025-03-11"), "updated")


def test_upgraded_store_accepts_changes(old_store):
    assert old_store.confirm_suggestions(old_store.list_suggestions()[0].id)[0].reopens == 2
    assert old_store.add(EXAMPLES[3])[0].id == 4
    old_store.add(EXAMPLES[0], replace=1)
    assert find_item(old_store, "build the search index").status == "done"
    assert find_item(old_store, "send a survey").status == "done"
    turns = ["Ana: I'll tune the Elasticsearch index, as product search queries are slow."]
    meeting = add_turns(old_store, "2025-04-01", *turns)
    assert old_store.items(meeting=meeting.id)[0].thread_id == old_store.show(2).item.thread_id
