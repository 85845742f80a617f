"""The JSON layouts of speech recognizers and chat exports, as data. See `json_paths.py`."""

from typing import NamedTuple


class Fields(NamedTuple):
    """The path of each field in a record or a word. An empty path means that there is none."""

    text: str = "text"
    speaker: str = "speaker"
    start: str = "start"
    end: str = "end"
    duration: str = ""


class JsonLayout(NamedTuple):
    """Where a JSON file keeps its speech.

    Attributes:
        name: The layout's name in error messages.
        signature: The paths, separated by spaces, that all have a value in this layout.
        records: The path of the segments, turns or messages.
        fields: The fields of a record.
        words: The path, in a record, of its list of words.
        word_fields: The fields of a word.
        time_unit: The seconds in one unit of a numeric time, or None to infer it.
        channel: The path, in a record, of its audio channel; `#` is the record's index.
        speaker_spans: The path of separate objects that give a speaker for a span of time.
        span_fields: The fields of those objects.
        text_keys: The keys that hold the text where it is a list or an object.
        text_separator: What joins those parts.
        preamble: The path of text that precedes the records, such as a system prompt.
        attachments: The paths, in a record, of more text, which follows on lines of its own.
        notice_types: The values of `type` for records that the application itself wrote.
        error: The path of the reason that a job has no transcript.
        has_relative_word_times: A word's time counts from the start of its record.
        has_cumulative_words: The last record may repeat the words of all the others.
        has_spaced_texts: A record that starts a word starts with a space.
    """

    name: str
    signature: str
    records: str
    fields: Fields = Fields()
    words: str = "words"
    word_fields: Fields = Fields()
    time_unit: float | None = 1
    channel: str = ""
    speaker_spans: str = ""
    span_fields: Fields = Fields()
    text_keys: tuple[str, ...] = ("thinking", "text", "content", "parts")
    text_separator: str = "\n"
    preamble: str = ""
    attachments: tuple[str, ...] = ()
    notice_types: tuple[str, ...] = ()
    error: str = ""
    has_relative_word_times: bool = False
    has_cumulative_words: bool = False
    has_spaced_texts: bool = False


_AMAZON = Fields("alternatives.0.content", "speaker_label", "start_time", "end_time")
_AZURE_BATCH = Fields(
    "displayText|word", "speaker", "offsetInTicks|offset", "", "durationInTicks|duration"
)
_AZURE_FAST = Fields("text", "speaker", "offsetMilliseconds", "", "durationMilliseconds")
_TRANSFORMERS = Fields(start="timestamp.0", end="timestamp.1")

# The first layout whose signature matches is used. Failing that, one is inferred from the keys.
JSON_LAYOUTS = [
    JsonLayout(
        "Deepgram",
        signature="results.channels",
        records="results.channels.*.alternatives.0",
        fields=Fields("transcript"),
        word_fields=Fields("punctuated_word|word"),
        channel="#",
    ),
    JsonLayout(
        "Amazon Transcribe",
        signature="results.transcripts",
        records="results.channel_labels.channels.*|results",
        fields=Fields("transcripts.0.transcript"),
        words="items",
        word_fields=_AMAZON,
        channel="channel_label",
        speaker_spans="results.speaker_labels.segments.*",
        span_fields=_AMAZON,
    ),
    JsonLayout(
        "AssemblyAI",
        signature="audio_url|acoustic_model|audio_duration audio_url|acoustic_model|confidence",
        records="utterances.*|paragraphs.*|sentences.*|.",
        time_unit=0.001,
        error="error|status",
    ),
    JsonLayout(
        "Google Speech-to-Text",
        signature="results.0.alternatives|response.results.0.alternatives",
        records="results.*|response.results.*",
        fields=Fields("alternatives.0.transcript", "", "", "resultEndTime|resultEndOffset"),
        words="alternatives.0.words",
        word_fields=Fields(
            "word", "speakerLabel|speakerTag", "startTime|startOffset", "endTime|endOffset"
        ),
        channel="channelTag",
        has_cumulative_words=True,
    ),
    JsonLayout(
        "Azure batch transcription",
        signature="recognizedPhrases",
        records="recognizedPhrases.*",
        fields=_AZURE_BATCH._replace(
            text="nBest.0.display|nBest.0.lexical", speaker="speaker|nBest.0.speaker"
        ),
        words="nBest.0.displayWords|nBest.0.words",
        word_fields=_AZURE_BATCH,
        time_unit=1e-7,
        channel="channel",
    ),
    JsonLayout(
        "Azure fast transcription",
        signature="phrases.0.offsetMilliseconds",
        records="phrases.*",
        fields=_AZURE_FAST,
        word_fields=_AZURE_FAST,
        time_unit=0.001,
        channel="channel",
    ),
    JsonLayout(
        "Azure short audio",
        signature="RecognitionStatus|0.RecognitionStatus",
        records="*|.",
        fields=Fields("DisplayText|NBest.0.Display", "SpeakerId", "Offset", "", "Duration"),
        time_unit=1e-7,
    ),
    JsonLayout(
        "Rev",
        signature="monologues",
        records="monologues.*",
        fields=Fields(speaker="speaker_info.display_name|speaker_name|speaker"),
        words="elements",
        word_fields=Fields("value", "", "ts|timestamp", "end_ts|end_timestamp"),
    ),
    JsonLayout(
        "YouTube json3",
        signature="wireMagic|events.0.tStartMs events",
        records="events.*",
        fields=Fields("", "", "tStartMs", "", "dDurationMs"),
        words="segs",
        word_fields=Fields("utf8", "", "tOffsetMs", ""),
        time_unit=0.001,
        has_relative_word_times=True,
    ),
    JsonLayout(
        "whisper.cpp",
        signature="transcription.0.offsets",
        records="transcription.*",
        fields=Fields(start="offsets.from", end="offsets.to"),
        time_unit=0.001,
        has_spaced_texts=True,
    ),
    # insanely-fast-whisper adds `speakers`, which can lack the last chunks.
    JsonLayout(
        "Transformers",
        signature="chunks.0.timestamp.0|speakers.0.timestamp.0|0.timestamp.0",
        records="chunks.*|speakers.*|*",
        fields=_TRANSFORMERS,
        speaker_spans="speakers.*",
        span_fields=_TRANSFORMERS,
    ),
    JsonLayout(
        "Telegram",
        signature="messages.0.date|chats.list messages.0.type|chats.list "
        "messages.0.text|chats.list "
        "messages.0.from|messages.0.from_id|messages.0.action|messages.0.actor|chats.list",
        records="messages.*|chats.list.*.messages.*",
        fields=Fields("text", "from|actor|from_id", "date", ""),
        text_keys=("text", "question", "answers"),
        attachments=("poll",),
        text_separator="",
        notice_types=("service",),
    ),
    JsonLayout(
        "Discord",
        signature="guild|messages.0.author.discriminator|0.channel_id messages|0.author",
        records="messages.*|*",
        fields=Fields("content", "author.nickname|author.global_name|author", "timestamp", ""),
        text_keys=(
            "message",
            "content",
            "title",
            "description",
            "name",
            "value",
            "fields",
            "footer",
            "text",
            "embeds",
        ),
        attachments=("forwardedMessage", "message_snapshots", "embeds"),
        notice_types=(
            "RecipientAdd",
            "RecipientRemove",
            "Call",
            "ChannelNameChange",
            "ChannelIconChange",
            "ChannelPinnedMessage",
            "GuildMemberJoin",
            "ThreadCreated",
        ),
    ),
    JsonLayout(
        "ShareGPT",
        signature="conversations.0.from|0.conversations.0.from",
        records="conversations.*|*.conversations.*",
        fields=Fields("value|text", "from", "", ""),
    ),
]
