"""`minutes`: find the topics and the items of a meeting, and link the items."""

import datetime
from bisect import bisect_right
from dataclasses import dataclass, replace

import numpy as np

from subtopic._utils.arrays import Floats
from subtopic.document import Document
from subtopic.meetings.extraction.assembly import ItemAssembler
from subtopic.meetings.extraction.detection import detect_statements
from subtopic.meetings.extraction.drafts import ItemDraft
from subtopic.meetings.extraction.due_dates import resolve_deadline
from subtopic.meetings.extraction.key_sentences import select_key_sentences
from subtopic.meetings.extraction.links import LinkableItem, find_causes, suggest_reopenings
from subtopic.meetings.extraction.llm_extraction import extract_items
from subtopic.meetings.extraction.sentences import Sentences, split_sentences
from subtopic.meetings.extraction.subjects import extract_subjects
from subtopic.meetings.kinds import KINDS
from subtopic.meetings.results import Item, Minutes, Topic
from subtopic.meetings.term_vectors import collect_name_parts
from subtopic.methods.accurate import Accurate
from subtopic.models.llm import LLM
from subtopic.segmentation.pipeline import segment
from subtopic.segmentation.results import Segmentation
from subtopic.segmentation.titling import generate_titles
from subtopic.text.language import ENGLISH, require_english


def minutes(
    meeting: Document | Segmentation | str,
    *,
    date: datetime.date | None = None,
    llm: LLM | None = None,
) -> Minutes:
    """Find a meeting's topics, decisions, actions and issues.

    Args:
        meeting: A transcript, or a segmentation of one, whose topics and titles are kept. A string
            is read as a file would be, so `Name: words` lines give speakers.
        date: The date of the meeting, from which due dates count. By default, the document's.
        llm: A language model that extracts the items and summarizes the topics, in any language.

    Raises:
        UnsupportedLanguageError: The text is not English, and `llm` is None.
        LLMError: A request to `llm` failed.
    """
    if isinstance(meeting, str):
        from subtopic.readers import read_bytes

        meeting = read_bytes(meeting.encode("utf-8-sig", "replace"), "the text")
    if not isinstance(meeting, Document | Segmentation):
        raise TypeError(
            f"meeting must be a str, a Document or a Segmentation, not {type(meeting).__name__}; "
            "use subtopic.read for a file"
        )
    document = meeting.document if isinstance(meeting, Segmentation) else meeting
    if date is not None:
        document = replace(document, date=datetime.date.fromordinal(date.toordinal()))
    if document.is_blank:
        return Minutes(document, [], [])

    sentences = split_sentences(document)
    given_topics = meeting if isinstance(meeting, Segmentation) else None
    if llm is None:
        topics, drafts = _extract_offline(document, sentences, given_topics)
    else:
        topics, drafts = _extract_with_llm(document, sentences, given_topics, llm)
    items = _build_items(sorted(drafts, key=lambda draft: draft.evidence[0]), sentences, topics)
    groups: list[list[Item]] = [[] for _ in topics]
    for item in items:
        groups[bisect_right(topics.boundaries, item.units[0])].append(item)
    key_sentences = select_key_sentences(sentences, sentences.get_ranges(topics.boundaries))
    return Minutes(document, list(map(Topic, topics, key_sentences, groups, strict=True)), items)


@dataclass(frozen=True)
class _SentenceGapScores:
    """A method that reuses the transformer's scores for the gaps between sentences."""

    sentences: Sentences
    scores: Floats

    def score(self, document: Document, count: int | None) -> Floats:
        # Each gap between sentences counts for the gap before the unit that it leads into.
        scores = np.full(len(document.spans), self.scores.min(initial=-1))
        np.maximum.at(scores, self.sentences.units[1:], self.scores)
        return scores[1:]


def _extract_offline(
    document: Document, sentences: Sentences, topics: Segmentation | None
) -> tuple[Segmentation, list[ItemDraft]]:
    require_english(document.language, "finding decisions, actions and issues without `llm`")
    prediction = Accurate().predict(sentences.document)
    if topics is None:
        topics = segment(document, _SentenceGapScores(sentences, prediction.scores))
    ranges = sentences.get_ranges(topics.boundaries)
    assembler = ItemAssembler(sentences, ranges, prediction.evidence_probabilities)
    return topics, assembler.assemble_items(detect_statements(sentences, prediction))


def _extract_with_llm(
    document: Document, sentences: Sentences, given_topics: Segmentation | None, llm: LLM
) -> tuple[Segmentation, list[ItemDraft]]:
    if given_topics is None:
        method = Accurate() if document.language == ENGLISH else "fast"
        topics = generate_titles(segment(document, method), llm)
    elif all(label.summary for label in given_topics.labels):
        topics = given_topics
    else:
        pairs = zip(given_topics.labels, generate_titles(given_topics, llm).labels, strict=True)
        topics = given_topics.with_labels([old._replace(summary=new.summary) for old, new in pairs])
    ranges = sentences.get_ranges(topics.boundaries)
    assembler = ItemAssembler(sentences, ranges, np.ones((len(sentences), len(KINDS)), np.float32))
    drafts = extract_items(sentences, ranges, llm)
    unmarked = [draft for draft in drafts if draft.evidence[0] not in assembler.marked]
    return topics, assembler.assemble_items([]) + unmarked


def _build_items(drafts: list[ItemDraft], sentences: Sentences, topics: Segmentation) -> list[Item]:
    document = sentences.document
    topic_indexes = [
        bisect_right(topics.boundaries, sentences.units[d.evidence[0]]) for d in drafts
    ]
    names = collect_name_parts(sentences.speakers)
    subjects = extract_subjects([draft.text for draft in drafts], names, document.language)
    linkable = [
        LinkableItem(draft.kind, draft.text, subject, draft.evidence[0], topic_index)
        for draft, subject, topic_index in zip(drafts, subjects, topic_indexes, strict=True)
    ]
    answers, reopenings = find_causes(linkable, "decision", "issue"), suggest_reopenings(linkable)
    actions: list[list[int]] = [[] for _ in drafts]
    for action, decision in find_causes(linkable, "action", "decision").items():
        actions[decision].append(action)
    return [
        Item(
            kind=draft.kind,
            text=draft.text,
            units=list(dict.fromkeys(sentences.units[draft.evidence].tolist())),
            owner=draft.owner,
            due=draft.due,
            confidence=round(draft.confidence, 2),
            due_date=resolve_deadline(draft.due_in_english or draft.due, document.date),
            speaker=sentences.speakers[draft.evidence[0]],
            start_time=document.units[draft.evidence[0]].start_time,
            answers=answers.get(index),
            actions=actions[index],
            reopens=reopenings.get(index),
            topic=topics.labels[topic_indexes[index]].title,
        )
        for index, draft in enumerate(drafts)
    ]
