"""One meeting's minutes as Markdown, JSON or CSV."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

from subtopic._utils.escaping import escape_markdown
from subtopic._utils.serialization import format_timestamp, write_csv, write_json
from subtopic.meetings.formatting import format_attribution, format_deadline, format_markdown_item
from subtopic.meetings.results import Item, Minutes, Topic

_CSV_COLUMNS = """id kind text owner due due_date speaker start_time confidence topic answers
    actions reopens units""".split()  # noqa: SIM905
# Markdown shows the confidence of an item only below this value.
_LOW_CONFIDENCE = 0.75


def _write_markdown(minutes: Minutes) -> str:
    date = minutes.document.date
    blocks = [f"# Minutes of {date}" if date else "# Minutes"]
    if not minutes.items:
        blocks.append("No decisions, actions or issues were found.")
    numbers = count(1)
    for topic in minutes.topics:
        blocks += _format_topic_header(topic)
        blocks.append("\n".join(_format_item(next(numbers), item, minutes) for item in topic.items))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _format_topic_header(topic: Topic) -> Iterator[str]:
    segment = topic.segment
    yield f"## {escape_markdown(segment.title)}"
    times = segment.start_time, segment.end_time
    time_range = "–".join(format_timestamp(time) for time in times if time is not None)
    yield escape_markdown(" · ".join(filter(None, [time_range, "; ".join(segment.speakers)])))
    if segment.summary:
        yield escape_markdown(segment.summary)
    else:
        yield "\n>\n".join(f"> {escape_markdown(sentence)}" for sentence in topic.key_sentences)


def _format_item(number: int, item: Item, minutes: Minutes) -> str:
    def format_links(*indexes: int | None) -> str:
        return ", ".join(
            f"{minutes.items[index].kind} {index + 1}" for index in indexes if index is not None
        )

    attribution = format_attribution(item.speaker, item.start_time)
    fields = {
        "Owner": item.owner,
        "Due": format_deadline(item.due, item.due_date),
        "Said by" if item.speaker else "Said at": attribution,
        "Answers": format_links(item.answers),
        "Leads to": format_links(*item.actions),
        "Confidence": f"{item.confidence:.2f}" if item.confidence < _LOW_CONFIDENCE else None,
    }
    if item.reopens is not None:
        fields[f"May reopen {format_links(item.reopens)}"] = minutes.items[item.reopens].text
    return format_markdown_item(number, item.kind, item.text, fields)


def _write_json(minutes: Minutes) -> str:
    units, indexes = minutes.document.units, count()
    topics = [
        {name: value for name, value in topic.segment.to_dict().items() if name != "text"}
        | {"key_sentences": topic.key_sentences, "items": [next(indexes) for _ in topic.items]}
        for topic in minutes.topics
    ]

    def serialize_unit(index: int) -> dict[str, Any]:
        names = ("speaker", "start_time", "text")
        return {"unit": index} | {name: getattr(units[index], name) for name in names}

    items = [
        vars(item) | {"evidence": list(map(serialize_unit, item.units))} for item in minutes.items
    ]
    return write_json({"date": minutes.document.date, "topics": topics, "items": items})


def _write_csv(minutes: Minutes) -> str:
    rows = (vars(item) | {"id": index} for index, item in enumerate(minutes.items))
    return write_csv(_CSV_COLUMNS, rows)


FORMATS: dict[str, Callable[[Minutes], str]] = {
    "markdown": _write_markdown,
    "json": _write_json,
    "csv": _write_csv,
}
