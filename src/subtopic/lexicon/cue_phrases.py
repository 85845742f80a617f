"""Cue phrases: the discourse markers that signal a new topic in speech."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from subtopic.lexicon.phrase_matching import Phrase, find_phrases, parse_phrase
from subtopic.models.loader import WEIGHTS_DIRECTORY
from subtopic.text.words import Words

# Marks a phrase that is a cue only at the start of an utterance.
START_ANCHOR = "^"


class Cue(NamedTuple):
    """A cue phrase in a unit. Its weight is its contribution to the log odds of a new topic."""

    unit: int
    phrase: str
    weight: float


def find_cues(words: Words, weights: Mapping[Phrase, float]) -> list[Cue]:
    """Return the cues in order. A cue that repeats in a unit counts once."""
    phrases = {phrase[phrase[0] == START_ANCHOR :] for phrase in weights}
    units = words.units.tolist()
    cues = []
    for first, phrase in find_phrases(words, words.forms, phrases):
        starts_unit = first == 0 or units[first - 1] != units[first]
        for key in (phrase, (START_ANCHOR, *phrase)) if starts_unit else (phrase,):
            if key in weights:
                cues.append(Cue(units[first], " ".join(key), weights[key]))
    return list(dict.fromkeys(cues))


def parse_cue(text: str) -> Phrase:
    """Return the words of `text`, after the `START_ANCHOR` mark if it has one."""
    return (START_ANCHOR,) * text.lstrip().startswith(START_ANCHOR) + parse_phrase(text)


@cache
def load_cue_weights() -> Mapping[Phrase, float]:
    """Return the weight of each trained cue phrase."""
    rows = (
        line.split("\t")
        for line in (WEIGHTS_DIRECTORY / "cues.tsv").read_text("utf-8").splitlines()
    )
    return {tuple(phrase.split()): float(weight) for phrase, weight in rows}
