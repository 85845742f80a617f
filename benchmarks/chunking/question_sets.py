"""Texts with questions, and the character ranges that answer them."""

import csv
import json
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from subtopic.corpus import LabelledDocument, read_corpus

# Settings may be chosen on the first two groups, and never on the last.
GROUPS = {
    "published": ("pubmed", "state_of_the_union", "wikitexts"),
    "tuning": ("otel-meetings", "programming-historian-en", "bitcoin-talks", "wikivoyage"),
    "validation": ("ethereum-acd", "w3c-minutes", "hansard-questions", "openstax"),
}
# Model-labelled. Each row names a train document, and the range of units that has the answer.
_QUESTIONS_PATH = Path(__file__).with_name("questions.tsv")
_CORPORA_WITH_HEADINGS = ("programming-historian-en", "wikivoyage", "openstax")


class QuestionSet(NamedTuple):
    """`texts` share one index, and `answers` has offsets in their concatenation."""

    texts: list[str]
    questions: list[str]
    answers: list[set[int]]


def load_question_set(corpora_directory: Path, name: str) -> QuestionSet:
    """Return the question set `name`, from any of `GROUPS`."""
    if name in GROUPS["published"]:
        return _load_published_set(corpora_directory / "retrieval", name)
    with _QUESTIONS_PATH.open(encoding="utf-8", newline="") as stream:
        rows = [row for row in csv.DictReader(stream, delimiter="\t") if row["corpus"] == name]
    documents = {
        document.id: document for document in read_corpus(corpora_directory, name, "train")
    }
    question_set = QuestionSet([], [], [])
    for document_id, document_rows in groupby(rows, itemgetter("document")):
        text, unit_starts = _render_document(documents[document_id], name in _CORPORA_WITH_HEADINGS)
        base = sum(map(len, question_set.texts))
        question_set.texts.append(text)
        for row in document_rows:
            question_set.questions.append(row["question"])
            question_set.answers.append(
                {
                    base + unit_starts[unit] + offset
                    for unit in range(int(row["first_unit"]), int(row["stop_unit"]))
                    for offset in range(len(documents[document_id].units[unit]))
                }
            )
    return question_set


def _load_published_set(directory: Path, name: str) -> QuestionSet:
    with (directory / f"{name}.questions.csv").open(encoding="utf-8", newline="") as stream:
        rows = list(csv.DictReader(stream))
    answers = [
        {
            offset
            for span in json.loads(row["references"])
            for offset in range(span["start_index"], span["end_index"])
        }
        for row in rows
    ]
    text = (directory / f"{name}.md").read_bytes().decode()
    return QuestionSet([text], [row["question"] for row in rows], answers)


def _render_document(document: LabelledDocument, has_headings: bool) -> tuple[str, list[int]]:
    """Return Markdown prose, or a transcript with one turn a line, and the offset of each unit."""
    titles = dict(zip([0, *document.boundaries], document.titles or (), strict=False))
    speakers, paragraphs = document.speakers, set(document.paragraphs or ())
    text, unit_starts = "", []
    for index, unit in enumerate(document.units):
        starts_turn = speakers and (index == 0 or speakers[index] != speakers[index - 1])
        if index:
            text += "\n\n" if index in paragraphs else "\n" if starts_turn else " "
        if has_headings and titles.get(index):
            text += f"## {titles[index]}\n\n"
        if starts_turn and speakers[index]:
            text += f"{speakers[index]}: "
        unit_starts.append(len(text))
        text += unit
    return text, unit_starts
