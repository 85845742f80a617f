"""The report's chapter editor, used in Chromium."""

import json

import pytest
from playwright.sync_api import expect

import subtopic
from subtopic._utils.serialization import format_timestamp
from subtopic.cli import main
from subtopic.report.page import write_report


@pytest.fixture(scope="module")
def topics(garden):
    return subtopic.segment(subtopic.read(garden), count=4)


@pytest.fixture(scope="module")
def report(write_page, garden):
    return write_page("report", garden, "--count", 4)


@pytest.fixture
def original(topics):
    return [(topic.units.start, topic.title) for topic in topics]


def read_chapters(page):
    """Return each chapter's first unit and title, after checking that every view agrees."""
    strip, contents, headings, line_count = page.evaluate(
        """() => {
            const select = (selector) => [...document.querySelectorAll(selector)];
            const level = `[data-level=${document.documentElement.dataset.detail}]`;
            const getUnit = (link) => Number(link.getAttribute("href").slice(2));
            const getTitle = (element) => element.querySelector("span").textContent;
            const findFirstUnit = (heading) => select("#reader p > span").findIndex(
                (span) => heading.compareDocumentPosition(span) & Node.DOCUMENT_POSITION_FOLLOWING);
            return [
                select(`#topics ${level} a`).map((a) => [getUnit(a), a.textContent.trim()]),
                select(`nav ${level} a`).map((a) => [getUnit(a), getTitle(a)]),
                select(`h2${level}`).map((heading) => [findFirstUnit(heading), getTitle(heading)]),
                select(`.follows-edits path${level}`)[0].getAttribute("d").split("M").length - 1,
            ];
        }"""
    )
    assert strip == [[unit, f"{n}. {title}"] for n, (unit, title) in enumerate(contents, 1)]
    assert (headings, line_count) == (contents, len(contents) - 1)
    return list(map(tuple, contents))


def download_chapters(page, format_name, directory):
    page.select_option("#export-format", format_name)
    with page.expect_download() as download:
        page.click("#download")
    path = directory / download.value.suggested_filename
    download.value.save_as(path)
    return path


def test_edits_survive_a_reload_and_can_be_undone(open_page, report, original, markup_text):
    page, (start, _), states = open_page(report), original[1], [original]
    text = page.locator("#reader p > span").all_text_contents()

    def expect_chapters(*middle):
        states.append([original[0], *middle, *original[2:]])
        assert read_chapters(page) == states[-1]

    page.click(f"#u{start + 4}")
    page.fill("#chapter-title", markup_text)
    expect_chapters((start, markup_text))
    page.click("#move-here")
    expect_chapters((start + 4, markup_text))
    page.click("#move-earlier")
    expect_chapters((start + 3, markup_text))
    page.click("#merge")
    expect_chapters()
    assert page.locator("#reader p > span").all_text_contents() == text

    page.reload()
    for state in reversed(states):
        assert read_chapters(page) == state
        page.click("#undo", force=True)
    page.click("#redo")
    assert read_chapters(page) == states[1]
    assert page.evaluate("window.ran") is None
    page.click("#reset")
    assert read_chapters(page) == original


def test_each_level_keeps_its_own_edits(open_page, report, original):
    page = open_page(report)
    page.fill("#chapter-title", "Welcome")
    page.get_by_text("Fine", exact=True).click()
    assert len(read_chapters(page)) == 8
    expect(page.locator("#chapter-title")).not_to_have_value("Welcome")
    page.get_by_text("Normal", exact=True).click()
    assert read_chapters(page) == [(0, "Welcome"), *original[1:]]


def test_a_typed_start_moves_to_the_nearest_sentence_within_range(
    open_page, report, topics, original
):
    start, title = original[2]
    page = open_page(report, fragment=f"#u{start}")
    page.fill("#chapter-start", str(topics.document.times[start - 2, 0] + 0.1))
    page.keyboard.press("Enter")
    for text in ("59:00", "0:00", "soon"):
        page.fill("#chapter-start", text)
        page.keyboard.press("Enter")
        expect(page.locator("#editor-status")).to_contain_text(f'not "{text}"')
    assert read_chapters(page)[2] == (start - 2, title)


def test_editing_by_keyboard(open_page, report, original):
    page, start = open_page(report), original[1][0]
    page.locator("#reader").focus()
    for key in ["ArrowRight"] * (start + 2) + ["s"]:
        page.keyboard.press(key)
    page.keyboard.type("Q/A")
    for key in ("Escape", "ArrowRight", "m"):
        page.keyboard.press(key)
    assert read_chapters(page)[2] == (start + 3, "Q/A")
    for _ in range(3):
        page.keyboard.press("Control+z")
    assert read_chapters(page) == original


def test_editing_by_touch_on_a_phone(open_page, report, original, measure_overflow):
    page = open_page(report, width=360, height=740, has_touch=True, is_mobile=True)
    page.tap("#u1")
    expect(page.locator("#split")).to_be_in_viewport()
    page.tap("#split")
    page.keyboard.type("Rain")
    assert read_chapters(page) == [original[0], (1, "Rain"), *original[1:]]
    assert measure_overflow(page) <= 0


def test_exports_are_read_back_by_split(open_page, report, topics, tmp_path, capsys):
    page, unit = (
        open_page(report, permissions=["clipboard-read", "clipboard-write"]),
        topics.boundaries[0] + 5,
    )
    page.click(f"#u{unit}")
    page.click("#split")
    page.keyboard.type("A <b> at 10:30")
    list_path, json_path = (download_chapters(page, name, tmp_path) for name in ("txt", "json"))
    lines = list_path.read_text("utf-8")
    assert list_path.name == "garden-club.chapters.txt"
    assert f"{format_timestamp(topics.document.times[unit, 0])} A ‹b› at 10∶30\n" in lines
    for path in (list_path, json_path):
        assert main(["split", str(path), "--format", "youtube"]) == 0
        assert capsys.readouterr().out == lines

    assert main(["split", str(json_path), "--format", "json"]) == 0
    units = json.loads(capsys.readouterr().out)["source"]["units"]
    expected = [(unit.text, unit.speaker, unit.start_time) for unit in topics.document.units]
    assert [(unit["text"], unit["speaker"], unit["start_time"]) for unit in units] == expected

    page.select_option("#export-format", "txt")
    page.click("#copy")
    expect(page.locator("#editor-status")).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == lines


def test_a_list_that_youtube_would_ignore_gets_a_warning(open_page, report, tmp_path):
    page = open_page(report)
    page.click("#u1")
    page.click("#split")
    download_chapters(page, "txt", tmp_path)
    expect(page.locator("#editor-status")).to_contain_text("chapter 1 to last 10 seconds")


def test_prose_with_one_topic_is_split_and_exported(open_page, tmp_path, capsys):
    document = subtopic.Document.from_text("Bees make 🍯 honey. Rivers run dry.\n\nIt rains.")
    (tmp_path / "a.html").write_text(write_report(document, "Notes", count=1), "utf-8")
    page = open_page(tmp_path / "a.html")
    page.click("#u1")
    page.click("#split")
    page.keyboard.type("Water")
    assert read_chapters(page)[1] == (1, "Water")
    path = download_chapters(page, "json", tmp_path)
    assert main(["split", str(path), "--format", "markdown"]) == 0
    assert capsys.readouterr().out.endswith("honey.\n\n## Water\n\nRivers run dry.\n\nIt rains.\n")
