"""From parsed sentences to their events."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from srlextras.events.features import Features
from srlextras.events.network import Network
from srlextras.events.page import Page
from srlextras.events.parse import NONE
from srlextras.events.phrases import Headed, candidates, head_words, obliques
from srlextras.events.repairs import repaired
from srlextras.events.rereading import reread
from srlextras.events.roles import best_phrases
from srlextras.events.status import Statuses, governor
from srlextras.events.verbs import chosen_verbs, mended
from srlextras.full.encoder import Encoder, encoder_checksum
from srlextras.full.syntax import Tokens, word_vectors
from srllib.core.archive import load_model, save_model
from srllib.core.streams import StrPath
from srllib.corpus.frames import Span
from srllib.corpus.passage import Passage

SHIPPED = Path(__file__).with_name("events.model")


class Phrase(NamedTuple):
    """Some words, and their offsets in the text that their sentence is a part of."""

    text: str
    start: int
    end: int


class Event(NamedTuple):
    """`details` has the columns of the table that need no offsets."""

    sentence: int
    lemma: str
    verb: Span
    roles: dict[str, Phrase]
    details: dict[str, str | bool | None]


@dataclass
class EventModel:
    """One network mends spaCy's choice of verbs, one gives roles, and one revises statuses.

    `lemmas` has the verb forms of the training data, and `encoder` the checksum of the encoder
    whose middle layer the networks know.
    """

    verb_network: Network
    role_network: Network
    status_network: Network
    lemmas: dict[str, str]
    encoder: str

    def events(
        self, passages: Sequence[Passage], tokens: Tokens, pipeline: str, encoder: Encoder | None
    ) -> Iterator[Event]:
        """`tokens` is the parse of these sentences, by that pipeline and encoder."""
        page = Page(passages)
        tokens = replace(tokens, vectors=self._known_vectors(tokens, encoder))
        parse = repaired(reread(page.placed(tokens), page.text, pipeline, self.lemmas))
        found = chosen_verbs(parse, self.verb_network, self.lemmas)
        parse, verbs = mended(parse, found, self.lemmas, page.text, pipeline)
        if not verbs:
            return
        features = Features(parse)
        roles, statuses = self._roles(features, verbs), self._statuses(features, list(verbs))

        def written(words: range, head: int) -> Phrase:
            starts, ends = parse.tokens.start, parse.tokens.end
            return Phrase(*page.clipped(starts[words[0]], ends[words[-1]], starts[head]))

        for verb in sorted(verbs, key=parse.tokens.start.__getitem__):
            own, above = roles.get(verb, {}), governor(parse, verb)
            particle = parse.child(verb, ("prt",))
            is_governed = above != NONE and parse.is_tagged_verb(above)
            others = [written(*phrase).text for phrase in obliques(parse, verb, own.values())]
            details: dict[str, str | bool | None] = {
                "negated": parse.is_negated(verb),
                "modal": parse.modal(verb),
                "verb_status": statuses[verb],
                "verb_governor": parse.lemma[above] if is_governed else None,
                "verb_particle": None if particle == NONE else parse.word[particle],
                "oblique": "; ".join(others) or None,
            }
            for role in own.keys() & {"actor", "undergoer"}:
                details[f"{role}_head"] = written(*head_words(parse, *own[role])).text
            _, start, end = written(range(verb, verb + 1), verb)
            phrases = {role: written(*phrase) for role, phrase in own.items()}
            sentence = page.sentence(parse.tokens.start[verb])
            yield Event(sentence, verbs[verb], (start, end), phrases, details)

    def _known_vectors(self, tokens: Tokens, encoder: Encoder | None) -> np.ndarray:
        if not encoder or encoder_checksum(encoder.name) != self.encoder:
            return tokens.vectors[:, :0]
        if encoder.layers is None:
            return tokens.vectors
        return word_vectors(tokens.strings["word"], tokens.first, Encoder(encoder.name), None)

    def _roles(self, features: Features, verbs: dict[int, str]) -> dict[int, dict[str, Headed]]:
        parse = features.parse
        if not (groups := [group for verb in verbs if (group := candidates(parse, verb))]):
            return {}
        examples = features.of_roles(groups, [verbs[group[0].verb] for group in groups])
        chances = np.split(self.role_network.probabilities(examples), examples.bounds[1:-1])
        pairs = zip(groups, chances, strict=True)
        return {group[0].verb: best_phrases(parse, group, table) for group, table in pairs}

    def _statuses(self, features: Features, verbs: list[int]) -> dict[int, str]:
        rules = Statuses(features.parse)
        doubts = self.status_network.probabilities(features.of_statuses(verbs, rules.status))[:, 0]
        return dict(zip(verbs, map(rules.revised, verbs, doubts), strict=True))

    def save(self, path: StrPath, credit: str) -> None:
        parts = self.verb_network.parts("verbs") | self.role_network.parts("roles")
        parts |= self.status_network.parts("statuses")
        parts |= {"lemmas": self.lemmas, "encoder": self.encoder, "credit": credit}
        save_model(path, "events", parts)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        _, parts = load_model(path, ["events"])
        verbs, roles = Network.restore(parts, "verbs"), Network.restore(parts, "roles")
        statuses = Network.restore(parts, "statuses")
        return cls(verbs, roles, statuses, parts["lemmas"], parts["encoder"])


@functools.cache
def shipped_model() -> EventModel:
    return EventModel.load(SHIPPED)
