"""What the networks see: of a word that may be a verb, a candidate for a role, and a verb's status.

A template joins atoms with spaces. An atom is a column, or a place and a column of the token
there, such as "parent.tag". A feature is a hash of a template and its values.
"""

import functools
import zlib
from collections.abc import Iterable, Sequence

import numpy as np

from srlextras.events.network import Examples
from srlextras.events.parse import AUXILIARIES, NONE, Clauses
from srlextras.events.phrases import Candidate, preposition
from srlextras.events.status import ASSERTED, governor, opener_of
from srlextras.events.words import WORDS
from srlextras.full.syntax import string_ids

VERB_TEMPLATES = [
    *("verb.word", "verb.tag", "verb.relation", "verb.tag verb.relation", "verb.suffix"),
    *("verb.capital", "valence", "parent.tag", "parent.relation", "is_tagged_verb"),
    *("before.word", "before.tag", "after.word", "after.tag", "before.tag verb.tag after.tag"),
    *("has_verb", "verb.lemma", "before.suffix", "after.suffix", "position", "words_left"),
    *(
        "before.has_s verb.has_s end.tag",
        "opening.word end.word",
        "before.has_s verb.has_s after.has_s",
    ),
    *("verbs_before verb.has_s opening.tag end.tag", "before.relation", "after.relation"),
]
ROLE_TEMPLATES = [
    *("verb.lemma", "verb.tag", "verb.relation", "voice", "valence", "verb_class"),
    *("parent.lemma", "parent.tag", "marker.lemma", "particle.lemma", "subject.tag"),
    *("before.tag", "after.tag", "top.lemma", "top.tag", "top_valence", "top_voice"),
    *("word.lemma", "word.tag", "word.relation", "word.suffix", "word.capital", "word_valence"),
    *("preposition.lemma", "first.word", "first.tag", "last.tag", "outside.tag"),
    *("distance", "gap", "length", "verbs_between", "commas_between", "rank"),
    *("path", "short_path", "path_start", "path_end", "shape side"),
    *("short_path voice", "path valence", "slot", "slot verb.lemma", "slot word.tag"),
    *("function", "function voice", "subject_slot", "function verb.relation"),
    *("verb_class preposition.lemma", "subject_slot verb.lemma", "preposition.lemma word.lemma"),
    *("short_path top.lemma", "object.lemma", "object.tag", "verb.lemma valence function"),
    *("verb.lemma particle.lemma function", "verb.lemma side word.relation", "outside.word side"),
    *("function voice marker.lemma verb.relation", "first.tag word.relation side", "clause.word"),
]
STATUS_TEMPLATES = [
    *("status", "parent_status parent.tag", "opener verb.relation", "verb.lemma", "verb.tag"),
    *("governor.lemma", "governor.tag", "subject.word", "before.word", "after.word", "end.word"),
    *("marker.word", "status verb.lemma", "status governor.lemma", "status governor.tag"),
    *("status opener verb.relation verb.tag", "opener verb.relation parent_status parent.tag"),
    *("status subject.word", "status marker.word", "status before.word", "verb.tag subject.tag"),
    *("tense", "tense verb.relation status", "finite_tense is_finite status", "modal verb.lemma"),
    *("above_tense above_status verb.relation tense", "root_status root_tense status"),
    *("above.lemma opener verb.relation", "above.lemma above.tag verb.relation"),
    *("parent.lemma verb.relation", "subject.word finite_tense status", "opening.word end.word"),
    *("clause.word verb.relation", "has_past has_modal status verb.tag", "has_doubt status tense"),
]

_CORE = {"nsubj", "nsubjpass", "csubj", "expl", "dobj", "dative", "ccomp", "xcomp", "agent"}
_CORE |= {"attr", "acomp", "oprd"}
_STEPS = [1, 2, 3, 4, 6, 9, 14, 22]
_MIX = np.uint64(0x9E3779B97F4A7C15)


class Features:
    def __init__(self, parse: Clauses) -> None:
        self.parse = parse
        self.vectors = parse.tokens.vectors if parse.tokens.vectors.size else None
        words = parse.tokens.strings["word"]
        distinct = words.categories.tolist()
        suffixes = string_ids(word[-3:] for word in distinct)[words.codes]
        columns = {**parse.tokens.ids, "suffix": suffixes, "capital": parse.tokens.is_capitalised}
        columns["has_s"] = np.array([word.endswith("s") for word in distinct])[words.codes]
        self.columns = {name: np.append(column, NONE) for name, column in columns.items()}
        self.is_verb = np.array([tag[:2] in ("VB", "MD") for tag in parse.tag], bool)

    def of_verbs(self, verbs: Sequence[int]) -> Examples:
        places, atoms = self._around(verbs)
        counts = np.cumsum([0, *self.is_verb.tolist()])
        verb, opening, after = places["verb"], places["opening"], places["end"] + 1
        atoms |= {"position": _bucket(verb - opening), "words_left": _bucket(after - verb)}
        atoms["has_verb"] = counts[after] > counts[opening]
        atoms["verbs_before"] = np.minimum(counts[verb] - counts[opening], 2)
        atoms["is_tagged_verb"] = np.array(list(map(self.parse.is_tagged_verb, verbs)))
        features = self._features(VERB_TEMPLATES, places, atoms)
        near = (verb[:, None] + [-1, 0, 1]).clip(opening[:, None], after[:, None] - 1)
        return Examples(features, near, np.arange(len(verbs) + 1), self.vectors)

    def of_roles(self, groups: Sequence[Sequence[Candidate]], lemmas: Sequence[str]) -> Examples:
        """`groups` has the candidates of each verb, and none is empty."""
        parse, sizes = self.parse, list(map(len, groups))
        places, atoms = self._around([group[0].verb for group in groups])
        transfers, locatives = WORDS["transfers"], WORDS["locatives"]
        atoms["verb_class"] = np.array([(w in transfers) + 2 * (w in locatives) for w in lemmas])
        atoms["verb.lemma"] = string_ids(lemmas)
        places = {name: np.repeat(column, sizes) for name, column in places.items()}
        atoms = {name: np.repeat(column, sizes) for name, column in atoms.items()}

        _, words, tops, paths = zip(*(c for group in groups for c in group), strict=True)
        verb, word = places["verb"], np.array(words)
        is_after = word > verb
        left, right = np.array(parse.left)[word], np.array(parse.right)[word]
        first = np.where(is_after, np.maximum(left, verb + 1), left)
        last = np.where(is_after, right, np.minimum(right, verb - 1))
        places |= {"word": word, "top": np.array(tops), "first": first, "last": last}
        places["preposition"] = np.array([preposition(parse, token) for token in words])
        places["outside"] = np.where(is_after, first - 1, last + 1)
        places["clause"] = np.array(parse.left)[verb]
        atoms |= self._between(verb, word) | _path_atoms(paths)
        atoms |= {"side": is_after, "length": _bucket(last - first)}
        atoms["gap"] = _bucket(np.where(is_after, first - verb, last - verb))
        valences = {token: self._valence(token) for token in {*words, *tops}}
        voices = {token: _hash(parse.voice(token)) for token in set(tops)}
        atoms["word_valence"] = np.array([valences[token] for token in words])
        atoms["top_valence"] = np.array([valences[token] for token in tops])
        atoms["top_voice"] = np.array([voices[token] for token in tops])
        bounds = np.cumsum([0, *sizes])
        earlier = np.repeat(np.add.reduceat(~is_after * 1, bounds[:-1]) + bounds[:-1], sizes)
        atoms["rank"] = _bucket(np.arange(len(word)) - earlier + is_after)
        slot = [atoms["short_path"], atoms["voice"], self.columns["lemma"][places["preposition"]]]
        atoms["slot"] = _joined(slot)
        # Whether a verb's subject acts depends on the verb, and on whether it has an object.
        has_object = places["object"] != NONE
        atoms["function"] = (word == places["subject"]) + 2 * (word == places["object"])
        atoms["subject_slot"] = _joined([atoms["function"], is_after, atoms["voice"], has_object])
        features = self._features(ROLE_TEMPLATES, places, atoms)
        return Examples(features, np.column_stack([verb, word]), bounds, self.vectors)

    def of_statuses(self, verbs: list[int], statuses: list[str]) -> Examples:
        """`statuses` has what the rules make of each token."""
        parse = self.parse
        places, atoms = self._around(verbs)
        # Each verb, and those above it in the tree.
        chains = [[v, *(t for t in parse.ancestors(v) if self.is_verb[t])] for v in verbs]
        clauses = {
            "": verbs,
            "above_": [chain[:2][-1] for chain in chains],
            "finite_": [next(filter(parse.is_finite, chain), chain[-1]) for chain in chains],
            "root_": [chain[-1] for chain in chains],
        }
        for name, tokens in clauses.items():
            auxiliaries = [parse.child(token, AUXILIARIES) for token in tokens]
            tags, lemmas = self.columns["tag"], self.columns["lemma"]
            atoms[f"{name}tense"] = _joined([tags[tokens], tags[auxiliaries], lemmas[auxiliaries]])
            atoms[f"{name}status"] = string_ids(statuses[token] for token in tokens)
        places |= {"above": np.array(clauses["above_"]), "clause": np.array(parse.left)[verbs]}
        places["governor"] = np.array([governor(parse, verb) for verb in verbs])
        atoms["parent_status"] = string_ids(np.array([*statuses, ""])[places["parent"]].tolist())
        atoms["opener"] = string_ids(opener_of(parse, verb) for verb in verbs)
        atoms["modal"] = string_ids(parse.modal(verb) or "" for verb in verbs)
        atoms["is_finite"] = places["verb"] == clauses["finite_"]
        tag, is_doubt = np.array(parse.tag), self.is_verb & (np.array(statuses) != ASSERTED)
        kinds = {"has_past": tag == "VBD", "has_modal": tag == "MD", "has_doubt": is_doubt}
        for name, is_counted in kinds.items():
            counts = np.cumsum([0, *is_counted.tolist()])
            atoms[name] = counts[places["end"] + 1] - counts[places["opening"]] > is_counted[verbs]
        features = self._features(STATUS_TEMPLATES, places, atoms)
        near = np.column_stack([verbs, places["above"]])
        return Examples(features, near, np.arange(len(verbs) + 1), self.vectors)

    def _around(self, verbs: Sequence[int]) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
        parse = self.parse
        sentences = np.array([parse.sentence[verb] for verb in verbs])
        places = {
            "verb": verbs,
            "opening": parse.tokens.first[sentences],
            "end": parse.tokens.first[sentences + 1] - 1,
            "parent": [parse.head[verb] for verb in verbs],
            "before": [parse.neighbour(verb, -1) for verb in verbs],
            "after": [parse.neighbour(verb, 1) for verb in verbs],
            "marker": [parse.child(verb, ("mark", "aux", "auxpass")) for verb in verbs],
            "particle": [parse.child(verb, ("prt",)) for verb in verbs],
            "subject": list(map(parse.subject, verbs)),
            "object": list(map(parse.object, verbs)),
        }
        atoms = {"voice": string_ids(map(parse.voice, verbs))}
        atoms["valence"] = np.array(list(map(self._valence, verbs)), np.int64)
        return {name: np.array(tokens, np.int64) for name, tokens in places.items()}, atoms

    def _valence(self, token: int) -> int:
        relations = (self.parse.relation[child] for child in self.parse.children[token])
        return _hash(" ".join(relation for relation in relations if relation in _CORE))

    def _between(self, verb: np.ndarray, word: np.ndarray) -> dict[str, np.ndarray]:
        low, high = np.minimum(verb, word), np.maximum(verb, word)
        is_comma = np.array([tag in (",", ":") for tag in self.parse.tag], bool)
        atoms = {"distance": _bucket(word - verb)}
        for name, is_counted in {"verbs_between": self.is_verb, "commas_between": is_comma}.items():
            counts = np.cumsum(is_counted)
            atoms[name] = np.minimum(counts[high - 1] - counts[low], 3)
        return atoms

    def _features(
        self, templates: list[str], places: dict[str, np.ndarray], atoms: dict[str, np.ndarray]
    ) -> np.ndarray:
        def values(atom: str) -> np.ndarray:
            place, _, column = atom.partition(".")
            return atoms[atom] if atom in atoms else self.columns[column][places[place]]

        joined = [_joined(map(values, name.split()), _hash(name)) for name in templates]
        return np.column_stack(joined)


def _path_atoms(paths: Sequence[tuple[str, ...]]) -> dict[str, np.ndarray]:
    names = ("path", "short_path", "path_start", "path_end", "shape")
    return dict(zip(names, np.array(list(map(_path_hashes, paths))).T, strict=True))


@functools.lru_cache(5000)
def _path_hashes(path: tuple[str, ...]) -> list[int]:
    # The short path passes over the links that share a subject.
    short = [step for step in path if step not in ("conj↑", "xcomp↑", "advcl↑")]
    shape = ["↑" if step.endswith("↑") else "↓" for step in path]
    return [_hash(" ".join(steps)) for steps in (path, short, path[:2], path[-2:], shape)]


def _bucket(numbers: np.ndarray) -> np.ndarray:
    return np.sign(numbers) * np.searchsorted(_STEPS, np.abs(numbers), side="right")


def _hash(text: str) -> int:
    return zlib.crc32(text.encode())


def _joined(columns: Iterable[np.ndarray], seed: int = 0) -> np.ndarray:
    mixed: np.ndarray = np.array([seed], np.uint64)
    for column in columns:
        mixed = (mixed * _MIX + column.astype(np.uint64)) * _MIX
    return (mixed >> np.uint64(32)).astype(np.uint32)
