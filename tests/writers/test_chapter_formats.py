import json
import re
import shutil
import subprocess
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from subtopic import Document, outline, read, segment
from subtopic.readers import read_bytes
from subtopic.segmentation.constraints import Constraints
from subtopic.writers import FORMATS
from subtopic.writers.chapters import Chapters
from subtopic.writers.youtube import apply_youtube_rules

TITLES = ["Q&A <b> --> a=b; #1\\", "[red]x[/] *é* `c` at 10:30", "Two\nlines \x1b[31m\u202e"]
SANITIZED_TITLES = [*TITLES[:2], "Two lines \ufffd[31m\ufffd"]


@pytest.fixture(scope="module")
def markup_chapters(inputs, expected):
    """The sample meeting's reference topics, titled with markup."""
    document = read(inputs / "zoom.vtt")
    start_times = [topic["start"] for topic in expected["topics"]]
    boundaries = document.times[:, 0].searchsorted(start_times[1:]).tolist()
    chapters = Chapters.of(replace(segment(document), boundaries=boundaries))
    topics = [replace(c, title=title) for c, title in zip(chapters.topics, TITLES, strict=True)]
    return replace(chapters, topics=topics)


def render_blocks(markdown):
    """Return each block's tag and text, having checked that none has markup but links and bold."""
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(markdown)
    blocks = []
    for opening, token in pairwise(tokens):
        if token.type == "inline":
            assert {child.tag for child in token.children} <= {"", "a", "strong"}
            assert "html_inline" not in {child.type for child in token.children}
            blocks.append((opening.tag, "".join(child.content for child in token.children)))
    return blocks


@pytest.mark.parametrize("name", FORMATS)
def test_no_format_lets_a_control_character_through(markup_chapters, name):
    assert not re.search("[\x1b\u202e]", FORMATS[name](markup_chapters))


def test_youtube_replaces_characters_that_it_cannot_escape(markup_chapters):
    assert FORMATS["youtube"](markup_chapters).splitlines() == [
        "00:00 Q&A ‹b› --› a=b; #1\\",
        "00:58 [red]x[/] *é* `c` at 10∶30",
        f"01:47 {SANITIZED_TITLES[2]}",
    ]


def test_vtt_escapes_markup(markup_chapters):
    assert FORMATS["vtt"](markup_chapters).split("\n\n")[:3] == [
        "WEBVTT",
        "1\n00:00:00.000 --> 00:00:58.880\nQ&amp;A &lt;b&gt; --&gt; a=b; #1\\",
        f"2\n00:00:58.880 --> 00:01:47.710\n{TITLES[1]}",
    ]


def test_podcast_json_has_version_and_numeric_times(markup_chapters):
    content = json.loads(FORMATS["podcast"](markup_chapters))
    assert content["version"] == "1.2.0"
    assert [chapter["startTime"] for chapter in content["chapters"]] == [0, 58.88, 107.71]
    assert [chapter["title"] for chapter in content["chapters"]] == SANITIZED_TITLES


def test_ffmetadata_escapes_special_characters(markup_chapters):
    assert FORMATS["ffmetadata"](markup_chapters).startswith(
        ";FFMETADATA1\n\n[CHAPTER]\nTIMEBASE=1/1000\nSTART=0\nEND=58880\n"
        "title=Q&A <b> --> a\\=b\\; \\#1\\\\ \n"
    )


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")
@pytest.mark.parametrize("media", ["talk.m4a", "talk.mka"])
def test_ffmpeg_muxes_the_chapters(markup_chapters, tmp_path, media):
    (tmp_path / "meta").write_text(FORMATS["ffmetadata"](markup_chapters), "utf-8")
    mux_command = (
        f"ffmpeg -v error -f lavfi -t 163 -i anullsrc=r=8000:cl=mono -i meta -c:a aac {media}"
    )
    subprocess.run(mux_command.split(), cwd=tmp_path, check=True)
    probe_command = f"ffprobe -v error -show_chapters -of json {media}"
    chapters = json.loads(subprocess.check_output(probe_command.split(), cwd=tmp_path))["chapters"]
    assert [chapter["tags"]["title"].rstrip() for chapter in chapters] == SANITIZED_TITLES
    starts = [float(chapter["start_time"]) for chapter in chapters]
    assert starts == pytest.approx([0, 58.88, 107.71], abs=0.2)


def test_times_past_an_hour():
    times = [(0, 20), (3599.9996, 3700), (36_061.5, 36_100)]
    chapters = Chapters.of(segment(Document.from_units(["a", "b", "c"], times=times), count=3))
    assert re.findall(r"(?m)^\S+", FORMATS["youtube"](chapters)) == ["00:00", "1:00:00", "10:01:01"]
    assert "01:00:00.000 --> 10:01:01.500" in FORMATS["vtt"](chapters)


@pytest.mark.parametrize("name", ["youtube", "vtt", "podcast", "ffmetadata"])
def test_a_timed_format_of_untimed_text_says_so(name):
    with pytest.raises(ValueError, match=f"the {name} format needs times"):
        FORMATS[name](Chapters.of(segment("The river floods.")))


def test_markdown_has_contents_headings_and_every_turn(markup_chapters, expected):
    markdown = FORMATS["markdown"](markup_chapters)
    blocks = render_blocks(markdown)
    assert [text for tag, text in blocks if tag == "h2"] == ["Contents", *SANITIZED_TITLES]
    assert blocks[2] == ("p", f"{SANITIZED_TITLES[1]} (00:58)")
    assert "(#redx-é-c-at-1030)" in markdown
    turns = [text.split("): ", 1)[1] for tag, text in blocks[4:] if tag == "p"]
    assert turns == [turn["text"] for turn in expected["turns"]]


@given(st.text("#-+=*_`~<>&;[]()!|\\1. a", min_size=1, max_size=12).filter(str.strip))
def test_text_stays_text_in_markdown(text):
    chapters = Chapters.of(segment(Document.from_units([text])).retitled(lambda topic: text))
    expected_text = " ".join(text.split())
    blocks = render_blocks(FORMATS["markdown"](chapters))
    assert blocks[1:] == [("p", expected_text), ("h2", expected_text), ("p", expected_text)]


def test_markdown_links_tell_equal_titles_apart(markup_chapters):
    topics = [replace(topic, title="Contents") for topic in markup_chapters.topics]
    links = re.findall(r"\(#(.*?)\)", FORMATS["markdown"](replace(markup_chapters, topics=topics)))
    assert links == ["contents-1", "contents-2", "contents-3"]


@pytest.mark.parametrize("front", ["", "---\ndraft: true\n---\n\n# Garden\n\n"])
def test_markdown_keeps_its_own_markup_and_repeats_no_heading(front):
    body = "## Bees\n\n### Hives\n\nPaint *them*.\n\n```\n# a  b\n```\n\n### Honey\n\nJar it.\n\n"
    body += "## Pond\n\nDig it.\n"
    chapters = Chapters.of(outline(read_bytes((front + body).encode(), "a.md")), is_markdown=True)
    contents = "- [Bees](#bees)\n  - [Hives](#hives)\n  - [Honey](#honey)\n- [Pond](#pond)"
    assert FORMATS["markdown"](chapters) == f"{front}## Contents\n\n{contents}\n\n{body}"


def test_a_books_headings_appear_once(inputs):
    blocks = render_blocks(
        FORMATS["markdown"](Chapters.of(segment(read(inputs / "gutenberg_style.txt"))))
    )
    assert sum("ferry" in text.lower() for tag, text in blocks if tag != "p") == 1


def get_youtube_starts(topics, constraints):
    lines = FORMATS["youtube"](Chapters.of(apply_youtube_rules(topics, constraints))).splitlines()
    assert len("\n".join(lines).encode()) <= 5000
    times = [[0, *map(int, line.split()[0].split(":"))][-3:] for line in lines]
    return [3600 * hours + 60 * minutes + seconds for hours, minutes, seconds in times]


@given(
    st.lists(st.tuples(st.floats(-1, 4), st.floats(1.5, 9)), min_size=70, max_size=90), st.data()
)
def test_youtubes_rules_hold_whatever_the_method_found(steps, data):
    times, elapsed = [], 1
    for pause, length in steps:
        times.append((elapsed + pause, elapsed := elapsed + pause + length + 0.5))
    document = Document.from_units(["The river floods."] * len(times), times=times)
    topics = segment(document, count=data.draw(st.integers(1, len(times))))
    starts = get_youtube_starts(topics, Constraints())
    assert starts[0] == 0
    assert len(starts) >= 3
    assert all(end - start >= 10 for start, end in pairwise([*starts, elapsed]))


def test_youtube_gets_fewer_chapters_if_they_would_not_fit():
    times = [(start, start + 20) for start in range(0, 8000, 20)]
    topics = segment(Document.from_units(["The river floods."] * 400, times=times), count=400)
    assert 100 < len(get_youtube_starts(topics, Constraints())) < 400


def test_youtube_names_the_rule_that_cannot_hold(inputs):
    short = Document.from_units(["One.", "Two.", "Three."], times=[(0, 9), (9, 18), (18, 27)])
    with pytest.raises(ValueError, match="3 chapters of 10 seconds"):
        get_youtube_starts(segment(short), Constraints())
    meeting = read(inputs / "zoom.vtt")
    with pytest.raises(ValueError, match="at least 3 chapters, not 2"):
        get_youtube_starts(segment(meeting, count=2), Constraints(2))
    with pytest.raises(ValueError, match="relax min_size or max_size"):
        get_youtube_starts(segment(meeting, min_size=900), Constraints(min_size=900))


def test_youtube_counts_the_bytes_of_the_final_titles():
    times = [(start, start + 20) for start in range(0, 2000, 20)]
    topics = segment(Document.from_units(["The river floods."] * 100, times=times), count=100)
    titled = apply_youtube_rules(topics, Constraints(), lambda t: t.retitled(lambda _: "x" * 90))
    assert 4000 < len(FORMATS["youtube"](Chapters.of(titled))) <= 5000


def test_show_notes_list_each_summary_with_its_time(markup_chapters):
    topics = [replace(c, title="Bees", summary="It *costs* $5.") for c in markup_chapters.topics]
    blocks = render_blocks(FORMATS["markdown"](replace(markup_chapters, topics=topics)))
    assert blocks[2] == ("p", "Bees (00:58): It *costs* $5.")
