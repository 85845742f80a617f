"""Threads: online clustering of segments by subject, within a meeting and across meetings."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from subtopic._utils.arrays import Floats32, apply_sigmoid
from subtopic.document import Document
from subtopic.meetings.names import is_anonymous, normalize_name
from subtopic.meetings.term_vectors import (
    MAX_TERMS,
    collect_name_parts,
    compute_cosines,
    find_content_words,
    find_stems,
    vectorize_bags,
)

_MAX_PROFILE_WORDS = 300
_KEY_TERM_COUNT = 12
_TERM_FREQUENCY_EXPONENT = 0.6
# A segment's first words announce its subject. Their boost decays over this many content words.
_OPENING_BOOST, _OPENING_LENGTH = 1.5, 40
# The speaker similarity of a pair that lacks named speakers.
_DEFAULT_SPEAKER_SIMILARITY = 0.6
# `python -m training.tracking` fits these to the features of `extract_pair_features`.
_COEFFICIENTS = (14.04, 1.87, -5.11, -3.19, -2.19, 1.3, 0.56, -0.61, -1.25, -0.61, 0.02)
_INTERCEPT = -3.74
_THREAD_THRESHOLD = 0.2


class SegmentProfile(NamedTuple):
    """What a segment is about. It holds words, not embeddings, so that a store outlives a model.

    Attributes:
        words: Its content words with their term frequency weights, highest first.
        speakers: How much each named speaker says, as a vector of unit length.
    """

    words: dict[str, float]
    speakers: dict[str, float]


def build_profiles(document: Document, unit_ranges: Sequence[range]) -> list[SegmentProfile]:
    """Return the profile of each segment of one meeting."""
    name_parts = collect_name_parts(document.speakers or ())
    profiles = []
    for unit_range in unit_ranges:
        units = document.units[unit_range.start : unit_range.stop]
        text = " ".join(unit.text for unit in units)
        lengths: Counter[str] = Counter()
        for unit in units:
            if unit.speaker and not is_anonymous(unit.speaker):
                lengths[unit.speaker] += len(unit.text)
        norm = math.hypot(*lengths.values()) or 1
        speakers = {normalize_name(name): round(size / norm, 2) for name, size in lengths.items()}
        words = find_content_words(text, name_parts, document.language)
        profiles.append(SegmentProfile(_weight_words(words), speakers))
    return profiles


def extract_pair_features(
    new: Sequence[SegmentProfile], known: Sequence[SegmentProfile], context_count: int
) -> Floats32:
    """Return the features of each new segment paired with each of `[*known, *new]`.

    Args:
        new: Consecutive segments of one meeting.
        known: Stored segments.
        context_count: How many of `known`, from the first, give the document frequencies.
    """
    profiles, first_new = [*known, *new], len(known)
    bags = [profile.words for profile in profiles]
    weights, embeddings = vectorize_bags(bags, bags[:context_count] + bags[first_new:])
    speakers = [profile.speakers for profile in profiles]
    has_speakers = np.array([bool(each) for each in speakers])
    sizes = np.log1p([len(bag) for bag in bags])
    indexes = np.arange(len(profiles))

    def sum_products(exponent: int) -> Floats32:
        powers = [{term: weight**exponent for term, weight in each.items()} for each in weights]
        return compute_cosines(powers[first_new:], powers)

    similarities = np.sqrt(sum_products(1)) * (indexes[first_new:, None] != indexes)
    features = [
        similarities,
        # Many shared terms are better evidence than one dominant term.
        np.sqrt(sum_products(0) / MAX_TERMS),
        sum_products(2) ** 0.25,
        # The margins to each segment's best match favour mutual nearest neighbours.
        similarities.max(axis=0) - similarities,
        similarities.max(axis=1, keepdims=True) - similarities,
        embeddings[first_new:] @ embeddings.T,
        np.where(
            has_speakers[first_new:, None] & has_speakers,
            compute_cosines(speakers[first_new:], speakers),
            _DEFAULT_SPEAKER_SIMILARITY,
        ),
        # The segments of one meeting share words, adjacent ones most, whatever their subjects.
        indexes >= first_new,
        (indexes[first_new:, None] == indexes + 1) & (indexes >= first_new),
        np.minimum(sizes[first_new:, None], sizes),
        np.maximum(sizes[first_new:, None], sizes),
    ]
    return np.stack(np.broadcast_arrays(*features), axis=-1).astype(np.float32)


def assign_threads(
    features: Floats32, known_threads: Sequence[int], pinned_threads: Sequence[int | None]
) -> list[int]:
    """Return a thread for each new segment, by average linkage. New threads have negative ids.

    Args:
        features: The result of `extract_pair_features`.
        known_threads: The thread of each stored segment.
        pinned_threads: For each new segment, the thread that it must join, if any.
    """
    probabilities = apply_sigmoid(features @ _COEFFICIENTS + _INTERCEPT)
    members = defaultdict(list)
    for index, thread in enumerate(known_threads):
        members[thread].append(index)
    assigned = []
    for index, (row, pinned) in enumerate(zip(probabilities.tolist(), pinned_threads, strict=True)):
        means = {key: sum(row[i] for i in each) / len(each) for key, each in members.items()}
        best = max(means, key=means.__getitem__, default=0)
        assigned.append(pinned or (best if means.get(best, 0) >= _THREAD_THRESHOLD else -index - 1))
        members[assigned[-1]].append(len(known_threads) + index)
    return assigned


def select_key_terms(
    profiles: Sequence[SegmentProfile], context: Sequence[SegmentProfile]
) -> list[list[str]]:
    """Return the stems with the highest tf-idf weights in each profile, to index it under."""
    bags = [profile.words for profile in profiles]
    weights = vectorize_bags(bags, [*bags, *(profile.words for profile in context)]).weights
    return [heapq.nlargest(_KEY_TERM_COUNT, each, key=each.__getitem__) for each in weights]


def choose_thread_title(titles: Sequence[str], profiles: Sequence[SegmentProfile]) -> str:
    """Return the title, of those of a thread's segments, that best names what they all share."""
    if len(set(titles)) == 1:
        return titles[0]
    title_bags = [dict.fromkeys(find_content_words(title), 1.0) for title in titles]
    weights = vectorize_bags([*title_bags, *(profile.words for profile in profiles)]).weights
    cosines = compute_cosines(weights[: len(titles)], weights[len(titles) :])
    # The square root favours a title that fits every segment over one that fits only its own.
    return titles[int(np.sqrt(cosines).sum(axis=1).argmax())]


def _weight_words(words: list[str]) -> dict[str, float]:
    """Weight each stem, under the spelling of its first occurrence."""
    stems = find_stems(words)
    first_indexes = {stem: index for index, stem in reversed(list(enumerate(stems)))}
    weights: dict[str, float] = {}
    for stem, count in Counter(stems).items():
        index = first_indexes[stem]
        boost = 1 + _OPENING_BOOST * math.exp(-index / _OPENING_LENGTH)
        weights[words[index]] = round(count**_TERM_FREQUENCY_EXPONENT * boost, 1)
    return dict(sorted(weights.items(), key=lambda pair: -pair[1])[:_MAX_PROFILE_WORDS])
