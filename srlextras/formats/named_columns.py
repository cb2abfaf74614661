"""A layout whose columns the user names. They are put in the order of a layout that we know."""

from collections.abc import Sequence

from srlextras.formats.plus_columns import UP_COLUMNS, ConllUPlus
from srllib.core.errors import SrllibError, check_choice
from srllib.corpus.sentences import EMPTY, Argument, Sentence
from srllib.io.layouts.brackets import PropbankRelease
from srllib.io.layouts.columns import ColumnLayout, Rows
from srllib.io.layouts.conllu import COLUMNS, ConllU
from srllib.io.layouts.dependencies import is_number
from srllib.io.layouts.labels import is_brackets

NAMES = (*COLUMNS, "PARSE", "PRED", "ARGS", "ARGHEADS", "ARGSPANS", "_")
_SYNONYMS = {"WORD": "FORM", "POS": "XPOS", "FEAT": "FEATS", "APRED": "ARGS", "ARG": "ARGS"}


class NamedColumns(ColumnLayout):
    """ARGS stands for the last columns, of which there is one for each predicate."""

    def __init__(self, given: Sequence[str]) -> None:
        names = [name.rpartition(":")[2].upper() for name in given]
        names = [_SYNONYMS.get(name, name) for name in names]
        _check(names)
        self.places = {name: place for place, name in enumerate(names) if name != "_"}
        self.width = len(names) - ("ARGS" in names)
        self.known: ColumnLayout = ConllU()
        self.order = [*COLUMNS, "PRED"]
        if "HEAD" not in names:
            self.known = PropbankRelease()
            self.order = ["_", "_", "_", "FORM", "XPOS", "PARSE", "LEMMA", "PRED"]
        elif "ARGS" not in names:
            self.known = ConllUPlus([*COLUMNS, *UP_COLUMNS])
            self.order += ["ARGHEADS", "ARGSPANS"]

    def fits(self, row: list[str]) -> bool:
        if "HEAD" in self.places:
            return bool(is_number(row[self.places["HEAD"]]))
        return bool(is_brackets(row[self.places["PARSE"]]))

    def sentence(self, lines: list[int], rows: Rows) -> Sentence:
        places = [self.places.get(name, -1) for name in self.order]
        ordered = []
        for number, (line, row) in enumerate(zip(lines, rows, strict=True), 1):
            cells = {"ID": str(number)} | {n: row[i] for n, i in self.places.items() if row[i:]}
            is_short = len(row) < self.width and is_number(cells["ID"])
            if is_short or (row[self.width :] and "ARGS" not in self.places):
                problem = f"this row has {len(row)} columns, but --columns names {self.width}"
                advice = "Name each, with _ for one that is not needed."
                raise SrllibError(problem, line=line, value=" ".join(row), advice=advice)
            if cells.get("LEMMA", "_") in EMPTY and cells.get("PRED", "Y") not in ("Y", *EMPTY):
                cells["LEMMA"] = cells["PRED"].partition(".")[0].partition("_")[0]
            ordered.append([cells.get(name, "_") for name in self.order] + row[self.width :])
        sentence = self.known.sentence(lines, ordered)

        def in_file(argument: Argument) -> Argument:
            fields = [*places, *range(self.width, max(map(len, rows)))]
            first, *rest = (
                c._replace(field=fields[c.field]) for c in (argument.cell, *argument.repeats)
            )
            return argument._replace(cell=first, repeats=tuple(rest))

        for predicate in sentence.predicates:
            predicate.arguments[:] = map(in_file, predicate.arguments)
        return sentence


def _check(names: list[str]) -> None:
    for name in names:
        check_choice("column", name, NAMES)
    named, roles = set(names), {"ARGS", "ARGHEADS", "ARGSPANS"} & set(names)
    has_heads = {"HEAD", "DEPREL"} <= named and bool(named & {"UPOS", "XPOS"})
    has_parse = {"PARSE", "XPOS"} <= named and "HEAD" not in named and roles <= {"ARGS"}
    needs = {
        "each name once": all(names.count(name) == 1 for name in named - {"_"}),
        "FORM": "FORM" in named,
        "HEAD, DEPREL and a tag (UPOS or XPOS), or else PARSE and XPOS": has_heads or has_parse,
        "both PRED and its arguments, or neither": ("PRED" in named) == bool(roles),
        "ARGS last, and with no list of arguments": "ARGS" not in roles
        or (names[-1] == "ARGS" and len(roles) == 1),
    }
    for need in (need for need, is_met in needs.items() if not is_met):
        advice = "For example: ID,FORM,LEMMA,XPOS,_,HEAD,DEPREL,PRED,ARGS."
        raise SrllibError(f"--columns needs {need}", value=",".join(names), advice=advice)
