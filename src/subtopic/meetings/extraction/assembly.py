"""Build items from detected and marked statements: wording, evidence, owner and deadline."""

from collections.abc import Iterable

from subtopic._utils.arrays import Floats32
from subtopic.meetings.extraction import rules
from subtopic.meetings.extraction.deduplication import QuotedDraft, merge_duplicates
from subtopic.meetings.extraction.detection import Statement
from subtopic.meetings.extraction.drafts import ItemDraft
from subtopic.meetings.extraction.due_dates import find_deadline
from subtopic.meetings.extraction.markers import find_marked_sentences
from subtopic.meetings.extraction.owners import OwnerResolver
from subtopic.meetings.extraction.quotation import ItemQuoter
from subtopic.meetings.extraction.sentences import MAX_REPLY_DISTANCE, Sentences


class ItemAssembler:
    """Builds the items of one meeting.

    Attributes:
        marked: The sentences with an explicit marker, by index.
    """

    def __init__(
        self, sentences: Sentences, topics: list[range], evidence_probabilities: Floats32
    ) -> None:
        self.marked = find_marked_sentences(sentences)
        self._sentences = sentences
        self._quoter = ItemQuoter(sentences, topics, evidence_probabilities, self.marked)
        self._owners = OwnerResolver(sentences)

    def assemble_items(self, detected: Iterable[Statement]) -> list[ItemDraft]:
        """Return the items of `detected` and of the markers, which take precedence."""
        headings = {heading.unit for heading in self._sentences.document.headings}
        excluded = headings | self.marked.keys()
        statements = [
            *(Statement(index, kind, 1.0) for index, (kind, _) in self.marked.items() if kind),
            *(each for each in detected if each.sentence not in excluded),
        ]
        indexes = {statement.sentence for statement in statements}
        drafts = [self._build_draft(statement, indexes) for statement in sorted(statements)]
        return merge_duplicates(list(filter(None, drafts)), self._sentences)

    def _build_draft(self, statement: Statement, statements: set[int]) -> QuotedDraft | None:
        index, kind, confidence = statement
        own = self._quoter.select_statement(index)
        quoted = own + self._quoter.select_context(kind, own, statements)
        is_marked = index in self.marked
        if not (is_marked or any(self._sentences.subjects[each].terms for each in quoted)):
            return None
        replies = [] if kind == "issue" else self._find_short_replies(index, statements)
        owner = due = None
        if kind == "action":
            text = self._quoter.join_sentences(own)
            owner = self._owners.find_owner(index, text)
            due = find_deadline(text) or self._find_nearby_deadline(index, quoted, replies)
        text, evidence = self._quoter.join_sentences(quoted), list(dict.fromkeys(quoted + replies))
        draft = ItemDraft(kind, text, evidence, confidence, owner, due)
        return QuotedDraft(draft, quoted, is_marked, self._quoter.requires_context(own))

    def _find_short_replies(self, index: int, statements: set[int]) -> list[int]:
        """Return the next sentences that only accept the item or give a deadline, as "Friday."."""
        sentences = self._sentences
        replies: list[int] = []
        for reply in range(index + 1, min(index + 1 + MAX_REPLY_DISTANCE, len(sentences))):
            text = sentences.texts[reply]
            if (
                sentences.subjects[reply].terms
                or reply in statements
                or rules.FAREWELL.search(text)
            ):
                break
            is_other_speaker = sentences.speakers[reply] != sentences.speakers[index]
            is_acceptance = rules.ACCEPTANCE.search(text) or rules.VOLUNTEERING.search(text)
            if find_deadline(text) or (is_other_speaker and is_acceptance and not replies):
                replies.append(reply)
        return replies

    def _find_nearby_deadline(
        self, index: int, quoted: list[int], replies: list[int]
    ) -> str | None:
        """Return a deadline from the request that the action accepts, or from a short reply."""
        texts = self._sentences.texts
        requests = [
            other
            for other in quoted
            if 0 < index - other <= MAX_REPLY_DISTANCE and rules.REQUEST.search(texts[other])
        ]
        return next(filter(None, (find_deadline(texts[i]) for i in replies + requests)), None)
