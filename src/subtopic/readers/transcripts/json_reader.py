"""Read a JSON transcript or chat in one of `JSON_LAYOUTS`, or in one inferred from its keys."""

import re
from dataclasses import replace
from itertools import accumulate, chain, pairwise

import numpy as np

from subtopic._utils.arrays import Ints
from subtopic.document import Document
from subtopic.exceptions import InputError
from subtopic.readers.source import Json, Source
from subtopic.readers.transcripts.columns import (
    ParsedColumns,
    extract_speech,
    parse_columns,
    parse_speakers,
)
from subtopic.readers.transcripts.cues import CueTable, Objects, find_last_true
from subtopic.readers.transcripts.json_inference import infer_layout
from subtopic.readers.transcripts.json_layouts import JSON_LAYOUTS, Fields, JsonLayout
from subtopic.readers.transcripts.json_paths import (
    iter_texts,
    select_objects,
    select_value,
    select_values,
)
from subtopic.readers.transcripts.ordering import resolve_order, sort_by_time
from subtopic.readers.transcripts.sounds import remove_sounds
from subtopic.readers.transcripts.speech import assemble_document
from subtopic.readers.transcripts.tokens import align_words, find_unspaced_joins, join_tokens
from subtopic.text.punctuation import has_sentence_end

# YouTube escapes its captions twice, and some clients pass them on unchanged.
_DOUBLE_ESCAPE = re.compile(r"&amp;(?=(?:#\d{1,7}|amp|quot|apos|lt|gt);)")
# In seconds. After a longer silence, another channel's speech may come between two words.
_MAX_UTTERANCE_PAUSE = 1


def recognises(source: Source) -> bool:
    """Whether the file is JSON in a known or an inferable layout."""
    return source.json is not None and _find_layout(source.json) is not None


def read(source: Source) -> Document:
    """Read the records, with the time and the speaker of each word where those are given."""
    root = source.json
    if (layout := _find_layout(root)) is None:
        names = ", ".join(layout.name for layout in JSON_LAYOUTS)
        raise InputError(f"this is not JSON in a known layout (Whisper, {names})")
    records, texts, word_lists = _select_records(root, layout)
    words = list(chain.from_iterable(word_lists))
    word_texts = _select_texts(words, layout.word_fields.text, layout)
    word_ranges = list(pairwise(accumulate(map(len, word_lists), initial=0)))
    if words and not all(texts):
        have_spaces = any(text != text.strip() for text in word_texts)
        texts = [
            text or join_tokens(word_texts[first:stop], have_spaces)
            for text, (first, stop) in zip(texts, word_ranges, strict=True)
        ]
    rows = _parse_objects(records, texts, layout.fields, layout.time_unit)
    channels = _select_channels(records, layout)
    time_unit = layout.time_unit if np.isnan(rows.cues.starts).all() else rows.time_unit
    word_rows = _parse_objects(words, word_texts, layout.word_fields, time_unit)
    if word_rows.is_chat and not any(word_rows.cues.speakers):
        cues = _extract_record_speech(rows, channels, root, layout)
        preamble = "\n".join(iter_texts(select_value(root, layout.preamble), layout.text_keys))
        return assemble_document(cues, rows.date, preamble.split("\n"))

    cues, record_indexes = _split_at_words(rows.cues, word_rows.cues, word_ranges, layout)
    cues = _assign_span_speakers(cues, root, layout, word_rows.time_unit)
    cues = (
        _merge_channels(cues, channels[record_indexes]) if channels.any() else resolve_order(cues)
    )
    return assemble_document(cues, rows.date)


def _select_records(
    root: Json, layout: JsonLayout
) -> tuple[list[Json], list[str], list[list[Json]]]:
    """Return the records, with the text and the list of words of each."""
    records = select_objects(root, layout.records)
    if layout.notice_types:
        records = [record for record in records if record.get("type") not in layout.notice_types]
    texts = _select_texts(records, layout.fields.text, layout)
    for path in layout.attachments:
        for index, attachment in enumerate(select_values(records, path)):
            if attachment:
                texts[index] = "\n".join([texts[index], *iter_texts(attachment, layout.text_keys)])
    word_lists = [
        words if type(words) is list else [] for words in select_values(records, layout.words)
    ]
    if not any(texts) and not any(word_lists):
        _check_blank(root, records, layout)
    if layout.has_cumulative_words and _repeats_all_words(texts, word_lists):
        return [{}], [" ".join(texts)], word_lists[-1:]
    return records, texts, word_lists


def _extract_record_speech(
    rows: ParsedColumns, channels: Objects, root: Json, layout: JsonLayout
) -> CueTable:
    """Return the speech of records whose words have no times or speakers."""
    cues = _assign_span_speakers(rows.cues, root, layout, rows.time_unit)
    texts = cues.texts.tolist()
    if layout.has_spaced_texts and any(text.startswith(" ") for text in texts):
        cues.is_attached = find_unspaced_joins(texts)
    if not rows.is_chat:
        cues.texts[:] = [_DOUBLE_ESCAPE.sub("&", text) if "&" in text else text for text in texts]
    if channels.any():
        cues = _merge_channels(cues, channels)
    return extract_speech(rows._replace(cues=cues))


def _find_layout(root: Json) -> JsonLayout | None:
    for layout in JSON_LAYOUTS:
        if all(select_value(root, path) is not None for path in layout.signature.split()):
            return layout
    return infer_layout(root)


def _check_blank(root: Json, records: list[Json], layout: JsonLayout) -> None:
    """Raise an error unless a file without any text is the transcript of silence."""
    if (reason := select_value(root, layout.error)) not in (None, "completed"):
        raise InputError(f"this {layout.name} job has no transcript: {str(reason)[:200]!r}")
    values = select_values(records, f"{layout.fields.text}|{layout.words}")
    is_empty_list = select_value(root, layout.records.partition(".*")[0]) == []
    if layout.signature and not is_empty_list and all(value is None for value in values):
        raise InputError(f"this {layout.name} JSON has no text at {layout.records!r}")


def _select_texts(objects: list[Json], path: str, layout: JsonLayout) -> list[str]:
    values = select_values(objects, path)
    return [value if type(value) is str else _flatten_text(value, layout) for value in values]


def _flatten_text(value: Json, layout: JsonLayout) -> str:
    if type(value) not in (list, dict):
        return "" if value is None else str(value)
    if type(value) is dict and value and value.keys().isdisjoint(layout.text_keys):
        raise InputError(f"a text is an object with the unknown keys {str(list(value))[:100]}")
    return layout.text_separator.join(iter_texts(value, layout.text_keys))


def _repeats_all_words(texts: list[str], word_lists: list[list[Json]]) -> bool:
    """Whether the last record has the words of the others again, now with their speakers."""
    if len(texts) < 2:
        return False
    word_length = sum(len(str(word)) for word in select_values(word_lists[-1], "word"))
    last_length, total_length = (len("".join(text.split())) for text in (texts[-1], "".join(texts)))
    first_word = str(select_value(word_lists[-1], "0.word")).lower()
    is_longer = word_length > (last_length + total_length) / 2
    return is_longer and "".join(texts).lower().lstrip().startswith(first_word)


def _parse_objects(
    objects: list[Json], texts: list[str], fields: Fields, time_unit: float | None
) -> ParsedColumns:
    paths = {role: path for role, path in fields._asdict().items() if path and role != "text"}
    columns = {role: select_values(objects, path) for role, path in paths.items()}
    columns = {role: values for role, values in columns.items() if values.count(None) < len(values)}
    return parse_columns({"text": texts, **columns}, fields.start, time_unit)


def _split_at_words(
    records: CueTable, words: CueTable, word_ranges: list[tuple[int, int]], layout: JsonLayout
) -> tuple[CueTable, Ints]:
    """Split each record's text at its words. Return the parts, and the record of each."""
    texts, word_indexes, counts = [], [], []
    word_texts = words.texts.tolist()
    for text, (first, stop) in zip(records.texts, word_ranges, strict=True):
        text = remove_sounds(text)
        parts, indexes = align_words(text, word_texts[first:stop])
        texts += parts or [text]
        word_indexes += [first + index for index in indexes] or [len(words)]
        counts.append(len(parts) or 1)
    record_indexes = np.arange(len(records)).repeat(counts)
    # The extra row stands for the word of a record that has none.
    cues = words.append_rows(CueTable.from_columns([""])).select_rows(np.array(word_indexes))
    parents = records.select_rows(record_indexes)
    is_first = np.append(True, np.diff(record_indexes) > 0)
    if layout.has_relative_word_times:
        cues.starts += parents.starts
    cues.starts = np.where(is_first & np.isnan(cues.starts), parents.starts, cues.starts)
    cues.ends = np.where(np.roll(is_first, -1) & np.isnan(cues.ends), parents.ends, cues.ends)
    cues.is_continuation, cues.is_attached = ~is_first, find_unspaced_joins(texts) & ~is_first
    # Punctuation has no speaker of its own.
    word_speakers = cues.speakers[find_last_true(cues.speakers.astype(bool) | is_first)]
    cues.speakers = parents.speakers if any(records.speakers) else word_speakers
    cues.texts[:] = texts
    if any(text.lstrip().startswith(">>") for text in records.texts):
        cues.starts_turn[:] = [text.lstrip().startswith(">>") for text in texts]
        cues.texts[cues.starts_turn] = [t.lstrip(" >") for t in cues.texts[cues.starts_turn]]
    return cues, record_indexes


def _assign_span_speakers(
    cues: CueTable, root: Json, layout: JsonLayout, time_unit: float
) -> CueTable:
    """Unless `cues` have speakers, take each from the last span to start before its middle."""
    objects = select_objects(root, layout.speaker_spans) if layout.speaker_spans else []
    if not objects or any(cues.speakers) or np.isnan(cues.starts).all():
        return cues
    spans = _parse_objects(objects, [""] * len(objects), layout.span_fields, time_unit).cues
    if np.array_equal(spans.starts, cues.starts):
        return replace(cues, speakers=spans.speakers)
    spans = sort_by_time(spans)
    middles = (cues.starts + np.fmax(cues.starts, cues.ends)) / 2
    middles = middles[find_last_true(~np.isnan(middles))]
    indexes = spans.starts.searchsorted(middles, side="right") - 1
    return replace(cues, speakers=spans.speakers[indexes.clip(0)])


def _select_channels(records: list[Json], layout: JsonLayout) -> Objects:
    """Return the channel of each record, or only None if all are in one."""
    is_indexed = layout.channel == "#"
    values = range(len(records)) if is_indexed else select_values(records, layout.channel)
    channels = np.array(parse_speakers(values), object)
    return channels if len(set(channels) - {None}) > 1 else np.full(len(records), None)


def _merge_channels(cues: CueTable, channels: Objects) -> CueTable:
    """Interleave whole utterances by time. A channel that repeats another is read once."""
    rows_by_channel: dict[str | None, list[int]] = {}
    for row, channel in enumerate(channels.tolist()):
        rows_by_channel.setdefault(channel, []).append(row)
    distinct: dict[str, list[int]] = {}
    for rows in rows_by_channel.values():
        distinct.setdefault("".join(cues.texts[rows]).strip(), rows)
    distinct.pop("", None)
    kept = np.array(list(chain.from_iterable(distinct.values())), np.int64)
    cues, channels = cues.select_rows(kept), channels[kept]
    if len(distinct) > 1:
        cues.speakers[:] = list(map(_format_channel_speaker, channels, cues.speakers, strict=True))
    is_break = np.array(list(map(has_sentence_end, cues.texts[:-1])), bool)
    is_break |= cues.speakers[1:] != cues.speakers[:-1]
    is_break |= cues.starts[1:] - cues.ends[:-1] > _MAX_UTTERANCE_PAUSE
    cues.is_continuation[1:] &= ~is_break | cues.is_attached[1:] & np.isnan(cues.starts[1:])
    return sort_by_time(cues)


def _format_channel_speaker(channel: str | None, speaker: str | None) -> str | None:
    name = f"channel {channel}" if channel and channel.isdigit() else channel
    # Each channel numbers its speakers from zero.
    return f"{name}, {speaker}" if name and speaker not in (None, "0") else name or speaker
