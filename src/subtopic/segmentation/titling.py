"""Titles for whole segmentations: in batches, and from the best available model."""

from collections.abc import Iterable
from dataclasses import replace
from weakref import WeakKeyDictionary, WeakSet

from subtopic.models.llm import LLM
from subtopic.segmentation.results import Segmentation, create_label_request
from subtopic.titles import extract_labels, generate_labels
from subtopic.titles.labels import Label


def generate_titles(topics: Segmentation, llm: LLM | None = None) -> Segmentation:
    """Return the same segments and subtopics with the best titles available.

    Without `llm` they are the extractive titles. A heading that opens a segment stays its title.

    Args:
        topics: The result of `segment` or `outline`.
        llm: A language model, to write the titles and a one-sentence summary of each segment.

    Raises:
        LLMError: A request to `llm` failed.
    """
    if not isinstance(topics, Segmentation):
        raise TypeError(f"topics must be a Segmentation, not {type(topics).__name__}")
    if llm is not None and not isinstance(llm, LLM):
        raise TypeError(f"llm must be an LLM or None, not {type(llm).__name__}")
    titled = topics.with_labels(generate_labels(create_label_request(topics), llm))
    if topics.subtopics is None:
        return titled
    labels = generate_labels(create_label_request(topics.subtopics, titled), llm)
    return replace(titled, subtopics=topics.subtopics.with_labels(labels))


def batch_labels(segmentations: Iterable[Segmentation]) -> list[Segmentation]:
    """Return the same segmentations, all to be labelled in one batch when a title is first read.

    The labels are those that each would get alone. No result keeps another alive.
    """
    labeler = _BatchLabeler()
    batch = [replace(topics, _label=labeler) for topics in segmentations]
    labeler.pending.update(batch)
    return batch


class _BatchLabeler:
    def __init__(self) -> None:
        self.pending: WeakSet[Segmentation] = WeakSet()
        self._labels: WeakKeyDictionary[Segmentation, list[Label]] = WeakKeyDictionary()

    def __call__(self, topics: Segmentation) -> list[Label]:
        if topics not in self._labels:
            batch = list({topics, *self.pending})
            labels = extract_labels([create_label_request(member) for member in batch])
            self._labels.update(zip(batch, labels, strict=True))
            self.pending = WeakSet()
        return self._labels[topics]

    def __reduce__(self) -> tuple[type, tuple[()]]:
        """A pickled segmentation leaves its batch."""
        return type(self), ()
