import pyarrow as pa
import pytest

from subtopic import chunk
from subtopic.batch import chunk_batch


@pytest.mark.parametrize("kind", [pa.RecordBatch, pa.Table])
def test_each_chunk_is_a_row_in_the_same_kind_of_batch(kind, manual, prose):
    batch = kind.from_pydict({"key": [7, 8, 9], "body": [manual, "", prose]})
    result = chunk_batch(batch, 500, text_column="body", id_column="key", overlap=50)
    assert type(result) is kind
    assert [list(row.values())[:7] for row in result.to_pylist()] == [
        [key, index, part.start, part.end, part.text, part.headings, part.id]
        for key, text in [(7, manual), (9, prose)]
        for index, part in enumerate(chunk(text, 500, overlap=50, document_id=str(key)))
    ]
    assert " ".join(result.schema.names) == (
        "id chunk start end text headings chunk_id page_start page_end start_time end_time speakers"
    )


@pytest.mark.parametrize("kind", [pa.RecordBatch, pa.Table])
def test_kept_columns_keep_their_values_and_types(kind, prose):
    columns = {"id": [1, 2, 3], "text": [prose, None, "Fine."], "year": pa.array([7, 8, 9], "int8")}
    batch = kind.from_pydict(columns)
    result = chunk_batch(batch, 500, keep_columns=["year"], on_error=lambda _: None)
    assert (result["year"].type, result["year"].to_pylist()) == (pa.int8(), [7, 7, 7, 9])
    assert chunk_batch(batch[:0], keep_columns=["year"]).schema == result.schema
    with pytest.raises(ValueError, match="keep_columns has 'text', which is already an output"):
        chunk_batch(batch, keep_columns=["text"])


def test_an_empty_batch_has_the_same_columns(manual):
    batch = pa.record_batch({"id": ["a"], "text": [manual]})
    full, empty = (chunk_batch(rows, 600, context=True) for rows in (batch, batch[:0]))
    assert full["context"][-1].as_py() == "Manual > Data"
    assert (empty.num_rows, empty.schema) == (0, full.schema)


def test_an_invalid_document_is_raised_or_reported():
    batch = pa.record_batch({"id": ["a", "b"], "text": [None, "Fine."]})
    with pytest.raises(ValueError, match="document a: the text is null"):
        chunk_batch(batch)
    messages = []
    assert chunk_batch(batch, on_error=messages.append)["id"].to_pylist() == ["b"]
    assert messages == ["document a: the text is null, not a string"]


def test_any_exception_fails_only_its_own_document():
    batch, messages = pa.record_batch({"id": [1, 2], "text": ["Odd.", "Fine."]}), []
    size = {"a": 1, "Fine.": 2}.__getitem__
    assert chunk_batch(batch, size=size, on_error=messages.append)["id"].to_pylist() == [2]
    assert messages == ["document 1: KeyError('Odd.')"]


def test_an_invalid_batch_is_rejected():
    with pytest.raises(ValueError, match="no column 'text', only 'id', 'body'"):
        chunk_batch(pa.record_batch({"id": [1], "body": ["Hi."]}))
    with pytest.raises(TypeError, match="must be an Arrow batch or table, not dict"):
        chunk_batch({"id": [1], "text": ["Hi."]})
