"""`subtopic track report`, used in Chromium."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect

import subtopic
from subtopic.cli import main
from tests.meeting_series import add_turns, fill_store, find_item

PHONE = {"width": 390, "height": 700}


@pytest.fixture
def store(tmp_path):
    return fill_store(tmp_path)


@pytest.fixture
def empty_store(tmp_path):
    return subtopic.Store(tmp_path / "new.db")


@pytest.fixture
def open_tracker(open_page, write_page):
    return lambda store, **size: open_page(
        write_page("track", "report", "--db", store.path), **size
    )


def measure_gaps(page):
    script = "marks => marks.map(mark => Math.round(mark.getBoundingClientRect().x))"
    offsets = sorted(set(page.locator("#timeline a").evaluate_all(script)))
    return [right - left for left, right in pairwise(offsets)]


def test_each_thread_has_mark_for_each_meeting(open_tracker, store):
    page = open_tracker(store)
    segments = {
        f"t{thread.id}-m{segment.meeting_id}": segment
        for thread in store.threads()
        for segment in store.history(thread.id)
    }
    expect(page.locator("#timeline a")).to_have_count(len(segments))
    for target, segment in segments.items():
        page.click(f"#timeline a[href='#{target}']")
        expect(page.locator(f"#{target} h3")).to_be_in_viewport()
        expect(page.locator(f"#{target} h3")).to_contain_text(segment.meeting)
        for item in segment.items:
            expect(page.locator(f"#item{item.id} blockquote")).to_be_visible()


def test_distant_or_equal_dates_do_not_collapse_timeline(open_tracker, empty_store):
    dates = ["2015-01-01", "2025-03-03", "2025-03-03", "2025-03-10", "2025-03-17", "2025-03-31"]
    for number, date in enumerate(dates):
        add_turns(empty_store, date, f"Ana: The budget is {number}.", keep_both=True)
    decade, same_day, week, next_week, fortnight = measure_gaps(open_tracker(empty_store, **PHONE))
    assert 24 <= same_day < week == pytest.approx(next_week, abs=1)
    assert week < fortnight < decade
    add_turns(empty_store, None, "Ana: We decided to paint the shed.")
    gaps = measure_gaps(open_tracker(empty_store))
    assert gaps == pytest.approx([gaps[0]] * len(dates), abs=1)


def test_reopening_is_suggestion_until_confirmed(open_tracker, store):
    decision, reopener = find_item(store, "I propose"), find_item(store, "to Elasticsearch")
    page = open_tracker(store)
    expect(page.locator("#reopened a")).to_have_count(0)
    page.click(f"#suggestions a[href='#item{reopener.id}']")
    expect(page.locator(":target")).to_contain_text(f"May reopen decision {decision.id}")
    expect(page.locator("#suggestions")).to_contain_text("I fixed the barcode crash")

    store.confirm_suggestions(store.show(reopener.id).suggestions[0].id)
    page = open_tracker(store)
    for item in (reopener, decision):
        page.click(f"#reopened a[href='#item{item.id}']")
        expect(page.locator(":target blockquote").get_by_text(item.text)).to_be_in_viewport()


def test_only_open_actions_are_listed_by_owner(open_tracker, store):
    done, dismissed, unowned, *_ = store.items(kind="action")
    store.set(done.id, status="done")
    store.set(dismissed.id, status="dismissed")
    store.set(unowned.id, owner=None)
    page = open_tracker(store)
    listed = page.locator("#owners a").evaluate_all(
        "links => links.map(a => [a.hash, a.closest('.card').querySelector('bdi').textContent])"
    )
    actions = store.items(kind="action", status="open")
    assert dict(listed) == {f"#item{each.id}": each.owner or "No owner" for each in actions}
    assert listed[-1][1] == "No owner"
    expect(page.locator(f"#item{dismissed.id}")).to_have_count(0)


def test_spellings_are_pooled_and_anonymous_labels_are_not(open_tracker, empty_store):
    first = ["Speaker A: I'll book the room.", "felix okafor: I'll call the bank."]
    second = ["Speaker A: I'll paint the shed.", "Felix Okafor: I'll order new chairs."]
    add_turns(empty_store, "2025-03-03", *first, name="Board")
    add_turns(empty_store, "2025-03-04", *second, name="Club")
    expect(open_tracker(empty_store).locator("#owners h3")).to_have_text(
        [
            "Felix Okafor 2",
            "Speaker A in Board (2025-03-03) · 1",
            "Speaker A in Club (2025-03-04) · 1",
        ]
    )


@pytest.mark.parametrize("size", [{}, PHONE])
def test_keyboard_returns_from_evidence_in_one_step(open_tracker, store, size):
    page = open_tracker(store, **size)
    link = page.locator("#owners a").nth(2)
    link.focus()
    page.keyboard.press("Enter")
    expect(page.locator(":target blockquote")).to_be_in_viewport()
    page.keyboard.press("Escape")
    expect(link).to_be_focused()
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Back to the list").press("Enter")
    expect(link).to_be_focused()
    expect(link).to_be_in_viewport()


@pytest.mark.parametrize("size", [{}, PHONE])
def test_meeting_name_and_date_stay_in_view(open_tracker, empty_store, size):
    turns = [f"Ana: I'll check invoice {number}." for number in range(100, 140)]
    add_turns(empty_store, "2025-03-03", *turns, name="Audit")
    page = open_tracker(empty_store, **size)
    page.click("#owners a[href='#item30']")
    heading, card = page.locator(".banner h3"), page.locator("#item30 h4")
    expect(heading).to_have_text("Audit (2025-03-03)")
    expect(heading).to_be_in_viewport()
    expect(card).to_be_in_viewport()
    assert heading.bounding_box()["y"] + 16 < card.bounding_box()["y"]


def test_phone_shows_actions_first_and_wraps_deadlines(open_tracker, store, measure_overflow):
    due = "as soon as the auditors have countersigned the report on the admin console"
    item = store.add_item(1, kind="action", text="Archive it", owner="Ada", due=due)
    page = open_tracker(store, **PHONE)
    link = page.locator(f"#owners a[href='#item{item.id}']")
    expect(link).to_be_in_viewport(ratio=1)
    assert link.evaluate("link => link.scrollWidth <= link.clientWidth")
    assert page.locator("#overview").bounding_box()["height"] > 0.8 * PHONE["height"]
    assert measure_overflow(page) <= 0


def test_stored_text_is_not_markup(open_tracker, store, markup_text, measure_overflow):
    add_turns(store, None, f"{markup_text}: We decided to use {markup_text}", name=markup_text)
    store.rename_thread(1, markup_text)
    item = store.add_item(1, kind="action", text=markup_text, owner=markup_text, due=markup_text)
    page = open_tracker(store, width=320)
    assert measure_overflow(page) <= 0
    page.click(f"#owners a[href='#item{item.id}']")
    expect(page.locator(":target h4")).to_have_text(markup_text)
    expect(page.locator(":target blockquote")).to_contain_text("no evidence")
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)
    assert measure_overflow(page) <= 0


def test_empty_store_gives_page(open_tracker, store):
    store.remove(*(meeting.id for meeting in store.meetings()))
    expect(open_tracker(store).locator("header")).to_contain_text("0 meetings")


def test_store_is_neither_created_nor_overwritten(store, tmp_path, capsys):
    content, missing = store.path.read_bytes(), tmp_path / "missing.db"
    assert main(["track", "report", "--db", str(store.path), "-o", str(store.path)]) == 1
    assert main(["track", "report", "--db", str(missing), "-o", str(tmp_path / "a.html")]) == 1
    assert len(capsys.readouterr().err.splitlines()) == 2
    assert [path.read_bytes() for path in tmp_path.glob("*.db")] == [content]
