import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from subtopic import Document, Segment, chunk, segment
from subtopic.chunking import chunk_many

PARTS = st.sampled_from(
    [
        "The river floods the valley each spring. ",
        "Dr. Hale tuned the violin, twice! ",
        "so um next item is the budget ",
        "河水每年春天淹没山谷。",
        "x" * 90,
        "👩‍👩‍👧",
        "\n",
        "\r\n\r\n",
        "\xa0\u2003",
        "\ud800",
        "\n\n## A heading\n\n",
        "\n== A heading ==\n",
        "\n- one\n- two\n",
        "\n```\ncode\n\nmore\n```\n",
        "\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n",
    ]
)
LISTS = st.lists(PARTS | PARTS | st.text(max_size=12), max_size=60)
DOCUMENTS = LISTS.map("".join) | LISTS.map(Document.from_units)

TABLE = "| Part | Price |\n|---|--:|\n" + "\n".join(f"| Bolt {n}. Steel | {n} |" for n in range(7))
CODE = "```python\n# not a heading\n" + "\n\n".join(f"x{n} = f({n})" for n in range(12)) + "\n```"
LIST = "\n".join(f"- Step {n}. Turn the key." for n in range(8))


def count_tokens(text):
    """A size that, like a tokenizer's, does not add up over parts."""
    return 2 + len(text.encode(errors="replace")) // 4


def measure_erratically(text):
    """A size that no sample predicts, and that can fall as the text grows."""
    return min(len(text), 3) + 5 * text.count("violin") + len(text) % 3 * (len(text) > 9)


SIZES = {
    "chars": len,
    "words": lambda text: len(text.split()),
    count_tokens: count_tokens,
    measure_erratically: measure_erratically,
}


def chunk_texts(*arguments, **options):
    return [part.text for part in chunk(*arguments, **options)]


@settings(max_examples=300)
@given(DOCUMENTS, st.sampled_from(list(SIZES)), st.integers(6, 400), st.sampled_from([0, 0.2, 0.7]))
def test_chunks_are_ordered_slices_that_fit_and_cover_the_text(
    document, size, max_size, overlap_ratio
):
    text = getattr(document, "text", document)
    overlap, covered, start = int(overlap_ratio * max_size), 0, -1
    for part in chunk(document, max_size, size=size, overlap=overlap):
        assert isinstance(part, Segment)
        assert part.text == text[part.start : part.end]
        assert part.text.strip()
        assert SIZES[size](part.text) <= max_size
        assert not text[covered : part.start].strip()
        assert start < part.start and covered < part.end
        if part.start < covered:
            assert SIZES[size](text[part.start : covered]) <= overlap
        start, covered = part.start, part.end
    assert not text[covered:].strip()


@pytest.mark.parametrize("max_size", [500, 600, 700])
def test_cuts_fall_where_the_topic_changes_with_no_blank_line(passages, prose, max_size):
    assert chunk_texts(prose, max_size) == passages


def test_a_long_text_is_cut_as_well_as_a_short_one(passages):
    assert chunk_texts(" ".join(passages * 120), 600) == passages * 120


def test_a_limit_of_hundreds_of_sentences_still_finds_the_change(passages):
    halves = [" ".join([passage] * 60) for passage in passages[:2]]
    chunks = chunk("\n\n".join(halves), 30_000)
    assert [part.text for part in chunks] == halves


@pytest.mark.parametrize("text", ["", " ", "\r\n\t\xa0\n"])
def test_blank_text_gives_no_chunks(text):
    assert chunk_texts(text) == chunk_texts(text, 10, size=count_tokens, overlap=2) == []


@pytest.mark.parametrize("size", ["chars", "words", count_tokens])
def test_a_text_that_fits_is_one_chunk(prose, size):
    assert chunk_texts(prose, SIZES[size](prose), size=size) == [prose]


@pytest.mark.parametrize(
    ("text", "separator"),
    [
        (" ".join(["we met them at the old mill and then,"] * 9), ", "),
        (" ".join(["word"] * 81), "d "),
        ("x" * 401, "xx"),
    ],
)
def test_a_long_sentence_is_cut_at_clauses_then_words_then_characters(text, separator):
    chunks = chunk(text, 100)
    assert all(20 <= len(part.text) <= 100 for part in chunks)
    assert {text[part.end - 1 : part.end + 1] for part in chunks[:-1]} == {separator}


def test_offsets_are_exact_for_repeated_text_with_crlf_and_emoji():
    line = "The same 👩‍👩‍👧 line again."
    starts = [part.start for part in chunk(f"{line}\r\n" * 20, len(line))]
    assert starts == [(len(line) + 2) * index for index in range(20)]


def test_chinese_is_cut_between_sentences():
    parts = chunk_texts("河水每年春天淹没山谷。农民在河边种植水稻。" * 20, 60)
    assert len(parts) >= 7
    assert all(part.endswith("。") and len(part) <= 60 for part in parts)


@pytest.mark.parametrize("max_size", range(150, 1100, 95))
@pytest.mark.parametrize("size", ["chars", count_tokens])
def test_no_chunk_is_below_a_fifth_of_max_size(prose, max_size, size):
    limit = max_size if size == "chars" else max_size // 4
    parts = chunk_texts(f"Hello.\n\n{prose}\n\nThanks.", limit, size=size)
    assert min(map(SIZES[size], parts)) >= 0.19 * limit


def test_min_size_is_hard(prose):
    assert all(500 <= len(part) <= 700 for part in chunk_texts(prose, 700, min_size=500))
    with pytest.raises(ValueError, match="min_size 690 and max_size 700 cannot hold"):
        chunk(prose, 700, min_size=690)


@pytest.mark.parametrize("size", ["chars", count_tokens])
@pytest.mark.parametrize("max_size", range(70, 900, 70))
def test_a_heading_stays_with_its_text(manual, max_size, size):
    for part in chunk_texts(manual, max_size if size == "chars" else max_size // 4, size=size):
        assert not part.splitlines()[-1].startswith("#")


@pytest.mark.parametrize("block", [TABLE, CODE, LIST])
@pytest.mark.parametrize("size", ["chars", count_tokens])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(("margin", "overlap"), [(0, 0), (10, 0), (60, 0), (0, 20)])
def test_a_block_that_fits_stays_whole(passages, block, size, line_end, margin, overlap):
    text = f"{passages[0]}\n\n{block}\n\n{passages[1]}".replace("\n", line_end)
    block = block.replace("\n", line_end)
    parts = chunk_texts(text, SIZES[size](block) + margin, size=size, overlap=overlap)
    assert any(block in part for part in parts)


@pytest.mark.parametrize("block", [TABLE, CODE, LIST])
def test_a_block_that_does_not_fit_is_cut_between_lines(block):
    parts = chunk_texts(block, 70)
    assert [line for part in parts for line in part.split("\n") if line] == [
        line for line in block.split("\n") if line
    ]


def test_each_chunk_has_its_heading_path(manual):
    chunks = chunk(manual, 600)
    assert [part.headings for part in chunks] == [
        ["Manual", "Rivers"],
        ["Manual", "Rivers", "Music"],
        ["Manual", "Data"],
    ]
    assert chunks[2].context == "Manual > Data"
    assert [part.headings for part in chunk(manual, 200)][-2:] == [["Manual", "Data"]] * 2
    assert not any(part.headings for part in chunk(manual, 600, markdown=False))


def test_wiki_headings_are_headings(passages):
    text = f"= Notes =\n== Rivers ==\n{passages[0]}\n== Music ==\n{passages[1]}"
    assert [part.headings for part in chunk(text, 600)] == [["Notes", "Rivers"], ["Notes", "Music"]]


@pytest.mark.parametrize(
    "line", ["== Dr. Who? A life ==", " = = Dr. Who? A life = = ", "=Dr. Who? A life=\r"]
)
def test_a_wiki_heading_is_its_whole_line(passages, line):
    first, second = chunk(f"{passages[0]}\n{line}\nthe violin. {passages[1]}", 600)
    assert (first.text, second.headings) == (passages[0], ["Dr. Who? A life"])


@pytest.mark.parametrize("line", ["==== Front", "== a =", "= =", "x = y =", "```\n== a ==\n```"])
def test_other_equals_signs_make_no_heading(prose, line):
    assert not chunk(f"{line}\n{prose}", 600).document.headings


def test_blank_units_are_never_a_chunk_and_keep_their_indexes_where_possible():
    document = Document.from_units(["", "Rivers.", " ", "Music.", ""])
    assert chunk_texts(document, 7) == ["Rivers.", "Music."]
    assert chunk(document, 12).document is document


def test_a_list_does_not_make_plain_lines_markdown(passages):
    lines = f"Rivers\n{passages[0]}\n1. One item.\n   More of it.\n\n2. Another.\nThe end"
    document = chunk(lines).document
    assert document.units[0].text == "Rivers"
    [block] = document.blocks
    assert document.slice_units(block.start, block.stop).text == lines[lines.index("1.") : -8]


def test_a_long_list_without_full_stops_is_cut_between_items():
    items = "\n".join(f"- bolts and nuts of size {size}" for size in range(30))
    assert "\n".join(chunk_texts(items, 100)) == items


def test_an_unmarked_title_goes_with_what_follows(passages):
    parts = chunk_texts(f"{passages[0]}\nThe river\n{passages[1]}", 600)
    assert parts == [passages[0], f"The river\n{passages[1]}"]


class FixedBoundaries:
    def __init__(self, *units):
        self.units = units

    def score(self, document, count):
        return [1 if unit in self.units else -1 for unit in range(1, len(document.units))]


def test_each_chunk_has_its_topic(prose):
    topics = segment(prose, FixedBoundaries(7))
    chunks = chunk(prose, 600, method=FixedBoundaries(7))
    assert [part.topic for part in chunks] == [topics[0], topics[1], topics[1]]
    assert [part.context for part in chunks] == [topics[0].title, *[topics[1].title] * 2]
    assert chunks[0].to_dict()["topic"] == topics[0].title != ""


@pytest.mark.parametrize("unit", [8, 11])
def test_a_methods_boundaries_are_favoured(unit):
    assert chunk("It rains today. " * 20, 220, method=FixedBoundaries(unit)).boundaries == [unit]


def test_overlap_repeats_whole_sentences_or_else_words(prose):
    for earlier, later in pairwise(chunk(prose, 500, overlap=100)):
        assert 0 < earlier.end - later.start <= 100
        assert prose[: later.start].endswith(". ")
        assert later.units.start < earlier.units.stop
    for earlier, later in pairwise(chunk(prose, 500, overlap=15)):
        assert 0 < earlier.end - later.start <= 15
        assert prose[later.start - 1] == " "


@pytest.mark.parametrize("text", ["山谷" * 200, "x" * 400, "word " * 80])
def test_overlap_needs_no_sentences(text):
    assert all(a.end > b.start for a, b in pairwise(chunk(text, 100, overlap=20)))


def test_overlap_does_not_reach_into_another_section(manual):
    assert chunk_texts(manual, 700, overlap=100) == chunk_texts(manual, 600)


def test_a_transcript_is_cut_by_seconds_and_keeps_speakers_and_times():
    times = [(10 * turn, 10 * turn + 9) for turn in range(12)]
    document = Document.from_units(["We agree."] * 12, ["Ann", "Bo"] * 6, times)
    chunks = chunk(document, 50, size="seconds", overlap=10)
    assert all(part.end_time - part.start_time <= 50 for part in chunks)
    assert all(a.end_time - b.start_time == 9 for a, b in pairwise(chunks))
    assert chunks[0].speakers == ["Ann", "Bo"]


def test_a_size_function_reads_the_text_little_more_than_once(passages):
    text, seen = " ".join(passages * 20), []
    chunk(text, 150, size=lambda part: seen.append(len(part)) or count_tokens(part))
    assert len(text) * 0.9 < sum(seen) < len(text) * 1.3


def test_threads_and_pickles_agree(manual):
    documents = [manual[start:] for start in range(0, 400, 50)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(chunk_texts, documents)) == list(map(chunk_texts, documents))
    last = chunk(manual, 500)[-1]
    assert pickle.loads(pickle.dumps(last)).to_dict() == last.to_dict()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_size": 0}, "max_size must be a number above 0"),
        ({"max_size": None}, "max_size must be a number above 0"),
        ({"max_size": 50, "overlap": 50}, "overlap must be 0 or more and below max_size 50"),
        ({"overlap": -1}, "overlap must be 0 or more"),
        ({"size": "tokens"}, "size must be"),
        ({"size": "seconds"}, "requires timestamps"),
        ({"size": "seconds", "count_context": True}, "count_context needs a size of text"),
        ({"method": "quick"}, "there is no method 'quick'"),
        ({"max_size": 1, "size": count_tokens}, "max_size 1 is too small"),
        ({"size": str.split}, "size must return a number, not list"),
    ],
)
def test_invalid_options_are_named(prose, options, message):
    with pytest.raises(ValueError, match=message):
        chunk(prose, **options)


def test_other_input_types_are_rejected():
    with pytest.raises(TypeError, match="must be a str or a Document"):
        chunk(b"text")


@given(st.lists(DOCUMENTS, max_size=6), st.sampled_from(list(SIZES)), st.integers(20, 400))
def test_chunks_do_not_depend_on_the_rest_of_the_batch(documents, size, max_size):
    assert list(map(list, chunk_many(documents, max_size, size=size))) == [
        list(chunk(document, max_size, size=size)) for document in documents
    ]


@pytest.mark.parametrize("options", [{}, {"method": "fast"}, {"count_context": True}])
def test_a_batch_gives_the_ids_topics_and_contexts_of_single_calls(prose, manual, options):
    documents, ids = [manual, "", prose * 30, prose], list("abcd")
    results = chunk_many(documents, 400, document_ids=ids, context=True, **options)
    assert [[part.to_dict() for part in chunks] for chunks in results] == [
        [part.to_dict() for part in chunk(document, 400, document_id=id, **options)]
        for document, id in zip(documents, ids, strict=True)
    ]


def test_chunk_many_reads_an_endless_input_lazily():
    results = chunk_many(f"Text {number}." for number in count())
    assert [chunks[0].text for chunks in islice(results, 2)] == ["Text 0.", "Text 1."]
    with pytest.raises(TypeError, match="iterable of texts"):
        chunk_many("One text.")


def test_a_form_feed_starts_a_page(passages, prose):
    chunks = chunk("\f".join([passages[0], "", passages[1], passages[2]]), 900)
    assert (chunks[0].page_start, chunks[-1].page_end) == (1, 4)
    assert [part.page_start for part in chunk("\f".join(passages), 500)] == [1, 2, 3]
    assert chunk(prose)[0].page_start is None


def test_overlap_does_not_start_inside_an_emoji():
    chunks = chunk("👩‍👩‍👧" * 40, 50, overlap=12)
    assert all(earlier.end > later.start for earlier, later in pairwise(chunks))
    assert {part.start % 5 for part in chunks} == {0}


def test_a_front_matter_title_is_a_heading_of_the_first_chunk():
    [part] = chunk("---\ntitle: Guide\nlang: en\n---\n\n## Setup\n\nRun it.")
    assert part.headings == ["Guide", "Setup"]
