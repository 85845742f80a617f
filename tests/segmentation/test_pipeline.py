import numpy as np
import pytest

from subtopic import Document, segment
from subtopic.exceptions import ParameterError

LETTERS = Document.from_units(["aaaa", "bb bb", "cccc", "dd dd", "eeee", "ff ff"])


class FixedScores:
    """A user's own method, with fixed scores."""

    def __init__(self, *scores):
        self.scores = scores

    def score(self, document, count):
        return self.scores


METHOD = FixedScores(-3, 2, -1, 1, -2)


def test_a_users_method_needs_only_scores():
    topics = segment(LETTERS, METHOD)
    assert topics.boundaries == [2, 4]
    assert topics.scores.tolist() == [-3, 2, -1, 1, -2]
    assert [topic.text for topic in topics] == ["aaaa\nbb bb", "cccc\ndd dd", "eeee\nff ff"]
    assert topics[-1] == topics[2] == topics[1:][1]


@pytest.mark.parametrize(
    ("options", "boundaries"),
    [
        ({"count": 1}, []),
        ({"count": 4}, [2, 3, 4]),
        ({"detail": "coarse"}, [2]),
        ({"detail": "fine"}, [1, 2, 3, 4, 5]),
        ({"detail": 0.01}, []),
        ({"detail": 1}, [2, 4]),
        ({"detail": 1.3}, [2, 3, 4]),
        ({"detail": 1e308}, [1, 2, 3, 4, 5]),
        ({"count": 2, "min_size": 11}, [3]),
        ({"count": 2, "min_size": 4, "size": "words"}, [3]),
        ({"min_size": 1000}, []),
        ({"count": 2, "max_size": 16}, [3]),
        ({"max_size": 1, "size": lambda text: text.count("\n") + 1}, [1, 2, 3, 4, 5]),
    ],
)
def test_options_choose_among_the_scores(options, boundaries):
    assert segment(LETTERS, METHOD, **options).boundaries == boundaries


def test_sizes_in_seconds_include_the_pauses_inside_a_segment():
    document = Document.from_units(
        ["a", "b", "c", "d"], times=[(0, 1), (50, 51), (52, 53), (54, 99)]
    )
    topics = segment(document, FixedScores(1, 1, 1), min_size=40, size="seconds")
    assert [(topic.start_time, topic.end_time) for topic in topics] == [(0, 51), (52, 99)]


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("one two three, four five six", ["one two three,", "four five six"]),
        ("one two three four five six", ["one two three four", "five six"]),
        ("x" * 30, ["x" * 20, "x" * 10]),
    ],
)
def test_a_long_unit_is_divided_at_clauses_then_words_then_characters(text, pieces):
    topics = segment(text, max_size=20)
    assert [topic.text for topic in topics] == pieces
    assert [unit.text for unit in topics.document.units] == pieces


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"count": 0}, "count must be a whole number above 0"),
        ({"count": 2.5}, "count must be a whole number above 0"),
        ({"count": 7}, "count 7 is more than the text's 6 units"),
        ({"count": 2, "detail": "fine"}, "give only one"),
        ({"count": 3, "min_size": 11}, "count 3 cannot hold: min_size 11"),
        ({"detail": "medium"}, "detail must be 'coarse', .* or a positive number"),
        *(({"detail": value}, "detail must be") for value in (0, -1, np.nan, np.inf, True, None)),
        ({"max_size": 0}, "max_size must be a number above 0"),
        ({"max_size": float("nan")}, "max_size must be a number above 0"),
        ({"min_size": -1}, "min_size must be a number, 0 or more"),
        ({"min_size": 9, "max_size": 8}, "min_size 9 is more than max_size 8"),
        ({"min_size": 6, "max_size": 8}, "min_size 6 and max_size 8 cannot hold"),
        ({"max_size": 1, "size": lambda text: 2}, "max_size 1 is too small"),
        ({"size": "pages"}, "size must be"),
        ({"size": "seconds", "min_size": 5}, "requires timestamps"),
        ({"method": FixedScores(1, 2)}, "a finite score for each of the 5 gaps"),
        ({"method": FixedScores(*[np.nan] * 5)}, "a finite score for each of the 5 gaps"),
    ],
)
def test_invalid_options_raise_parameter_error(options, message):
    with pytest.raises(ParameterError, match=message):
        segment(LETTERS, **options)


@pytest.mark.parametrize("document", [b"text", ["a", "b"], None])
def test_other_input_types_raise_type_error(document):
    with pytest.raises(TypeError, match="takes a str or a Document"):
        segment(document)


def test_unknown_method_is_rejected():
    with pytest.raises(ValueError, match=r"'quick'.* fast"):
        segment(LETTERS, "quick")
