"""A correction keeps people's edits, and never passes one to a different item."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import subtopic
from subtopic.meetings.store.item_matching import align_units
from tests.meeting_series import add_turns, extract_minutes, find_item, rewrite_file


def test_correction_keeps_every_edit_and_id(store, first_file):
    index, survey = find_item(store, "build the search index"), find_item(store, "send a survey")
    crash, slowest = find_item(store, "app crashes"), find_item(store, "collect the hundred")
    store.set(index.id, status="done", owner="Yuki Tanaka")
    store.set(survey.id, text="Poll the rota", due="2025-03-21")
    store.set(crash.id, status="dismissed")
    store.set(slowest.id, owner="Yuki Tanaka")
    added = store.add_item(1, kind="issue", text="A second cluster", units=[9])
    [quote] = store.show(added.id).evidence
    ids = {item.id for item in store.items(status="all")}

    rewrite_file(
        first_file,
        ("Morning, everyone.", "Hello. Morning, everyone."),
        ("on staging by Friday", "on the staging server by Thursday"),
        ("Yuki, can you", "Lena, can you"),
        ("scans a barcode", "scans a QR code"),
        ("on-call shifts tomorrow", "on-call shifts today"),
    )
    assert store.add(first_file)[1] == "updated"
    items = {item.id: item for item in store.items(status="all")}
    assert items.keys() == ids
    assert items[index.id][2:7] == (
        "done",
        "I'll build the search index on the staging server by Thursday.",
        "Yuki Tanaka",
        "by Thursday",
        "2025-03-06",
    )
    assert (items[survey.id].text, items[survey.id].due_date) == ("Poll the rota", "2025-03-21")
    assert (items[crash.id].status, items[slowest.id].owner) == ("dismissed", "Yuki Tanaka")
    assert items[index.id].thread_id == index.thread_id
    assert store.show(added.id).evidence == [quote._replace(position=10)]
    assert find_item(store, "I propose we use Postgres").may_be_reopened_by


def replace_done_item(store, old, new):
    for turn, options in ((old, {}), (new, {"replace": 1})):
        add_turns(store, "2025-03-03", "Ana: Hello.", turn, "Bob: Goodbye.", **options)
        if not options:
            store.set(1, status="done")
    return {item.text: item.status for item in store.items()}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Ana: I'll order the pallets by Friday.", "Bob: I'll repair the forklift by Friday."),
        ("Ana: I'll order the pallets by Friday.", "Bob: I'll order the pallets on Friday."),
        ("Ana: I'll send the budget to finance.", "Ana: I'll send the contract to finance."),
        ("Ana: I'll review pull request 123 today.", "Ana: I'll review pull request 124 today."),
        ("Ana: I'll enable the nightly backup.", "Ana: I'll disable the nightly backup."),
        ("Ana: I will renew the lease.", "Ana: I will not renew the lease."),
        ("Ana: I'll call the bank.", "Ana: I'll call the bank's lawyer about the mortgage."),
    ],
)
def test_status_does_not_pass_to_different_item(empty_store, old, new):
    assert replace_done_item(empty_store, old, new) == {old[5:]: "done", new[5:]: "open"}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "Ana: I'll upgrade the cuber netes cluster.",
            "Ana: I'll upgrade the Kubernetes cluster.",
        ),
        ("Ana: I'll order the palets by Friday.", "Ana: I'll order the pallets by Monday."),
        ("Speaker 2: I'll order the pallets.", "Ana: I'll order the pallets."),
        ("Speaker 2: I'll do it.", "Ana: I'll do it."),
    ],
)
def test_status_follows_corrected_item(empty_store, old, new):
    assert replace_done_item(empty_store, old, new) == {new[5:]: "done"}


def test_reworded_item_with_same_evidence_keeps_its_id(store, first_file):
    survey = store.set(find_item(store, "send a survey").id, status="done")[0]
    minutes = extract_minutes(subtopic.read(first_file))
    minutes.items[-1] = replace(minutes.items[-1], text="Noor polls the engineers.")
    store.add(minutes, replace=1)
    assert store.show(survey.id).item[2:4] == ("done", "Noor polls the engineers.")


def test_only_protected_items_outlive_their_evidence(store, first_file):
    edited = store.set(find_item(store, "send a survey").id, status="done")[0]
    linked = find_item(store, "I propose we use Postgres")
    store.set(find_item(store, "to Elasticsearch").id, reopens=linked.id)
    deletions = [(text, "Okay.") for text in (edited.text, linked.text)]
    store.add(rewrite_file(first_file, *deletions, ("I will fix the", "Mind the")))
    assert not [item for item in store.items() if "fix the barcode" in item.text]
    assert find_item(store, "to Elasticsearch").reopens == linked.id
    details = store.show(edited.id)
    assert details.item.status == "done"
    assert [(quote.position, quote.text) for quote in details.evidence] == [(None, edited.text)]


def test_added_item_is_not_duplicated_when_correction_reveals_it(store, first_file):
    store.add(rewrite_file(first_file, ("I will fix the barcode crash by", "Mumble of")))
    added = store.add_item(1, kind="action", text="Repair scanning", units=[25])
    item_count = len(store.items())
    store.add(rewrite_file(first_file, ("Mumble of", "I will fix the barcode crash by")))
    assert len(store.items()) == item_count
    assert store.show(added.id).item.text == "Repair scanning"


def test_edit_from_any_sqlite_client_is_kept(store, first_file):
    item = find_item(store, "send a survey")
    with closing(sqlite3.connect(store.path)) as db, db:
        db.execute("UPDATE items SET owner = 'Kim', text = 'Quiz them' WHERE id = ?", [item.id])
    store.add(rewrite_file(first_file, ("Not well.", "Not too well.")))
    assert [(hit.id, hit.owner) for hit in store.search("quiz").items] == [(item.id, "Kim")]


@given(st.lists(st.sampled_from("abcdef")), st.integers(0, 20))
def test_insertion_keeps_every_unit_aligned(units, index):
    new = [*units[:index], "inserted", *units[index:]]
    alignment = align_units(units, new)
    assert [new[alignment[position]] for position in range(len(units))] == units
