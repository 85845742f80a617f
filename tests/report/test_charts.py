"""The charts, and their display in a notebook and as a figure."""

import base64
import sys
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import png
import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

import subtopic
from subtopic.methods import TextTiling
from subtopic.report import charts
from subtopic.report.axis import WIDTH, Axis
from subtopic.report.page import write_report
from subtopic.report.strip import build_topic_strip


@pytest.fixture(scope="module")
def topics(garden):
    return subtopic.segment(subtopic.read(garden), count=6)


class FixedScores:
    """A method that returns the given scores."""

    def __init__(self, scores):
        self.score = lambda document, count: scores


def parse_points(shape):
    return np.array(shape.path[1:].split(), float).reshape(-1, 2).T


def test_a_recording_is_laid_out_by_time_and_prose_by_length():
    units = ["aaaaa", "b", "cccc"]
    timed = Axis.from_document(
        subtopic.Document.from_units(units, times=[(60, 70), (120, 130), (150, 180)])
    )
    assert timed.edges.tolist() == [0, 360, 540, 720]
    assert timed.compute_ticks() == [(0, "01:00"), (180, "01:30"), (360, "02:00"), (540, "02:30")]
    assert Axis.from_document(subtopic.Document.from_units(units)).edges.tolist() == [
        0,
        360,
        480,
        720,
    ]


def test_speakers_have_bars_where_they_speak():
    times = [(0, 10), (10, 20), (30, 40)]
    document = subtopic.Document.from_units(["Hi", "Hi", "Ho"], ["Ann", "Ann", "Bo"], times)
    chart = charts.build_speakers_chart(Axis.from_document(document), document)
    assert [label[1:] for label in chart.labels] == [("Ann", "67%"), ("Bo", "33%")]
    assert [shape.path for shape in chart.shapes] == ["M0 3H360V14H0z", "M540 20H720V31H540z"]


def test_texttiling_shows_its_raw_and_its_smoothed_curve(topics):
    curves = TextTiling().curves(topics.document)
    chart = charts.build_evidence_chart(Axis.from_document(topics.document), topics, TextTiling())
    for shape, curve in zip(chart.shapes, (curves.raw, curves.smoothed), strict=True):
        assert np.corrcoef(-parse_points(shape)[1], curve)[0, 1] > 0.999


def test_a_long_curve_is_thinned_but_keeps_a_lone_peak():
    scores = np.full(29_999, -1.0)
    scores[12_345] = 1
    result = subtopic.segment(subtopic.Document.from_units(["a"] * 30_000), FixedScores(scores))
    axis = Axis.from_document(result.document)
    x, y = parse_points(charts.build_evidence_chart(axis, result).shapes[1])
    assert len(x) <= 4000
    assert x[y.argmin()] == pytest.approx(axis.edges[12_346], abs=0.001)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("The bees make honey in the hive.", "The bank has raised its interest rate."),
        ("蜜蜂在蜂巢里酿造蜂蜜。", "银行提高了贷款利率。"),
    ],
)
def test_the_dotplot_is_dark_where_parts_are_alike(first, second):
    document = subtopic.Document.from_units([first] * 10 + [second] * 10 + [first] * 10)
    image_url = charts.build_dotplot(Axis.from_document(document), document, {}).image_url
    rows = png.Reader(bytes=base64.b64decode(image_url.split(",")[1])).read()[2]
    is_dark = np.array(list(rows))[60::120, 60::120] > 7
    assert is_dark.tolist() == [[1, 0, 1], [0, 1, 0], [1, 0, 1]]


def test_chains_follow_the_subjects(topics):
    bars, active = charts.build_chain_charts(Axis.from_document(topics.document), topics.document)
    assert {"pipe", "tomato", "bee"} <= {label.text for label in bars.labels}
    assert int(active.labels[0].text) > 1


@given(st.lists(st.tuples(st.integers(1, 99), st.integers(1, 60)), min_size=1, max_size=25))
def test_titles_never_overlap_or_leave_the_chart(sizes):
    document = subtopic.Document.from_units(["a" * length for length, _ in sizes])
    result = subtopic.segment(document, FixedScores(np.ones(len(sizes) - 1)))
    result = result.retitled(lambda topic: "t" * sizes[topic.units.start][1])
    titles = [tile.title for tile in build_topic_strip(Axis.from_document(document), result).tiles]
    assert all(0 <= title.x < title.x + title.max_width <= WIDTH + 1e-9 for title in titles)
    for one, later in combinations(titles, 2):
        assert one.y != later.y or one.x + one.max_width <= later.x + 1e-9


def test_a_notebook_shows_the_strip_and_the_list(topics, markup_text):
    html = LexborHTMLParser(topics.retitled(lambda _: markup_text)._repr_html_())
    assert [title.text() for title in html.css("li b")] == [markup_text] * 6
    assert [title.text() for title in html.css("svg title")][-1] == f"6. {markup_text}"
    assert not html.css("script, img, style")
    assert "No topics" in subtopic.segment("")._repr_html_()


def test_the_figure_and_the_notebook_have_the_marks_of_the_page(topics):
    def collect_marks(markup, selector):
        return {tuple(each.attributes.items()) for each in LexborHTMLParser(markup).css(selector)}

    page = write_report(topics.document, "", count=6)
    unlevelled = page.replace(' data-level="normal"', "")
    paths = collect_marks(topics.plot().svg + topics.plot("dotplot").svg, "path, image")
    assert paths
    assert paths <= collect_marks(unlevelled, "path, image")
    tiles = collect_marks(topics._repr_html_(), "title + svg")
    assert len(tiles) == 6
    assert tiles <= collect_marks(page, "title + svg")


def test_a_figure_is_saved_in_three_formats(topics, markup_text, tmp_path):
    figure = topics.retitled(lambda topic: f"Bees \0\v\ud800 {markup_text}").plot(
        "topics", "evidence"
    )
    for name in ("a.svg", "a.pdf", "a.PNG"):
        figure.savefig(tmp_path / name, dpi=144)
    drawing = ElementTree.parse(tmp_path / "a.svg").getroot()
    assert markup_text in "".join(drawing.itertext())
    assert png.Reader(bytes=(tmp_path / "a.PNG").read_bytes()).read()[0] == 2 * int(
        drawing.get("width")
    )
    assert (
        "Evidence" in pypdfium2.PdfDocument(tmp_path / "a.pdf")[0].get_textpage().get_text_bounded()
    )


def test_a_figure_says_what_is_wrong(topics, tmp_path, monkeypatch):
    with pytest.raises(ValueError, match="no chart 'pie'"):
        topics.plot("pie")
    with pytest.raises(ValueError, match="no speakers"):
        subtopic.segment("One. Two.").plot("speakers")
    with pytest.raises(ValueError, match="no text"):
        subtopic.segment("").plot()
    with pytest.raises(ValueError, match=r"\.svg, \.pdf or \.png"):
        topics.plot("topics").savefig(tmp_path / "a.gif")
    monkeypatch.setitem(sys.modules, "vl_convert", None)
    with pytest.raises(ImportError, match=r"pip install .*\[plot\]"):
        topics.plot("topics").savefig(tmp_path / "a.pdf")
