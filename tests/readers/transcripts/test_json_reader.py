"""JSON transcripts and chats."""

import json

import pytest

from subtopic.exceptions import InputError

TURNS = [("Ann", 4.2, "Hello, all."), ("Bo", 6.5, "Good morning.")]


@pytest.mark.parametrize(
    "value",
    [
        {"transcription": [{"offsets": {"from": 4200, "to": 5000}, "text": " Hi. [BLANK_AUDIO]"}]},
        {"text": "Hi.", "chunks": [{"timestamp": [4.2, None], "text": "Hi."}]},
        {"segments": [{"startTime": 4.2, "endTime": 5, "body": "Hi."}]},
        {"segments": [{"start": 0, "end": 3, "start_time": 4.2, "end_time": 5, "text": "Hi."}]},
        {"text": "Hi.", "words": [{"word": "Hi.", "start": 4.2, "end": 5}]},
        [{"text": "Hi.", "start": 4.2, "duration": 0.8}],
        {
            "audio_url": "",
            "utterances": None,
            "words": [{"text": "Hi.", "start": 4200, "end": 5000}],
        },
    ],
)
def test_json_layouts(read_units, value):
    assert read_units(value) == [(None, 4.2, "Hi.")]


def test_json_lines(read_units):
    lines = (json.dumps({"speaker": s, "start": t, "text": x}) for s, t, x in TURNS)
    assert read_units("\n".join(lines)) == TURNS


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ({"name": "a package", "version": 1}, "no known layout"),
        ([1, 2], "no known layout"),
        ('{"segments": [{"start": 1, "te', "truncated"),
        ("[" * 100_000, "nested too deeply"),
        ({"audio_url": "", "status": "error", "error": "no audio"}, "no transcript: 'no audio'"),
        ({"results": {"channels": [{}]}}, "Deepgram JSON has no text"),
        ({"segments": [{"start": 1, "text": {"en": "Hi"}}]}, "unknown keys"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_json(read_content, value, cause):
    with pytest.raises(InputError, match=f"^talk.json: .*{cause}"):
        read_content(value, "talk.json")


def test_channels_are_merged_without_mixing_sentences(read_units):
    def build_deepgram_channel(text, start):
        words = [
            {"word": w, "start": start + n, "end": start + n + 1}
            for n, w in enumerate(text.split())
        ]
        return {"alternatives": [{"transcript": text, "words": words}]}

    def build_aws_channel(text, start, label):
        words = build_deepgram_channel(text, start)["alternatives"][0]["words"]
        items = [
            {
                "start_time": str(w["start"]),
                "end_time": str(w["end"]),
                "alternatives": [{"content": w["word"]}],
            }
            for w in words
        ]
        return {"channel_label": label, "items": items}

    first, second = (
        build_deepgram_channel("I do agree.", 1),
        build_deepgram_channel("So we go on.", 0),
    )
    merged = [("channel 1", 0, "So we go on."), ("channel 0", 1, "I do agree.")]
    assert read_units({"results": {"channels": [first, second]}}) == merged
    assert read_units({"results": {"channels": [first, first]}}) == [(None, 1, "I do agree.")]
    channels = [
        build_aws_channel("I do agree.", 1, "channel 0"),
        build_aws_channel("So we go on.", 0, "channel 1"),
    ]
    assert (
        read_units({"results": {"transcripts": [], "channel_labels": {"channels": channels}}})
        == merged
    )


def test_a_speaker_that_is_an_object_and_a_time_that_is_not_a_number(read_units):
    ann = {"speaker": {"id": 3, "name": "Ann"}, "start": 1, "end": 2, "text": "Hi."}
    bo = {"speaker": {"id": 4}, "start": 3, "end": float("nan"), "text": "Yes."}
    assert read_units([ann, bo]) == [("Ann", 1, "Hi."), ("4", 3, "Yes.")]


def test_bare_words_take_their_punctuation_from_the_text(read_units):
    words = [{"word": word, "start": at, "end": at + 1} for at, word in enumerate(["Hi", "Go"])]
    assert read_units({"text": "Hi! Go.", "words": words}) == [(None, 0, "Hi!"), (None, 1, "Go.")]


def build_google_result(text, start, **word_fields):
    words = [
        {"word": word, "startTime": f"{time}s", "endTime": f"{time + 1}s", **word_fields}
        for time, word in enumerate(text.split(), start)
    ]
    return {"alternatives": [{"transcript": text, "words": words}]}


@pytest.mark.parametrize(
    "value",
    [
        {"confidence": 1, "audio_duration": 5, "sentences": [{"text": "Hi.", "start": 4200}]},
        {"RecognizedPhrases": [{"OffsetInTicks": 42e6, "NBest": [{"Display": "Hi."}]}]},
        {
            "recognizedPhrases": [
                {"offset": "PT4.2S", "duration": "PT1S", "nBest": [{"display": "Hi."}]}
            ]
        },
        {"phrases": [{"offsetMilliseconds": 4200, "durationMilliseconds": 800, "text": "Hi."}]},
        {"monologues": [{"elements": [{"value": "Hi", "ts": 4.2}, {"value": "."}]}]},
        {
            "events": [
                {"tStartMs": 0},
                {"tStartMs": 4000, "segs": [{"utf8": "Hi.", "tOffsetMs": 200}]},
            ]
        },
        {
            "response": {
                "results": [
                    {
                        "alternatives": [
                            {"words": [{"word": "Hi.", "start_time": {"seconds": 4, "nanos": 2e8}}]}
                        ]
                    }
                ]
            }
        },
        {"data": {"transcript": [{"text": "<i>Hi.</i>", "offset": 4200, "duration": 800}]}},
        "[[{'duration': 0.8, 'start': 4.2, 'text': 'Hi.'}]]",
        '[[{"text": "Hi.", "start": 4.2, "duration": 0.8}]]',
    ],
)
def test_vendor_layouts(read_units, value):
    assert read_units(value) == [(None, 4.2, "Hi.")]


@pytest.mark.parametrize("last_transcript", [None, "", "Good morning."])
def test_google_repeats_the_words_with_their_speakers(read_units, last_transcript):
    tagged = [build_google_result("Hello all.", 0, speakerTag=1)]
    tagged.append(build_google_result("Good morning.", 3, speakerTag=2))
    words = [word for result in tagged for word in result["alternatives"][0]["words"]]
    results = [build_google_result("Hello all.", 0)]
    results += [] if last_transcript else [build_google_result("Good morning.", 3)]
    results.append({"alternatives": [{"transcript": last_transcript, "words": words}]})
    assert read_units({"results": results}) == [("1", 0, "Hello all."), ("2", 3, "Good morning.")]


def test_identical_azure_channels_are_read_once(read_units):
    phrase = {"offsetInTicks": 0, "durationInTicks": 1e7, "nBest": [{"display": "Hi."}]}
    value = {"recognizedPhrases": [phrase | {"channel": 0}, phrase | {"channel": 1}]}
    assert read_units(value) == [(None, 0, "Hi.")]


@pytest.mark.parametrize("has_transcript", [True, False])
def test_unspaced_words_are_joined(read_content, has_transcript):
    words = ["明日", "は", "船", "。", "次", "です", "。"]
    items = [{"start_time": str(i), "alternatives": [{"content": w}]} for i, w in enumerate(words)]
    transcripts = [{"transcript": "".join(words)}] * has_transcript
    document = read_content({"results": {"transcripts": transcripts, "items": items}})
    assert (document.text, document.times[:, 0].tolist()) == ("明日は船。次です。", [0, 4])


def test_an_edited_text_outranks_its_words(read_content):
    words = [{"word": w, "start": i, "end": i + 1} for i, w in enumerate(["pay", "five", "now"])]
    segment = {"start": 0, "end": 3, "text": 'Pay "$5" now, please.', "words": words}
    assert read_content({"segments": [segment]}).text == segment["text"]


def test_whisper_cpp_tokens_are_joined(read_content):
    texts = [" We pack the lan", "terns tonight", ",", " don", "'t we?"]
    segments = [{"offsets": {"from": i, "to": i + 1}, "text": t} for i, t in enumerate(texts)]
    assert (
        read_content({"transcription": segments}).text == "We pack the lanterns tonight, don't we?"
    )


def test_times_that_restart_in_each_window_are_continued(read_units):
    times = [[0, 9], [10, 29], [0, 28], [0, 5], [6, None]]
    chunks = [{"timestamp": pair, "text": f" Part {i}."} for i, pair in enumerate(times)]
    assert read_units({"chunks": chunks}) == [
        (None, start, f"Part {i}.") for i, start in enumerate([0, 10, 29, 57, 63])
    ]


def test_chunks_that_diarization_missed_are_kept(read_units):
    chunks = [{"timestamp": [0, 4], "text": " One."}, {"timestamp": [4, 8], "text": " Two."}]
    value = {"speakers": [chunks[0] | {"speaker": "S0"}], "chunks": chunks}
    assert read_units(value) == [("S0", 0, "One."), ("S0", 4, "Two.")]


def test_speakers_come_from_separate_spans(read_units):
    words = [{"start": i, "end": i + 1, "text": w} for i, w in enumerate(["Go", "on.", "Yes."])]
    spans = [{"start": 0, "end": 2, "speaker": "Ann"}, {"start": 2, "end": 3, "speaker": "Bo"}]
    assert read_units({"words": words, "paragraphs": spans}) == [
        ("Ann", 0, "Go on."),
        ("Bo", 2, "Yes."),
    ]


def test_entities_that_youtube_escaped_twice(read_content):
    value = [{"text": "We&amp;#39;d use R&amp;amp;D.", "offset": 0.5, "duration": 4}]
    assert read_content(value).text == "We'd use R&D."


def test_telegram(read_units):
    rich_text = ["See ", {"type": "bold", "text": "this"}, ", <b>ok</b> [laughs]"]
    messages = [
        {"type": "service", "date": "2024-05-19T09:00:00", "actor": "Ann", "text": ""},
        {"type": "message", "date": "2024-05-19T10:00:00", "from": "Ann", "text": rich_text},
        {"type": "message", "date": "2024-05-19T10:01:00", "from": "Bo", "text": "a\nb"},
    ]
    expected = [("Ann", 0, "See this, <b>ok</b> [laughs]"), ("Bo", 60, "a"), ("Bo", 60, "b")]
    assert read_units({"messages": messages}) == expected
    assert (
        read_units({"chats": {"list": [{"type": "personal_chat", "messages": messages}]}})
        == expected
    )


def test_discord(read_units):
    def build_message(minute, **fields):
        author = {"name": "ann_1", "nickname": "Ann"}
        return {"timestamp": f"2024-05-19T10:0{minute}:00+00:00", "author": author, **fields}

    embed = {"title": "Build", "description": "It failed", "url": "https://example.org"}
    messages = [
        build_message(0, content="Look", embeds=[embed], channel_id="1"),
        build_message(1, content="Pinned a message.", type="ChannelPinnedMessage"),
        build_message(2, content="Fixed", channel_id="1"),
    ]
    expected = [
        ("Ann", 0, "Look"),
        ("Ann", 0, "Build"),
        ("Ann", 0, "It failed"),
        ("Ann", 120, "Fixed"),
    ]
    assert read_units({"guild": {}, "messages": messages}) == expected
    assert read_units(messages[::-1]) == expected


@pytest.mark.parametrize(
    "value",
    [
        {
            "messages": [
                {"role": "user", "content": [{"type": "image"}, {"type": "text", "text": "Hi"}]},
                {"role": "assistant", "content": None, "tool_calls": []},
                {"role": "assistant", "content": "Use <b>x</b> &amp;"},
            ]
        },
        {
            "contents": [
                {"role": "user", "parts": [{"text": "Hi"}]},
                {"role": "assistant", "parts": ["Use <b>x</b> &amp;"]},
            ]
        },
        {
            "conversations": [
                {"from": "user", "value": "Hi"},
                {"from": "assistant", "value": "Use <b>x</b> &amp;"},
            ]
        },
    ],
)
def test_language_model_chats(read_units, value):
    assert read_units(value) == [("user", None, "Hi"), ("assistant", None, "Use <b>x</b> &amp;")]


def test_a_record_without_a_start_follows_the_previous_end(read_units):
    results = [
        {"alternatives": [{"transcript": text}], "resultEndTime": end}
        for text, end in [("One.", "4.5s"), (" Two.", "9s")]
    ]
    assert read_units({"results": results}) == [(None, 0, "One."), (None, 4.5, "Two.")]


def test_a_speaker_has_one_spelling(read_content):
    records = [{"speaker": name, "text": "Hi."} for name in ("Zo\xeb", "Zoe\u0308", 1, 1.0)]
    assert read_content(records).speakers == ("Zoë", "Zoë", "1", "1")


def test_a_telegram_poll(read_content):
    poll = {"question": "Go?", "answers": [{"text": "Yes", "voters": 1}, {"text": "No"}]}
    message = {
        "type": "message",
        "date": "2024-05-19T10:00:00",
        "from": "Bo",
        "text": "",
        "poll": poll,
    }
    assert read_content({"messages": [message]}).text == "Go?\nYes\nNo"


@pytest.mark.parametrize(
    "value",
    [
        {"chat_messages": [{"sender": "human", "text": "Hi."}], "uuid": "1"},
        {"messages": [{"type": "human", "content": "Hi."}]},
        {"messages": [{"user": "human", "ts": "2025-03-04T09:58:00Z", "text": "Hi."}]},
        {"messages": [{"from": "human", "type": "text", "date": "2025-03-04", "message": "Hi."}]},
        {"messages": [{"creator": {"name": "human"}, "text": "Hi."}]},
        {"value": [{"from": {"user": {"displayName": "human"}}, "body": {"content": "Hi."}}]},
    ],
)
def test_other_shapes_of_chat_messages(read_content, value):
    document = read_content(value)
    assert (document.text, document.speakers) == ("Hi.", ("human",))


@pytest.mark.parametrize(
    "value",
    [
        {"videoId1": [{"text": "Hi.", "start": 1, "duration": 2}]},
        {"lang": "en", "content": [{"text": "Hi.", "offset": 1000, "duration": 2000}]},
        {"RecognitionStatus": "Success", "DisplayText": "Hi.", "Offset": 10**7, "Duration": 10**7},
    ],
)
def test_other_shapes_of_timed_text(read_units, value):
    assert read_units(value) == [(None, 1, "Hi.")]


def test_a_system_prompt_and_markup_in_a_timed_chat_are_kept(read_content):
    message = {"role": "user", "content": "What is [music] in <i>x</i>?", "time": 0}
    document = read_content({"system": "Be brief.", "messages": [message]})
    assert document.text == "Be brief.\nWhat is [music] in <i>x</i>?"


def test_forwarded_discord_messages_and_footers_are_read(read_content):
    message = {"content": "", "author": {"name": "ann"}, "embeds": [{"footer": {"text": "Two."}}]}
    message["forwardedMessage"] = {"content": "One."}
    assert read_content({"guild": {}, "messages": [message]}).text == "One.\nTwo."
