"""The atoms that the full tagger's templates join, as integer columns.

An atom is a property of a span, such as "path", or a place and a property of the token there, such
as "first.tag". A template is a tuple of atoms, and its feature is a hash of their values.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from srlextras.full import dependency_spans
from srlextras.full.syntax import Tokens, string_ids
from srllib.corpus.frames import Span

Template = tuple[str, ...]

_STEPS = [1, 2, 3, 4, 6, 9, 14, 22]
_MIX = np.uint64(0x9E3779B97F4A7C15)
_VALUE_NAMES = {
    "side": ("before", "around", "after", "on"),
    "voice": ("active", "participle", "passive", "passive"),
}
_WORD_CLASSES = {"VB": "v", "MD": "v", "JJ": "a", "RB": "adv", "IN": "prep", "CD": "num"}
_CORE_RELATIONS = (
    "nsubj nsubjpass csubj expl dobj dative ccomp xcomp attr acomp oprd agent prt poss"
)


class Target(NamedTuple):
    """A target's head token, and the ends of the piece that holds it."""

    head: int
    start: int
    end: int


class Text:
    """Parsed sentences, with each token's properties and its related tokens.

    Every column has a last entry for token -1, which is no token.
    """

    def __init__(self, tokens: Tokens) -> None:
        self.tokens, self.vectors = tokens, tokens.vectors
        head, is_mark = tokens.head, self._is("tag", ", . : HYPH NFP")
        self.trees = dependency_spans.forest(head, tokens.first, is_mark)
        token = np.arange(len(head))
        self._is_child = head != token
        complement = self._child("pobj pcomp")
        links = {
            "parent": np.where(self._is_child, head, -1),
            "next": np.where(token + 1 < self.trees.high, token + 1, -1),
            "previous": np.where(token > self.trees.low, token - 1, -1),
            "content": np.where(complement < 0, token, complement),
            "subject": self._child("nsubj nsubjpass csubj expl"),
            "object": self._child("dobj ccomp xcomp attr acomp pobj"),
            "preposition": self._child("prep agent dative"),
            "particle": self._child("prt"),
            "marker": self._child("aux auxpass mark"),
            "determiner": self._child("det poss nummod"),
            "modifier": self._child("amod compound advmod"),
        }
        self.links = {name: np.append(link, -1).astype(np.int32) for name, link in links.items()}
        ids, strings = tokens.ids, tokens.strings
        # One at a time, the items of an array's buffer are read faster than its own.
        self._strings = {name: (c.categories.tolist(), c.codes.data) for name, c in strings.items()}
        participle = self._is("tag", "VBN") & ~self._is("lemma", "have")[self._child("aux")]
        columns = {
            **ids,
            "class": _mapped(strings["tag"], slice(2)),
            "suffix": _mapped(strings["word"], slice(-3, None)),
            "voice": 2 * (self._child("auxpass nsubjpass agent") >= 0) + participle,
            "valence": self._sum_children(self._is("relation", _CORE_RELATIONS), ids["relation"]),
            "prepositions": self._sum_children(self._is("relation", "prep prt"), ids["lemma"]),
        }
        self.columns = {name: np.append(column, 0) for name, column in columns.items()}
        # The short path passes over the links that share a subject.
        short = ids["relation"] * ~self._is("relation", "conj xcomp appos")
        lexical = ids["relation"] + ids["lemma"] * self._is("tag", "IN TO")
        self.path_labels = np.column_stack([ids["relation"], short, columns["class"], lexical])

    def tokens_of(self, sentence: int, pieces: Iterable[Span]) -> tuple[int, ...]:
        """The tokens that overlap some characters of a sentence."""
        return tuple(
            sorted({t for piece in pieces for t in self.tokens.covering(sentence, *piece)})
        )

    def characters(self, start: int, end: int) -> Span:
        """Where the tokens from `start` up to `end` stand in their sentence."""
        return int(self.tokens.start[start]), int(self.tokens.end[end - 1])

    def string(self, column: str, token: int) -> str:
        values, codes = self._strings[column]
        return values[codes[token]]

    def word_class(self, tokens: Sequence[int]) -> str:
        """FrameNet's name for the part of speech of a target's head."""
        return _WORD_CLASSES.get(self.string("tag", self.target(tokens).head)[:2], "n")

    def target(self, tokens: Sequence[int]) -> Target:
        head = start = min(tokens, key=self.trees.depth.data.__getitem__)
        while start - 1 in tokens:
            start -= 1
        end = head + 1
        while end in tokens:
            end += 1
        return Target(head, start, end)

    def _is(self, column: str, values: str) -> np.ndarray:
        return np.asarray(self.tokens.strings[column].isin(values.split()))

    def _child(self, relations: str) -> np.ndarray:
        """Each token's first child with one of these relations, or -1."""
        result = np.full(len(self._is_child), -1)
        children = np.flatnonzero(self._is("relation", relations) & self._is_child)
        parents, first = np.unique(self.tokens.head[children], return_index=True)
        result[parents] = children[first]
        return result

    def _sum_children(self, wanted: np.ndarray, values: np.ndarray) -> np.ndarray:
        weights = values * (wanted & self._is_child)
        return np.bincount(self.tokens.head, weights, len(values)).astype(np.int64)


class Atoms(dict[str, np.ndarray]):
    """Columns by name. "target.object.lemma" follows links from a place to a property."""

    def __init__(self, text: Text, **known: np.ndarray) -> None:
        super().__init__(known)
        self.text = text

    def __missing__(self, name: str) -> np.ndarray:
        place, _, last = name.rpartition(".")
        if not place:
            raise KeyError(name)
        self[name] = (self.text.links | self.text.columns)[last][self[place]]
        return self[name]

    def features(self, templates: Sequence[Template]) -> np.ndarray:
        """[rows, templates] of hashes, none of which is 0."""
        rows = len(self["target"])
        result = np.empty((len(templates), rows), np.uint32)
        for into, template in zip(result, templates, strict=True):
            value = np.full(rows, string_ids([" ".join(template)])[0] + 1, np.uint64) * _MIX
            for atom in template:
                value ^= value >> np.uint64(29)
                value += self[atom].astype(np.int64, copy=False).view(np.uint64)
                value *= _MIX
            into[:] = value >> np.uint64(32)
        return np.maximum(result.T, 1, order="C")

    def context(self, words: int) -> np.ndarray:
        """[rows, 2 × words] of hashes of the lemmas around the target, wherever they stand."""
        places = [
            f"target{step * n}" for step in (".previous", ".next") for n in range(1, words + 1)
        ]
        return np.column_stack([self[f"{place}.lemma"] for place in places]).astype(np.uint32)

    def slots(self, places: Sequence[str]) -> np.ndarray:
        """[rows, places] of tokens."""
        return np.column_stack([self[place] for place in places])

    def shown(self, atom: str) -> str:
        """The first row's value as a reader knows it; empty if it is a hash of several things."""
        place, _, last = atom.rpartition(".")
        if last in self.text.tokens.strings or last == "class":
            token, column = self[place][0], last.replace("class", "tag")
            return self.text.string(column, token) if token >= 0 else "none"
        if last in _VALUE_NAMES:
            return _VALUE_NAMES[last][self[atom][0]]
        if not last.endswith("path"):
            return ""
        sides: list[list[str]] = []
        for token in self["head"][0], self["target"][0]:
            sides.append([])
            while token != self["common"][0] and token != self.text.trees.head[token]:
                sides[-1].append(self.text.string("relation", token))
                token = self.text.trees.head[token]
        return " ".join([*(f"↑{up}" for up in sides[0]), *(f"↓{down}" for down in sides[1][::-1])])


def span_atoms(text: Text, targets: np.ndarray, start: np.ndarray, end: np.ndarray) -> Atoms:
    """The atoms of spans of tokens, each with its row of `targets`."""
    trees, (target, first, last) = text.trees, np.ascontiguousarray(targets.T)
    head, tops, *children, marks = dependency_spans.span_structure(trees, start, end)
    hashes, (common, up, down, below) = dependency_spans.paths(
        trees, text.path_labels, head, target
    )
    on_target = (start == first) & (end == last)
    return Atoms(
        text,
        target=target,
        head=head,
        first=start,
        last=end - 1,
        common=common,
        below=below,
        **dict(zip(["left_out", "right_out", "left_in", "right_in"], children, strict=True)),
        **dict(zip(["path", "short_path", "tag_path", "word_path"], hashes, strict=True)),
        side=np.select([on_target, end <= first, start >= last], [3, 0, 2], 1),
        distance=np.searchsorted(_STEPS, np.maximum(first - end, start - last), side="right"),
        length=np.searchsorted(_STEPS, end - start),
        steps=np.minimum(up, 4) * 8 + np.minimum(down, 5),
        marks=np.minimum(marks, 2),
        shape=np.minimum(tops, 3) * 4 + (trees.left[head] < start) * 2 + (trees.right[head] > end),
    )


def _mapped(column: pd.Categorical, part: slice) -> np.ndarray:
    return string_ids(value[part] for value in column.categories.tolist())[column.codes]
