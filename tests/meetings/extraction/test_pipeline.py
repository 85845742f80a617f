from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import subtopic

SAMPLES = sorted(
    path.name
    for path in (Path(__file__).parents[2] / "inputs").iterdir()
    if path.is_file() and path.stem not in ("README", "expected", "gutenberg_style")
)


def extract_items(*turns):
    """Return the items of a meeting whose turns are `Name: text`."""
    speakers, texts = zip(*(turn.split(": ", 1) for turn in turns), strict=True)
    return subtopic.minutes(subtopic.Document.from_units(texts, speakers)).items


def get_kinds(items):
    return [item.kind for item in items]


@pytest.mark.parametrize("name", SAMPLES)
def test_every_format_gives_the_three_items(inputs, name):
    document = subtopic.read(inputs / name)
    items = subtopic.minutes(document, date=date(2025, 3, 4)).items

    def find_item(kind, text):
        [item] = [item for item in items if item.kind == kind and text in item.text.lower()]
        return item

    find_item("issue", "backup has failed")
    find_item("decision", "single form layout")
    action = find_item("action", "email the interview schedule")
    assert action.owner == document.units[action.units[0]].speaker
    assert (action.due.lower(), action.due_date) == ("by thursday", date(2025, 3, 6))
    assert len(items) <= 5


def test_an_acceptance_comes_with_what_was_proposed():
    [item] = extract_items(
        "Ana: I suggest we move the launch to October.",
        "Ben: The venue is free then.",
        "Cy: Yes, let's do that.",
    )
    assert (item.kind, item.units, item.speaker) == ("decision", [2, 0], "Cy")
    assert item.text == "I suggest we move the launch to October. … Let's do that."


@pytest.mark.parametrize(
    "text",
    [
        "Have we decided to use Redis for the cache?",
        "Shall we use Redis for the cache?",
        "If we decided to use Redis, we would need a new server.",
        "Suppose we go with Redis for the cache.",
        "We haven't decided to use Redis for the cache.",
        "Nothing is settled about the cache yet.",
        "As we agreed last week, we'll use Redis for the cache.",
        "Last month we decided to use Redis for the cache.",
        "Let's move on to the cache.",
    ],
)
def test_question_hypothesis_or_report_is_no_decision(text):
    assert "decision" not in get_kinds(extract_items("Ben: Good morning.", f"Ana: {text}"))


@pytest.mark.parametrize(
    "text",
    [
        "We decided not to use Redis for the cache.",
        "We have decided to drop the feature that we added last year.",
        "If there are no objections, we'll go with Redis for the cache.",
    ],
)
def test_negated_or_conditional_decision_counts(text):
    assert get_kinds(extract_items("Ben: Good morning.", f"Ana: {text}")) == ["decision"]


def test_a_restatement_is_more_evidence_and_a_reversal_reopens():
    first, second = extract_items(
        "Ana: We've decided to use Redis for the session cache.",
        "Ben: The licence is free.",
        "Ana: So we're going with Redis for the session cache.",
        "Ben: Memcached is already installed.",
        "Ana: Okay, we'll use Memcached for the session cache instead.",
    )
    assert sorted(first.units) == [0, 2]
    assert (first.reopens, second.reopens) == (None, 0)


def test_a_request_and_its_acceptance_are_one_action():
    [item] = extract_items("Ana: Can you update the runbook?", "Ben: Sure, I'll do it by Friday.")
    assert (item.owner, item.due, sorted(item.units)) == ("Ben", "by Friday", [0, 1])


def test_a_refused_request_goes_to_whoever_takes_it():
    request = "Ana: Ben, can you update the runbook?"
    assert extract_items(request, "Ben: Sorry, I can't this week.") == []
    [item] = extract_items(request, "Ben: Sorry, I can't this week.", "Cy: I'll take it.")
    assert (item.owner, item.due) == ("Cy", None)


def test_a_delivery_date_belongs_to_the_task_before_it():
    [item] = extract_items(
        "Ana: Ben, can you take the billing fix?", "Ben: Yeah, I'll have a patch up by Friday."
    )
    assert (item.owner, item.due) == ("Ben", "by Friday")


def test_later_commitment_keeps_an_earlier_deadline():
    items = extract_items(
        "Ana: Ben is going to resize the cluster on Thursday.",
        "Cy: The parser is the last piece of the upgrade.",
        "Cy: It has an old dependency that needs a patch.",
        "Ben: I'll do it next week.",
    )
    actions = [item for item in items if item.kind == "action"]
    assert [item.due for item in actions] == ["on Thursday", "next week"]
    assert "resize" not in actions[1].text


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Uploads are timing out for accounts with more than fifty projects.", 1),
        ("We're getting a lot of 502s from the edge.", 1),
        ("The site was down for an hour. The certificate expired and nothing alerted us.", 1),
        ("The build is broken. Also, the dashboard keeps crashing.", 2),
        ("I fixed the login crash on Tuesday.", 0),
        ("I fixed the login crash, but the export is still failing.", 1),
        ("Remember, we agreed nobody copies production data to staging.", 0),
    ],
)
def test_issue_count(text, count):
    assert get_kinds(extract_items("Ben: Good morning.", f"Ana: {text}")).count("issue") == count


def test_running_the_call_is_no_action():
    assert extract_items("Ben: Thanks, all.", "Ana: I'm going to stop the recording.") == []


def test_two_peoples_chat_messages_do_not_run_together():
    *_, item = extract_items(
        "bo: the build has been broken since monday", "tess: i'll fix it today"
    )
    assert item.text == "the build has been broken since monday — i'll fix it today"


def test_two_people_who_promise_the_same_have_an_action_each():
    items = extract_items(
        "Ana: I'll review the draft by Friday.", "Ben: I'll review the draft today."
    )
    assert [(item.owner, item.due) for item in items] == [("Ana", "by Friday"), ("Ben", "today")]


def test_one_turn_may_hold_several_linked_items():
    issue, decision, action = extract_items(
        "Ana: The problem is that the printer keeps jamming. We've decided to replace the printer."
        " I'll order a new printer tomorrow."
    )
    assert issue.units == decision.units == action.units == [0]
    assert (decision.answers, decision.actions) == (0, [2])


def test_markers_count_without_their_marker():
    notes = """Notes from the call

RESOLVED: Blue for the header.

ACTION: Ingrid to check the contrast by 2025-03-07

TODO(omar): alt text for the logo

ISSUE: Font licence

PROPOSAL: Green for the footer.

Blockers: none

## Action items

- Budget sign-off @lee
"""
    items = subtopic.minutes(notes).items
    assert [(item.kind, item.owner, item.confidence) for item in items] == [
        ("decision", None, 1),
        ("action", "Ingrid", 1),
        ("action", "omar", 1),
        ("issue", None, 1),
        ("action", "lee", 1),
    ]
    assert items[0].text == "Blue for the header."
    assert items[1].due_date == date(2025, 3, 7)


@pytest.mark.parametrize(
    "text",
    [
        "Hemos decidido usar el formulario simple. Yo enviaré el horario el jueves.",
        "Wir haben entschieden, das Formular zu verwenden. Ich schicke den Plan bis Donnerstag.",
        "We hebben besloten het formulier te gebruiken. Ik stuur het schema voor donderdag.",
        "我们决定使用单页表单。我会在周四之前发送时间表。",
    ],
)
def test_another_language_is_refused(text):
    with pytest.raises(ValueError, match="not English"):
        subtopic.minutes(text)


def test_terse_english_is_not_refused():
    assert get_kinds(subtopic.minutes("TODO: fix login").items) == ["action"]


def test_blank_text_has_no_minutes():
    result = subtopic.minutes(subtopic.Document.from_text(" \n"))
    assert result.topics == result.items == []


PIECES = ["", " ", "I'll fix it.", "Agreed.", "TODO", "um, uh", "\ud800", "[SEP]", "by Friday", "?"]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=3).map(" ".join), max_size=8))
def test_evidence_always_points_into_the_document(units):
    result = subtopic.minutes(subtopic.Document.from_units(units))
    assert [item for topic in result.topics for item in topic.items] == result.items
    for item in result.items:
        assert 0 < item.confidence <= 1
        assert all(units[unit].strip() for unit in item.units)


def test_in_disfluent_speech_a_commitment_with_a_deadline_still_counts():
    talk = ["Ana: Um, yeah, so uh that's the uh the second slide,", "Ben: Mm-hmm, uh, okay."] * 40
    items = extract_items(*talk, "Ben: Um, I'll uh email the vendor by Friday.", *talk)
    assert [(i.owner, i.due) for i in items if i.kind == "action"] == [("Ben", "by Friday")]


def test_given_topics_and_titles_are_kept():
    topics = subtopic.segment("The cache is cold. We've decided to use Redis for it.", count=2)
    result = subtopic.minutes(topics.retitled(lambda segment: f"At {segment.start}"))
    assert [item.topic for item in result.items if item.kind == "decision"] == ["At 19"]


def test_path_is_refused():
    with pytest.raises(TypeError, match=r"subtopic\.read"):
        subtopic.minutes(Path("meeting.txt"))


@pytest.mark.parametrize(
    "text",
    ["It doesn't seem like there are any issues with the build.", "I'll give it a few minutes."],
)
def test_absent_problem_or_chairing_is_no_item(text):
    assert extract_items("Ben: Good morning.", f"Ana: {text}") == []
