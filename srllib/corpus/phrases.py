"""The phrase that an argument's head word stands for."""

import numpy as np
import pandas as pd

from srllib.corpus.sentences import ROOT

_SEPARATORS = [*",.;:!?-–—…，。、；：！？¿¡،؟।", "--", "..."]
# What ties a phrase to its own clause. The phrase takes none of it to another verb:
# "she is in a house that leaks" gives "a house" to "leaks".
_CLAUSE_RELATIONS = (
    r"[nc]subj.*|cop|aux.*|mark|case|cc|advcl.*|parataxis|expl.*|discourse|SBJ|VC|ADV|TMP|OBJ|PRD"
)


def phrase_ends(
    tokens: pd.DataFrame, verb: np.ndarray, argument: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The first and last token of each argument's subtree, less the clause of its verb."""
    head, rows = tokens["head"].to_numpy(), np.arange(len(tokens))
    grandparent = np.where(head == ROOT, ROOT, head[head])
    # "A hearing is set on the issue": the words after the verb would take the verb in with them.
    is_extraposed = (grandparent != ROOT) & ((rows < grandparent) != (head < grandparent))
    counts = (head != ROOT) & ~is_extraposed & ~tokens["word"].isin(_SEPARATORS).to_numpy()
    first, last = rows.copy(), rows.copy()
    growing = np.flatnonzero(counts)
    while len(growing):
        np.minimum.at(first, head[growing], first[growing])
        np.maximum.at(last, head[growing], last[growing])
        growing = np.flatnonzero(counts & (np.bincount(head[growing], minlength=len(head)) > 0))
    start, end = first[argument], last[argument]

    lent = np.flatnonzero(head[argument] != verb)
    in_phrase = counts & ~tokens["relation"].str.fullmatch(_CLAUSE_RELATIONS).to_numpy(bool)
    children = pd.DataFrame({"head": head, "first": first, "last": last})[in_phrase]
    borrowed = pd.DataFrame({"row": lent, "head": argument[lent], "verb": verb[lent]})
    pairs = borrowed.merge(children, on="head")
    reaches_verb = np.where(
        pairs["verb"] > pairs["head"],
        pairs["last"] >= pairs["verb"],
        pairs["first"] <= pairs["verb"],
    )
    pairs = pairs[~reaches_verb]
    start[lent] = end[lent] = argument[lent]
    np.minimum.at(start, pairs["row"], pairs["first"])
    np.maximum.at(end, pairs["row"], pairs["last"])
    start = np.where(argument > verb, np.maximum(start, verb + 1), start)
    return start, np.where(argument < verb, np.minimum(end, verb - 1), end)


def phrase_texts(tokens: pd.DataFrame, first: np.ndarray, last: np.ndarray) -> list[str]:
    """The words from each `first` to its `last`, as they were written."""
    words, written = tokens["word"].to_numpy(object), written_tokens(tokens)
    spaced = np.where(tokens.get("space_after", True), words + " ", words).tolist()
    # A phrase that has only a part of a contraction has that part's words: "le voisin".
    starts = np.flatnonzero([*map(bool, written), True])
    begin = np.minimum(starts[np.searchsorted(starts, first)], last + 1)
    end = np.maximum(starts[np.searchsorted(starts, last + 1, "right") - 1], begin)
    return [
        "".join(spaced[a:b] + written[b:c] + spaced[c:d]).removesuffix(" ")
        for a, b, c, d in np.column_stack([first, begin, end, last + 1]).tolist()
    ]


def written_tokens(tokens: pd.DataFrame) -> list[str]:
    """The text of each token, with its space. A contraction's first word has it all."""
    written = tokens.get("written", tokens["word"]).to_numpy(object, copy=True)
    starts = np.flatnonzero(written != "")
    spaces = np.broadcast_to(tokens.get("space_after", True), len(written))
    written[starts[spaces[np.roll(starts, -1) - 1]]] += " "
    return written.tolist()
