import unicodedata
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from subtopic import Document
from subtopic.text.terms import find_terms
from subtopic.text.words import WORD_PATTERN, find_word_spans, find_words


def find_forms(*units):
    words = find_words(Document.from_units(units))
    return [words.forms[form] for form in words.ids]


def find_stems(text, **options):
    terms = find_terms(Document.from_units([text]), **options)
    return [terms.stems[stem] for stem in terms.ids]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don’t stop—it's 'fine'", ["don't", "stop", "it's", "fine"]),
        ("the L_C_D_ and _this_", ["the", "l_c_d", "and", "this"]),
        ("ﬁne co\xadoperation", ["fine", "cooperation"]),
        (unicodedata.normalize("NFD", "Café"), ["café"]),
        ("Река, हिन्दी", ["река", "हिन्दी"]),
        ("用USB连接。", ["用", "usb", "连接", "接"]),
        ("... \ud800 👩", []),
    ],
)
def test_word_forms(text, expected):
    assert find_forms(text) == expected


@given(st.lists(st.text(max_size=20), max_size=6))
def test_each_word_lies_in_its_unit(units):
    document = Document.from_units(units)
    words = find_words(document)
    starts, ends = document.spans[words.units].T
    assert ((starts <= words.starts) & (words.starts < words.ends) & (words.ends <= ends)).all()
    assert len(words.forms) == len(set(words.ids))


@given(st.text("aé1_'’ -.東ターไ\u0301\u200d", max_size=20))
def test_the_word_pattern_agrees_with_the_array_tokenizer(text):
    expected = [match.start() for match in WORD_PATTERN.finditer(text)]
    assert find_word_spans(text)[0].tolist() == expected


def test_words_outside_the_units_are_ignored():
    document = replace(Document.from_units(["# one two three"]), spans=np.array([[2, 5], [10, 15]]))
    words = find_words(document)
    assert (words.forms, words.units.tolist()) == (["one", "three"], [0, 1])


def test_terms_are_stems_that_lead_back_to_their_words():
    document = Document.from_units(["The 2 Rivers will flood.", "Um, yeah.", "A river system!"])
    terms = find_terms(document)
    assert terms.stems == ["river", "flood", "system"]
    assert terms.ids.tolist() == [0, 1, 0, 2]
    assert terms.units.tolist() == [0, 0, 2, 2]
    first = terms.positions[0]
    assert document.text[terms.words.starts[first] : terms.words.ends[first]] == "Rivers"


def test_stemmers_and_languages():
    assert find_stems("generously") == ["generous"]
    assert find_stems("generously", porter=True) == ["gener"]
    assert find_stems("la casa de todas las casas") == ["cas", "cas"]
