import pytest

from subtopic import Document
from subtopic.lexicon import pos_tagger as tagger
from subtopic.lexicon.concepts import find_mentions
from subtopic.lexicon.nouns import find_nouns
from subtopic.lexicon.thesaurus import NO_CATEGORY, categorize_nouns
from subtopic.lexicon.wordnet import load_wordnet
from subtopic.models.loader import WEIGHTS_DIRECTORY
from subtopic.text.terms import find_terms
from subtopic.text.words import find_words


def find_noun_phrases(*units):
    document = Document.from_units(units)
    nouns = find_nouns(document)
    words = nouns.words
    return [document.text[words.starts[i] : words.ends[stop - 1]] for i, stop in nouns.phrases]


def find_concepts(text, known=()):
    document = Document.from_units([text])
    mentions = find_mentions(document, find_words(document), known)
    return [mentions.names[concept] for concept in mentions.ids]


def find_categories(text):
    document = Document.from_text(text)
    terms = find_terms(document)
    chosen = categorize_nouns(terms, find_nouns(document).is_noun)
    return {terms.stems[stem]: category for stem, category in zip(terms.ids, chosen, strict=True)}


@pytest.mark.parametrize("compound", ["high voltage line", "natural language processing"])
@pytest.mark.parametrize("frame", ["We talked about the {} again.", "so um the {} is what we need"])
def test_the_compounds_that_the_paper_missed_are_found(compound, frame):
    assert find_noun_phrases(frame.format(compound)) == [compound]
    assert compound in find_concepts(frame.format(compound))


def test_context_tells_a_noun_from_a_verb():
    assert find_noun_phrases("I will book it.", "I read the book.") == ["book"]


def test_punctuation_and_the_end_of_a_unit_end_a_phrase():
    assert find_noun_phrases("Buy plastic, rubber - steel", "wire too") == [
        "plastic",
        "rubber",
        "steel",
        "wire",
    ]


def test_tags_do_not_depend_on_the_blocks(monkeypatch, expected):
    document = Document.from_units(turn["text"] for turn in expected["turns"])
    whole = tagger.tag_words(document.text, find_words(document))
    monkeypatch.setattr(tagger, "_BLOCK_SIZE", 7)
    assert (tagger.tag_words(document.text, find_words(document)) == whole).all()


def test_concepts_are_base_forms_without_notes_or_general_nouns():
    text = "The cheap batteries [laughter] in the remote controls are a thing for children."
    assert find_concepts(text) == ["battery", "remote control", "child"]


def test_a_known_term_is_a_concept_whatever_its_part_of_speech():
    assert find_concepts("We will roll out.", ["Roll-out"]) == ["roll out"]


@pytest.mark.parametrize(
    ("noun", "base"),
    [("hills", "hill"), ("mice", "mouse"), ("gas", "gas"), ("boss", "boss"), ("xyzzy", None)],
)
def test_base_forms(noun, base):
    assert load_wordnet().get_base_form(noun) == base


def test_the_papers_terrain_words_share_a_category():
    found = find_categories(
        "The probe mapped the rough terrain of the northern plains. Low hills and scattered mounds "
        "rise from the lava fields, and valleys cut through the highlands. To the east a single "
        "mountain stands above the plateau, its slopes and ridges worn by erosion."
    )
    assert found["hill"] == found["mound"] == found["highland"] == found["mountain"] != NO_CATEGORY
    assert found["map"] == NO_CATEGORY


def test_context_chooses_the_category():
    found = find_categories(
        "The pitcher walked to the mound, and the baseball team watched as he threw the ball past "
        "the bat. The players and their coach won the game and the league."
    )
    assert load_wordnet().category_names[found["mound"]] == "sports equipment"


def test_the_data_is_small_and_has_its_licence():
    names = ("wordnet.npz", "thesaurus.npz", "tagger.npz", "cues.tsv")
    assert sum((WEIGHTS_DIRECTORY / name).stat().st_size for name in names) < 8_000_000
    assert 700 < len(load_wordnet().category_names) < 780
    assert (
        "Copyright 2006 by Princeton University"
        in (WEIGHTS_DIRECTORY / "LICENSE-WordNet.txt").read_text()
    )


def test_outside_english_each_content_word_stands_for_a_noun():
    found = find_noun_phrases(
        "La huerta tiene tomates y una colmena, pero no hay agua para las abejas."
    )
    assert {"huerta", "tomates", "colmena", "abejas"} <= set(found)
    assert {"La", "una", "pero", "para", "las"}.isdisjoint(found)
