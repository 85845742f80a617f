"""Choose between the fast built-in titles and `generate_titles`, for `split` and `report`."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from subtopic.readers.audio import is_recording

if TYPE_CHECKING:
    from subtopic.models.llm import LLM
    from subtopic.segmentation.results import Segmentation


def select_titler(
    file: str, method: str | None, llm: LLM | None
) -> Callable[[Segmentation], Segmentation]:
    """Return a function that titles topics, with `generate_titles` if the run is slow anyway."""
    if llm is None and method != "accurate" and not is_recording(file):
        return lambda topics: topics
    from subtopic.segmentation.titling import generate_titles

    return partial(generate_titles, llm=llm)
