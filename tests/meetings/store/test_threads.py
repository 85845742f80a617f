import pytest

from subtopic.exceptions import ParameterError
from subtopic.meetings.store import thread_assignment
from tests.meeting_series import add_turns, fill_store, find_item, rewrite_file


def get_thread_id(store, words):
    return find_item(store, words).thread_id


@pytest.mark.parametrize(("step", "batch_size"), [(1, 30), (-1, 30), (1, 1)])
def test_threads_follow_subjects(tmp_path, monkeypatch, step, batch_size):
    monkeypatch.setattr(thread_assignment, "_BATCH_SIZE", batch_size)
    store = fill_store(tmp_path, slice(None, None, step))
    subjects = ("I propose we use", "app crashes", "send a survey", "former staff")
    assert len({get_thread_id(store, words) for words in subjects}) == len(subjects)
    assert get_thread_id(store, "send a survey") == get_thread_id(store, "From now on")
    thread_id = get_thread_id(store, "I propose we use")
    history = store.history(thread_id)
    assert [segment.date for segment in history] == ["2025-03-03", "2025-03-10", "2025-03-24"]
    assert all(segment.opening[0].meeting_id == segment.meeting_id for segment in history)
    [title] = [thread.title for thread in store.threads() if thread.id == thread_id]
    assert "search" in title.lower()


def test_subject_outside_context_is_found_by_index(tmp_path, monkeypatch):
    monkeypatch.setattr(thread_assignment, "_CONTEXT_SIZE", 1)
    store = fill_store(tmp_path)
    assert get_thread_id(store, "I propose we use") == get_thread_id(store, "to Elasticsearch")


def test_rename_and_merge_survive_later_changes(store, first_file):
    search, mobile = get_thread_id(store, "I propose we use"), get_thread_id(store, "app crashes")
    segment_count = len(store.history(search)) + len(store.history(mobile))
    assert store.rename_thread(mobile, " The\nproduct ").title == "The product"
    assert store.merge_threads(search, mobile)[:3] == (search, "The product", segment_count)

    store.add(rewrite_file(first_file, ("Not well.", "Badly.")))
    add_turns(store, "2025-04-01", "Ana: Product search queries use the Elasticsearch index.")
    assert get_thread_id(store, "app crashes") == search
    titles = {thread.id: thread.title for thread in store.threads()}
    assert titles[search] == "The product"
    assert mobile not in titles


def test_invalid_rename_or_merge_changes_nothing(store):
    before = store.threads()
    for method, arguments in (
        (store.rename_thread, (1, " ")),
        (store.rename_thread, (99, "Title")),
        (store.merge_threads, (1, 1)),
        (store.merge_threads, (1, 2, 99)),
    ):
        with pytest.raises(ParameterError):
            method(*arguments)
    assert store.threads() == before
