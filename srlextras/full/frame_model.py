"""The full tagger's first two stages: which words are targets, and which frames they evoke."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit, softmax

from srlextras.full.atoms import Atoms, Text
from srlextras.full.plain_text import is_name, is_plain_verb
from srlextras.full.spans.groups import Groups, make_groups
from srlextras.full.spans.model import CERTAIN, SpanModel, Training, key_table, table_bits
from srlextras.full.syntax import string_ids
from srlextras.full.templates import TARGET_SLOTS, TARGETS
from srlextras.full.unit_index import UnitIndex, spelling
from srllib.core.archive import Parts
from srllib.corpus.frames import Frame
from srllib.corpus.splits import Inventory

# Each training target also meets this many random units, so that frames learn what their words
# are like even where the lexicon leaves no doubt. Words outside the lexicon rely on that.
RIVALS = 6
CONTEXT_WORDS = 6
# A word is a target above this chance, which is lower where the rules for plain text guard it.
TARGET_THRESHOLD = {False: 0.35, True: 0.3}
# A sentence's share of marked words counts for half when it has this many others.
DENSITY_PRIOR = 10
FINDER_TRAINING = Training(rate=0.06, dense_rate=4e-6, damping=0.5)
CHOOSER_TRAINING = Training(rate=0.04, dense_rate=2e-5, damping=0.5)


class Mention(NamedTuple):
    """The tokens of a target, and what is known of its frame and unit."""

    tokens: tuple[int, ...]
    frame: str | None = None
    lu: str | None = None
    is_exemplar: bool = False


@dataclass
class FrameModel:
    """The finder accepts or rejects each match of the index. The chooser picks a target's unit.

    Unit number n is label 2n in full text, and label 2n + 1 in an exemplar.
    """

    index: UnitIndex
    finder: SpanModel
    chooser: SpanModel

    @classmethod
    def blank(cls, inventory: Inventory, text: Text, mentions: Sequence[Mention]) -> "FrameModel":
        """An untrained model, whose index also has the spellings of these mentions."""
        index, unlisted = UnitIndex(inventory, []), Counter[tuple[str, int]]()
        for mention in mentions:
            phrase, units = index.lookup(text, mention.tokens)
            if (n := _unit(index, mention)) not in units:
                # An exemplar's odd spelling is often a slip, unless it comes again.
                unlisted[phrase, n] += 1 if mention.is_exemplar else 2
        index = UnitIndex(inventory, [pair for pair, count in unlisted.items() if count > 1])
        labels = [
            [("frame", frame), ("unit", frame, lu), ("class", _class(lu)), (source, frame)]
            for frame, lu in index.units
            for source in ("text", "exemplar")
        ]
        order = list(dict.fromkeys(key for label in labels for key in label))
        width, bits = text.vectors.shape[1] * len(TARGET_SLOTS), table_bits(len(mentions), 23)
        widths = np.array([width * (key[0] in ("frame", "class")) for key in order])
        finder = SpanModel(np.zeros((1, 1)), np.array([width]), min(bits, 21))
        return cls(index, finder, SpanModel(key_table(labels, order), widths, bits))

    def fit_chooser(
        self, text: Text, mentions: Sequence[Mention], seed: int, jobs: int | None
    ) -> None:
        rivals = np.random.default_rng(seed).integers(
            len(self.index.units), size=(len(mentions), RIVALS)
        )
        choices = []
        for mention, others in zip(mentions, rivals.tolist(), strict=True):
            own = [_unit(self.index, mention), *self.index.lookup(text, mention.tokens)[1]]
            others = [n for n in others if self.index.units[n][0] != mention.frame]
            choices.append(list(dict.fromkeys(own + others)))
        groups = self._choices(text, mentions, choices)
        groups.gold[:] = 0
        is_exemplar = np.array([mention.is_exemplar for mention in mentions])
        self.chooser.fit(groups, text.vectors, is_exemplar, CHOOSER_TRAINING, seed, jobs, "Frames")

    def fit_finder(
        self,
        text: Text,
        targets: dict[int, dict[tuple[int, ...], bool]],
        mentions: Sequence[Mention],
        seed: int,
        jobs: int | None,
    ) -> None:
        """`targets[sentence]` says of some tokens that they are a target, or (False) unjudged."""
        found = [(s, tokens) for s in targets for tokens in self._candidates(text, s)]
        judged = [(s, tokens) for s, tokens in found if targets[s].get(tokens, True)]
        is_target = np.array([tokens in targets[s] for s, tokens in judged], bool)
        # Running text has too few units of several words, so some exemplars stand in.
        phrases = [m.tokens for m in mentions if m.is_exemplar and len(m.tokens) > 1][::4]
        groups = self._proposals(text, [tokens for _, tokens in judged] + phrases)
        groups.gold[:] = np.append(is_target, [True] * len(phrases)) - 1
        sentences = np.array([s for s, _ in judged], int)
        groups.offset[: len(judged)] = _thoroughness(sentences, is_target)
        is_exemplar = np.zeros(len(groups.gold), bool)
        self.finder.fit(groups, text.vectors, is_exemplar, FINDER_TRAINING, seed, jobs, "Targets")

    def find(
        self, text: Text, sentences: Sequence[int], rules: bool
    ) -> Iterator[dict[tuple[int, ...], float]]:
        """For each sentence, the tokens of its targets with their chances. No token is in two.

        With `rules`, no name is a target and every plain use of a verb is.
        """
        candidates = [self._candidates(text, sentence) for sentence in sentences]
        groups = self._proposals(text, list(chain(*candidates)))
        chances = iter(expit(self.finder.scores(groups, text.vectors)[:, 0]).tolist())
        for matches in candidates:
            chosen, taken = {}, set[int]()
            for chance, tokens in sorted(((next(chances), m) for m in matches), reverse=True):
                is_wanted = chance > TARGET_THRESHOLD[rules]
                if rules and len(tokens) == 1:
                    is_wanted = (
                        not is_name(text, *tokens) if is_wanted else self._is_verb(text, *tokens)
                    )
                if is_wanted and taken.isdisjoint(tokens):
                    chosen[tokens] = chance
                    taken.update(tokens)
            yield dict(sorted(chosen.items()))

    def choose(
        self, text: Text, mentions: Sequence[Mention], fitting: Sequence[set[str] | None]
    ) -> Iterator[Frame]:
        """Each mention's frame, with its probability. `fitting` may narrow a mention's frames."""
        choices, listed = [], []
        for mention, frames in zip(mentions, fitting, strict=True):
            spelt = self.index.by_phrase.get(spelling(mention.lu), []) if mention.lu else []
            sources = [self.index.by_name.get(mention.lu or "?", []), spelt]
            sources.append(self.index.lookup(text, mention.tokens)[1])
            known = next(filter(None, (self._within(units, frames) for units in sources)), [])
            choices.append(known or self._fallback(text, mention, frames))
            listed.append(bool(known))
        tables = self.chooser.scores(self._choices(text, mentions, choices), text.vectors)
        for units, is_listed, scores in zip(choices, listed, tables, strict=True):
            frame, lu = self.index.units[units[scores.argmax()]]
            same = [self.index.units[n][0] == frame for n in units]
            chance = 1.0 if all(same) else min(softmax(scores[: len(units)])[same].sum(), 1)
            choice = Frame((), lu=lu if is_listed and lu else None, probability=float(chance))
            choice.name = frame  # as the inventory spells it, which `Frame` would strip
            yield choice

    def parts(self) -> Parts:
        models = self.finder.parts("finder") | self.chooser.parts("chooser")
        return {"spellings": self.index.spellings, **models}

    @classmethod
    def restore(cls, inventory: Inventory, parts: Parts) -> "FrameModel":
        models = (SpanModel.restore(parts, name) for name in ("finder", "chooser"))
        model = cls(UnitIndex(inventory, parts["spellings"]), *models)
        if len(model.chooser.weights.keys) != 2 * len(model.index.units):
            raise ValueError("its weights do not fit its lexicon")
        return model

    def _is_verb(self, text: Text, token: int) -> bool:
        if not is_plain_verb(text, token):
            return False
        _, units = self.index.lookup(text, [token])
        return any(_class(self.index.units[n][1]) == "v" for n in units)

    def _within(self, units: Sequence[int], frames: set[str] | None) -> list[int]:
        return [n for n in units if frames is None or self.index.units[n][0] in frames]

    def _fallback(self, text: Text, mention: Mention, frames: set[str] | None) -> list[int]:
        """For a word outside the lexicon: a unit of every frame, of the word's class if it can."""
        wanted = _class(mention.lu) if mention.lu else text.word_class(mention.tokens)
        units = self._within(range(len(self.index.units)), frames)
        alike = [n for n in units if self.index.units[n][1].endswith(f".{wanted}")]
        return list({self.index.units[n][0]: n for n in alike or units}.values())

    def _candidates(self, text: Text, sentence: int) -> list[tuple[int, ...]]:
        return list(dict.fromkeys(self.index.matches(text, sentence)))

    def _proposals(self, text: Text, targets: Sequence[tuple[int, ...]]) -> Groups:
        atoms = self._atoms(text, targets)
        features, slots = atoms.features(TARGETS), atoms.slots(TARGET_SLOTS)
        return make_groups(np.arange(len(targets)), [[0]] * len(targets), features, slots)

    def _choices(self, text: Text, mentions: Sequence[Mention], units: list[list[int]]) -> Groups:
        atoms = self._atoms(text, [mention.tokens for mention in mentions])
        features = np.hstack([atoms.features(TARGETS), atoms.context(CONTEXT_WORDS)])
        labels = [
            [2 * n + mention.is_exemplar for n in own]
            for mention, own in zip(mentions, units, strict=True)
        ]
        slots = atoms.slots(TARGET_SLOTS)
        return make_groups(np.arange(len(mentions)), labels, features, slots, offset=CERTAIN)

    def _atoms(self, text: Text, targets: Sequence[tuple[int, ...]]) -> Atoms:
        found = [self.index.lookup(text, tokens) for tokens in targets]
        classes = {
            own: " ".join(sorted({_class(self.index.units[n][1]) for n in own}))
            for own in {tuple(own) for _, own in found}
        }
        return Atoms(
            text,
            target=np.array([text.target(tokens).head for tokens in targets], np.int64),
            last=np.array([tokens[-1] for tokens in targets], np.int64),
            unit=string_ids(phrase for phrase, _ in found),
            classes=string_ids(classes[tuple(own)] for _, own in found),
            frame=string_ids(self.index.units[own[0]][0] if own else "" for _, own in found),
            pieces=np.array([len(t) + 9 * (t[-1] - t[0] >= len(t)) for t in targets], np.int64),
        )


def _thoroughness(sentence: np.ndarray, is_target: np.ndarray) -> np.ndarray:
    """For each word, the log odds by which the rest of its sentence is marked more than most.

    As an offset in training, it keeps an annotator's haste from being blamed on the word.
    """
    usual = (is_target.sum() + 1) / (len(is_target) + 2)
    marked = np.bincount(sentence, is_target)[sentence] - is_target
    others = np.bincount(sentence)[sentence] - 1
    return logit((marked + DENSITY_PRIOR * usual) / (others + DENSITY_PRIOR)) - logit(usual)


def _unit(index: UnitIndex, mention: Mention) -> int:
    return index.number[f"{mention.frame}", mention.lu or ""]


def _class(lu: str) -> str:
    return lu.rpartition(".")[2]
