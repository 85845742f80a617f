import pytest

from subtopic.exceptions import ParameterError, StoreError
from tests.meeting_series import add_turns, find_item


def test_two_labels_become_one_person(store):
    item = store.set(find_item(store, "send a survey").id, owner="lb")[0]
    store.alias("lb", "Lena Brandt")
    store.alias("Lena Brandt", "Lena B. Meier")
    assert store.show(item.id).item.owner == "Lena B. Meier"
    assert store.items(owner="meier") == store.items(owner="lb") == store.items(owner="brandt")
    assert store.show(find_item(store, "fix the barcode").id).evidence[0].speaker == "Lena B. Meier"
    with pytest.raises(ParameterError, match="no speaker or owner 'Lina'"):
        store.alias("Lina", "Lena")


def test_anonymous_speaker_is_named_in_one_meeting_only(empty_store):
    for date in ("2025-03-03", "2025-03-04"):
        add_turns(empty_store, date, "Speaker 2: I'll book the room.")
    with pytest.raises(ParameterError, match="which meeting"):
        empty_store.alias("Speaker 2", "Lena")
    empty_store.alias("Speaker 2", "Lena", meeting=1)
    assert [item.owner for item in empty_store.items()] == ["Lena", "Speaker 2"]


@pytest.mark.parametrize(
    "changes",
    [{"status": "late"}, {"kind": "task"}, {"text": " "}, {"reopens": 9999}, {"due": "3/4/25"}],
)
def test_invalid_edit_changes_nothing(store, changes):
    before = store.items()
    with pytest.raises(ParameterError, match=r"must|no item"):
        store.set(1, owner="Kim", **changes)
    assert store.items() == before


def test_removal_requires_force_for_edits_and_erases_text(store, first_file):
    store.set(find_item(store, "send a survey").id, status="done")
    with pytest.raises(StoreError, match="has edits"):
        store.remove(2, first_file.name)
    assert len(store.meetings()) == 4
    store.remove(str(first_file), force=True)
    assert find_item(store, "to Elasticsearch").may_reopen is None
    assert b"iphon" not in store.path.read_bytes().lower()
    store.remove(2, 3, 4)
    assert store.threads() == store.items() == store.list_suggestions() == []
