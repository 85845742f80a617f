"""Every item of the model-written meetings in examples/meetings, and no other."""

from pathlib import Path

import pytest

import subtopic
from subtopic.meetings.dates import apply_meeting_date

PATHS = sorted((Path(__file__).parents[3] / "examples" / "meetings").glob("*.txt"))
ACTIONS = [
    ("build the search index", "Felix Okafor", "2025-03-07"),
    ("collect the hundred slowest", "Yuki Tanaka", "2025-03-05"),
    ("fix the barcode crash", "Lena Brandt", "2025-03-12"),
    ("send a survey", "Noor Haddad", "2025-03-04"),
    ("roll out the search index", "Felix Okafor", "2025-03-13"),
    ("add the key check", "Yuki Tanaka", "2025-03-14"),
    ("refund the eleven customers", "Lena Brandt", "2025-03-10"),
    ("update the pager schedule", "Felix Okafor", "2025-03-17"),
    ("submit the Android app", "Lena Brandt", "2025-03-17"),
    ("write the release notes", "Yuki Tanaka", "2025-03-20"),
    ("set up the test databases", "Yuki Tanaka", "2025-03-31"),
    ("tell the support team", "Lena Brandt", "2025-03-18"),
    ("write the migration plan", "Felix Okafor", "2025-03-27"),
    ("get a quote", "Lena Brandt", "2025-03-31"),
    ("remove the old admin accounts", "Yuki Tanaka", "2025-03-24"),
    ("reply to the auditors", "Noor Haddad", "2025-04-04"),
]
CHAINS = [
    ("queries are timing out", "I propose we use Postgres", "build the search index"),
    ("Android app crashes", "postpone the mobile release", "fix the barcode crash"),
    ("charged twice", "ignore any payment webhook", "add the key check"),
    ("keep failing at random", "its own database", "set up the test databases"),
    ("can't handle Japanese", "from Postgres to Elasticsearch", "write the migration plan"),
    ("former staff still have", "require single sign-on", "remove the old admin accounts"),
]


@pytest.fixture(scope="module")
def meetings():
    return [subtopic.minutes(apply_meeting_date(subtopic.read(path), path)).items for path in PATHS]


def test_every_action_has_its_owner_and_date(meetings):
    actions = [item for items in meetings for item in items if item.kind == "action"]
    assert [(item.owner, str(item.due_date)) for item in actions] == [row[1:] for row in ACTIONS]
    assert all(text in item.text for item, (text, *_) in zip(actions, ACTIONS, strict=True))


def test_no_other_decisions_issues_or_reopenings_are_found(meetings):
    items = [item for items in meetings for item in items]
    # The length of on-call shifts is a borderline issue.
    assert [item.kind for item in items].count("issue") <= len(CHAINS) + 1
    # The length of on-call shifts is decided too.
    assert [item.kind for item in items].count("decision") == len(CHAINS) + 1
    assert all(item.reopens is None for item in items)


@pytest.mark.parametrize(("issue", "decision", "action"), CHAINS)
def test_decision_links_its_issue_and_its_action(meetings, issue, decision, action):
    [(items, item)] = [(each, item) for each in meetings for item in each if decision in item.text]
    assert issue in items[item.answers].text
    assert action in items[item.actions[0]].text
