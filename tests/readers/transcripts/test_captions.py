"""WebVTT, SubRip and SBV."""

import pytest

from subtopic.exceptions import InputError


def format_srt(*texts):
    cues = (f"{n + 1}\n00:00:{n:02},000 --> 00:00:{n:02},900\n{t}\n" for n, t in enumerate(texts))
    return "\n".join(cues)


def test_only_speech_is_text(read_units):
    vtt = (
        "WEBVTT - A talk\n\nSTYLE\n::cue { color: red }\n\nNOTE made\nby a program\n\n"
        "intro\n59:59.000 --> 01:00:02.000 line:0\n<v.loud Ann>Is <c.a>1</c> &lt; 2?</v>\n\n"
        "NOTE again\n\nlast cue\n101:00:02.500 --> 101:00:03.000\n<v Bo>♪ <b>Yes.</b> [laughs]\n"
    )
    assert read_units(vtt) == [("Ann", 3599, "Is 1 < 2?"), ("Bo", 363602.5, "Yes.")]


@pytest.mark.parametrize(
    "texts",
    [
        ["No.", "No.", "No.", "No."],
        ["The answer is", "42", "and a < b > c, so cut&copy it."],
        ["Note: this is hot.", "Remember: it burns.", "Here is the thing: wait."],
        ["He said [the firm] paid.", "It is -5 outside."],
        ["HERE IS THE THING: WAIT.", "WE GO ON."],
        ["Paris: a large city.", "It has a river.", "It has a tower."],
    ],
)
def test_speech_that_looks_like_something_else_is_kept(read_content, texts):
    document = read_content(format_srt(*texts))
    assert (document.text, document.speakers) == (" ".join(texts), None)


def test_captions_in_capitals_have_no_line_of_names(read_content):
    texts = ["WE GO\nTO TOWN", "YOU STAY\nAT HOME", "WE GO\nAT ONCE"]
    assert read_content(format_srt(*texts)).text.split() == " ".join(texts).split()


def test_blank_lines_may_be_missing_or_doubled(read_units):
    clean = format_srt("First of", "all. It is", "1984")
    for text in (
        clean.replace("\n\n", "\n"),
        clean.replace("\n", "\n\n"),
        clean.replace("\n", " \n"),
    ):
        assert read_units(text) == read_units(clean)
    assert read_units(clean)[-1][2] == "It is 1984"


def test_rolling_captions_converted_to_subrip(read_content):
    lines = ["so we go", "so we go", "so we go\nno", "no", "no\nno", "no", "no\nright now"]
    assert read_content(format_srt(*lines)).text == "so we go no no right now"


def test_highlighted_words_are_read_once(read_content):
    document = read_content(format_srt("<u>We</u> go on.", "We <u>go</u> on.", "We go <u>on.</u>"))
    assert (document.text, document.times.tolist()) == ("We go on.", [[0, 2.9]])


def test_speakers_in_brackets_and_dashes(read_units):
    assert read_units(format_srt("[SPEAKER_00]: Hello.", "[SPEAKER_01]: Hi.")) == [
        ("SPEAKER_00", 0, "Hello."),
        ("SPEAKER_01", 1, "Hi."),
    ]
    assert [text for *_, text in read_units(format_srt("- are you\n- I am"))] == ["are you", "I am"]


def test_overlapping_speakers_keep_their_lines_together(read_content):
    vtt = (
        "WEBVTT\n\n00:01.000 --> 00:09.000\n<v Ann>I was going\nto say more.\n\n"
        "00:02.000 --> 00:03.000\n<v Bo>Yes.\n"
    )
    assert read_content(vtt).text == "I was going to say more.\nYes."


@pytest.mark.parametrize(
    "ending", ["3", "3\n00:00:0", "3\n00:00:02,000 --> 00:0", "3\n00:00:02,000 --"]
)
def test_a_truncated_file_is_refused(read_content, ending):
    with pytest.raises(InputError, match=r"talk.srt: .*truncated"):
        read_content(format_srt("One.", "Two.") + "\n" + ending, "talk.srt")


def test_a_header_alone_is_blank(read_content):
    assert read_content("WEBVTT\nKind: captions\n\n").is_blank


@pytest.mark.parametrize(
    ("header", "cue"),
    [
        ("", "{0}.000,{0}.900\n{1}: {2}"),
        ("WEBVTT\n\n", '1 "{1}" (123456)\n{0}.000 --> {0}.900\n{2}'),
        ("", "1\n{0},000 --> {0},900\n({1})\n{2}"),
        ("", "1\n{0},000 --> {0},900\n[{1}] {2}"),
    ],
    ids=["sbv", "webex", "meet", "brackets"],
)
def test_other_ways_to_name_a_speaker(read_units, header, cue):
    turns = [("Ann Lee", 4, "Hi."), ("Bo", 65, "Hello."), ("Ann Lee", 3725, "Bye.")]
    times = ["0:00:04", "0:01:05", "1:02:05"]
    cues = (
        cue.format(time, name, text) for time, (name, _, text) in zip(times, turns, strict=True)
    )
    assert read_units(header + "\n\n".join(cues)) == turns


def test_two_voices_in_one_of_meets_cues(read_content):
    document = read_content(
        format_srt("(Ann)\nIs it on\n(as I hope)?", "(Ann)\nWell?\n-\n \n(Bo)\nYes.")
    )
    assert document.text == "Is it on (as I hope)? Well?\nYes."
    assert document.speakers[-2:] == ("Ann", "Bo")


@pytest.mark.parametrize(
    "texts",
    [
        ["We met twice (no music licence) and", "the survey (background noise) matters."],
        ["[We will not sign the contract.]", "(NATO)", "He said [Cheerios] and (Coughlin) left."],
        ["(Laughing stock) is the phrase.", "It is [sic] right.", "[music industry]"],
        ["Welcome to storage.", "RAID: it copies data.", "Then backups.", "That is all."],
        ["Welcome.", "RAID: It copies data.", "SSD: It is fast.", "So.", "That is all."],
        ["Welcome.", "Myth: It is hard.", "Fact: It is not.", "Myth: It is slow.", "So."],
        ["Shift it with x >> 2 here.", "If a <b and c> d, stop."],
    ],
)
def test_brackets_and_colons_in_speech_are_kept(read_content, texts):
    document = read_content(format_srt(*texts))
    assert (document.text, document.speakers) == (" ".join(texts), None)


@pytest.mark.parametrize(
    "sound", ["[Music]", "(laughs)", "[upbeat music playing]", "(APPLAUSE)", "[ __ ]", "[음악]"]
)
def test_known_sounds_are_removed(read_content, sound):
    assert read_content(format_srt(sound, f"We go {sound} on.")).text == "We go on."


@pytest.mark.parametrize("mark", [">> ", "->> ", "- >> ", "&gt;&gt; ", ">>> ", "-", "- "])
def test_turn_marks_start_a_line(read_content, mark):
    assert read_content(format_srt(f"{mark}Ready", f"{mark}Yes")).text == "Ready\nYes"


@pytest.mark.parametrize("cue_id", ["NOTE-2", "NOTE 2", "NOTE", "NOTES", "STYLE", "REGION-1"])
def test_an_id_is_not_a_comment(read_content, cue_id):
    vtt = f"WEBVTT\n\n00:01.000 --> 00:03.000\nOne.\n\n{cue_id}\n00:03.000 --> 00:05.000\nTwo.\n"
    assert read_content(vtt).text == "One. Two."


@pytest.mark.parametrize("ending", ["\n500\n", "\n\n1984\n\n", "\n10:30\n"])
def test_a_number_after_a_blank_line_is_text(read_content, ending):
    assert (
        read_content(format_srt("One.", "Which?") + ending).text == f"One. Which? {ending.strip()}"
    )


@pytest.mark.parametrize(
    "ruby",
    [
        "<ruby>港<rt>みなと</ruby>",
        "<ruby>港<rt.small>みなと</rt></ruby>",
        "<ruby>港<rp>(</rp><rt>みなと</rt><rp>)</rp></ruby>",
        "<ruby>港<rt><c.a>みなと</c></rt></ruby>",
    ],
)
def test_ruby_annotations_are_removed(read_content, ruby):
    assert read_content(format_srt(f"{ruby}に行きます。")).text == "港に行きます。"


def test_a_voice_continues_if_only_changes_are_tagged(read_content):
    assert read_content(format_srt("<v Ann>One.", "Two.", "<v Bo>Three.", "Four.")).speakers == (
        ("Ann", "Ann", "Bo", "Bo")
    )
    texts = ["<v Ann>One.", "<v Ann>Two.", "Three.", "<v Bo>Four."]
    assert read_content(format_srt(*texts)).speakers == ("Ann", "Ann", None, "Bo")


def test_hls_segments_are_joined_without_duplicates(read_units):
    header = "WEBVTT\nX-TIMESTAMP-MAP=LOCAL:00:00:00.000,MPEGTS:{}\n\n"
    vtt = (
        f"{header.format(900_000)}00:01.000 --> 00:06.000\nOne.\n\n"
        f"{header.format(1_440_000)}00:00.000 --> 00:01.000\nOne.\n\n"
        "00:02.000 --> 00:03.000\nTwo.\n"
        f"{header.format(1_980_000)}{header.format(2_520_000)}00:01.000 --> 00:02.000\nTwo.\n"
    )
    assert read_units(vtt) == [(None, 1, "One."), (None, 8, "Two."), (None, 19, "Two.")]


def test_joined_recordings_keep_their_order(read_content):
    document = read_content(format_srt(*"abcdefgh") + "\n" + format_srt(*"ijklmnop"))
    assert document.text.split() == list("abcdefghijklmnop")
    assert document.times[-1, 1] == pytest.approx(15.8)


def test_subword_tokens_are_joined(read_content):
    tokens = [" We", " pack", " lan", "terns", ",", " don", "'t", " we", "?"]
    assert read_content(format_srt(*tokens)).text == "We pack lanterns, don't we?"


def test_word_times_do_not_split_words(read_content):
    text = "明日<00:00:00.200><c>は</c><00:00:00.400><c>船</c>"
    assert read_content(format_srt(text)).text == "明日は船"


def test_text_above_the_first_cue_is_kept(read_content):
    assert (
        read_content("Sell the warehouse\n\n" + format_srt("Hi.")).text == "Sell the warehouse\nHi."
    )


def test_whisper_cpp_speakers(read_content):
    document = read_content(
        format_srt("(speaker 0) One.", "(speaker 1) Two.", "(speaker ?) Three.")
    )
    assert document.speakers == ("speaker 0", "speaker 1", "speaker ?")


def test_no_space_is_inserted_into_a_japanese_sentence(read_content):
    assert read_content(format_srt("明日は\n船に", "乗ります。")).text == "明日は船に乗ります。"


def test_a_speaker_who_is_labelled_once(read_content):
    texts = ["JOHN: Hi.", "More.", "- MARY: Hello.\n- JOHN: Yes?", "Good."]
    assert read_content(format_srt(*texts)).speakers == ("JOHN", "JOHN", "MARY", "JOHN", "JOHN")


def test_an_exact_duplicate_of_a_cue_is_read_once(read_content):
    cue = "00:04.000 --> 00:08.000\nTwo.\n\n"
    assert read_content(f"WEBVTT\n\n{cue}{cue}00:08.000 --> 00:09.000\nTwo.\n").text == "Two. Two."


def test_a_verb_in_brackets_within_a_line_is_kept(read_content):
    text = "They talk of [closing] the plant."
    assert read_content(f"1\n00:00:01,000 --> 00:00:03,000\n{text}\n").text == text
