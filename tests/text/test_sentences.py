import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from subtopic import Document, segment
from subtopic.text.sentences import find_sentences, normalize_whitespace
from subtopic.text.spans import split_span

SENTENCES = [
    "Mrs. Hale kept eleven hives of bees behind the orchard wall in Little Wendle.",
    "By August they had given her 12 lbs. of honey and a great cake of wax.",
    "Did she sell it?",
    "She gave all of it to Mr. J. P. Tolliver, who wound the clock every Monday.",
]


def split_sentences(text):
    return [" ".join(unit.text.split()) for unit in Document.from_text(text).units]


@pytest.mark.parametrize("width", [40, 72, 10_000])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_wrapping_changes_neither_sentences_nor_paragraphs(width, line_end):
    text = "\n\n".join([textwrap.fill(" ".join(SENTENCES), width)] * 3).replace("\n", line_end)
    assert split_sentences(text) == SENTENCES * 3
    assert Document.from_text(text).paragraphs.tolist() == [0, 4, 8]


def test_a_paragraph_longer_than_the_window():
    assert split_sentences(" ".join(SENTENCES * 100)) == SENTENCES * 100


@pytest.mark.parametrize(
    "expected",
    [
        ["1. Smoke the hive.", "Open it."],
        ["we are done.", "next is the budget."],
        ["河水每年春天淹没山谷。", "他们搬走了。"],
        ["Smith et al. [2011] show it.", "Lee et al. (2012), too."],
        ["As Smith et al. [3], we count bees.", "Ref. [5] says so."],
        ["See tab. 1, Tab. II, eq. (3) and App. B.2 for it.", "It weighs approx. 3 kg."],
        ["Close the tab.", "I saw the app.", "It is cheap.", "12 men came."],
        ["It ended.[3]", "Then it rained."],
        ["Die Bienen sind in Abb. 3 und in Tab. 2 zu sehen.", "Sie leben im Stock."],
        ["Пчёлы показаны на рис. 3 и в табл. 2.", "Они живут в улье."],
        ["Wow‼️ It works."],
    ],
)
def test_sentence_boundaries(expected):
    assert split_sentences(" ".join(expected)) == expected


def test_short_lines_are_units_of_their_own():
    lines = ["Shopping", "Eggs", "A loaf of brown bread from the market", "Tea", "Salt"]
    assert split_sentences("\n".join(lines)) == lines


def test_speech_without_punctuation_is_split_at_pauses_and_between_words():
    text = "and so on " * 100
    spans = find_sentences(text, [(0, len(text))], pauses=[30]).tolist()
    assert spans[0] == [0, 29]
    assert all(end - start <= 120 and text[end] == " " for start, end in spans)


def test_pieces_end_at_clauses_then_words_then_characters():
    text = "first of all, we go on and on " + "x" * 20
    pieces = split_span(text, (0, len(text)), lambda start, end: end - start <= 17)
    assert [text[a:b] for a, b in pieces] == ["first of all,", "we go on and on", "x" * 17, "xxx"]


@pytest.mark.parametrize("grapheme", ["👩‍👩‍👧", "🇩🇪", "👍🏽", "1️⃣", "e\u0301", "कि", "กำ"])
@pytest.mark.parametrize("max_size", range(5, 12))
def test_a_size_limit_keeps_grapheme_clusters_whole(grapheme, max_size):
    texts = [topic.text for topic in segment(grapheme * 9, max_size=max_size)]
    assert "".join(texts) == grapheme * 9
    assert not any(text.replace(grapheme, "") for text in texts)


def test_a_grapheme_cluster_over_the_limit_is_split():
    assert [topic.text for topic in segment("👩‍👩‍👧", max_size=3)] == ["👩‍👩", "‍👧"]


def test_every_unicode_space_is_normalized():
    spaces = "".join(filter(str.isspace, map(chr, range(0x10000))))
    assert normalize_whitespace(spaces) == " " * len(spaces)


FRAGMENTS = [
    *'.!?。"“(\n\r \xa0\u2003\u2028\x85\x1c\ud800\0é',
    "Mr",
    "1",
    " a",
    " B",
    "word " * 150,
]


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=60).map("".join))
def test_units_are_trimmed_ordered_and_cover_the_text(text):
    position = 0
    for unit in Document.from_text(text).units:
        assert position <= unit.start < unit.end
        assert unit.text == unit.text.strip()
        assert not text[position : unit.start].strip()
        position = unit.end
    assert not text[position:].strip()
