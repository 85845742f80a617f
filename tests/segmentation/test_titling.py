import gc
import pickle
import weakref
from unittest.mock import Mock

import pytest

from subtopic import segment
from subtopic.segmentation import titling
from subtopic.segmentation.titling import batch_labels, generate_titles

TEXTS = ["The water bill is high.", "", "A violin bow is long."]


def test_a_batch_is_labelled_in_one_call_on_first_use(monkeypatch):
    extract_labels = Mock(wraps=titling.extract_labels)
    monkeypatch.setattr(titling, "extract_labels", extract_labels)
    batch = batch_labels(map(segment, TEXTS))
    assert extract_labels.call_count == 0
    assert [topics.labels for topics in batch] == [segment(text).labels for text in TEXTS]
    assert extract_labels.call_count == 1


def test_a_result_neither_retains_nor_pickles_its_batch():
    first, _, last = batch_labels(map(segment, TEXTS))
    assert b"violin" not in pickle.dumps(first)
    assert pickle.loads(pickle.dumps(first))[0].title == "Water bill"
    reference = weakref.ref(last.document)
    del last
    gc.collect()
    assert reference() is None


def test_generate_titles_checks_its_argument_types():
    with pytest.raises(TypeError, match="topics must be a Segmentation, not str"):
        generate_titles("text")
    with pytest.raises(TypeError, match="llm must be an LLM or None, not str"):
        generate_titles(segment("text"), "llama3")
