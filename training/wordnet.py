"""Derive the noun table and its categories from the database files of WordNet 3.0."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np

from subtopic.lexicon.wordnet import WORDNET_MODEL, get_singular_forms
from subtopic.models.loader import pack_strings

# WordNet's own variable, and where Debian's wordnet-base puts the files.
_DATABASE_DIRECTORY = Path(os.environ.get("WNSEARCHDIR", "/usr/share/wordnet"))
_MIN_CATEGORY_SIZE, _MAX_CATEGORY_SIZE = 25, 60


@dataclass(frozen=True)
class _Synset:
    name: str
    hypernyms: list[int]
    holonyms: list[int]
    is_instance: bool


def write_wordnet(directory: Path) -> None:
    """Write `wordnet.npz` and WordNet's licence, which heads its data files."""
    ids = {fields[0]: index for index, fields in enumerate(_read_records("data.noun"))}
    synsets = [_parse_synset(fields, ids) for fields in _read_records("data.noun")]
    senses: dict[str, list[int]] = {}
    for fields in _read_records("index.noun"):
        offsets = fields[-int(fields[2]) :]
        senses.setdefault(_normalize_lemma(fields[0]), []).extend(ids[offset] for offset in offsets)
    irregular = _find_irregular_plurals(senses)
    # Only the two main senses of single words count as members: no "genus Quercus", no names.
    members = {
        synset
        for noun, noun_senses in senses.items()
        if noun.isalpha()
        for synset in noun_senses[:2]
    }
    members = {member for member in members if not synsets[member].is_instance}
    categories, roots = _partition_hierarchy(synsets, members)

    @cache
    def compute_depth(synset: int) -> int:
        return min(
            (compute_depth(hypernym) + 1 for hypernym in synsets[synset].hypernyms), default=0
        )

    arrays = dict(
        nouns=pack_strings(senses),
        plurals=pack_strings(irregular),
        bases=pack_strings(irregular.values()),
        **_pack_ragged("synsets", list(senses.values())),
        **_pack_ragged("hypernyms", [synset.hypernyms for synset in synsets]),
        **_pack_ragged("holonyms", [synset.holonyms for synset in synsets]),
        depths=np.array([compute_depth(synset) for synset in range(len(synsets))], np.uint8),
        categories=np.array(categories, np.uint16),
        category_names=pack_strings(synsets[root].name for root in roots),
    )
    WORDNET_MODEL.save(arrays, directory, compress=True)
    with (_DATABASE_DIRECTORY / "data.noun").open(encoding="ascii") as lines:
        licence = [line.strip().partition(" ")[2] for line in lines if line.startswith(" ")]
    (directory / "LICENSE-WordNet.txt").write_text("\n".join(licence) + "\n", "ascii")


def _read_records(name: str) -> Iterator[list[str]]:
    with (_DATABASE_DIRECTORY / name).open(encoding="ascii") as lines:
        yield from (line.split() for line in lines if not line.startswith(" "))


def _normalize_lemma(lemma: str) -> str:
    return lemma.replace("_", " ").replace("-", " ").lower()


def _parse_synset(fields: list[str], ids: dict[str, int]) -> _Synset:
    """Read a line of `data.noun`, as wndb(5) describes it."""
    first_pointer = 5 + 2 * int(fields[3], 16)
    pointers = fields[first_pointer : first_pointer + 4 * int(fields[first_pointer - 1])]

    def find_targets(symbol: str) -> list[int]:
        pairs = zip(pointers[::4], pointers[1::4], strict=True)
        return [ids[offset] for kind, offset in pairs if kind.startswith(symbol)]

    return _Synset(
        _normalize_lemma(fields[4]), find_targets("@"), find_targets("#"), bool(find_targets("@i"))
    )


def _find_irregular_plurals(senses: dict[str, list[int]]) -> dict[str, str]:
    """Return WordNet's exceptions, and the nouns that only look like plurals, such as "gas"."""
    frequencies: Counter[str] = Counter()
    for key, _, count in _read_records("cntlist.rev"):
        lemma, _, sense = key.partition("%")
        frequencies[_normalize_lemma(lemma)] += int(count) * sense.startswith("1")
    pairs = [
        (_normalize_lemma(fields[0]), _normalize_lemma(fields[1]))
        for fields in _read_records("noun.exc")
    ]
    pairs += [
        (noun, base) for noun in senses for base in get_singular_forms(noun) if base in senses
    ]
    irregular: dict[str, str] = {}
    for plural, base in pairs:
        if base in senses:
            is_own_lemma = plural in senses and (
                frequencies[plural] > frequencies[base] or plural.endswith("ss")
            )
            irregular.setdefault(plural, plural if is_own_lemma else base)
    return irregular


def _partition_hierarchy(synsets: list[_Synset], members: set[int]) -> tuple[list[int], list[int]]:
    """Partition the hierarchy. Return each synset's category, and each category's root.

    From the leaves up: while a subtree has too many members, its largest branch is cut off as a
    category, if that has enough.
    """
    children: list[list[int]] = [[] for _ in synsets]
    for index, synset in enumerate(synsets[1:], 1):
        children[synset.hypernyms[0]].append(index)
    roots = [0]

    def prune_subtree(synset: int) -> int:
        sizes = {child: prune_subtree(child) for child in children[synset]}
        total = sum(sizes.values()) + (synset in members)
        for child in sorted(sizes, key=sizes.__getitem__, reverse=True):
            if total > _MAX_CATEGORY_SIZE and sizes[child] >= _MIN_CATEGORY_SIZE:
                roots.append(child)
                total -= sizes[child]
        return total

    prune_subtree(0)
    ids = {root: category_id for category_id, root in enumerate(roots)}

    def find_category(synset: int) -> int:
        return ids[synset] if synset in ids else find_category(synsets[synset].hypernyms[0])

    return [find_category(synset) for synset in range(len(synsets))], roots


def _pack_ragged(name: str, lists: Sequence[list[int]]) -> dict[str, np.ndarray]:
    return {
        name: np.fromiter(chain.from_iterable(lists), np.uint32),
        f"{name}_lengths": np.array([len(values) for values in lists], np.uint8),
    }
