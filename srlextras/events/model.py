"""From parsed sentences to their events."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from srlextras.events.features import Features
from srlextras.events.network import Network
from srlextras.events.page import Page
from srlextras.events.parse import NONE, Clauses
from srlextras.events.phrases import Headed, candidates, conjuncts, head_words, obliques
from srlextras.events.repairs import repaired
from srlextras.events.rereading import reread
from srlextras.events.roles import best_phrases
from srlextras.events.status import Statuses, governor
from srlextras.events.verbs import chosen_verbs, mended
from srlextras.full.encoder import Encoder, encoder_checksum
from srlextras.full.syntax import Tokens, word_vectors
from srllib.core.archive import load_model

SHIPPED = Path(__file__).with_name("events.model")

# An event's cells by column. A role that the verb lacks has none.
Event = dict[str, Any]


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
        self, page: Page, tokens: Tokens, pipeline: str, encoder: Encoder | None
    ) -> Iterator[Event]:
        """`tokens` is the parse of the page's sentences, by that pipeline and encoder.

        An event's `sentence` is the place of its passage on the page.
        """
        tokens = replace(tokens, vectors=self._known_vectors(tokens, encoder))
        parse = repaired(reread(page.placed(tokens), page.text, pipeline, self.lemmas))
        found = chosen_verbs(parse, self.verb_network, self.lemmas)
        parse, verbs = mended(parse, found, self.lemmas, page.text, pipeline)
        if not verbs:
            return
        features = Features(parse)
        roles, statuses = self._roles(features, verbs), self._statuses(features, list(verbs))
        for verb in sorted(verbs, key=parse.tokens.start.__getitem__):
            cells = _cells(page, parse, verb, roles.get(verb, {}))
            yield cells | {"verb": verbs[verb], "verb_status": statuses[verb]}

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


def _cells(page: Page, parse: Clauses, verb: int, roles: dict[str, Headed]) -> Event:
    """The cells that the parse gives, once the verb's roles are known."""
    starts, ends = parse.tokens.start.data, parse.tokens.end.data

    def written(words: range, head: int) -> tuple[str, int, int]:
        return page.clipped(starts[words[0]], ends[words[-1]], starts[head])

    above, particle = governor(parse, verb), parse.child(verb, ("prt",))
    is_negated = parse.is_negated(verb)
    if parse.is_going_to(above):
        above, is_negated = governor(parse, above), is_negated or parse.is_negated(above)
    is_governed = above != NONE and parse.is_tagged_verb(above)
    others = [written(*phrase)[0] for phrase in obliques(parse, verb, roles.values())]
    cells: Event = {
        "sentence": page.sentence(starts[verb]),
        "negated": is_negated,
        "modal": parse.modal(verb),
        "verb_governor": parse.lemma[above] if is_governed else None,
        "verb_particle": None if particle == NONE else parse.word[particle],
        "oblique": "; ".join(others) or None,
    }
    for name, phrase in {"verb": (range(verb, verb + 1), verb), **roles}.items():
        cells[name], cells[f"{name}_start"], cells[f"{name}_end"] = written(*phrase)
    for role in roles.keys() & {"actor", "undergoer"}:
        words, head = roles[role]
        heads = [written(*head_words(parse, words, t))[0] for t in conjuncts(parse, words, head)]
        cells[f"{role}_head"], cells[f"{role}_heads"] = heads[0], "; ".join(heads)
    return cells


@functools.cache
def shipped_model() -> EventModel:
    _, parts = load_model(SHIPPED, ["events"])
    verbs, roles, statuses = (Network.restore(parts, n) for n in ("verbs", "roles", "statuses"))
    return EventModel(verbs, roles, statuses, parts["lemmas"], parts["encoder"])
