"""The result of `subtopic.minutes`."""

import datetime
from dataclasses import dataclass, field

from subtopic.document import Document
from subtopic.meetings.kinds import Kind
from subtopic.segmentation.results import Segment


@dataclass(frozen=True)
class Item:
    """A decision, an action or an issue. Its links are indexes into `Minutes.items`.

    Attributes:
        kind: `decision`, `action` or `issue`.
        text: The statement and the sentence that names its subject, without fillers. With a
            language model, one sentence that the model wrote.
        units: The indexes of its evidence: the unit that states it, then its context.
        owner: For an action, the person who is to do it.
        due: The deadline as it was said.
        confidence: The calibrated probability that the item is real, and 1 for a marked one.
            With a language model, it only ranks items.
        due_date: The last day that `due` allows, if the meeting's date determines it.
        speaker: The person who stated it.
        start_time: The time of the statement, in seconds from the start of the recording.
        answers: For a decision, the issue that it answers.
        actions: For a decision, the actions that follow from it.
        reopens: A suggestion of an earlier decision that it reverses or questions.
        topic: The title of the topic in which it was stated.
    """

    kind: Kind
    text: str
    units: list[int] = field(hash=False)
    owner: str | None
    due: str | None
    confidence: float
    due_date: datetime.date | None
    speaker: str | None
    start_time: float | None
    answers: int | None
    actions: list[int] = field(hash=False)
    reopens: int | None
    topic: str = ""


@dataclass(frozen=True)
class Topic:
    """One topic of a meeting.

    Attributes:
        segment: Its title, summary, text, times and speakers.
        key_sentences: Up to three representative sentences, in order.
        items: The items that were stated in it.
    """

    segment: Segment
    key_sentences: list[str]
    items: list[Item]


@dataclass(frozen=True)
class Minutes:
    """A meeting's topics and items, in order.

    Attributes:
        document: The document that `Item.units` index. Its `date` is the meeting's.
        topics: The topics.
        items: The items of all topics.
    """

    document: Document
    topics: list[Topic]
    items: list[Item]
