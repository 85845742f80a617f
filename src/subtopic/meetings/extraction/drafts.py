"""What an extractor returns for an item."""

from dataclasses import dataclass

from subtopic.meetings.kinds import Kind


@dataclass(frozen=True)
class ItemDraft:
    """An item before it is linked to other items and to the document's units.

    Attributes:
        evidence: The indexes of sentences: the one that states it, then the others.
        due_in_english: A translation of `due`, if the meeting is in another language.
    """

    kind: Kind
    text: str
    evidence: list[int]
    confidence: float
    owner: str | None = None
    due: str | None = None
    due_in_english: str | None = None
