import pytest

from subtopic.text.punctuation import CLAUSE_END_PATTERN, SENTENCE_END_PATTERN, has_sentence_end


@pytest.mark.parametrize("text", ["Go.", 'He said "Go!" ', "好。」", "यह है।", "Well…", "„Ja.“"])
def test_a_terminator_ends_a_sentence(text):
    assert has_sentence_end(text)
    assert SENTENCE_END_PATTERN.search(text).end() == len(text.rstrip())


@pytest.mark.parametrize("text", ["", '"', "Go,", "3.5", "example.org", "." * 50 + "x"])
def test_other_text_has_no_sentence_end(text):
    assert not has_sentence_end(text)
    assert not SENTENCE_END_PATTERN.search(text)


def test_a_clause_ends_at_a_separator_but_not_inside_a_number():
    assert CLAUSE_END_PATTERN.split("1,000 bees, 好，go") == ["1,000 bees", " 好", "go"]
