import pytest
from hypothesis import given
from hypothesis import strategies as st

from subtopic.meetings.extraction.disfluencies import remove_disfluencies
from subtopic.text.words import split_words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Um, yeah, so I'll, uh, send it.", "I'll send it."),
        ("I can… I can open an issue for that.", "I can open an issue for that."),
        ("I'll I'll ask our our vendor.", "I'll ask our vendor."),
        ("We need, like, you know, a second runner, so…", "We need a second runner."),
        ("I will update… The changelog.", "I will update the changelog."),
        ("We should kind of pin the. version.", "We should pin the version."),
        ("The job is slow… I can profile it.", "The job is slow — I can profile it."),
    ],
)
def test_disfluency_is_removed(text, expected):
    assert remove_disfluencies(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "I like this kind of test.",
        "No, we will not ship it.",
        "So far the build is green.",
        "Set ports 80 80 and 443, e.g. for Walla Walla.",
        "Ask the UM team about node.js and iOS.",
        "iOS needs a fix.",
        "Okay.",
    ],
)
def test_content_is_kept(text):
    assert remove_disfluencies(text) == text


PIECES = ["um", "I", "I…", "not", "not…", "like,", "so", "ship", "it.", "…", ",", "Yeah,", "we"]


@given(st.lists(st.sampled_from(PIECES)).map(" ".join))
def test_words_are_only_removed_and_negation_stays(text):
    words, cleaned = (split_words(each.lower()) for each in (text, remove_disfluencies(text)))
    remaining = iter(words)
    assert all(word in remaining for word in cleaned)
    assert ("not" in cleaned) == ("not" in words)
