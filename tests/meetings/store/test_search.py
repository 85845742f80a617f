import pytest
from hypothesis import given
from hypothesis import strategies as st

import subtopic
from tests.meeting_series import add_turns

SENTENCES = [
    "I will confirm the booking for the venue.",
    "She wrote a book about the café.",
    "The 東京オフィス opens in May.",
    "PostgresをElasticsearchに移行します。",
    "서울에서 회의합니다.",
    "We will port the parser to C++ next.",
    "Plan C is the fallback.",
    "The C# client runs on .NET now.",
    "Our net revenue rose 50% to $500.",
    "We have 50 seats and 500 tickets.",
    "Someone needs to refund the eleven customers.",
    "Let's move the release to June.",
    "Please move the button to the left.",
    "The physician visits on Mondays.",
]


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    store = subtopic.Store(tmp_path_factory.mktemp("search") / "team.db")
    add_turns(store, None, *(f"Ana: {sentence}" for sentence in SENTENCES))
    return store


def find_positions(store, text, **options):
    return [quote.position for quote in store.search(text, **options).quotes]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("refunds", [10]),
        ("REFUN*", [10]),
        ("bookin*", [0]),
        ("book*", [1, 0]),
        ("ookin*", []),
        ("cafe*", [1]),
        ('"the bookin*"', [0]),
        ('"eleven customers"', [10]),
        ('"customers eleven"', []),
        ("東京", [2]),
        ("京都", []),
        ("東京 opens", [2]),
        ("elasticsearch", [3]),
        ("서울", [4]),
        ("C++", [5]),
        ("(c++)", [5]),
        ("C#", [7]),
        (".NET", [7]),
        ("50%", [8]),
        ("$500", [8]),
        ("venue.", [0]),
    ],
)
def test_exact_search_finds_units(store, text, expected):
    assert find_positions(store, text, exact=True) == expected


def test_items_are_searched_and_limit_applies(store):
    assert [item.kind for item in store.search("bookin*").items] == ["action"]
    assert len(store.search("the", limit=3).quotes) == 3


@pytest.mark.parametrize(
    ("text", "expected"),
    [("postpone", [11]), ("why was the launch delayed?", [11]), ("doctor", [13]), ("zebra", [])],
)
def test_search_finds_by_meaning(store, text, expected):
    assert find_positions(store, text) == expected
    assert find_positions(store, text, exact=True) == find_positions(store, f'"{text}"') == []


def test_exact_matches_come_before_related_ones(store):
    assert find_positions(store, "customers refund")[0] == 10
    assert find_positions(store, "C++") == [5]


@given(st.lists(st.sampled_from([*"\"'*^():-+{}\\;%\0\ud800 é東", "AND", "NEAR", "NOT", "text"])))
def test_no_query_is_fts_syntax(store, pieces):
    assert store.search("zebra " + "".join(pieces)) == ([], [])
