"""A language model's verdict on a candidate reopening or completion."""

from collections.abc import Sequence
from typing import NamedTuple

from subtopic._utils.progress import show_progress
from subtopic.models.llm import LLM, build_object_schema, truncate_text

_CITATION_RULE = (
    " If so, set `verdict` to true and `unit` to the number of the line that says so."
    " If not, or if you are unsure, set `verdict` to false and `unit` to null."
)
_INSTRUCTIONS = {
    "reopening": "You are given an earlier decision and numbered lines of a later meeting. Do the"
    " lines reverse that same decision, or call it into question? Repeating it, carrying it out,"
    " or discussing a related matter does not count." + _CITATION_RULE,
    "completion": "You are given an action from an earlier meeting and numbered lines of a later"
    " meeting. Do the lines state that this same action has been done? A plan, work in progress,"
    " or another task does not count." + _CITATION_RULE,
}
_HEADINGS = {"reopening": "Earlier decision", "completion": "Earlier action"}
_SCHEMA = build_object_schema(verdict={"type": "boolean"}, unit={"type": ["integer", "null"]})


class LinkCandidate(NamedTuple):
    """A question for the model.

    Attributes:
        kind: `reopening` or `completion`.
        earlier_text: The decision, or the action with its owner.
        lines: The position and the text of each unit of the later passage.
    """

    kind: str
    earlier_text: str
    lines: tuple[tuple[int, str], ...]


class LinkReviewer:
    """Collects candidates in a dry run, and asks the model while the store is not locked."""

    def __init__(self, llm: LLM) -> None:
        self._llm = llm
        self._citations: dict[LinkCandidate, int | None] = {}
        self._queue: dict[LinkCandidate, None] | None = {}

    def get_citation(self, candidate: LinkCandidate) -> int | None:
        """Return the position of the unit that establishes the link, or None if none does.

        Before `review_queue`, this only queues the candidate, and returns None.
        """
        if self._queue is not None:
            self._queue[candidate] = None
        elif candidate not in self._citations:
            self._citations[candidate] = self._request_citation(candidate)
        return self._citations.get(candidate)

    def review_queue(self) -> None:
        """Ask the model about each queued candidate.

        Raises:
            LLMError: A request failed.
        """
        queue, self._queue = self._queue or {}, None
        with show_progress("Reviewing links", len(queue)) as advance:
            for candidate in queue:
                self.get_citation(candidate)
                advance(1)

    def _request_citation(self, candidate: LinkCandidate) -> int | None:
        kind, earlier_text, lines = candidate
        data = _format_data(_HEADINGS[kind], earlier_text, lines, self._llm.window_size)
        response = self._llm.generate_json(_INSTRUCTIONS[kind], data, _SCHEMA)
        is_cited = response["verdict"] and response["unit"] in dict(lines)
        return int(response["unit"]) if is_cited else None


def _format_data(
    heading: str, earlier_text: str, lines: Sequence[tuple[int, str]], window_size: int
) -> str:
    def format_line(prefix: str, text: str) -> str:
        return truncate_text(f"{prefix} {' '.join(text.split())}", window_size // (len(lines) + 2))

    numbered = [format_line(f"[{position}]", text) for position, text in lines]
    return "\n".join([format_line(f"{heading}:", earlier_text), "", "Later meeting:", *numbered])
