import pytest

from subtopic import Document, segment
from subtopic.methods.chains import Chains


def build_document(*nouns):
    return Document.from_units(f"We saw the {noun} there." for noun in nouns)


def are_chained(first, second, **options):
    chains = Chains(**options).chains(build_document(first, second))
    return any(set(chain.units) == {0, 1} for chain in chains)


@pytest.mark.parametrize(
    ("first", "second", "steps"),
    [
        pytest.param("battery", "batteries", 0, id="repetition"),
        pytest.param("API", "APIs", 0, id="repetition outside WordNet"),
        pytest.param("backup server", "server", 0, id="head of a compound"),
        pytest.param("car", "automobile", 0, id="synonym"),
        pytest.param("ambulance", "car", 1, id="hypernym"),
        pytest.param("car", "ambulance", 1, id="hyponym"),
        pytest.param("car", "fender", 1, id="meronym"),
        pytest.param("violin", "cello", 2, id="coordinate"),
        pytest.param("violin", "guitar", 3, id="transitive"),
    ],
)
def test_each_relation_has_its_wordnet_distance(first, second, steps):
    assert are_chained(first, second, steps=steps)
    assert steps == 0 or not are_chained(first, second, steps=steps - 1)


def test_a_glossary_relates_what_wordnet_does_not():
    glossary = {"cluster": ["Kubelet", "pods"], "kubelet": ["side car"]}
    assert not are_chained("kubelets", "pod")
    assert are_chained("kubelets", "pod", glossary=glossary)
    assert are_chained("cluster", "side-cars", glossary=glossary)
    assert not are_chained("cluster", "violin", glossary=glossary)


def test_chains_fade_and_are_counted_at_each_gap():
    document = build_document("river", "violin", "rivers", "violin", "tax", "tax", "river")
    chains = Chains(fade=2).chains(document)
    assert [chain.units for chain in chains] == [[0, 2], [1, 3], [4, 5], [6]]
    assert chains[0].concepts == ["river", "river"]
    ends, begins, active = chains.counts()
    assert ends.tolist() == [0, 0, 1, 1, 0, 1]
    assert begins.tolist() == [1, 0, 0, 1, 0, 0]
    assert active.tolist() == [1, 2, 1, 0, 1, 0]


def test_boundaries_are_where_chains_end_and_others_begin():
    topics = (["river", "valley"], ["violin", "concert"], ["tax", "budget"])
    document = build_document(*(noun for nouns in topics for noun in nouns * 6))
    assert segment(document, Chains()).boundaries == [12, 24]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"fade": 0}, "fade must be"),
        ({"steps": -1}, "steps must be"),
        ({"glossary": ["pod"]}, "must map each term"),
        ({"glossary": {"cluster": "pod"}}, r"glossary\['cluster'\] must be a list"),
        ({"glossary": {"cluster": ["?"]}}, "must contain words"),
    ],
)
def test_invalid_parameters_are_rejected(options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        Chains(**options)
