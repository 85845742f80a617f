"""Model-written ways to announce a topic. The corpora have few of them, and real talk has many."""

import re
from random import Random

_DISCOURSE_MARKERS = (
    "",
    "",
    "",
    "Okay, ",
    "So, ",
    "All right, ",
    "Right. ",
    "Anyway, ",
    "Okay, so ",
)
_ANNOUNCEMENTS = (
    "Let's move on to {}.",
    "Let's talk about {}.",
    "Let's go to {}.",
    "Let's look at {}.",
    "Let's get into {}.",
    "Moving on to {}.",
    "Next up is {}.",
    "Next, {}.",
    "Next question is about {}.",
    "On to {}.",
    "Now let's turn to {}.",
    "Now for {}.",
    "Turning to {}.",
    "That brings us to {}.",
    "The next item is {}.",
    "The next topic is {}.",
    "The last item is {}.",
    "Finally, {}.",
    "I want to talk about {}.",
    "I'd like to switch to {}.",
    "I have to ask about {}.",
    "Let me ask you about {}.",
    "Switching gears, what about {}?",
    "Can we talk about {}?",
    "Shall we go on to {}?",
    "Another thing is {}.",
    "One more thing: {}.",
    "Speaking of which, tell me about {}.",
    "On a different note, there is {}.",
    "You mentioned {}.",
    "Changing the subject, how do you think about {}?",
    "Before we wrap up, I wanted to ask about {}.",
    "Let's shift gears to {}.",
    "I'm also curious about {}.",
    "Next on the agenda is {}.",
)
_QUESTION_ANNOUNCEMENTS = (
    "Next question.",
    "Next question, please.",
    "Next question: what about {}?",
    "The next question is about {}.",
    "Our next question comes from the chat.",
    "Another question: how about {}?",
    "Here's another question, about {}.",
    "We have a question about {}.",
    "Let's take the next question.",
    "Last question.",
    "One last question, about {}.",
)
_LONG_WORD = re.compile(r"[A-Za-z]{5,}")


def generate_announcement(opening: str, rng: Random, *, is_question: bool) -> str:
    """Return a sentence that introduces the topic whose text starts with `opening`."""
    words = rng.choices(_LONG_WORD.findall(opening) or ["that"], k=rng.randint(1, 2))
    subject = rng.choice(["the ", ""]) + " ".join(words)
    templates = _QUESTION_ANNOUNCEMENTS if is_question else _ANNOUNCEMENTS
    return rng.choice(_DISCOURSE_MARKERS) + rng.choice(templates).format(subject)
