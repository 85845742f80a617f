"""Schema migration: create or upgrade the schema, inside the caller's transaction."""

import sqlite3
from pathlib import Path

SCHEMA_VERSION = 2

_VERSION_1_PREPARATION = """
DROP VIEW item_list;
DROP INDEX clues_by_meeting;
ALTER TABLE clues RENAME TO inverted_index;
ALTER TABLE inverted_index RENAME COLUMN clue TO term;
ALTER TABLE meetings ADD COLUMN detected_date TEXT;
ALTER TABLE meetings
ADD COLUMN day INTEGER AS (CAST(julianday(date(ifnull(date, added_at))) AS INTEGER));
ALTER TABLE threads ADD COLUMN title_is_given INTEGER NOT NULL DEFAULT 0;
"""
# Version 1 stored inferred reopenings as facts. Those that no person set become suggestions.
_VERSION_1_CONVERSION = """
UPDATE meetings SET detected_date = date WHERE NOT date_is_given;
INSERT INTO suggestions (kind, target_id, meeting_id, item_id, position, origin, score)
SELECT 'reopening', reopens, meeting_id, id, position, 'detector', 0 FROM items
WHERE reopens IN (SELECT id FROM items) AND origin = 'detector'
AND meeting_id IN (SELECT id FROM meetings)
AND id NOT IN (SELECT item_id FROM edits WHERE field = 'reopens') ORDER BY id;
UPDATE items SET reopens = NULL, revision = revision + 1
WHERE id IN (SELECT item_id FROM suggestions);
"""


def upgrade_schema(db: sqlite3.Connection, version: int) -> None:
    """Bring a database of schema `version` to `SCHEMA_VERSION`. An empty one has version 0."""
    script = Path(__file__).with_name("schema.sql").read_text("utf-8")
    if version == 1:
        script = _VERSION_1_PREPARATION + script + _VERSION_1_CONVERSION
    # `executescript` would commit first, and let another writer in.
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            db.execute(statement)
            statement = ""
    db.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")
