"""Generated speech, written in each format, is read back whole and in order."""

import csv
import html
import io
import json
import random
from itertools import groupby
from typing import NamedTuple

import pytest

NAMES = ["Ann Lee", "Tomás Brindlewick", "Priya Ostrander"]
OPENINGS = ["We", "So I", "Then we", "Now I", "And our team"]
FRAGMENTS = """pack the lanterns|met at 10:30 today|paid $1,000, twice|use R&D money|said "no" again
|know a < b|know b > a|keep (white noise) low|quote [the firm] here|saw 5 µg|like 東京|ask: why not
|split 50/50; fine|use C:\\temp|say don't|count 42|smile 🙂|see x_y and 2*3|read {this}|note -5 °C
|mail ann@example.org|cut&copy it|NOTE this|wait - then go|thank Coughlin|love music""".replace(
    "\n", ""
).split("|")
SHORT_TURNS = ["No.", "No.", "500", "Yes?", "NOTE", "Note: it burns.", "(NATO)", "[We agree.]"]


class Turn(NamedTuple):
    speaker: str
    start: int
    text: str


def generate_turns(seed):
    generator = random.Random(seed)
    turns = []
    for index in range(generator.randint(8, 30)):
        fragments = generator.choices(FRAGMENTS, k=generator.randint(1, 5))
        text = f"{generator.choice(OPENINGS)} {' and '.join(fragments)}{generator.choice('.?')}"
        if index > 3 and generator.random() < 0.2:
            text = generator.choice(SHORT_TURNS)
        speaker = NAMES[index % 2] if index < 4 else generator.choice(NAMES)
        turns.append(Turn(speaker, 7 * index + 1, text))
    return turns


def format_time(seconds):
    return f"00:{seconds // 60:02}:{seconds % 60:02}"


def write_lines(template, header="", footer="", escape=str):
    def write_file(turns):
        lines = (
            template.format(
                number=number,
                name=turn.speaker,
                seconds=turn.start,
                start=format_time(turn.start),
                end=format_time(turn.start + 6),
                text=escape(turn.text),
            )
            for number, turn in enumerate(turns, 1)
        )
        return header + "".join(lines) + footer

    return write_file


def write_table(delimiter):
    def write_file(turns):
        writer = csv.writer(stream := io.StringIO(), delimiter=delimiter)
        writer.writerow(["speaker", "start", "text", "end"])
        writer.writerows([*turn, turn.start + 6] for turn in turns)
        return stream.getvalue()

    return write_file


def write_json(build_record, build_root):
    return lambda turns: json.dumps(build_root([build_record(turn) for turn in turns]))


def write_words(build_word, build_root):
    def write_file(turns):
        words = [
            build_word(turn._replace(start=turn.start + index / 10, text=word))
            for turn in turns
            for index, word in enumerate(turn.text.split())
        ]
        return json.dumps(build_root(words, " ".join(turn.text for turn in turns)))

    return write_file


def escape_markup(text):
    return html.escape(text, quote=False)


def build_segment(turn, scale=1):
    times = {"start": turn.start * scale, "end": (turn.start + 0.1) * scale}
    return {"speaker": turn.speaker, "text": turn.text, **times}


VTT_TIMING = "{start}.000 --> {end}.000\n"
SRT_TIMING = "{number}\n{start},000 --> {end},000\n"
WRITERS = {
    "teams.vtt": write_lines(
        VTT_TIMING + "<v {name}>{text}</v>\n\n", "WEBVTT\n\n", "", escape_markup
    ),
    "zoom.vtt": write_lines("{number}\n" + VTT_TIMING + "{name}: {text}\n\n", "WEBVTT\n\n"),
    "unnamed.srt": write_lines(SRT_TIMING + "{text}\n\n"),
    "unnamed.sbv": write_lines("{start}.000,{end}.000\n{text}\n\n"),
    "a.ass": write_lines(
        "Dialogue: 0,{start}.00,{end}.00,A,{name},0,0,0,,{text}\n",
        "[Script Info]\n[Events]\n",
    ),
    "a.ttml": write_lines(
        '<p begin="{start}" end="{end}" agent="{name}">{text}</p>',
        '<tt xmlns="http://www.w3.org/ns/ttml"><body>',
        "</body></tt>",
        escape_markup,
    ),
    "unnamed.xml": write_lines(
        '<text start="{seconds}" dur="6">{text}</text>',
        "<transcript>",
        "</transcript>",
        lambda text: html.escape(html.escape(text)),
    ),
    "podcast.html": write_lines(
        "<cite>{name}:</cite><time>{start}</time><p>{text}</p>", escape=escape_markup
    ),
    "speakers.txt": write_lines("{name}: {text}\n"),
    "bold.md": write_lines("**{name}** {start} {text}\n"),
    "otter.txt": write_lines("{name}  {start}\n{text}\n\n"),
    "zoom_captions.txt": write_lines("[{name}] {start}\n{text}\n\n"),
    "unnamed.txt": write_lines("[{start}.000 --> {end}.000]   {text}\n"),
    "meet.txt": write_lines("{name}: {text}\n", "Sync - Transcript\n00:00:00\n"),
    "whatsapp.txt": write_lines("[13/04/2025, {start}] {name}: {text}\n"),
    "zoom_chat.txt": write_lines("{start} From {name} to Everyone:\n\t{text}\n"),
    "a.csv": write_table(","),
    "a.tsv": write_table("\t"),
    "whisper.json": write_json(build_segment, lambda records: {"segments": records}),
    "assemblyai.json": write_words(
        lambda word: build_segment(word, 1000),
        lambda words, text: {"audio_url": "a.mp3", "text": text, "words": words},
    ),
    "deepgram.json": write_words(
        lambda word: build_segment(word) | {"word": word.text.lower()},
        lambda words, text: {
            "results": {"channels": [{"alternatives": [{"transcript": text, "words": words}]}]}
        },
    ),
    "aws.json": write_words(
        lambda w: {
            "alternatives": [{"content": w.text}],
            "start_time": str(w.start),
            "speaker_label": w.speaker,
        },
        lambda words, text: {"results": {"transcripts": [{"transcript": text}], "items": words}},
    ),
    "google.json": write_words(
        lambda w: {"word": w.text, "startOffset": f"{w.start}s", "speakerLabel": w.speaker},
        lambda words, text: {"results": [{"alternatives": [{"transcript": text, "words": words}]}]},
    ),
    "azure.json": write_json(
        lambda t: {"speaker": t.speaker, "offset": f"PT{t.start}S", "nBest": [{"display": t.text}]},
        lambda records: {"recognizedPhrases": records},
    ),
    "rev.json": write_json(
        lambda t: {
            "speaker": t.speaker,
            "elements": [{"value": f"{word} ", "ts": t.start} for word in t.text.split()],
        },
        lambda records: {"monologues": records},
    ),
    "unnamed.json3": write_json(
        lambda t: {"tStartMs": t.start * 1000, "dDurationMs": 6000, "segs": [{"utf8": t.text}]},
        lambda records: {"events": records},
    ),
    "slack.json": write_json(
        lambda t: {"ts": str(t.start), "user": t.speaker, "text": escape_markup(t.text)}, list
    ),
    "telegram.json": write_json(
        lambda t: {
            "type": "message",
            "date": f"2025-03-04T{format_time(t.start)}",
            "from": t.speaker,
            "text": [t.text[:2], {"type": "bold", "text": t.text[2:]}],
        },
        lambda records: {"messages": records},
    ),
    "discord.json": write_json(
        lambda t: {
            "timestamp": f"2025-03-04T{format_time(t.start)}+00:00",
            "author": {"name": t.speaker},
            "content": t.text,
        },
        lambda records: {"guild": {}, "messages": records},
    ),
    "messages.json": write_json(
        lambda t: {"role": t.speaker, "content": t.text}, lambda records: {"messages": records}
    ),
}


@pytest.mark.parametrize("name", WRITERS)
def test_words_and_speakers_are_conserved(read_content, name):
    for seed in range(15):
        turns = generate_turns(seed)
        document = read_content(WRITERS[name](turns), name)
        expected = [word for turn in turns for word in turn.text.split()]
        assert [word for unit in document.units for word in unit.text.split()] == expected, seed
        if name.startswith("unnamed"):
            assert document.speakers is None, seed
        else:
            speakers = [speaker for speaker, _ in groupby(turn.speaker for turn in turns)]
            assert [speaker for speaker, _ in groupby(document.speakers)] == speakers, seed
