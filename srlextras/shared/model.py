"""The ordering model with a hierarchical prior, so that verbs share what they learn."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from scipy.cluster.vq import kmeans2

from srlextras.arguments.languages import ENGLISH, UNKNOWN, language_of, with_words, words_of
from srlextras.context import NONE, argument_context
from srlextras.lexicon.entries import Lexicon
from srlextras.rules import Rule
from srlextras.shared.rule_table import (
    SHIPPED,
    allowed_roles,
    lines_of,
    report_idle_rules,
    rules_for,
    saved_rule,
)
from srlextras.shared.subjects import SubjectEvidence, is_lone_subject, learn_subjects
from srlextras.shared.transfer import Transfer
from srlextras.shared.unmeasured import SUBJECT, Unmeasured
from srlextras.word2vec import DIMENSIONS, MOST_DIMENSIONS, read_vectors
from srllib.core.archive import Parts
from srllib.core.errors import SrllibError, log
from srllib.corpus.corpus import Corpus
from srllib.induction.baseline import most_frequent
from srllib.induction.em import EmInducer
from srllib.induction.fast import estimation
from srllib.induction.fast.batches import Observations, RoleWeights
from srllib.induction.fast.estimation import Learned, normalised
from srllib.induction.fast.kernels import Counts, Prior
from srllib.induction.features import NO_VECTORS, WordVectors, chosen_features, vocabulary
from srllib.io.opener import read_lines

FEATURES = ("marker", "lemma", "class")

# How many of its own observations a verb needs to weigh as much as the corpus.
STRENGTH = {"order": 5, "stop": 200, "secondary": 200, "marker": 20, "lemma": 1000, "class": 100}
CORPUS_SMOOTHING = 0.1
ALTERNATIVE_WEIGHT = 0.3
CORE_ROLES = ("agent", "patient")
# Where a frame has two subjects, say, one of them gets this role and not one with no name.
SPARE_ROLE, SPARE_WEIGHT = "oblique", 1e-5
# No learned table outweighs this, so a neutral role is never left for a guess.
GUESS_WEIGHT = 1e-30
WORD_CLASSES = 48

# Telling a corpus's language takes as long as a fit, and every step asks for it.
_languages: WeakKeyDictionary[Corpus, str] = WeakKeyDictionary()


@dataclass(eq=False, kw_only=True)
class SharedModel(EmInducer):
    """Each verb's distributions are drawn toward the corpus's, and rules limit the roles.

    `rules` is "auto", "ud", "penn", "none", the path of a rule table, or a list of its lines,
    in which a `Path` stands for that file's.
    Without `sharing`, the corpus's distributions don't depend on the role. `learn_subjects` weighs
    whether a subject with no object is an agent or a patient. `vectors` gives the word classes and
    the similar verbs. With no `iterations`, the roles are the rules' first choices.

    With `transfer`, a classifier weighs what the rules leave open. English labels supervise it.
    Where the model has no evidence for a choice, it gives a neutral role, such as "subject".
    """

    kind = "shared"
    _self_contained = True
    _own_features = FEATURES
    roles: int = 25
    iterations: int = 20
    features: Sequence[str] = FEATURES
    rules: str | Sequence[str] = "auto"
    sharing: bool = True
    learn_subjects: bool = True
    transfer: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        self.features = chosen_features(self.features, FEATURES)
        if isinstance(self.rules, str | os.PathLike):
            self.rules = os.fspath(self.rules)
        else:
            self.rules = [line for part in self.rules for line in _lines(part)]
        self._rule_lines: dict[str, list[str]] = getattr(self, "_rule_lines", {})

    @classmethod
    def upgrade(cls, settings: dict[str, Any]) -> dict[str, Any]:
        return {"learn_subjects": False} | settings

    def _rules_file(self) -> str | None:
        return self.rules if isinstance(self.rules, str) and self.rules not in SHIPPED else None

    def _read_rules(self, corpus: Corpus) -> list[Rule]:
        """A model keeps the lines of its file of rules, and uses those once the file is gone."""
        if not (file := self._rules_file()):
            return rules_for(corpus, self.rules)
        if os.path.exists(file) or file not in self._rule_lines:
            self._rule_lines = {file: _lines(Path(file))}
        return rules_for(corpus, self._rule_lines[file], file)

    def lexicon(self, corpus: Corpus) -> Lexicon:
        roles = self.predict(corpus)["role"].astype(str)
        is_untold = self._label(corpus)[0] == SUBJECT
        if SUBJECT not in self.clusters_:  # a model of an earlier release guessed
            is_untold = (self._neutral_roles(corpus) == SUBJECT) & (self._pinned_roles(corpus) < 0)
            roles = roles.mask(is_untold, SUBJECT)
        lexicon = Lexicon.of(corpus, roles, is_untold | ("patient" not in self.clusters_))
        inputs = [self._rules_file(), self.vectors]
        return replace(lexicon, cautions=list(self._cautions(corpus)), inputs=inputs)

    def _unmeasured(self, corpus: Corpus) -> Unmeasured:
        is_same = _language(corpus) == self.language_
        if not self.language_:  # two languages that have no word list may still differ
            is_same &= corpus.predicates["lemma"].isin(self.verbs_).mean() > 0.5
        return Unmeasured(
            subjects=not (self.transfer or (is_same and self.has_vectors_)),
            adverbials=not (self.transfer or (is_same and self.language_)),
        )

    def _neutral_roles(self, corpus: Corpus) -> pd.Series:
        return self._unmeasured(corpus).neutral_roles(argument_context(corpus), self.rules_)

    def _cautions(self, corpus: Corpus) -> Iterator[str]:
        if not self.rules_:
            yield "With no table of rules, the roles have no meaning beyond their relations."
            return
        if self.transfer:
            yield "English PropBank's labels supervise these roles, through a multilingual encoder."
        yield from self._unmeasured(corpus).notes()
        if not words_of(_language(corpus), "recipient"):
            yield "The dative alternation is not measured: no word list has this language's “to”."
        if corpus.predicates["lemma"].str.contains(r".\+.").mean() > 0.5:
            yield "The lemmas hold their endings, so each form is a verb of its own."

    def _warn_once(self, corpus: Corpus) -> None:
        note = " ".join(self._cautions(corpus))
        if note and self.rules_ and note not in self.warned_:
            self.warned_.add(note)
            log.warning(f"{corpus.name}: {note}")

    def _check_ready_for(self, corpus: Corpus) -> None:
        super()._check_ready_for(corpus)
        self._warn_once(corpus)

    @property
    def role_names(self) -> list[str]:
        """The rules' names for the roles, with the primary ones first."""
        others = [f"other-{n + 1}" for n in range(self.roles - len(self.clusters_))]
        return [*self.clusters_, *others]

    def _prepare(self, corpus: Corpus) -> None:
        self.vectors_ = NO_VECTORS
        context = argument_context(corpus)
        self.language_, self.verbs_ = _language(corpus), vocabulary(corpus.predicates["lemma"])
        self.rules_ = with_words(self._read_rules(corpus), self.language_)
        report_idle_rules(context, self.rules_)
        if self.transfer and not self.rules_:
            advice = "Give a corpus with UD's or Penn's relations, and keep the shipped rules."
            raise SrllibError("transfer needs a table of rules", value=corpus.name, advice=advice)
        if not self.rules_ and self.rules == "auto":
            log.warning(
                f"No table of rules knows the relations of {corpus.name}, so its roles are named "
                "after them. --rules takes a table of your own."
            )
        lemmas = context.loc[~_is_name_or_number(context), "lemma"]
        vectors = NO_VECTORS
        if corpus.has_words and (self.vectors or self.language_ in (ENGLISH, UNKNOWN)):
            vectors = self._vectors_that_fit(lemmas)
        self.has_vectors_, self.warned_ = bool(vectors.words), set[str]()
        neutral, start = self._neutral_roles(corpus), allowed_roles(context, self.rules_)
        self.clusters_ = self._commonest_roles(start.where(neutral == "", neutral))
        self.classes_ = _word_classes(lemmas, vectors) if "class" in self.features else {}
        self.subjects_: SubjectEvidence | None = None
        if self.learn_subjects and self.iterations and vectors.words and not self.transfer:
            self.subjects_ = learn_subjects(context, corpus.links["predicate"], vectors)
        self.transfer_ = Transfer.shipped().centred_on(corpus, self.jobs) if self.transfer else None
        self.spare_weight_ = SPARE_WEIGHT
        self._warn_once(corpus)

    def _vectors_that_fit(self, lemmas: pd.Series) -> WordVectors:
        """The vectors, or none where they lack most of the words, as another language's do."""
        vectors = read_vectors(self.vectors, MOST_DIMENSIONS)
        if (vectors.rows(lemmas) >= 0).sum() > len(lemmas) / 2:
            return vectors
        if self.vectors:
            log.warning(f"{self.vectors} lacks most of the corpus's words, so it is not used.")
        return NO_VECTORS

    def _describe(self, corpus: Corpus) -> tuple[pd.DataFrame, pd.Series]:
        context = argument_context(corpus)
        lemma, tag = context["lemma"], context["tag"]
        word_class = lemma.map(self.classes_).astype("str").where(~_is_name_or_number(context))
        word_class = word_class.fillna(tag)
        is_pronoun = (context["universal_tag"] == "PRON") | (tag == "PRP")
        features = {
            "marker": context["marker"].where(context["marker"] != NONE, context["case"]),
            "lemma": lemma,
            "class": lemma.where(is_pronoun, word_class),
        }
        chosen = [name for name in self.features if name in FEATURES]
        return pd.DataFrame(features)[chosen], allowed_roles(context, self.rules_)

    def _commonest_roles(self, start: pd.Series) -> list[str]:
        first = most_frequent(start.astype("category").map(lambda s: s.split()[0]), self.roles)
        alternatives = sorted({role for roles in start.unique() for role in roles.split()})
        taught = Transfer.shipped().roles if self.transfer else []
        ranked = list(dict.fromkeys(first + alternatives + taught))
        # A primary role stands once in a frame, which negation, say, need not.
        shipped = {role for rule in self.rules_ if not rule.line for role in rule.outcomes}
        core = [role for role in ranked if role not in {*shipped, SUBJECT} - set(CORE_ROLES)]
        primary = [*core, *(role for role in CORE_ROLES if role in shipped)]
        primary = list(dict.fromkeys(primary))[: min(self.primary_roles, len(CORE_ROLES))]
        spare = [SPARE_ROLE, SUBJECT] if SPARE_ROLE in shipped else []
        ranked = list(dict.fromkeys(primary + ranked + spare))
        kept = self._roles_that_fit(ranked, pinned=[])
        if lost := [role for role in ranked if role in self._users_roles() and role not in kept]:
            log.warning(f"There is no room for the role(s) {', '.join(lost)}: raise --roles.")
        return kept

    def _admit_roles(self, pinned: list[str]) -> None:
        """A pin may bring a role of its own, which takes the place of the rarest if need be."""
        new = [role for role in pinned if role not in self.role_names]
        for role in new:
            for nearest in get_close_matches(role, self.clusters_, 1, cutoff=0.8):
                log.warning(f"The pins bring a new role, “{role}”. Did you mean “{nearest}”?")
        self.clusters_ = self._roles_that_fit(self.clusters_ + new, pinned)
        if lost := [role for role in pinned if role not in self.role_names]:
            problem = "there is no room for these pinned roles"
            raise SrllibError(problem, value=lost, advice="Raise --roles.")

    def _roles_that_fit(self, ranked: list[str], pinned: list[str]) -> list[str]:
        """The first of the `ranked` roles, though the user's own come before commoner ones."""
        wanted = {*ranked[: self.primary_roles], *pinned, *self._users_roles()}
        kept = sorted(ranked, key=lambda role: role not in wanted)[: self.roles - 1]
        return [role for role in ranked if role in kept]

    def _users_roles(self) -> set[str]:
        return {role for rule in self.rules_ if rule.line for role in rule.outcomes}

    def _role_weights(self, corpus: Corpus, start: pd.Series) -> tuple[RoleWeights, RoleWeights]:
        """The rules' choices weigh in every E-step, as does the evidence on lone subjects."""
        row, choices = pd.factorize(start)
        table = np.array([self._affinity_of_choices(*roles.split()) for roles in choices])
        if self.subjects_ and {"agent", "patient"} <= set(self.clusters_):
            context = argument_context(corpus)
            undecided = (is_lone_subject(context) & (start == "agent patient")).to_numpy()
            patient = self.subjects_.patient_probability(context[undecided])
            weights = table[row[undecided]]
            weights[:, self.clusters_.index("agent")] = 1 - patient
            weights[:, self.clusters_.index("patient")] = patient
            row[undecided] = len(table) + np.arange(len(weights))
            table = np.vstack([table, weights])
        if self.transfer_:
            ruled = pd.DataFrame(table[row], columns=self.role_names)
            table = self.transfer_.role_weights(corpus, ruled, self.rules_, self.jobs)
            row = np.arange(len(table))
        if SUBJECT in self.clusters_:
            neutral = pd.Index(self.clusters_).get_indexer(pd.Index(self._neutral_roles(corpus)))
            row = np.where(neutral < 0, row, len(table) + neutral)
            table = np.vstack([table, np.eye(self.roles).clip(GUESS_WEIGHT)])
        if SPARE_ROLE in self.clusters_:
            spare = self.clusters_.index(SPARE_ROLE)
            has_no_choice = table[:, self.primary_roles :].max(axis=1) < self.spare_weight_
            table[has_no_choice, self.primary_roles :] *= self.spare_weight_
            table[has_no_choice, spare] = self.spare_weight_
        return RoleWeights(row, table), RoleWeights(row, table)

    def _affinity_of_choices(self, first: str, *others: str) -> np.ndarray:
        alternatives = (ALTERNATIVE_WEIGHT * self._affinity(role) for role in others)
        return np.max([self._affinity(first), *alternatives], axis=0)

    def _estimate(self, observed: Observations) -> tuple[Learned, np.ndarray]:
        return estimation.fit(observed, self._setup(), self.iterations, self._corpus_prior)

    def _corpus_prior(self, counts: Counts) -> Prior:
        """Pseudo-counts in the proportions of all verbs' `counts`."""
        tables = [
            STRENGTH[name] * normalised(table[0] * self.sharing + CORPUS_SMOOTHING)
            for name, table in zip(Counts._fields[:3], counts, strict=False)
        ]
        values, mass = np.zeros_like(counts.cells), np.zeros((len(counts.cells), 1))
        for name, where in self._feature_slices().items():
            cells = counts.cells[where]
            anywhere = CORPUS_SMOOTHING * len(cells) * normalised(cells.sum(axis=1))[:, None]
            strength = STRENGTH[name if name in FEATURES else "marker"]
            values[where] = strength * normalised((cells * self.sharing + anywhere).T).T
            mass[where] = strength
        return Prior._make([*tables, values, mass])

    def _parts(self) -> Parts:
        names = ("rules", "classes", "subjects", "language", "has_vectors", "spare_weight")
        learned = {name: getattr(self, f"{name}_") for name in names}
        if self.transfer_:
            learned |= {f"transfer.{name}": part for name, part in self.transfer_._asdict().items()}
        return super()._parts() | learned | {"rule_lines": self._rule_lines}

    def _restore(self, parts: Parts) -> None:
        super()._restore(parts)
        self.rules_ = [saved_rule(*rule) for rule in parts["rules"]]
        self.classes_ = parts["classes"]
        self.subjects_ = SubjectEvidence(*parts["subjects"]) if parts.get("subjects") else None
        self.language_, self.warned_ = parts.get("language", ENGLISH), set()
        self.has_vectors_ = parts.get("has_vectors", bool(self.classes_))
        self.spare_weight_ = parts.get("spare_weight", 0)
        self.transfer_ = None
        if self.transfer:
            self.transfer_ = Transfer._make(parts[f"transfer.{name}"] for name in Transfer._fields)
        if file := self._rules_file():
            self._rule_lines = parts.get("rule_lines", {file: lines_of(self.rules_)})
        if not self.known_relations_ and self.rules in SHIPPED:  # format 1 kept only their rules
            patterns = (p for rule in self.rules_ for p in rule.patterns("relation"))
            named = {pattern.replace("?", "n").replace("*", "") for pattern in patterns}
            self.known_relations_ = sorted(named.union(self.clusters_))


def _language(corpus: Corpus) -> str:
    if corpus not in _languages:
        _languages[corpus] = language_of(corpus.tokens)
    return _languages[corpus]


def _lines(part: str | Path) -> list[str]:
    return [part] if isinstance(part, str) else [line for _, line in read_lines(part)]


def _word_classes(lemmas: pd.Series, vectors: WordVectors) -> dict[str, str]:
    """Clusters of the lemmas' vectors; none where there are too few."""
    rows = vectors.rows(lemmas)
    known = np.unique(rows[rows >= 0])
    if len(known) < 4 * WORD_CLASSES:
        return {}
    points = vectors.matrix[known, :DIMENSIONS].astype(float)
    points /= np.linalg.norm(points, axis=1, keepdims=True) + 1e-9
    _, classes = kmeans2(points, WORD_CLASSES, minit="++", seed=0)
    return {vectors.words[row]: f"class {c}" for row, c in zip(known, classes, strict=True)}


def _is_name_or_number(context: pd.DataFrame) -> pd.Series:
    is_in_penn = context["tag"].isin(["NNP", "NNPS", "CD"])
    return is_in_penn | context["universal_tag"].isin(["PROPN", "NUM"])
