"""Look up the words of a label in WordNet, which has English nouns and notable people."""

from functools import cache
from typing import TYPE_CHECKING

from subtopic.text.language import get_stop_words
from subtopic.text.words import normalize_text, split_words

if TYPE_CHECKING:
    from subtopic.lexicon.wordnet import WordNet

# An adjective or a participle is known by its noun: vagueness, wordiness, formality, revision.
_NOUN_SUFFIXES = (
    ("s", ""),
    ("", "ness"),
    ("y", "iness"),
    ("", "ity"),
    ("e", "ity"),
    ("ble", "bility"),
    ("ed", "ion"),
    ("ed", "ing"),
    ("ed", "ement"),
)


def is_common_phrase(label: str) -> bool:
    """Whether every word of `label` is a number or an English word."""
    return all(map(_is_english_word, _split_label(label)))


def has_given_name(label: str) -> bool:
    """Whether the first word of `label` starts a notable person's name, as in `Grace Kelly`."""
    wordnet = _load_wordnet()
    # A person's synset lists the surname too, unlike that of a compound such as "front man".
    return any(
        synset in wordnet.get_senses(full_name.rpartition(" ")[2]) and _is_person_synset(synset)
        for word in _split_label(label)[:1]
        for full_name in _index_compounds().get(word, ())
        for synset in wordnet.get_senses(full_name)
    )


def is_plausible_person(label: str) -> bool:
    """Whether `label` has an unknown word or a given name, or a noun such as `Nurse`."""
    if not is_common_phrase(label) or has_given_name(label):
        return True
    senses = (_load_wordnet().get_senses(word)[:1] for word in _split_label(label))
    return any(_is_person_synset(synset) for synsets in senses for synset in synsets)


def _load_wordnet() -> WordNet:
    from subtopic.lexicon.wordnet import load_wordnet

    return load_wordnet()


def _split_label(label: str) -> list[str]:
    return split_words(normalize_text(label))


def _is_english_word(word: str) -> bool:
    nouns = _load_wordnet().entries
    if word.isdigit() or word in get_stop_words() or word in nouns:
        return True
    return any(
        word.endswith(old) and word.removesuffix(old) + new in nouns for old, new in _NOUN_SUFFIXES
    )


@cache
def _index_compounds() -> dict[str, list[str]]:
    """Map each word to the entries of several words that start with it."""
    compounds: dict[str, list[str]] = {}
    for entry in _load_wordnet().entries:
        if " " in entry:
            compounds.setdefault(entry.partition(" ")[0], []).append(entry)
    return compounds


def _is_person_synset(synset: int) -> bool:
    wordnet = _load_wordnet()
    person = wordnet.get_senses("person")[0]
    synsets, visited = {synset}, set[int]()
    while synsets and person not in synsets:
        visited |= synsets
        synsets = {parent for child in synsets for parent in wordnet.hypernyms[child]} - visited
    return bool(synsets)
