-- Version 2. docs/tracking.md describes each table. Dates are YYYY-MM-DD, and times are seconds.
-- Every statement is idempotent, so a migration runs this file to create what a store lacks.

CREATE TABLE IF NOT EXISTS meetings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    source TEXT,
    date TEXT,
    date_is_given INTEGER NOT NULL DEFAULT 0,
    digest TEXT NOT NULL,
    added_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    detected_date TEXT,
    -- Meetings are ordered by (day, id). An undated one counts as held when it was added.
    day INTEGER AS (CAST(julianday(date(ifnull(date, added_at))) AS INTEGER))
);
CREATE INDEX IF NOT EXISTS meetings_by_date ON meetings (date);
CREATE INDEX IF NOT EXISTS meetings_by_day ON meetings (day);
CREATE INDEX IF NOT EXISTS meetings_by_name ON meetings (name);
CREATE INDEX IF NOT EXISTS meetings_by_digest ON meetings (digest);
CREATE INDEX IF NOT EXISTS meetings_by_source ON meetings (source);

CREATE TABLE IF NOT EXISTS units (
    id INTEGER PRIMARY KEY,
    meeting_id INTEGER NOT NULL REFERENCES meetings ON DELETE CASCADE,
    position INTEGER NOT NULL,
    speaker TEXT,
    start_time REAL,
    end_time REAL,
    text TEXT NOT NULL,
    UNIQUE (meeting_id, position)
);

CREATE TABLE IF NOT EXISTS threads (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    title TEXT NOT NULL,
    title_is_given INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE IF NOT EXISTS segments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    meeting_id INTEGER NOT NULL REFERENCES meetings ON DELETE CASCADE,
    thread_id INTEGER NOT NULL REFERENCES threads,
    first_unit INTEGER NOT NULL,
    last_unit INTEGER NOT NULL,
    start_time REAL,
    end_time REAL,
    title TEXT NOT NULL,
    keywords TEXT NOT NULL,
    profile TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS segments_by_meeting ON segments (meeting_id, first_unit);
CREATE INDEX IF NOT EXISTS segments_by_thread ON segments (thread_id);

CREATE TABLE IF NOT EXISTS items (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    meeting_id INTEGER NOT NULL REFERENCES meetings ON DELETE CASCADE,
    segment_id INTEGER REFERENCES segments ON DELETE SET NULL,
    position INTEGER,
    kind TEXT NOT NULL CHECK (kind IN ('decision', 'action', 'issue')),
    status TEXT NOT NULL DEFAULT 'open' CHECK (status IN ('open', 'done', 'dismissed')),
    text TEXT NOT NULL,
    owner TEXT,
    due TEXT,
    due_date TEXT,
    answers INTEGER REFERENCES items ON DELETE SET NULL,
    follows INTEGER REFERENCES items ON DELETE SET NULL,
    reopens INTEGER REFERENCES items ON DELETE SET NULL,
    origin TEXT NOT NULL DEFAULT 'person' CHECK (origin IN ('detector', 'person')),
    confidence REAL,
    revision INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX IF NOT EXISTS items_by_meeting ON items (meeting_id, position);
CREATE INDEX IF NOT EXISTS items_by_segment ON items (segment_id);
CREATE INDEX IF NOT EXISTS items_by_owner ON items (owner);
CREATE INDEX IF NOT EXISTS items_by_answers ON items (answers) WHERE answers IS NOT NULL;
CREATE INDEX IF NOT EXISTS items_by_follows ON items (follows) WHERE follows IS NOT NULL;
CREATE INDEX IF NOT EXISTS items_by_reopens ON items (reopens) WHERE reopens IS NOT NULL;

-- The text is copied, so that an item keeps its evidence when a correction deletes the unit.
CREATE TABLE IF NOT EXISTS evidence (
    item_id INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    rank INTEGER NOT NULL,
    position INTEGER,
    speaker TEXT,
    start_time REAL,
    text TEXT NOT NULL,
    PRIMARY KEY (item_id, rank)
);

CREATE TABLE IF NOT EXISTS edits (
    id INTEGER PRIMARY KEY,
    item_id INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    field TEXT NOT NULL,
    old_value,
    new_value,
    made_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE INDEX IF NOT EXISTS edits_by_item ON edits (item_id);

-- With no meeting, an alias holds in all of them.
CREATE TABLE IF NOT EXISTS aliases (
    label TEXT NOT NULL,
    meeting_id INTEGER REFERENCES meetings ON DELETE CASCADE,
    name TEXT NOT NULL
);
CREATE UNIQUE INDEX IF NOT EXISTS aliases_by_label ON aliases (label, ifnull(meeting_id, 0));

-- A link that awaits a person's review. `target_id` is the earlier decision or action, and
-- `meeting_id` the later meeting. A reopening has that meeting's item, and a completion its unit.
CREATE TABLE IF NOT EXISTS suggestions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL CHECK (kind IN ('reopening', 'completion')),
    status TEXT NOT NULL DEFAULT 'pending' CHECK (status IN ('pending', 'confirmed', 'dismissed')),
    target_id INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    meeting_id INTEGER NOT NULL REFERENCES meetings ON DELETE CASCADE,
    item_id INTEGER REFERENCES items ON DELETE CASCADE,
    position INTEGER,
    origin TEXT NOT NULL CHECK (origin IN ('detector', 'llm')),
    score REAL NOT NULL
);
CREATE UNIQUE INDEX IF NOT EXISTS suggestions_by_target ON suggestions (target_id, meeting_id, ifnull(item_id, 0));
CREATE INDEX IF NOT EXISTS suggestions_by_meeting ON suggestions (meeting_id);
CREATE INDEX IF NOT EXISTS suggestions_by_item ON suggestions (item_id);

-- Finds the few meetings, segments and items that a new one must be compared with.
CREATE TABLE IF NOT EXISTS inverted_index (
    kind TEXT NOT NULL,
    term TEXT NOT NULL,
    day INTEGER NOT NULL,
    target INTEGER NOT NULL,
    meeting_id INTEGER NOT NULL REFERENCES meetings ON DELETE CASCADE,
    PRIMARY KEY (kind, term, day, target)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS inverted_index_by_meeting ON inverted_index (meeting_id);

-- A suggestion lapses when a person settles the matter by editing either item.
CREATE VIEW IF NOT EXISTS pending_suggestions AS
SELECT suggestions.* FROM suggestions CROSS JOIN items AS target ON target.id = target_id
WHERE suggestions.status = 'pending' AND CASE suggestions.kind
    WHEN 'completion' THEN target.kind = 'action' AND target.status = 'open'
    ELSE target.kind = 'decision' AND target.status != 'dismissed' AND EXISTS (
        SELECT * FROM items AS later
        WHERE later.id = suggestions.item_id AND later.status != 'dismissed'
        AND later.reopens IS NULL
        AND NOT EXISTS (SELECT * FROM edits WHERE edits.item_id = later.id AND field = 'reopens')
    )
END;

CREATE VIEW IF NOT EXISTS item_list AS
SELECT
    items.id, kind, status, items.text,
    CASE WHEN owner IN (SELECT label FROM aliases) THEN ifnull((
        SELECT aliases.name FROM aliases
        WHERE label = owner AND ifnull(aliases.meeting_id, meetings.id) = meetings.id
        ORDER BY aliases.meeting_id DESC
    ), owner) ELSE owner END AS owner,
    due, due_date, date, meetings.id AS meeting_id, meetings.name AS meeting, items.position,
    (SELECT thread_id FROM segments WHERE id = segment_id) AS thread_id,
    (SELECT title FROM segments WHERE id = segment_id) AS topic,
    answers, follows, reopens,
    CASE WHEN kind = 'decision' THEN (
        SELECT min(later.id) FROM items AS later
        WHERE later.reopens = items.id AND later.status != 'dismissed'
    ) END AS reopened_by,
    origin, confidence,
    CASE WHEN kind != 'action' THEN (
        SELECT min(target_id) FROM pending_suggestions WHERE item_id = items.id
    ) END AS may_reopen,
    CASE WHEN kind = 'decision' THEN (
        SELECT min(item_id) FROM pending_suggestions WHERE target_id = items.id
    ) END AS may_be_reopened_by,
    CASE WHEN kind = 'action' THEN (
        SELECT min(meeting_id) FROM pending_suggestions WHERE target_id = items.id
    ) END AS may_be_done_in
FROM meetings JOIN items ON items.meeting_id = meetings.id;

-- FTS5 finds no word boundaries in Chinese, Japanese, Korean, Thai and neighbouring scripts, so
-- a search scans these units. The pattern is repeated in text_search.py.
CREATE INDEX IF NOT EXISTS units_unspaced ON units (id)
WHERE text GLOB '*[' || char(0xe01, 45, 0x109f, 0x1780, 45, 0x17ff, 0x2e80, 45, 0xd7a3) || ']*';

CREATE VIRTUAL TABLE IF NOT EXISTS unit_search USING fts5 (
    text, content = units, content_rowid = id, tokenize = 'porter unicode61 remove_diacritics 2'
);
CREATE TRIGGER IF NOT EXISTS unit_added AFTER INSERT ON units BEGIN
    INSERT INTO unit_search (rowid, text) VALUES (new.id, new.text);
END;
CREATE TRIGGER IF NOT EXISTS unit_removed AFTER DELETE ON units BEGIN
    INSERT INTO unit_search (unit_search, rowid, text) VALUES ('delete', old.id, old.text);
END;
CREATE TRIGGER IF NOT EXISTS unit_changed AFTER UPDATE OF text ON units BEGIN
    INSERT INTO unit_search (unit_search, rowid, text) VALUES ('delete', old.id, old.text);
    INSERT INTO unit_search (rowid, text) VALUES (new.id, new.text);
END;

CREATE VIRTUAL TABLE IF NOT EXISTS item_search USING fts5 (
    text, content = items, content_rowid = id, tokenize = 'porter unicode61 remove_diacritics 2'
);
CREATE TRIGGER IF NOT EXISTS item_added AFTER INSERT ON items BEGIN
    INSERT INTO item_search (rowid, text) VALUES (new.id, new.text);
END;
CREATE TRIGGER IF NOT EXISTS item_removed AFTER DELETE ON items BEGIN
    INSERT INTO item_search (item_search, rowid, text) VALUES ('delete', old.id, old.text);
END;
CREATE TRIGGER IF NOT EXISTS item_changed AFTER UPDATE OF text ON items BEGIN
    INSERT INTO item_search (item_search, rowid, text) VALUES ('delete', old.id, old.text);
    INSERT INTO item_search (rowid, text) VALUES (new.id, new.text);
END;

-- Subtopic raises `revision` when it writes what it found. Any other change is a person's edit,
-- whichever program makes it.
CREATE TRIGGER IF NOT EXISTS item_edited AFTER UPDATE ON items WHEN new.revision = old.revision BEGIN
    INSERT INTO edits (item_id, field, old_value, new_value)
    SELECT new.id, field, old_value, new_value FROM (
        SELECT 'kind' AS field, old.kind AS old_value, new.kind AS new_value
        UNION ALL SELECT 'status', old.status, new.status
        UNION ALL SELECT 'text', old.text, new.text
        UNION ALL SELECT 'owner', old.owner, new.owner
        UNION ALL SELECT 'due', old.due, new.due
        UNION ALL SELECT 'due_date', old.due_date, new.due_date
        UNION ALL SELECT 'answers', old.answers, new.answers
        UNION ALL SELECT 'follows', old.follows, new.follows
        UNION ALL SELECT 'reopens', old.reopens, new.reopens
    )
    WHERE old_value IS NOT new_value;
END;
