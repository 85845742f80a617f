import pytest

from subtopic import Document, segment
from subtopic.methods.tracker import Tracker

RIVER = ["The river is high.", "That river floods the valley.", "Mm.", "It is a wide valley."] * 4
VIOLIN = ["The violin is old.", "That violin needs a bow.", "Mm.", "It is a long bow."] * 4


def run_stages(units, **options):
    return Tracker(**options).stages(Document.from_units(units))


def test_stage_one_compares_the_nouns_of_utterances():
    units = [
        "The river.",
        "Yes.",
        "The river and the valley.",
        "A tax.",
        "The valley.",
        "A violin.",
    ]
    stages = run_stages(units)
    assert stages.utterances.tolist() == [0, 2, 3, 4, 5]
    assert stages.similarity[0] == pytest.approx([0.5**0.5, 0, 0, 0, 0])
    assert stages.similarity[1] == pytest.approx([0, 0.5**0.5, 0, 0, 0])
    assert stages.initial == [5]
    assert run_stages(units, threshold=1).initial == [3, 4, 5]


def test_stage_two_extends_a_window_until_its_chain_fades():
    units = ["A car.", "A tax.", "An automobile.", "An ambulance.", "A violin.", "A cello."]
    stages = run_stages(units, fade=2)
    assert stages.initial == [1, 2, 3, 4, 5]
    assert stages.intermediate == [4]
    assert [stages.chains[index].concepts for index in stages.topic_chains] == [
        ["car", "automobile", "ambulance"],
        ["violin", "cello"],
    ]
    assert run_stages(units, fade=2, glossary={"car": ["violin", "cello"]}).intermediate == []


def test_stage_three_moves_a_boundary_to_a_cue():
    stages = run_stages([*RIVER, "Alright, shall we move on?", "Sure.", *VIOLIN])
    assert (stages.intermediate, stages.final) == ([18], [16])
    assert (16, "move on") in [(cue.unit, cue.phrase) for cue in stages.cues]


@pytest.mark.parametrize(
    ("cue", "boundary"), [("Oh, onwards!", 16), ("^oh", 16), ("onwards", 16), ("^onwards", 18)]
)
def test_users_add_cues(cue, boundary):
    assert run_stages([*RIVER, "Oh, onwards.", "Sure.", *VIOLIN], cues=[cue]).final == [boundary]


def test_a_cue_confirms_a_weak_boundary():
    units = [f"The {noun} is here." for noun in ["river", "violin", "tax", "disk", "cat"] * 8]
    units = [unit for unit in units for _ in range(2)]
    units[40] = "Oh, the river is here."
    weak = run_stages(units, fade=2)
    assert 40 in weak.intermediate
    assert 40 not in weak.final
    assert 40 in run_stages(units, fade=2, cues=["oh"]).final


def test_a_cue_alone_makes_no_boundary():
    assert run_stages([*RIVER, "Alright, shall we move on?", *RIVER], cues=["move on"]).final == []


def test_tracker_finds_the_topics_of_a_meeting(expected):
    document = Document.from_units(turn["text"] for turn in expected["turns"])
    assert segment(document, Tracker()).boundaries == expected["topic_starts"][1:]
    assert Tracker().stages(document).final == expected["topic_starts"][1:]


@pytest.mark.parametrize("units", [[], ["Mm."], ["Yes.", "No."], ["The river."]])
def test_a_meeting_with_nothing_to_compare_has_no_boundaries(units):
    stages = run_stages(units)
    assert stages.initial == stages.intermediate == stages.final == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"threshold": 0}, "threshold must be"),
        ({"fade": "long"}, "fade must be"),
        ({"cues": "moving on"}, "cues must be a list"),
        ({"cues": iter(["moving on"])}, "cues must be a list"),
        ({"cues": [""]}, "cues must contain words"),
    ],
)
def test_invalid_parameters_are_rejected(options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        Tracker(**options)
