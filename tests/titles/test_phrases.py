import pytest

from subtopic import Document
from subtopic.titles.block_words import EnglishWords
from subtopic.titles.candidates import compute_word_statistics, select_candidates
from subtopic.titles.labels import LabelRequest
from subtopic.titles.phrase_formatting import PhraseFormatter
from subtopic.titles.phrases import find_phrases
from subtopic.titles.text_blocks import iter_blocks
from subtopic.titles.word_table import load_word_table


def list_candidates(text, speaker=None):
    (block,) = iter_blocks([LabelRequest(Document.from_units([text], [speaker]), [])])
    words = EnglishWords(block, load_word_table())
    candidates = select_candidates(words, find_phrases(words), compute_word_statistics(words))
    return set(map(PhraseFormatter(words, candidates).format_phrase, range(len(candidates.runs))))


@pytest.mark.parametrize(
    ("text", "complete", "fragment"),
    [
        ("We saw the design of the signup page.", "design of the signup page", "of the signup"),
        ("Can we talk about hiring the summer intern?", "hiring the summer intern", "summer the"),
        ("We have to hire a summer intern.", "hiring a summer intern", "hire a summer intern"),
        ("It is on the waiting list now.", "waiting list", "list now"),
        ("It is a proof-of-work system.", "proof-of-work system", "work system"),
        ("We moved to Postgres 15.2 in the spring.", "Postgres 15.2", "Postgres 15"),
        ("They wrote of the Great Depression then.", "Great Depression", "Depression"),
        ("That is a great thing for the great garden.", "garden", "great garden"),
        ("We bought the apples, pears and so on.", "apples", "apples, pears"),
        ("We read the water water bill.", "water bill", "water water bill"),
        ("It is the list of names of tenants.", "names of tenants", "list of names"),
        ("Tomatoes need sun.", "tomatoes", "Tomatoes"),
        ("France has a long coast.", "France", "france"),
        ("So, what is a hash function?", "what is a hash function?", "what is a hash"),
        ("Let me explain how the scheduler works.", "how the scheduler works", "how the scheduler"),
        ("Why does that matter for the budget?", "budget", "why does that matter for the budget?"),
    ],
)
def test_candidates_are_complete_phrases(text, complete, fragment):
    candidates = list_candidates(text)
    assert complete in candidates
    assert fragment not in candidates


def test_a_speaker_name_is_excluded_but_its_lower_case_homograph_is_not():
    candidates = list_candidates("I asked Bill about Bill's water bill.", "Bill Oakes")
    assert "water bill" in candidates
    assert not any("Bill" in candidate for candidate in candidates)
