"""The report, used in Chromium."""

import json
import re
import threading
import wave
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

import subtopic
from subtopic.report.page import MediaLink, write_report

TILES = "#topics .strip a:visible"
CURRENT = "#topics .strip a[aria-current]"


@pytest.fixture(scope="module")
def report(write_page, garden):
    return write_page("report", garden, "--count", 6)


@pytest.fixture(scope="module")
def topics(garden):
    return subtopic.segment(subtopic.read(garden), count=6)


def click_tile(page, index):
    page.locator(TILES).nth(index).locator("rect").first.click(force=True)


def write_silence(path, seconds):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
        file.writeframes(b"\x80" * 8000 * seconds)
    return path


def expect_player_time(page, seconds):
    page.wait_for_function(
        "seconds => Math.abs(document.querySelector('#player').currentTime - seconds) < 0.01",
        arg=seconds,
    )


def test_the_whole_text_is_there_with_speakers_and_times(open_page, report, topics):
    page = open_page(report)
    texts = page.locator("#reader p > span").all_text_contents()
    assert [text.strip() for text in texts] == [unit.text for unit in topics.document.units]
    assert page.locator("#reader cite").first.text_content() == "Noor 00:02"
    assert page.locator(f"{TILES} title").all_text_contents() == [
        f"{number}. {topic.title}" for number, topic in enumerate(topics, 1)
    ]


def test_a_tile_or_its_title_leads_to_the_text(open_page, report, topics):
    page = open_page(report)
    expect(page.locator(f"#u{topics.boundaries[3]}")).not_to_be_in_viewport()
    click_tile(page, 4)
    expect(page.locator(f"#u{topics.boundaries[3]}")).to_be_in_viewport()
    page.locator("#topics .strip span:visible", has_text=topics[1].title).first.click()
    expect(page.locator(f"#u{topics.boundaries[0]}")).to_be_in_viewport()


def test_the_text_leads_to_its_tile(open_page, report, topics):
    page = open_page(report)
    page.locator(f"#u{topics[3].units[-1]}").dispatch_event("click")
    expect(page.locator(CURRENT)).to_have_attribute("href", f"#u{topics[3].units.start}")
    page.hover("#reader")
    page.mouse.wheel(0, 100_000)
    expect(page.locator(CURRENT)).to_have_attribute("href", f"#u{topics[-1].units.start}")


def test_a_click_on_a_chart_goes_to_that_time(open_page, report, topics):
    page, times = open_page(report), topics.document.times
    chart = page.get_by_role("group", name="Evidence: fast")
    fraction = (times[50].mean() - times.min()) / (times.max() - times.min())
    chart.click(position={"x": fraction * chart.bounding_box()["width"], "y": 10})
    expect(page.locator(".selected")).to_have_id("u50")
    expect(page.locator(".selected")).to_be_in_viewport()


def test_items_are_marked_on_the_chart_and_in_the_text(open_page, report, topics):
    page, items = open_page(report), subtopic.minutes(topics).items
    markers = page.get_by_role("group", name="Decisions, actions and issues").locator("a")
    expect(markers).to_have_count(len(items))
    markers.last.click()
    expect(page.locator(".selected")).to_have_id(f"u{items[-1].units[0]}")
    expect(page.locator(".selected + mark")).to_contain_text(items[-1].kind.capitalize())


def test_the_switch_changes_every_view_and_keeps_the_position(open_page, report, topics):
    page = open_page(report, fragment="#u70")
    for level, count in (("Coarse", 3), ("Fine", 12), ("Normal", 6)):
        page.get_by_text(level, exact=True).click()
        expect(page.locator(TILES)).to_have_count(count)
        expect(page.locator("nav a:visible")).to_have_count(count)
        assert page.locator("#dotplot path:visible").get_attribute("d").count("M") == count
        expect(page.locator("#u70")).to_be_in_viewport()


def test_search_shades_each_topic_by_its_hits_for_each_term(open_page, report, topics):
    page = open_page(report)
    page.fill("#search", 'BEE, "water bill" (.*')
    expect(page.locator("#hits .lane")).to_have_count(3)
    for row, term in enumerate(["bee", "water bill", "(.*"]):
        hits = [len(re.findall(rf"(?i)\b{re.escape(term)}", topic.text)) for topic in topics]
        cells = page.locator("#hits .cells").nth(row).locator("a")
        assert cells.evaluate_all("cells => cells.map(cell => cell.title)") == [
            f"{count} in topic {number}" for number, count in enumerate(hits, 1) if count
        ]
    page.fill("#search", "the")
    expect(page.locator("#hits .lane")).to_have_count(1)
    shades = page.locator("#hits a").evaluate_all(
        "cells => cells.map(cell => [cell.text, getComputedStyle(cell).backgroundColor])"
    )
    assert len(dict(shades)) == len(set(dict(shades).values())) > 1
    page.fill("#search", "")
    expect(page.locator("#hits .lane")).to_have_count(0)


def test_the_keyboard_reaches_everything(open_page, report, topics):
    page = open_page(report)
    keys = page.keyboard
    keys.press("/")
    keys.type("raffle")
    keys.press("Enter")
    expect(page.locator(".selected")).to_contain_text("raffle")
    expect(page.locator(".selected")).to_be_in_viewport()
    for key in ("Tab", "Tab", "Tab", "ArrowLeft"):
        keys.press(key)
    expect(page.locator(TILES)).to_have_count(3)
    for key in ("ArrowRight", "Tab", "Enter"):
        keys.press(key)
    expect(page.locator("#theme")).to_have_attribute("aria-pressed", "true")
    page.locator("#download").focus()
    for key in ("Tab", "Home", "ArrowRight", "ArrowRight", "Enter"):
        keys.press(key)
    expect(page.locator(".selected")).to_have_id(f"u{topics.boundaries[1]}")
    expect(page.locator(".selected")).to_be_in_viewport()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_theme_follows_the_system_until_it_is_switched(open_page, report, scheme):
    page = open_page(report, color_scheme=scheme)
    backgrounds = {"light": "rgb(255, 255, 255)", "dark": "rgb(23, 25, 30)"}
    expect(page.locator("html")).to_have_css("background-color", backgrounds.pop(scheme))
    page.click("#theme")
    expect(page.locator("html")).to_have_css("background-color", *backgrounds.values())


def test_it_fits_a_phone(open_page, write_page, garden, topics, measure_overflow):
    path = write_page("report", garden, "--count", 6, "--method", "fast", "--method", "c99")
    page = open_page(path, width=320, height=640, has_touch=True)
    assert measure_overflow(page) <= 0
    page.locator("nav a:visible").last.tap()
    expect(page.locator(f"#u{topics.boundaries[-1]}")).to_be_in_viewport()


def test_the_comparison_has_the_error_figures(open_page, write_page, garden, tmp_path):
    document, reference = subtopic.read(garden), [10, 30, 60]
    (tmp_path / "gold.json").write_text(json.dumps(reference))
    methods = ("--method", "fast", "--method", "texttiling")
    page = open_page(write_page("report", garden, *methods, "--reference", tmp_path / "gold.json"))
    for level in ("normal", "fine"):
        page.get_by_text(level.capitalize(), exact=True).click()
        comparison = page.locator(".comparison:visible")
        assert comparison.locator(".names").all_inner_texts() == ["reference", "fast", "texttiling"]
        for row, method in enumerate(["fast", "texttiling"], 1):
            boundaries = subtopic.segment(document, method, detail=level).boundaries
            links = comparison.locator(".strip").nth(row).locator("a")
            targets = links.evaluate_all("links => links.map(link => link.href.baseVal)")
            assert targets == [f"#u{unit}" for unit in [0, *boundaries]]
            errors = [
                f"{100 * measure(reference, boundaries, len(document.units)):.1f}"
                for measure in (subtopic.metrics.pk, subtopic.metrics.windowdiff)
            ]
            assert (
                comparison.locator("tr").nth(row + 1).locator("td").all_inner_texts()[1:3] == errors
            )


def test_the_player_jumps_to_the_topic(open_page, write_page, garden, topics, tmp_path):
    recording = tmp_path / "club #1 100%.wav"
    write_silence(recording, 520)
    page = open_page(write_page("report", garden, "--count", 6, "--media", recording), recording)
    player = page.locator("audio")
    expect(player).to_have_js_property("readyState", 4)
    click_tile(page, 3)
    assert player.evaluate("p => p.currentTime") == pytest.approx(topics[3].start_time, abs=0.01)
    player.evaluate(
        "(p, index) => { p.currentTime = index; return p.play() }", topics[-1].start_time
    )
    expect(page.locator(CURRENT)).to_have_attribute("href", f"#u{topics[-1].units.start}")


def test_a_recording_that_cannot_be_played_is_named(open_page, write_page, garden, tmp_path):
    recording = tmp_path / "empty.mp4"
    recording.write_bytes(b"not a film")
    page = open_page(write_page("report", garden, "--media", recording), recording)
    expect(page.get_by_role("alert")).to_contain_text("empty.mp4")


def test_a_recording_that_is_too_short_is_reported(open_page, write_page, garden, tmp_path):
    recording = write_silence(tmp_path / "short.wav", 60)
    page = open_page(write_page("report", garden, "--count", 6, "--media", recording), recording)
    expect(page.get_by_role("alert")).to_contain_text("too short: it ends at 01:00")
    click_tile(page, 5)
    expect(page.get_by_role("alert")).to_contain_text("so it cannot play")


def test_the_player_jumps_on_a_server_without_range_requests(browser, garden, topics, tmp_path):
    write_silence(tmp_path / "a.wav", 520)
    html = write_report(topics.document, "", count=6, media=MediaLink("a.wav", False))
    (tmp_path / "index.html").write_text(html, "utf-8")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, browser.new_page() as page:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            page.goto(f"http://127.0.0.1:{server.server_port}/")
            # The message about the download moves the tiles while it is shown.
            expect(page.locator("#player")).to_have_attribute("src", re.compile("^blob:"))
            expect(page.get_by_role("alert")).to_be_hidden()
            click_tile(page, 4)
            expect_player_time(page, topics[4].start_time)
        finally:
            server.shutdown()


def test_an_items_tag_selects_its_sentence_and_moves_the_player(
    open_page, write_page, garden, topics, tmp_path
):
    recording = write_silence(tmp_path / "a.wav", 520)
    page = open_page(write_page("report", garden, "--media", recording), recording)
    tag = page.locator("#reader span + span + mark").first
    unit = int(tag.evaluate("tag => tag.previousElementSibling.id")[1:])
    tag.click()
    expect(page.locator(".selected")).to_have_id(f"u{unit}")
    expect_player_time(page, topics.document.times[unit, 0])


@pytest.mark.parametrize("width", [1440, 390])
def test_each_of_several_close_markers_opens_its_own_item(open_page, tmp_path, width):
    actions = [f"Action item: Ann will order the {word}." for word in ("pipe", "seed", "honey")]
    units = ["It rained."] * 5 + actions + ["It rained."] * 5
    times = [(start, start + 3) for start in [*range(0, 36, 3), 2100]]
    document = subtopic.Document.from_units(units, ["Bo"] * len(units), times)
    (tmp_path / "a.html").write_text(write_report(document, ""), "utf-8")
    page = open_page(tmp_path / "a.html", width=width)
    markers = page.get_by_role("group", name="Decisions, actions and issues").locator("circle")
    expect(markers).to_have_count(3)
    page.click("#items summary")
    for index in range(3):
        markers.nth(index).click(force=True)
        expect(page.locator(".selected")).to_have_id(f"u{5 + index}")
    for index in range(3):
        page.locator("#items a").nth(index).click()
        expect(page.locator(".selected")).to_have_id(f"u{5 + index}")


def test_reload_and_back_restore_the_position_level_and_theme(open_page, report, topics):
    page = open_page(report)
    click_tile(page, 4)
    page.get_by_text("Fine", exact=True).click()
    page.click("#theme")
    page.reload()
    assert page.url.endswith(f"#u{topics.boundaries[3]}&level=fine")
    expect(page.locator(TILES)).to_have_count(12)
    expect(page.locator(f"#u{topics.boundaries[3]}")).to_be_in_viewport()
    expect(page.locator("#theme")).to_have_attribute("aria-pressed", "true")
    page.go_back()
    expect(page.locator(TILES)).to_have_count(6)
    page.go_back()
    expect(page.locator("#u0")).to_be_in_viewport()

    page.hover("#reader")
    page.mouse.wheel(0, 2500)
    page.wait_for_url(re.compile(r"#u[1-9]\d$"))
    page.reload()
    expect(page.locator(".selected")).to_be_in_viewport()


def test_unquoted_words_are_a_phrase_or_else_terms_without_stop_words(open_page, report):
    page = open_page(report)
    page.fill("#search", "look at the bill")
    expect(page.locator("#hit-counter")).to_have_text("1 hit")
    page.fill("#search", "pipe of the bees")
    expect(page.locator("#hits .names span")).to_have_text(["pipe", "bees"])


def test_search_buttons_step_through_the_hits(open_page, report, topics):
    page, count = open_page(report), topics.document.text.count("pipe")
    page.fill("#search", "pipe")
    for name, number in [("Next", 1), ("Next", 2), ("Previous", 1), ("Previous", count)]:
        page.get_by_role("button", name=f"{name} hit").click()
        expect(page.locator("#hit-counter")).to_have_text(f"{number} of {count}")
        expect(page.locator(".selected")).to_contain_text("pipe")


def test_a_dense_comparison_is_zoomed_and_f1_has_a_tolerance(open_page, topics, tmp_path):
    path, document = tmp_path / "a.html", topics.document
    reference = [boundary + 1 for boundary in topics.boundaries]
    path.write_text(write_report(document, "", count=6, reference=reference), "utf-8")
    comparison = open_page(path).locator(".comparison:visible")
    expect(comparison.locator("td").last).to_have_text("100.0")
    expect(comparison).to_contain_text("tolerance")

    reference = list(range(1, len(document.units)))
    path.write_text(write_report(document, "", count=6, reference=reference), "utf-8")
    page = open_page(path)
    expect(page.get_by_label("Zoom")).to_be_visible()
    strip = page.locator(".comparison:visible .strip").first
    assert strip.bounding_box()["width"] / len(reference) > 20


def test_input_stays_text(open_page, markup_text, tmp_path, measure_overflow):
    units = [
        f"{markup_text} We decided to use it.",
        f"Action: I will fix {markup_text}",
        "x" * 500,
    ] * 3
    document = subtopic.Document.from_units(units, [markup_text, "Ann", "Bo"] * 3)
    path = tmp_path / "page.html"
    path.write_text(write_report(document, markup_text, count=3), "utf-8")
    page = open_page(path, width=390)
    page.fill("#search", "<img")
    expect(page.locator("#hits .names")).to_contain_text("<img")
    assert page.title() == f"{markup_text} · Subtopic"
    assert page.locator("#u0").text_content().strip() == units[0]
    assert page.locator("cite").first.text_content() == markup_text
    assert (page.locator("script").count(), page.locator("img").count()) == (2, 0)
    assert page.evaluate("window.ran") is None
    assert measure_overflow(page) <= 0


def test_ten_thousand_units_stay_small_and_usable(open_page, topics, tmp_path):
    sizes = []
    for length in (1_000, 10_000):
        units = [
            topics.document.units[index % len(topics.document.units)] for index in range(length)
        ]
        document = subtopic.Document.from_units([unit.text for unit in units])
        page = write_report(document, "Long", count=length // 50)
        sizes.append((tmp_path / "page.html").write_bytes(page.encode()))
    assert sizes[1] < min(5_000_000, 11 * sizes[0])

    page = open_page(tmp_path / "page.html")
    expect(page.locator(TILES).last).not_to_be_in_viewport()
    page.locator("nav [data-level=normal] a").nth(150).click()
    expect(page.locator(".selected")).to_be_in_viewport()
    expect(page.locator(CURRENT)).to_be_in_viewport()

    page.locator(CURRENT).focus()
    page.keyboard.press("End")
    expect(page.locator(TILES).last).to_be_in_viewport()
    expect(page.locator("#overview")).to_have_js_property("scrollLeft", 0)

    # A drag moves the view, and not the selected_id.
    selected_id = page.locator(".selected").get_attribute("id")
    before = page.locator(CURRENT).bounding_box()["x"]
    ruler = page.locator(".ruler .plot:visible")
    ruler.drag_to(ruler, source_position={"x": 200, "y": 9}, target_position={"x": 300, "y": 9})
    assert page.locator(CURRENT).bounding_box()["x"] == pytest.approx(before + 100, abs=1)
    expect(page.locator(".selected")).to_have_id(selected_id)
