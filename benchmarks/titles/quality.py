"""The cosine between generated titles and reference titles, on the reference segments."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from random import Random

import numpy as np
import yake
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from benchmarks.harness import create_parser, print_table
from benchmarks.peers import embed_with_minilm
from subtopic.corpus import LabelledDocument, read_corpus
from subtopic.segmentation.results import Segmentation
from subtopic.text.words import split_words

_GROUPS = {
    "recordings": ("axrp", "datatalks", "3blue1brown", "tc39"),
    "others": ("bitcoin-talks", "lex-fridman", "openstax", "w3c-minutes"),
}
_SAMPLE_SIZE_PER_CORPUS = 15

type Titler = Callable[[Segmentation], list[str]]


def _get_titles(topics: Segmentation) -> list[str]:
    return [topic.title for topic in topics]


def _extract_yake_titles(topics: Segmentation) -> list[str]:
    extractor = yake.KeywordExtractor(top=3)
    return [", ".join(p for p, _ in extractor.extract_keywords(topic.text)) for topic in topics]


def _extract_tf_idf_titles(topics: Segmentation) -> list[str]:
    """Return the top three words, with idf over the document's segments."""
    texts = (filter(str.isalpha, split_words(topic.text.lower())) for topic in topics)
    counters = [Counter(w for w in words if w not in ENGLISH_STOP_WORDS) for words in texts]
    frequencies = Counter(word for counter in counters for word in counter)
    weights = (
        Counter({word: n * math.log(1 + len(topics) / frequencies[word]) for word, n in c.items()})
        for c in counters
    )
    return [" ".join(word for word, _ in counter.most_common(3)) for counter in weights]


_TITLERS: dict[str, Titler] = {
    "yake": _extract_yake_titles,
    "tf-idf": _extract_tf_idf_titles,
    "default": _get_titles,
}


def _pair_titles(corpus: Sequence[LabelledDocument], titler: Titler) -> list[tuple[str, str]]:
    """Return (reference, title) for each segment that has a reference title."""
    pairs = []
    for labelled in corpus:
        scores = np.zeros(len(labelled.units) - 1)
        topics = Segmentation(labelled.document(), labelled.boundaries, scores)
        pairs += zip(labelled.titles or (), titler(topics), strict=True)
    return [pair for pair in pairs if pair[0]]


def _compute_mean_cosine(pairs: list[tuple[str, str]]) -> float:
    references, titles = (embed_with_minilm(side) for side in zip(*pairs, strict=True))
    return float(np.vecdot(references, titles).mean())


def main() -> None:
    """Print the mean cosines, or a sample of titles to judge."""
    parser = create_parser(__doc__)
    parser.add_argument("--group", choices=_GROUPS, default="recordings")
    parser.add_argument("--titlers", nargs="+", choices=_TITLERS, default=list(_TITLERS))
    parser.add_argument("--read", type=int, metavar="SEED", help="print 60 titles instead")
    args = parser.parse_args()
    pairs = {}
    for name in _GROUPS[args.group]:
        corpus = read_corpus(args.corpora, name, "dev")
        pairs[name] = [_pair_titles(corpus, _TITLERS[titler]) for titler in args.titlers]

    if args.read is not None:
        rng, rows = Random(args.read), []
        for columns in pairs.values():
            for index in rng.sample(range(len(columns[0])), _SAMPLE_SIZE_PER_CORPUS):
                rows.append([columns[0][index][0], *(column[index][1] for column in columns)])
        print_table("Sample", ["Reference", *args.titlers], rows)
        return
    cosines = {f"`{name}`": list(map(_compute_mean_cosine, row)) for name, row in pairs.items()}
    cosines["**Mean**"] = np.mean(list(cosines.values()), axis=0).tolist()
    rows = [[name, *(f"{cosine:.3f}" for cosine in row)] for name, row in cosines.items()]
    print_table("Mean MiniLM cosine", ["Corpus", *args.titlers], rows)
