import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from subtopic import Document, segment
from subtopic.readers import read_bytes
from subtopic.titles import extract_labels
from subtopic.titles.labels import LabelRequest

UNITS = st.sampled_from(["The river bank is steep.", "Okay.", "河水淹没山谷。", "?", " ", "\ud800"])


def test_titles_and_keywords_name_the_topics(meeting):
    assert [topic.title for topic in meeting] == [
        "Nightly database backup",
        "Design of the signup page",
        "Hiring the summer intern",
    ]
    for topic in meeting:
        assert 3 <= len(set(topic.keywords)) == len(topic.keywords) <= 5
        assert all(keyword.lower() in topic.text.lower() for keyword in topic.keywords)
        assert topic.summary is None


def test_a_speaker_name_is_never_a_title(split_at):
    units = ["Thanks, Marisol.", "Marisol Vega has the report.", "Marisol?", "To Marisol Vega."]
    for topic in split_at(Document.from_units(units, ["Ann", "Marisol Vega"] * 2), [1, 2, 3]):
        assert "marisol" not in " ".join([topic.title, *topic.keywords]).lower()


def test_an_opening_question_is_a_title():
    text = (
        "So, what is a hash function? It maps data of any size to a digest. "
        "Changing one byte changes the digest, and nobody can invert the hash."
    )
    assert segment(text, count=1)[0].title == "What is a hash function?"


PODCAST = [
    "Hello everyone, and welcome to the show. I'm your host, and today we have a special guest.",
    "A sourdough starter is flour and water. Feed the sourdough starter twice a day.",
    "This episode is sponsored by Acme Ovens. Go to acme.com and use the coupon code for a free "
    "trial. Thanks to Acme Ovens for sponsoring.",
    "The oven temperature decides the crust. A high oven temperature gives a dark crust.",
    "That's all for today. Thanks so much for listening, and see you next week. Bye, everyone.",
]


def test_a_transcript_has_conventional_titles(split_at):
    topics = split_at(Document.from_units(PODCAST, ["Host"] * 5), range(1, 5))
    expected = ["Intro", "Sourdough starter", "Sponsor", "Oven temperature", "Wrap-up"]
    assert [topic.title for topic in topics] == expected


def test_a_repeated_conventional_title_names_its_subject(split_at):
    units = [*PODCAST[:4], PODCAST[2].replace("Acme Ovens", "Birch Mills"), PODCAST[4]]
    topics = split_at(Document.from_units(units, ["Host"] * 6), range(1, 6))
    assert topics[4].title == "Sponsor: Birch Mills"


def test_prose_has_no_conventional_titles(split_at):
    titles = {topic.title for topic in split_at(Document.from_units(PODCAST), range(1, 5))}
    assert titles.isdisjoint({"Intro", "Sponsor", "Wrap-up"})


@pytest.mark.parametrize(
    ("text", "title"),
    [
        (
            "Le jardin botanique est ouvert. Il y a des roses au jardin botanique.",
            "Jardin botanique",
        ),
        ("Las pruebas unitarias son de hoy. No hay más pruebas unitarias.", "Pruebas unitarias"),
        (
            "Wir testen die relationale Datenbank. Die relationale Datenbank läuft.",
            "Relationale Datenbank",
        ),
        ("東京の天気予報です。天気予報によると台風が来ます。", "天気予報"),
        ("我们的基础教育很重要。他也在做基础教育的研究。", "基础教育"),
        ("भारतीय रेल बहुत बड़ी है। भारतीय रेल में लोग हैं।", "भारतीय रेल"),
        ("نهر النيل هو أطول نهر في العالم. يمر نهر النيل في مصر.", "نهر النيل"),
    ],
)
def test_other_languages_are_titled_in_their_own_words(text, title):
    assert segment(text, count=1)[0].title == title


@given(st.lists(UNITS | st.text(max_size=20), min_size=1, max_size=12))
def test_titles_are_distinct_single_lines(split_at, units):
    titles = [topic.title for topic in split_at(Document.from_units(units), range(1, len(units)))]
    assert len(set(titles)) == len(titles)
    assert all(title and title == " ".join(title.split()) for title in titles)


@given(st.lists(st.lists(UNITS | st.sampled_from(PODCAST), max_size=6), max_size=5))
def test_labels_do_not_depend_on_the_batch(documents):
    requests = [
        LabelRequest(Document.from_units(units, ["Host"] * len(units)), range(2, len(units), 2))
        for units in documents
    ]
    assert extract_labels(requests) == [extract_labels([request])[0] for request in requests]


def test_a_long_text_is_titled_across_blocks(split_at):
    subjects = ["river bank", "violin bow", "backup disk"]
    units = [f"We looked at the {subject} for a while." for subject in subjects for _ in range(900)]
    topics = split_at(Document.from_units(units * 5), range(900, len(units) * 5, 900))
    assert [topic.keywords[0] for topic in topics] == subjects * 5
    assert [topic.title.lower() for topic in topics[:3]] == subjects
    assert len({topic.title for topic in topics}) == 15


def test_a_unit_longer_than_a_block_is_titled(split_at):
    topics = split_at(Document.from_units(["we fixed the river bank and " * 50_000]), [])
    assert topics[0].title == "River bank"


def test_text_outside_every_unit_is_ignored(split_at):
    document = Document.from_units(["It is the river bank.", "violin bow, violin bow", "Yes."])
    document = replace(document, spans=np.delete(document.spans, 1, axis=0))
    assert split_at(document, [])[0].keywords == ["river bank"]


def test_a_heading_titles_its_segment():
    text = "# Notes\n\n## The *bees*\n\nThey swarm in May.\n\n## Pond\n\nIt leaks at the edge.\n"
    topics = segment(read_bytes(text.encode(), "a.md"))
    assert [topic.title for topic in topics] == ["The bees", "Pond"]


def test_the_titler_is_not_imported_until_a_title_is_read():
    code = (
        "import sys, subtopic; subtopic.segment('One thing. Another.')[0].text;"
        "sys.exit('subtopic.titles.extraction' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_front_matter_title_titles_the_first_segment():
    text = "---\ntitle: Keeping bees\n---\n\nThe hive swarms in May. Add a new hive box.\n"
    assert segment(read_bytes(text.encode(), "a.md"), count=1)[0].title == "Keeping bees"
