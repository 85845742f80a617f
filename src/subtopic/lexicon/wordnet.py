"""The nouns of WordNet 3.0 (Miller et al. 1990): their senses, and the links between senses."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from subtopic._utils.arrays import Ints
from subtopic.models.loader import WEIGHTS_DIRECTORY, ModelSpec, unpack_strings

WORDNET_MODEL = ModelSpec("wordnet", version=1)
# WordNet's own rules for regular plurals, and one for the possessive.
_SUFFIX_RULES = (
    ("'s", ""),
    ("s", ""),
    ("ses", "s"),
    ("xes", "x"),
    ("zes", "z"),
    ("ches", "ch"),
    ("shes", "sh"),
    ("men", "man"),
    ("ies", "y"),
)


class RaggedArray:
    """Lists of integers, stored in one flat array."""

    def __init__(self, lengths: np.ndarray, values: np.ndarray) -> None:
        self._offsets = np.append(0, lengths.cumsum(dtype=np.int64))
        self._values = values

    def __getitem__(self, index: int) -> list[int]:
        values: list[int] = self._values[self._offsets[index] : self._offsets[index + 1]].tolist()
        return values


@dataclass(frozen=True)
class WordNet:
    """The noun table. A synset is an id; nouns are in lower case, with spaces between words.

    Attributes:
        entries: The id of each noun.
        irregular: The base form of each plural that is irregular, or is an entry too, like "hills".
        synsets: For each noun's id, its senses, the most frequent first.
        hypernyms: For each synset, those that it is a kind or an instance of.
        holonyms: For each synset, those that it is a part, member or substance of.
        depths: For each synset, the number of hypernym links from it to the top.
        categories: For each synset, the id of its category in the thesaurus.
        category_names: The noun at the top of each category.
    """

    entries: dict[str, int]
    irregular: dict[str, str]
    synsets: RaggedArray
    hypernyms: RaggedArray
    holonyms: RaggedArray
    depths: Ints
    categories: Ints
    category_names: list[str]

    def get_base_form(self, noun: str) -> str | None:
        """Return the entry for `noun`, which may be plural, or None if WordNet has none."""
        if noun in self.irregular:
            return self.irregular[noun]
        return next(
            (base for base in (noun, *get_singular_forms(noun)) if base in self.entries), None
        )

    def get_senses(self, base: str) -> list[int]:
        """Return the synsets of a base form, the most frequent first."""
        return self.synsets[self.entries[base]] if base in self.entries else []


def get_singular_forms(noun: str) -> list[str]:
    """Return the words that `noun` would be the regular plural of."""
    if not noun.endswith(("s", "men")):
        return []
    return [noun.removesuffix(old) + new for old, new in _SUFFIX_RULES if noun.endswith(old)]


@cache
def load_wordnet(directory: Path = WEIGHTS_DIRECTORY) -> WordNet:
    """Load the noun table from `directory`, once."""
    tables = WORDNET_MODEL.load(directory)
    nouns, plurals, bases, names = (
        unpack_strings(tables[name]) for name in ("nouns", "plurals", "bases", "category_names")
    )
    synsets, hypernyms, holonyms = (
        RaggedArray(tables[f"{name}_lengths"], tables[name])
        for name in ("synsets", "hypernyms", "holonyms")
    )
    return WordNet(
        dict(zip(nouns, range(len(nouns)), strict=True)),
        dict(zip(plurals, bases, strict=True)),
        synsets,
        hypernyms,
        holonyms,
        tables["depths"].astype(np.int64),
        tables["categories"].astype(np.int64),
        names,
    )
