"""Extract items with a language model: one request a window, and one to verify each item."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from subtopic._utils.escaping import collapse_whitespace
from subtopic._utils.progress import show_progress
from subtopic.meetings.extraction.drafts import ItemDraft
from subtopic.meetings.extraction.sentences import Sentences
from subtopic.meetings.kinds import KINDS
from subtopic.meetings.names import split_name
from subtopic.models.llm import LLM, Schema, build_object_schema, truncate_text
from subtopic.text.language import ENGLISH
from subtopic.text.words import normalize_text

_MAX_ITEMS_PER_WINDOW = 10
_MAX_EVIDENCE_COUNT = 5
# A window repeats the last sentences of the one before, which may hold a proposal or a request.
_OVERLAP_SENTENCES = 2
_MAX_SPEAKER_TOKENS = 20
# The ordinal verdicts of a model are not probabilities; these values only rank them.
_CONFIDENCE_BY_VERDICT = {"yes": 0.9, "borderline": 0.5, "no": 0.0}

_DEFINITIONS = """\
- decision: the group, or the person with authority, settles something.
- action: someone commits to do something after the meeting, or is asked and does not refuse.
- issue: a problem, blocker or open question worth recording.
These are not items: running the meeting, small talk, opinions, proposals that nobody accepts, \
hypotheticals, and reports of past work or past decisions."""
_EXTRACTION_INSTRUCTIONS = f"""\
You take the minutes of a meeting. List the items in the numbered lines of its transcript, one \
for each matter. The list may be empty. The kinds are:
{_DEFINITIONS}
For each item give:
- lines: the number of the line that states it, then of up to four lines that give its subject \
or accept it.
- text: one sentence of at most 22 words in the transcript's language, clear to someone who \
missed the meeting, with only facts that were said.
- owner: for an action, the name of the person who will do it, else null.
- due: for an action, the deadline in the exact words of the transcript, else null."""
_TRANSLATION_INSTRUCTIONS = "\n- due_in_english: that deadline in English, else null."
_VERIFICATION_INSTRUCTIONS = f"""\
You check the minutes of a meeting. The kinds of item are:
{_DEFINITIONS}
You get lines of the transcript, then one item. The verdict is "yes" if the lines support the \
item and it is of its kind, "borderline" if they do but it could be left out, and "no" otherwise."""
_VERIFICATION_SCHEMA = build_object_schema(
    verdict={"type": "string", "enum": list(_CONFIDENCE_BY_VERDICT)}
)


def extract_items(sentences: Sentences, topics: Sequence[range], llm: LLM) -> list[ItemDraft]:
    """Return the verified items of each of `topics`, which are ranges of `sentences`.

    Raises:
        LLMError: A request failed.
    """
    lines = [
        truncate_text(_format_line(speaker, text), llm.window_size // 8)
        for speaker, text in zip(sentences.speakers, sentences.texts, strict=True)
    ]
    windows = [window for topic in topics for window in _iter_windows(lines, topic, llm)]
    drafts: dict[tuple[str, int, str | None], ItemDraft] = {}
    seen = set()
    with show_progress("Taking minutes", len(windows)) as advance_progress:
        for window in windows:
            for draft in _request_items(sentences, lines, window, llm):
                # Overlapping windows report an item twice, and small models repeat themselves.
                key = draft.kind, draft.evidence[0], draft.owner
                text_key = draft.kind, normalize_text(draft.text), draft.owner
                if key not in drafts and text_key not in seen:
                    confidence = _verify_item(draft, lines, llm)
                    drafts[key] = replace(draft, confidence=confidence)
                    seen.add(text_key)
            advance_progress(1)
    return [draft for draft in drafts.values() if draft.confidence]


def _format_line(speaker: str | None, text: str) -> str:
    label = truncate_text(collapse_whitespace(speaker or ""), _MAX_SPEAKER_TOKENS)
    return collapse_whitespace(f"{label}: {text}" if label else text)


def _number_lines(lines: Iterable[str]) -> list[str]:
    return [f"[{number}] {line}" for number, line in enumerate(lines, 1)]


def _iter_windows(lines: list[str], topic: range, llm: LLM) -> Iterator[range]:
    numbered_lines = _number_lines(lines[topic.start : topic.stop])
    for window in llm.split_windows(numbered_lines, overlap=_OVERLAP_SENTENCES):
        yield topic[window.start : window.stop]


def _build_schema(is_english: bool) -> Schema:
    optional_string = {"type": ["string", "null"], "maxLength": 80}
    item = build_object_schema(
        kind={"type": "string", "enum": list(KINDS)},
        text={"type": "string", "maxLength": 240},
        lines={"type": "array", "items": {"type": "integer"}, "maxItems": _MAX_EVIDENCE_COUNT},
        owner=optional_string,
        due=optional_string,
        **({} if is_english else {"due_in_english": optional_string}),
    )
    return build_object_schema(
        items={"type": "array", "items": item, "maxItems": _MAX_ITEMS_PER_WINDOW}
    )


def _request_items(
    sentences: Sentences, lines: list[str], window: range, llm: LLM
) -> Iterator[ItemDraft]:
    is_english = sentences.document.language == ENGLISH
    instructions = _EXTRACTION_INSTRUCTIONS + ("" if is_english else _TRANSLATION_INSTRUCTIONS)
    data = "\n".join(_number_lines(lines[index] for index in window))
    for fields in llm.generate_json(instructions, data, _build_schema(is_english))["items"]:
        numbers, text = dict.fromkeys(fields["lines"]), collapse_whitespace(fields["text"])
        if not (text and numbers and all(1 <= number <= len(window) for number in numbers)):
            continue
        evidence = [window[int(number) - 1] for number in numbers]
        draft = ItemDraft(fields["kind"], text, evidence, confidence=0)
        yield _assign_action(draft, fields, sentences, data) if draft.kind == "action" else draft


def _assign_action(
    draft: ItemDraft, fields: dict[str, Any], sentences: Sentences, data: str
) -> ItemDraft:
    """Keep an owner only if the transcript names them, and a deadline only if the evidence does."""
    owner, due = (collapse_whitespace(fields[name] or "") for name in ("owner", "due"))
    name_parts = set(split_name(owner))
    speakers = set(filter(None, sentences.speakers))
    labels = [label for label in speakers if name_parts and name_parts <= set(split_name(label))]
    if len(labels) == 1:
        draft = replace(draft, owner=labels[0])
    elif owner and owner in data and not owner.islower() and len(owner) > 1:
        draft = replace(draft, owner=owner)
    quoted = " ".join(sentences.texts[index] for index in sorted(draft.evidence))
    if due and normalize_text(due) in normalize_text(quoted):
        draft = replace(draft, due=due, due_in_english=fields.get("due_in_english"))
    return draft


def _verify_item(draft: ItemDraft, lines: list[str], llm: LLM) -> float:
    """Return the confidence that the evidence supports `draft`, or 0 if it does not."""
    # The next line may refuse a request or reject a proposal.
    indexes = sorted({*draft.evidence, min(draft.evidence[0] + 1, len(lines) - 1)})
    transcript = "\n".join(_number_lines(lines[index] for index in indexes))
    data = f"{transcript}\n\nItem ({draft.kind}): {draft.text}"
    verdict = llm.generate_json(_VERIFICATION_INSTRUCTIONS, data, _VERIFICATION_SCHEMA)["verdict"]
    return _CONFIDENCE_BY_VERDICT[verdict]
