import csv
import io
import json

import pytest

from tests.meeting_series import add_turns, find_item


def test_filters_select_items(store):
    def list_due_dates(**filters):
        return [item.due_date for item in store.items(kind="action", **filters)]

    assert list_due_dates(owner="noor") == ["2025-03-04", "2025-04-04"]
    assert list_due_dates(owner="Noor Haddad", since="2025-03-10") == ["2025-04-04"]
    assert list_due_dates(owner="noor", until="2025-03-10") == ["2025-03-04"]
    assert list_due_dates(due_by="2025-03-04") == ["2025-03-04"]
    assert list_due_dates(owner="no") == list_due_dates(owner="%") == []
    survey = find_item(store, "send a survey")
    assert survey in store.items(thread=survey.thread_id)
    [dismissed] = store.set(survey.id, status="dismissed")
    assert store.items(status="dismissed") == [dismissed]
    assert list_due_dates(owner="noor") == ["2025-04-04"]


def test_digest_covers_latest_meeting_or_those_since_date(store):
    switch = store.set(find_item(store, "to Elasticsearch").id, reopens=2)[0]
    store.set(find_item(store, "send a survey").id, status="done")
    digest = store.build_digest(today="2025-03-12")
    assert (digest.new, digest.reopened) == (store.items(meeting=4), [switch])
    assert [each.item.kind for each in digest.possibly_reopened] == ["issue"]
    assert [item.due_date for item in digest.overdue] == ["2025-03-05", "2025-03-07"]
    crash = find_item(store, "fix the barcode")
    assert crash not in [each.target for each in digest.probably_done]
    digest = store.build_digest("2025-03-17")
    assert [meeting.id for meeting in digest.meetings] == [3, 4]
    assert crash in [each.target for each in digest.probably_done]


def test_digest_of_undated_meetings_covers_last_added(empty_store):
    add_turns(empty_store, None, "Ana: I'll book the room.")
    last = add_turns(empty_store, None, "Bob: I'll water the plants.")
    assert empty_store.build_digest().meetings == [last]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "a;=1"])
def test_no_csv_cell_is_formula(empty_store, text):
    add_turns(empty_store, None, "Ana: I'll book the room.")
    empty_store.set(1, text=text, owner=text)
    rows = list(csv.reader(io.StringIO(empty_store.export("csv"))))
    assert not [cell for row in rows for cell in row if cell.strip().startswith(tuple("=+-@"))]
    assert rows[1][3].endswith(text.strip())


def test_exports_hold_every_item(store):
    items = json.loads(store.export("json"))["items"]
    assert [item["id"] for item in items] == [item.id for item in store.items()]
    assert all(item["evidence"] for item in items)
    assert store.export("markdown").count("\n- **") == len(items)
