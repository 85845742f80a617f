"""Find the speakers in captions: voice tags, labels, and marks of a new turn."""

import html
import re
from typing import NamedTuple

import numpy as np

from subtopic._utils.arrays import Bools, Ints
from subtopic.readers.transcripts.cues import (
    CueTable,
    Objects,
    find_last_true,
)
from subtopic.readers.transcripts.speaker_labels import is_field, is_name, is_role, select_speakers
from subtopic.text.words import factorize_items

# Without its semicolon, the "&copy" of "cut&copy" is not an entity.
_ENTITY = re.compile(r"&#?\w{1,32};")
_TURN_MARK = r"-? ?>>++|[-–](?: |(?=[^\d\s-]|\n))"
_VOICE_TAG = re.compile(r"<v(?:\.[^\s<>\0]*+)?(?: [^<>\0]*+)?>")
_LABEL = _VOICE_TAG.pattern + (
    r"|\((?:[^()\n\0]|\([^()\n\0]{0,30}\)){0,60}+\)(?!:)|\[[^\[\]\n\0]{0,60}+\](?!:)"
    r"|[^:：\n\0]{1,60}+(?::(?![^\s\0])|：)"
)
# A prefix is the start of a cue or of a line, with its turn mark and its label.
_PREFIX = re.compile(
    rf"([\0\n](?:(?<=\0)\s*+(?:{_TURN_MARK})?+ *+(?:{_LABEL}|)"
    rf"| *+(?:(?:{_TURN_MARK}) *+(?:{_LABEL}|)|{_LABEL})))"
)
_PREFIX_PARTS = re.compile(rf"(\0?)\s*+({_TURN_MARK}|[-–]\Z)?+ *+(.*)", re.DOTALL)
_COLONS = (":", "：")
_SAMPLE_SIZE = 400
# The ratio of cues with a label above which the format labels every cue.
_MIN_DENSE_RATIO = 0.8
_MAX_SPARSE_RATIO = 2 / 3


class _Prefix(NamedTuple):
    starts_cue: bool
    has_turn_mark: bool
    label: str


class _Label(NamedTuple):
    """A distinct label, with a sample of the texts after it and the number of cues it starts."""

    text: str
    name: str
    following_texts: list[str]
    cue_count: int


def unescape_entities(text: str) -> str:
    """Replace the character references in `text`."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def mark_turns(text: str) -> str:
    """Move each mark of a new speaker to the start of a line."""
    if "&" in text:
        text = text.replace("&gt;&gt;&gt;", ">>").replace("&gt;&gt;", ">>")
    # Unless it also starts a line or a sentence, ">>" is an operator.
    if ">>" in text and re.search(r"[\0\n.?!] *-?>>", text):
        text = re.sub(r" -?>>+(?![^\s\0])", "\n>>", text)
    if "[" in text:
        text = re.sub(r"\[SPEAKER_?TURN\]", "\n>>", text)
    return re.sub(r"<(?<![\0\n]<)v(?=[. ])", "\n<v", text) if "<" in text else text


def split_at_speakers(captions: CueTable, text: str) -> CueTable:
    """Split `captions`, whose joined texts are `text`, at each voice tag, label and turn mark."""
    _, *parts = _PREFIX.split(text)
    prefix_ids, prefix_texts = factorize_items(parts[::2])
    prefixes = [_parse_prefix(prefix_text) for prefix_text in prefix_texts]
    starts_cue = np.array([prefix.starts_cue for prefix in prefixes])[prefix_ids]
    cues = captions.select_rows(starts_cue.cumsum() - 1)
    cues.texts[:] = parts[1::2]
    has_turn_mark = np.array([prefix.has_turn_mark for prefix in prefixes])[prefix_ids]
    cues.starts_turn = (cues.starts_turn & starts_cue) | has_turn_mark
    cues.is_attached &= starts_cue
    cues.is_continuation |= ~starts_cue

    has_speakers = any(captions.speakers.tolist())
    names = {} if has_speakers else _find_label_names(prefixes, prefix_ids, cues.texts, starts_cue)
    # A label that is not a speaker goes back into the text.
    labels = np.array([prefix.label for prefix in prefixes], object)
    is_speaker = np.array([label in names for label in labels])[prefix_ids]
    is_text = labels.astype(bool)[prefix_ids] & ~is_speaker
    cues.texts[is_text] = labels[prefix_ids[is_text]] + cues.texts[is_text]
    if names:
        speakers = np.array([names.get(label) for label in labels], object)[prefix_ids]
        has_voices = any(label.startswith("<v") for label in names)
        ends_voice = has_voices and not _is_labelled_at_changes(speakers[is_speaker], len(captions))
        cues.speakers = speakers[find_last_true(is_speaker | (starts_cue & ends_voice))]
    if not starts_cue.all():
        _keep_outer_times(cues, starts_cue)
    return cues


def _parse_prefix(text: str) -> _Prefix:
    match = _PREFIX_PARTS.match(text)
    assert match is not None
    return _Prefix(bool(match[1]), bool(match[2]), match[3])


def _find_label_names(
    prefixes: list[_Prefix], prefix_ids: Ints, texts: Objects, starts_cue: Bools
) -> dict[str, str | None]:
    """Map each label that is a speaker, with its punctuation, to the speaker's name."""
    if tags := {prefix.label for prefix in prefixes if _VOICE_TAG.fullmatch(prefix.label)}:
        return {tag: unescape_entities(tag[:-1].partition(" ")[2]).strip() or None for tag in tags}
    label_ids, label_texts = factorize_items(prefix.label for prefix in prefixes)
    label_ids = label_ids[prefix_ids]
    groups = np.split(texts[label_ids.argsort(kind="stable")], np.bincount(label_ids).cumsum()[:-1])
    cue_counts = np.bincount(label_ids[starts_cue], minlength=len(label_texts)).tolist()
    labels = [
        _Label(text, _strip_label(text), group[:_SAMPLE_SIZE].tolist(), cue_count)
        for text, group, cue_count in zip(label_texts, groups, cue_counts, strict=True)
    ]
    # A file writes its speakers either before a colon or in brackets.
    for suffixes in _COLONS, (")", "]"):
        candidates = [label for label in labels if label.text.endswith(suffixes)]
        if speakers := _select_label_speakers(candidates, sum(cue_counts), labels[label_ids[0]]):
            # Google Meet leaves the brackets empty for an unknown speaker.
            return {c.text: c.name or None for c in candidates if c.name in speakers or not c.name}
    return {}


def _select_label_speakers(labels: list[_Label], cue_count: int, first_label: _Label) -> set[str]:
    """Return the names among `labels`, which all have colons or all have brackets."""
    has_colons = bool(labels) and labels[0].text.endswith(_COLONS)
    texts_by_name: dict[str, list[str]] = {}
    for label in labels:
        # Brackets alone in a cue describe the scene.
        if has_colons or label.following_texts[0].strip():
            texts_by_name.setdefault(label.name, []).extend(label.following_texts)
    name_count = sum(label.cue_count for label in labels if is_name(label.name) or not label.name)
    is_dense = name_count > max(_MIN_DENSE_RATIO * cue_count, 1)
    speakers = select_speakers(texts_by_name, is_dense, is_timed=True)
    if is_dense and speakers and has_colons:
        # Zoom writes any display name.
        return speakers | {c.name for c in labels if c.cue_count > 1 and not is_field(c.name)}
    if is_dense or (has_colons and len(speakers) > 1):
        return speakers
    return {name for name in speakers if is_role(name) or (has_colons and name == first_label.name)}


def _strip_label(label: str) -> str:
    name = label.rstrip(":：").strip()
    return unescape_entities(name[1:-1] if name[:1] + name[-1:] in ("()", "[]") else name).strip()


def _is_labelled_at_changes(speakers: Objects, caption_count: int) -> bool:
    """Whether voice tags mark only changes of speaker, as podcasts write them."""
    is_sparse = len(speakers) <= _MAX_SPARSE_RATIO * caption_count
    return is_sparse or bool((speakers[1:] != speakers[:-1]).all())


def _keep_outer_times(cues: CueTable, starts_cue: Bools) -> None:
    """Give a cue's start only to its first part with text, and its end only to the last."""
    rows = np.flatnonzero(np.fromiter(map(bool, map(str.strip, cues.texts.tolist())), bool))
    is_same_cue = np.diff(starts_cue.cumsum()[rows]) == 0
    cues.starts[rows[1:][is_same_cue]] = np.nan
    cues.ends[rows[:-1][is_same_cue]] = np.nan
