"""`ewt-train`: the English Web Treebank's training trees, with PropBank's spans on their heads."""

from collections.abc import Iterator
from pathlib import Path

from srllib.corpus.sentences import ROOT, Sentence
from srllib.io.layouts.columns import Block, Rows, read_blocks
from srllib.io.layouts.conllu import ConllU
from srllib.io.layouts.labels import bracketed_spans

_ROLESET = 7  # in a skeleton, whose columns of arguments follow it


def joined_lines(sources: list[Path]) -> Iterator[str]:
    """The corpus in the layout `up-en`, less what the two sources tokenise differently."""
    files = {path.name: path for path in sources}
    for document in files["files.train"].read_text("utf-8").split():
        trees = files[Path(document).name]
        if skeleton := files.get(f"{trees.stem}.gold_skel"):
            ours, theirs = (list(read_blocks(path, "utf-8")) for path in (trees, skeleton))
            if len(ours) == len(theirs):
                for block, roles in zip(ours, theirs, strict=True):
                    yield from _sentence_lines(block, [line.split() for _, line in roles])


def _sentence_lines(block: Block, skeleton: Rows) -> Iterator[str]:
    sentence = ConllU().read(block)
    if not sentence or len(sentence.words) != len(skeleton):
        return
    columns: dict[int, dict[int, str]] = {}
    for cells in list(zip(*skeleton, strict=True))[_ROLESET + 1 :]:
        spans = [(s[0], range(*s[1:3])) for s in bracketed_spans(sentence.lines, list(cells))]
        verbs = (i for role, span in spans for i in span if role == "V")
        verb = next((i for i in verbs if skeleton[i][_ROLESET] != "-"), None)
        if verb is not None:
            roles = {_head(sentence, span): role for role, span in spans if role != "V"}
            columns.setdefault(verb, roles | {verb: "V"})
    for number, line in block:
        if number in sentence.lines:
            token = sentence.lines.index(number)
            roleset = skeleton[token][_ROLESET] if token in columns else "_"
            labels = [columns[verb].get(token, "_") for verb in sorted(columns)]
            line = "\t".join([line, roleset, *labels])
        yield line + "\n"
    yield "\n"


def _head(sentence: Sentence, span: range) -> int:
    """The first of its words that are nearest the root. Punctuation comes last."""

    def depth(token: int) -> int:
        return 0 if token == ROOT else 1 + depth(sentence.heads[token])

    return min(span, key=lambda token: (sentence.universal_tags[token] == "PUNCT", depth(token)))
