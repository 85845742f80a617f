import re

import pytest

from subtopic.exceptions import LLMError, ParameterError
from tests.meeting_series import EXAMPLES, add_turns, fill_store, find_item, rewrite_file

ACTION = "Ana Ruiz: I'll renew the TLS certificate for the gateway."


def find_suggestion(store, words):
    [suggestion] = [each for each in store.list_suggestions() if words in each.quote.text]
    return suggestion


@pytest.mark.parametrize("step", [1, -1])
def test_links_are_suggested_in_any_order_of_adding(tmp_path, step):
    store = fill_store(tmp_path, slice(None, None, step))
    suggestions = store.list_suggestions()
    reopened = {each.target for each in suggestions if each.kind == "reopening"}
    assert reopened == {find_item(store, "I propose we use Postgres")}
    assert "fix the barcode" in find_suggestion(store, "I fixed the barcode").target.text
    assert all(each.target.date < each.quote.date for each in suggestions)
    assert not [item for item in store.items() if item.reopens or item.status != "open"]


def test_confirmation_is_edit_and_dismissal_is_permanent(store, first_file, tmp_path):
    switch, fixed = find_suggestion(store, "switching"), find_suggestion(store, "I fixed")
    dismissed = [find_suggestion(store, words).id for words in ("Unfortunately", "I built")]
    reopener, action = store.confirm_suggestions(switch.id, fixed.id)
    assert (reopener.reopens, action.status) == (switch.target.id, "done")
    store.dismiss_suggestions(*dismissed)

    store.add(rewrite_file(first_file, ("Not well.", "Badly.")))
    store.add(rewrite_file(tmp_path / EXAMPLES[3].name, ("Hi, everyone.", "Hello.")))
    assert store.items(reopened=True) == [
        store.show(i).item for i in (switch.target.id, reopener.id)
    ]
    assert store.show(switch.target.id).item.reopened_by == reopener.id
    assert not [each for each in store.list_suggestions() if "I built" in each.quote.text]
    with pytest.raises(ParameterError, match=f"no pending suggestion S{fixed.id}"):
        store.dismiss_suggestions(fixed.id)
    assert store.confirm_suggestions(dismissed[1])[0].status == "done"


def test_suggestion_lapses_when_item_is_edited(store):
    store.set(find_item(store, "fix the barcode").id, status="done")
    store.set(find_item(store, "Unfortunately").id, reopens=None)
    store.set(find_item(store, "to Elasticsearch").id, status="dismissed")
    assert store.items(reopened=True) == []
    assert not [each for each in store.list_suggestions() if "barcode" in each.target.text]


def test_added_item_gets_suggestions(store):
    item = store.add_item(3, kind="decision", text="Drop Postgres full-text search instead")
    assert item.may_reopen == find_item(store, "I propose we use Postgres").id


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("I renewed the TLS certificate for the gateway yesterday.", 1),
        ("I haven't renewed the TLS certificate for the gateway.", 0),
        ("Have we renewed the TLS certificate for the gateway?", 0),
        ("I still need to renew the TLS certificate for the gateway.", 0),
        ("We discussed the TLS certificate for the gateway.", 0),
        ("I ordered the sandwiches for the party.", 0),
    ],
)
def test_only_report_of_same_action_suggests_completion(empty_store, sentence, expected):
    add_turns(empty_store, "2025-03-03", ACTION)
    add_turns(empty_store, "2025-03-10", "Bob Lee: Hello.", f"Ana Ruiz: {sentence}")
    assert len(empty_store.list_suggestions()) == expected


def test_procedural_wording_suggests_no_reopening(empty_store):
    for date in ("2025-03-03", "2025-03-10"):
        add_turns(empty_store, date, "Ana: We decided to go ahead, so thank you for joining.")
    assert empty_store.list_suggestions() == []


def add_with_llm(store, llm_server):
    add_turns(store, "2025-03-03", ACTION, "Bob Lee: We decided to host the wiki on Heroku.")
    turns = [
        "Bob Lee: We decided to host the wiki on our own server.",
        "Ana Ruiz: The gateway has a fresh TLS certificate.",
    ]
    add_turns(store, "2025-03-10", *turns, llm=llm_server.create_llm(max_retries=0))


def test_language_model_reviews_both_kinds(empty_store, llm_server):
    def build_response(request):
        # The store is not locked while the model answers.
        empty_store.set(1, owner="Ana Ruiz")
        return {"verdict": True, "unit": int("Earlier action" in request.data)}

    llm_server.set_responses(build_response)
    add_with_llm(empty_store, llm_server)
    suggestions = {(s.kind, s.quote.position, s.origin) for s in empty_store.list_suggestions()}
    assert suggestions == {("reopening", 0, "llm"), ("completion", 1, "llm")}
    assert len(llm_server.requests) == 2
    assert not any(re.search("wiki|TLS", each.instructions) for each in llm_server.requests)


@pytest.mark.parametrize(
    "response",
    [{"verdict": False, "unit": 0}, {"verdict": True, "unit": 7}, {"verdict": True, "unit": None}],
)
def test_rejected_or_uncited_link_is_dropped(empty_store, llm_server, response):
    llm_server.set_responses(response)
    add_with_llm(empty_store, llm_server)
    assert (len(llm_server.requests), empty_store.list_suggestions()) == (2, [])


@pytest.mark.parametrize("failure", [500, "not JSON", {"verdict": "yes"}])
def test_language_model_failure_leaves_store_unchanged(store, llm_server, failure):
    content = store.path.read_bytes()
    llm_server.set_responses({"verdict": True, "unit": 0}, failure)
    turns = [
        "Felix Okafor: I wrote the migration plan.",
        "Yuki Tanaka: I removed the old accounts.",
    ]
    with pytest.raises(LLMError):
        add_turns(store, "2025-04-01", *turns, llm=llm_server.create_llm(max_retries=0))
    assert store.path.read_bytes() == content
