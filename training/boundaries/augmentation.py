"""Random changes that make a training document resemble real input."""

import re
from functools import reduce
from itertools import groupby
from operator import or_
from random import Random

from subtopic.text.punctuation import SENTENCE_END_PATTERN
from training.boundaries.announcements import generate_announcement
from training.boundaries.corpora import UNLABELLED, Row, Rows, split_segments

_PUNCTUATION = re.compile(r"[^\w\s']")


def augment_rows(rows: Rows, rng: Random, *, is_english: bool) -> Rows:
    """Add announcements, change what a unit is, and remove evidence that real input may lack."""
    is_spoken, has_items = any(row.speaker for row in rows), rows[0].item_bits != UNLABELLED
    if is_english and rng.random() < (0.12 if is_spoken else 0.02):
        rows = _insert_announcements(rows, rng)
    if not rows[0].time and rng.random() < 0.25:
        keep_rate = rng.uniform(0.6, 0.97)
        rows = [r for r in rows if r.starts_segment or r.item_bits > 0 or rng.random() < keep_rate]
    paragraph_rate = rng.choice([0, 0, 0, 0, 0, 0, 1, 1, rng.random()])
    has_times, has_speakers = rng.random() < 0.7, rng.random() < (0.85 if has_items else 0.7)
    if not has_items and rng.random() < 0.5:
        rows = split_sentences(rows)
    if rng.random() < (0.03 if has_items else 0.1):
        rows = _merge_turns(rows, rng.randint(2, 4))
    rows = [
        row._replace(
            starts_paragraph=row.starts_paragraph and rng.random() < paragraph_rate,
            time=row.time if has_times else None,
            speaker=row.speaker if has_speakers else None,
        )
        for row in rows
    ]
    if is_english and rng.random() < (0.08 if has_items else 0.17):
        rows = [row._replace(text=_PUNCTUATION.sub(" ", row.text)) for row in rows]
        if not has_items and rng.random() < 0.4:
            rows = _split_captions(rows, rng.randint(7, 22))
    return rows


def split_sentences(rows: Rows) -> Rows:
    """Split the turns of an untimed transcript into sentences."""
    if any(row.time for row in rows) or not any(row.speaker for row in rows):
        return rows
    sentences = []
    for row in rows:
        first, *rest = SENTENCE_END_PATTERN.sub("\\g<0>\0", row.text).rstrip("\0 ").split("\0")
        sentences.append(row._replace(text=first))
        sentences += [Row(text.strip(), row.speaker) for text in rest]
    return sentences


def merge_rows(rows: Rows) -> Row:
    """Return one unit with the text, the time span and the item labels of all of `rows`."""
    first, last = rows[0], rows[-1]
    return first._replace(
        text=" ".join(row.text for row in rows),
        time=(first.time[0], max(first.time[1], last.time[1]))
        if first.time and last.time
        else None,
        item_bits=reduce(or_, (row.item_bits for row in rows)),
    )


def _insert_announcements(rows: Rows, rng: Random) -> Rows:
    """Announce some of the segments, as a chair or a host does."""
    rate, is_question, segments = rng.uniform(0.1, 0.7), rng.random() < 0.3, split_segments(rows)
    for segment in segments[1:]:
        if rng.random() < rate:
            first, opening = segment[0], " ".join(row.text for row in segment[:8])
            text = generate_announcement(opening, rng, is_question=is_question)
            # A unit of its own would need times of its own.
            if first.time:
                segment[0] = first._replace(text=f"{text} {first.text}")
            else:
                segment[0] = first._replace(starts_segment=False, starts_paragraph=False)
                segment.insert(0, first._replace(text=text, item_bits=min(first.item_bits, 0)))
    return [row for segment in segments for row in segment]


def _merge_turns(rows: Rows, max_run: int) -> Rows:
    merged = []
    for segment in split_segments(rows):
        for _, turn in groupby(segment, lambda row: row.speaker):
            run = list(turn)
            merged += [merge_rows(run[i : i + max_run]) for i in range(0, len(run), max_run)]
    return merged


def _split_captions(rows: Rows, width: int) -> Rows:
    """Cut every `width` words, regardless of sentences and speakers."""
    words: list[str] = []
    starts = {0}
    for row in rows:
        if row.starts_segment:
            starts.add(round(len(words) / width) * width)
        words += row.text.split()
    return [
        Row(" ".join(words[start : start + width]), starts_segment=start in starts)
        for start in range(0, len(words), width)
    ]
