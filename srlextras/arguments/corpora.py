"""The corpora that need more than reading: their text parsed, or their arguments found.

`read_corpus` reaches this module as the part "finder", and so does the reader of CoNLL-U, for the
arguments that were found before.
"""

import hashlib
import inspect
import json
import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from srlextras.arguments import schemes
from srlextras.arguments.finder import GRAMMAR, SHIPPED, Finder, RuleTable, own_rules
from srlextras.arguments.frames import INCOMPLETE, add_frames, frames_of
from srlextras.arguments.languages import ENGLISH, language_named
from srlextras.arguments.parsing import FRAMES, TEXT, parsed_files, reparsed
from srlextras.arguments.verbs import whole_names
from srlextras.formats.marks import read_marks as read_marks
from srlextras.formats.passives import share_passives
from srlextras.jsonl import json_line, sentence_of
from srlextras.reading.plain import plain_text
from srlextras.reading.texts import Texts
from srllib.core import limits
from srllib.core.cache import cached, source_checksum
from srllib.core.errors import SrllibError
from srllib.core.plugins import LAYOUTS
from srllib.corpus.argument_table import NOT_AN_ARGUMENT, UNLABELLED
from srllib.corpus.file_names import listed
from srllib.corpus.frames import FrameSentence
from srllib.corpus.passage import Passage
from srllib.corpus.sentences import Argument, Predicate, Sentence
from srllib.io.layouts.registry import TREES
from srllib.io.opener import read_lines
from srllib.io.parsers.spacy_pipeline import is_english, pipeline_checksum, pipeline_title
from srllib.io.treebanks.builder import Builder, Part
from srllib.io.treebanks.files import CorpusFile

# For each scheme of relations, its table of rules and what the user is told of it.
_RULES = {
    schemes.UD: ("ud", "the rules for UD"),
    schemes.CLEAR: ("ud", "the rules for UD, to which spaCy's English relations were converted"),
    schemes.TIGER: ("ud", "the rules for UD, to which TIGER's relations were converted"),
    schemes.PENN: ("penn", "the rules for Penn-style dependencies"),
    schemes.UNKNOWN: ("any", "taking every dependent"),
}

_OTHER_PIPELINE = "For another language, name its spaCy model with --pipeline."


@dataclass
class CorpusFinder:
    """Completes what a `Builder` reads. `rules` is a shipped table's name, or a file."""

    builder: Builder
    rules: str | None
    reparse: bool
    language: str | None
    pipeline: str
    scheduler: str | None
    passages: list[Passage] = field(default_factory=list)
    rule_tables: dict[str, RuleTable] = field(default_factory=dict)
    missed: list[tuple[str, str]] = field(default_factory=list)

    def add_sentences(self, sentences: list[FrameSentence]) -> None:
        for number, each in enumerate(sentences, 1):
            try:  # they are held to the rules of a file of frames
                given = sentence_of(json.loads(json_line(each)))
            except SrllibError as error:
                raise error.at(f"sentence {number}") from None
            self.passages.append(Passage(each.text, 0, True, each.tokens, given, file="sentences"))

    def add_texts(
        self,
        sources: list[Any],
        files: list[CorpusFile],
        column: str | None,
        split: str | None,
        tokenized: bool,
    ) -> None:
        """Read raw text, and files of frames."""
        builder, names = self.builder, {os.fspath(file.path): file.name for file in files}
        texts = Texts(sources, column, split, tokenized, builder.encoding, builder.skip_bad)
        if "frames" in texts.dtypes:
            advice = "Give it as JSON Lines, with no --text-column or --split; or drop the frames."
            raise SrllibError("the input has frames, which would be lost", advice=advice)
        for passage in texts.passages():
            passage.file = names.get(passage.file, passage.file) or "table"
            if passage.tokens is None and not passage.given:  # nothing points into its text
                passage.text = plain_text(passage.text).text
            self.passages.append(passage)

    def tables(self, key: dict[str, Any]) -> dict[str, Any]:
        """The corpus's tables, through the cache. `key` covers what the builder reads."""
        text = json.dumps([(p.file, p.text, p.is_sentence, p.tokens) for p in self.passages])
        text += "".join(json_line(p.given) for p in self.passages if p.given and p.given.frames)
        digest = hashlib.sha256(text.encode()).hexdigest()
        more = {
            "text": [digest, self.reparse, self.language and language_named(self.language)],
            "rules": self.rules and [self.rules, self._rule_table(self.rules).rules],
            "parser": pipeline_checksum(self.pipeline) if self.passages or self.reparse else None,
            "finder": source_checksum(Path(__file__).parents[1]),
            "layouts": source_checksum(*map(inspect.getfile, LAYOUTS.values())),
        }
        return cached("corpora", key | more, self._build) | {"text_checksum": digest}

    def _build(self) -> dict[str, Any]:
        builder = self.builder
        parts, parser = builder.parts, (self.pipeline, builder.jobs, self.scheduler)
        language = language_named(self.language) if self.language else None
        will_parse = self.passages or self.reparse
        if language not in (None, ENGLISH) and will_parse and is_english(self.pipeline):
            raise SrllibError(
                "the pipeline is English", value=self.pipeline, advice=_OTHER_PIPELINE
            )
        if self.reparse:
            parts = [reparsed(part, builder.arguments == "given", *parser) for part in parts]
        parts = [*parts, *self._parsed_parts()]
        has_gold = any(
            p.arguments for part in parts for s in part.sentences.values() for p in s.predicates
        )
        found = self._complete(parts)
        tables = builder.tables(parts, bool(found))
        tables["found"] |= any(part.layout == FRAMES for part in parts)  # no label has a cell
        if language is not None:
            tables["tokens"]["language"] = pd.Series(language, tables["tokens"].index, "category")
        for (scheme, is_text), counts in found.items():
            self._note(scheme, is_text, counts)
        # Scores group by the annotators' lemmas, so a labelled corpus keeps those.
        if not has_gold:
            lemmas = whole_names(tables["predicates"], tables["tokens"])
            tables["predicates"]["lemma"] = pd.Categorical(lemmas)
        elif builder.arguments == "find":
            tables["missed"] = pd.DataFrame(self.missed, columns=["lemma", "gold"], dtype="str")
        return tables

    def _parsed_parts(self) -> Iterator[Part]:
        """A part for each file of text or of frames."""
        builder, left_out = self.builder, Counter[str]()
        parser = self.pipeline, builder.jobs, self.scheduler
        files, foreign = parsed_files(self.passages, bool(self.language), *parser)
        if foreign:
            note = f"Left out {foreign:,} sentence(s) that are not English. {_OTHER_PIPELINE}"
            builder.notes.append(note)
        scheme = self._text_scheme(row[0] for rows in files.values() for row in rows.values())
        for name, numbered in files.items():
            rows = numbered.values()
            frames = [frame for *_, passage in rows for frame in frames_of(passage)]
            if is_marked := any(frame.elements for frame in frames):
                for sentence, parsed, passage in rows:
                    if scheme in (schemes.CLEAR, schemes.TIGER):
                        schemes.to_ud(sentence, scheme)
                    share_passives(sentence)
                    left_out.update(
                        add_frames(sentence, parsed, frames_of(passage), builder.is_verb)
                    )
            elif frames:
                builder.notes.append(f"No frame of {name} has an element, so it is read as text.")
            sentences = {number: row[0] for number, row in numbered.items()}
            yield Part(name, FRAMES if is_marked else TEXT, sentences, is_marked)
        for what, count in left_out.items():
            notes = builder.notes if what == INCOMPLETE else builder.routine
            notes.append(f"Left out {count:,} {what}.")

    def _complete(self, parts: list[Part]) -> dict[tuple[str, bool], Counter[str]]:
        """Convert the trees and find the arguments, which are counted by scheme and by source."""
        parsed = (s for part in parts if part.layout == TEXT for s in part.sentences.values())
        text_scheme, converted = self._text_scheme(parsed), []
        found: dict[tuple[str, bool], Counter[str]] = defaultdict(Counter)
        for part in parts:
            is_text = part.layout == TEXT
            scheme = text_scheme if is_text else schemes.scheme_of(part.sentences.values())
            if self.builder.needs_finding(part) or (is_text and not self.builder.arguments):
                found[scheme, is_text] += self._find_in_part(part, scheme)
            elif scheme == schemes.CLEAR:
                converted.append(part.name)
                for sentence in part.sentences.values():
                    marked = {each.token for p in sentence.predicates for each in p.arguments}
                    schemes.to_ud(sentence, scheme, staying=marked)
        routine, notes = self.builder.routine, self.builder.notes
        if converted:
            routine.append(f"Converted spaCy's English relations to UD in {listed(converted)}.")
        if self.rules and not found:
            notes.append("The input marks its arguments: the rules need --arguments find.")
        return found

    def _text_scheme(self, sentences: Iterable[Sentence]) -> str:
        """One scheme for all parsed text. A few English sentences may also pass for UD 1."""
        parsed = list(sentences)
        return schemes.scheme_of(
            parsed, schemes.CLEAR if parsed and is_english(self.pipeline) else schemes.UD
        )

    def _rule_table(self, choice: str) -> RuleTable:
        if choice not in self.rule_tables:
            is_shipped = choice in SHIPPED
            rules = GRAMMAR.shipped(choice) if is_shipped else own_rules(read_lines(choice), choice)
            self.rule_tables[choice] = RuleTable(rules)
        return self.rule_tables[choice]

    def _find_in_part(self, part: Part, scheme: str) -> Counter[str]:
        table, counts = self._rule_table(self.rules or _RULES[scheme][0]), Counter[str]()
        for sentence in part.sentences.values():
            is_converted = scheme in (schemes.CLEAR, schemes.TIGER)
            gold = _gold_roles(sentence, schemes.to_ud(sentence, scheme) if is_converted else {})
            has_no_lemmas = part.layout == TREES and not gold
            sentence.predicates = list(self._find(sentence, table, gold))
            self.missed += [
                (lemma, role) for lemma, roles in gold.values() for role in roles.values()
            ]
            for verb, _, arguments in sentence.predicates:
                is_form = has_no_lemmas or sentence.lemmas[verb] == "_"
                counts.update(verbs=1, arguments=len(arguments), forms=is_form)
        return counts

    def _find(
        self, sentence: Sentence, rules: RuleTable, gold: dict[int, tuple[str, dict[int, str]]]
    ) -> Iterator[Predicate]:
        """Every verb with what the rules find. `gold` only labels that, and keeps the misses."""
        schemes.raise_light_verbs(sentence)
        share_passives(sentence)
        finder = Finder(sentence, rules)
        for verb in range(len(sentence.words)):
            if self.builder.is_verb(sentence, verb) and finder.is_predicate(verb):
                lemma, roles = gold.get(verb, (sentence.lemma(verb), {}))
                otherwise = NOT_AN_ARGUMENT if roles else UNLABELLED
                tokens = sorted(finder.arguments(verb))
                limits.check_limit(
                    "arguments of a predicate", len(tokens), limits.PREDICATE_ARGUMENTS
                )
                yield Predicate(verb, lemma, [Argument(t, roles.pop(t, otherwise)) for t in tokens])

    def _note(self, scheme: str, is_text: bool, counts: Counter[str]) -> None:
        method = f"the rules of {os.path.basename(self.rules)}" if self.rules else _RULES[scheme][1]
        trees = f" in the parses of {pipeline_title(self.pipeline)}" if is_text else ""
        sizes = f"{counts['arguments']:,} arguments of {counts['verbs']:,} verbs"
        self.builder.routine.append(f"Found {sizes}{trees}, by {method}.")
        if scheme == schemes.UNKNOWN and not self.rules:
            self.builder.notes.append(
                "The relations are of an unknown scheme (not UD, Penn-style, spaCy's English or "
                "TIGER), so no control or relative clause is followed. Give --argument-rules."
            )
        if counts["forms"] > counts["verbs"] / 2:
            self.builder.notes.append("The verbs have no lemmas, so each form is its own verb.")


def _gold_roles(
    sentence: Sentence, replaced_by: dict[int, int]
) -> dict[int, tuple[str, dict[int, str]]]:
    """Each marked verb's lemma, and its roles by the word that now stands for each argument."""
    gold: dict[int, tuple[str, dict[int, str]]] = {}
    for verb, lemma, arguments in sentence.predicates:
        roles = gold.setdefault(verb, (lemma, {}))[1]
        for token, role, *_ in arguments:
            while token in replaced_by:
                token = replaced_by[token]
            roles[token] = role
    return gold
