"""One utterance through the conversation, with whoever is speaking, until no question is open."""

from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter
from typing import Protocol

from s2s.dialogue.conversation import Conversation
from s2s.dialogue.reply import Reply
from s2s.errors import InputError
from s2s.evaluation.exchanges import Exchange, Turn
from s2s.evaluation.items import Item
from s2s.evaluation.said import Said
from s2s.evaluation.verdicts import verdict
from s2s.evaluation.wording import word_errors
from s2s.languages import side_of
from s2s.text.knowledge import knowledge

_MOST_TURNS = 8  # answers that are not heard, and "repeat", leave a question open


class Speaker(Protocol):
    def speak(self, reply: Reply | None) -> Said:
        """The utterance, or an answer to this reply."""
        ...


@dataclass(frozen=True)
class Played:
    exchange: Exchange
    said: list[Said]
    replies: list[Reply]


def play(
    item: Item, conversation: Conversation, speaker: Speaker, condition: str, saved: Callable[[], float] = lambda: 0.0
) -> Played:
    """`saved` gives the seconds that reused recognitions have saved so far."""
    said: list[Said] = []
    replies: list[Reply] = []
    turns = []
    while not replies or (conversation.is_asking(item.language) and len(replies) < _MOST_TURNS):
        said.append(speaker.speak(replies[-1] if replies else None))
        start = perf_counter() + saved()
        replies.append(_reply_to(said[-1], item.language, conversation))
        turns.append(_turn(said[-1], replies[-1], perf_counter() + saved() - start))
    if conversation.is_asking(item.language):  # or the next utterance would be taken as the answer
        conversation.say(knowledge(side_of(item.language), "speaker")["cancel"], item.language)
    meant = item.spoken if "fragment" in item.errors else item.utterance
    errors = word_errors(turns[0].heard, meant, item.language) if said[0].clip else None
    exchange = Exchange(item, condition, replies[0].draft or "", tuple(turns), verdict(item, said, replies), errors)
    return Played(exchange, said, replies)


def _reply_to(said: Said, language: str, conversation: Conversation) -> Reply:
    try:
        return conversation.hear(said.clip, language) if said.clip else conversation.say(said.text, language)
    except InputError as error:
        return Reply("error", "en", str(error))


def _turn(said: Said, reply: Reply, seconds: float) -> Turn:
    heard, echo, warning = (text or "" for text in (reply.heard, reply.echo, reply.warning))
    return Turn(said.text, said.source, heard, reply.kind, reply.text, echo, warning, round(seconds, 3))
