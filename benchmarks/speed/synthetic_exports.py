"""Speech in the export formats of caption, transcription and chat tools."""

import csv
import html
import io
import json
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from functools import partial
from itertools import batched
from typing import NamedTuple

_NAMES = ("Ann Lee", "Bo Novak", "Priya Rao")
_SENTENCES_PER_TURN = 3
_WORDS_PER_SECOND = 2.8
_WORDS_PER_CUE = 9


class Word(NamedTuple):
    """A word, its speaker's number, and its times in seconds."""

    text: str
    speaker: int
    start: float
    end: float


class Cue(NamedTuple):
    """A few words of one speaker."""

    text: str
    speaker: int
    start: float
    end: float
    words: Sequence[Word]


def create_cues(sentences: Sequence[str]) -> list[Cue]:
    """Return captions of `sentences`, spoken at a constant rate by speakers who take turns."""
    cues, word_count = [], 0
    for index, turn in enumerate(batched(sentences, _SENTENCES_PER_TURN, strict=False)):
        speaker = index % len(_NAMES)
        words = [
            Word(text, speaker, *(round(x / _WORDS_PER_SECOND, 3) for x in (number, number + 0.9)))
            for number, text in enumerate(" ".join(turn).split(), word_count)
        ]
        word_count += len(words)
        for part in batched(words, _WORDS_PER_CUE, strict=False):
            text = " ".join(word.text for word in part)
            cues.append(Cue(text, speaker, part[0].start, part[-1].end, part))
    return cues


def _format_time(seconds: float) -> str:
    return f"{seconds // 3600:02.0f}:{seconds % 3600 // 60:02.0f}:{seconds % 60:06.3f}"


def _format_span(cue: Cue) -> str:
    return f"{_format_time(cue.start)} --> {_format_time(cue.end)}"


def _format_zoom(cues: list[Cue]) -> str:
    blocks = (
        f"{n}\n{_format_span(c)}\nSpeaker {c.speaker}: {c.text}" for n, c in enumerate(cues, 1)
    )
    return "\n\n".join(["WEBVTT", *blocks])


def _format_teams(cues: list[Cue]) -> str:
    blocks = (f"{_format_span(cue)}\n<v Speaker {cue.speaker}>{cue.text}</v>" for cue in cues)
    return "\n\n".join(["WEBVTT", *blocks])


def _format_subrip(cues: list[Cue]) -> str:
    blocks = (
        f"{n}\n{_format_span(cue).replace('.', ',')}\n{cue.text}" for n, cue in enumerate(cues, 1)
    )
    return "\n\n".join(blocks)


def _format_youtube(cues: list[Cue]) -> str:
    blocks, previous_line = ["WEBVTT\nKind: captions\nLanguage: en"], " "
    for cue in cues:
        first, *others = cue.words
        line = first.text + "".join(
            f"<{_format_time(word.start)}><c> {word.text}</c>" for word in others
        )
        hold = cue._replace(start=cue.end, end=cue.end + 0.01)
        blocks += [
            f"{_format_span(cue)}\n{previous_line}\n{line}",
            f"{_format_span(hold)}\n{cue.text}\n ",
        ]
        previous_line = cue.text
    return "\n\n".join(blocks)


def _format_whisper(cues: list[Cue]) -> str:
    segments = [{"start": cue.start, "end": cue.end, "text": f" {cue.text}"} for cue in cues]
    return json.dumps({"text": format_plain_text(cues), "segments": segments, "language": "en"})


def _build_record(part: Word | Cue, text_key: str, scale: int = 1) -> dict[str, object]:
    times = {"start": part.start * scale, "end": part.end * scale}
    return {text_key: part.text, "speaker": part.speaker, "confidence": 0.98} | times


def _format_whisperx(cues: list[Cue]) -> str:
    segments = [
        _build_record(c, "text") | {"words": [_build_record(w, "word") for w in c.words]}
        for c in cues
    ]
    words = [_build_record(word, "word") for cue in cues for word in cue.words]
    return json.dumps({"segments": segments, "word_segments": words})


def _format_assemblyai(cues: list[Cue]) -> str:
    utterances = [
        _build_record(cue, "text", 1000)
        | {"words": [_build_record(word, "text", 1000) for word in cue.words]}
        for cue in cues
    ]
    words = [word for utterance in utterances for word in utterance["words"]]
    job = {"audio_url": "talk.mp3", "status": "completed", "text": format_plain_text(cues)}
    return json.dumps(job | {"words": words, "utterances": utterances})


def _format_deepgram(cues: list[Cue]) -> str:
    words = [
        _build_record(word, "punctuated_word") | {"word": word.text.lower()}
        for cue in cues
        for word in cue.words
    ]
    best = {"transcript": format_plain_text(cues), "words": words}
    return json.dumps({"results": {"channels": [{"alternatives": [best]}]}})


def _format_amazon(cues: list[Cue]) -> str:
    items = [
        {
            "type": "pronunciation",
            "alternatives": [{"confidence": "0.98", "content": word.text}],
            "start_time": str(word.start),
            "end_time": str(word.end),
            "speaker_label": f"spk_{word.speaker}",
        }
        for cue in cues
        for word in cue.words
    ]
    return json.dumps(
        {"results": {"transcripts": [{"transcript": format_plain_text(cues)}], "items": items}}
    )


def _format_table(cues: list[Cue]) -> str:
    file = io.StringIO()
    rows = ([cue.start, cue.end, cue.speaker, cue.text] for cue in cues)
    csv.writer(file).writerows([["start", "end", "speaker", "text"], *rows])
    return file.getvalue()


def _format_lines(template: str, cues: list[Cue], header: str = "", footer: str = "") -> str:
    lines = (
        template.format(
            name=_NAMES[cue.speaker],
            start=_format_time(cue.start)[:8],
            end=_format_time(cue.end)[:8],
            date=_get_datetime(cue),
            text=cue.text,
            escaped=html.escape(cue.text),
        )
        for cue in cues
    )
    return header + "".join(lines) + footer


def _format_records(key: str | None, build_record: Callable[[Cue], object], cues: list[Cue]) -> str:
    records = list(map(build_record, cues))
    return json.dumps({key: records} if key else records)


def _get_datetime(cue: Cue) -> datetime:
    return datetime(2025, 3, 14) + timedelta(seconds=int(cue.start))


def format_plain_text(cues: list[Cue]) -> str:
    """Return the words of `cues` on one line."""
    return " ".join(cue.text for cue in cues)


EXPORTS: dict[str, Callable[[list[Cue]], str]] = {
    "zoom.vtt": _format_zoom,
    "teams.vtt": _format_teams,
    "youtube.vtt": _format_youtube,
    "subtitles.srt": _format_subrip,
    "whisper.json": _format_whisper,
    "whisperx.json": _format_whisperx,
    "assemblyai.json": _format_assemblyai,
    "deepgram.json": _format_deepgram,
    "amazon.json": _format_amazon,
    "table.csv": _format_table,
    "youtube.json3": partial(
        _format_records,
        "events",
        lambda cue: {
            "tStartMs": int(cue.start * 1000),
            "dDurationMs": 3000,
            "segs": [{"utf8": cue.text}],
        },
    ),
    "google.json": partial(
        _format_records,
        "results",
        lambda cue: {"alternatives": [{"transcript": cue.text}], "resultEndTime": f"{cue.end}s"},
    ),
    "azure.json": partial(
        _format_records,
        "recognizedPhrases",
        lambda cue: {
            "speaker": cue.speaker,
            "offset": f"PT{cue.start}S",
            "nBest": [{"display": cue.text}],
        },
    ),
    "rev.json": partial(
        _format_records,
        "monologues",
        lambda cue: {
            "speaker": cue.speaker,
            "elements": [{"value": f"{word.text} ", "ts": word.start} for word in cue.words],
        },
    ),
    "slack.json": partial(
        _format_records,
        None,
        lambda cue: {"ts": str(cue.start), "user": _NAMES[cue.speaker], "text": cue.text},
    ),
    "telegram.json": partial(
        _format_records,
        "messages",
        lambda cue: {
            "type": "message",
            "date": _get_datetime(cue).isoformat(),
            "from": _NAMES[cue.speaker],
            "text": cue.text,
        },
    ),
    "discord.json": partial(
        _format_records,
        "messages",
        lambda cue: {
            "timestamp": _get_datetime(cue).isoformat(),
            "author": {"name": _NAMES[cue.speaker]},
            "content": cue.text,
        },
    ),
    "subtitles.ass": partial(
        _format_lines,
        "Dialogue: 0,{start}.00,{end}.00,Default,{name},0,0,0,,{text}\n",
        header="[Script Info]\n[Events]\n",
    ),
    "subtitles.ttml": partial(
        _format_lines,
        '<p begin="{start}" end="{end}">{escaped}</p>',
        header='<tt xmlns="http://www.w3.org/ns/ttml"><body>',
        footer="</body></tt>",
    ),
    "podcast.html": partial(
        _format_lines, "<cite>{name}:</cite><time>{start}</time><p>{escaped}</p>"
    ),
    "speakers.txt": partial(_format_lines, "{name}: {text}\n"),
    "otter.txt": partial(_format_lines, "{name}  {start}\n{text}\n\n"),
    "meet.txt": partial(_format_lines, "{name}: {text}\n", header="Sync - Transcript\n00:00:00\n"),
    "whatsapp.txt": partial(_format_lines, "[{date:%d/%m/%Y, %H:%M:%S}] {name}: {text}\n"),
    "zoom_chat.txt": partial(_format_lines, "{date:%H:%M:%S} From {name} to Everyone:\n\t{text}\n"),
}
