"""Reading or parsing the sentences of a corpus, and choosing where its arguments come from."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, NamedTuple

import pandas as pd

from srlextras.arguments import schemes
from srlextras.arguments.finder import GRAMMAR, SHIPPED, RuleTable, own_rules
from srllib.core.errors import Skipped, SrllibError
from srllib.core.garbage import collecting_seldom
from srllib.core.parallel import run_tasks
from srllib.corpus.file_names import listed
from srllib.corpus.passage import Passage
from srllib.corpus.sentences import NO_WORD, ROOT, Sentence
from srllib.io.layouts.registry import CONLLU, TREES
from srllib.io.opener import read_lines
from srllib.io.parsers.dependency_trees import cached_parse
from srllib.io.parsers.spacy_pipeline import pipeline_title
from srllib.io.treebanks.assembly import Assembly, Proposition, moved, retokenised
from srllib.io.treebanks.documents import Document
from srllib.io.treebanks.files import CorpusFile, with_layouts
from srllib.io.treebanks.sentence_readers import documents, read_sentences

_BYTES_WORTH_A_PROCESS = 20_000_000
_TEXT = "text"
_EMPTY_RELATIONS = {"_", "-", "root", "dep", "p", "punct"}
# For each scheme of relations, its table of rules and what the user is told of it.
_RULES = {
    schemes.UD: ("ud", "the rules for UD"),
    schemes.CLEAR: ("ud", "the rules for UD, to which spaCy's English relations were converted"),
    schemes.TIGER: ("ud", "the rules for UD, to which TIGER's relations were converted"),
    schemes.PENN: ("penn", "the rules for Penn-style dependencies"),
    schemes.UNKNOWN: ("any", "taking every dependent"),
}


class _Part(NamedTuple):
    """The sentences of one file, by their ordinals in it."""

    name: str
    layout: str
    sentences: dict[int, Sentence]

    def marks_arguments(self) -> bool:
        return any(p.arguments for each in self.sentences.values() for p in each.predicates)

    def has_syntax(self) -> bool:
        longer = [each for each in self.sentences.values() if len(each.words) > 2]
        return not longer or any(
            head != ROOT and relation.lower() not in _EMPTY_RELATIONS
            for each in longer
            for head, relation in zip(each.heads, each.relations, strict=True)
        )


@dataclass
class Builder:
    """The settings of a call of `read_corpus`, and the work that they ask for."""

    format: str | None
    encoding: str
    verb_tags: tuple[str, ...]
    skip_bad: bool
    arguments: str | None
    rules: str | None
    reparse: bool
    pipeline: str
    jobs: int | None
    scheduler: str | None
    notes: list[str] = field(default_factory=list)
    rule_tables: dict[str, RuleTable] = field(default_factory=dict)

    @collecting_seldom()
    def run(
        self, treebanks: list[CorpusFile], passages: list[Passage], name: str, source: str
    ) -> dict[str, Any]:
        """The corpus's tables, with its `notes` and whether any arguments were `found`."""
        parts = [*self._read(treebanks, name), *self._parse(passages)]
        assembly = Assembly(self.verb_tags)
        given = [list(map(assembly.given_propositions, part.sentences.values())) for part in parts]
        if self.reparse:
            self._reparse(parts, given)
        if flat := [part.name for part in parts if not part.has_syntax()]:
            self.notes.append(
                f"There is no syntax in {listed(flat)}, so the roles there mean little."
            )
        found = self._add_arguments(assembly, parts, given)
        assembly.check(source, self.notes, found=bool(found))
        for (scheme, is_text), counts in found.items():
            self.notes += self._found_notes(scheme, is_text, counts)
        tables = {**assembly.tables(), "notes": self.notes, "found": bool(found)}
        propositions = (each for part in given for sentence in part for each in sentence)
        if self.arguments == "find" and any(each.roles for each in propositions):
            tables["missed"] = pd.DataFrame(assembly.missed, columns=["lemma", "gold"], dtype="str")
        return tables

    def _add_arguments(
        self, assembly: Assembly, parts: list[_Part], given: list[list[list[Proposition]]]
    ) -> dict[tuple[str, bool], Counter[str]]:
        """Take or find each file's. What was found is counted by scheme, and by text or not."""
        text_scheme = self._text_scheme(parts)
        is_labelled = any(part.marks_arguments() for part in parts)
        found: dict[tuple[str, bool], Counter[str]] = defaultdict(Counter)
        unmarked, converted = [], []
        for part, propositions in zip(parts, given, strict=True):
            is_text, is_bare = part.layout == _TEXT, not part.marks_arguments()
            scheme = text_scheme if is_text else schemes.scheme_of(part.sentences.values())
            # A labelled corpus may well have a few files with no predicate in them.
            needs_finding = is_bare and (part.layout in (CONLLU, _TEXT) or not is_labelled)
            if self.arguments == "find" or (needs_finding and not self.arguments):
                found[scheme, is_text] += self._add_found(assembly, part, propositions, scheme)
                continue
            self._add_given(assembly, part, propositions, scheme)
            if is_bare:
                unmarked.append(part.name)
            if scheme == schemes.CLEAR:
                converted.append(part.name)
        if unmarked and is_labelled:
            self.notes.append(f"No argument is marked in {listed(unmarked)}; see --arguments find.")
        if converted:
            self.notes.append(f"Converted spaCy's English relations to UD in {listed(converted)}.")
        if self.rules and not found:
            self.notes.append("The input marks its arguments: the rules need --arguments find.")
        return found

    def rule_table(self, choice: str) -> RuleTable:
        """A shipped table by its name, or the table in a file."""
        if choice not in self.rule_tables:
            is_shipped = choice in SHIPPED
            rules = GRAMMAR.shipped(choice) if is_shipped else own_rules(read_lines(choice), choice)
            self.rule_tables[choice] = RuleTable(rules)
        return self.rule_tables[choice]

    def _read(self, files: list[CorpusFile], name: str) -> Iterator[_Part]:
        if not files:
            return
        skipped, remarks = Skipped(self.skip_bad), Counter[str]()
        known = with_layouts(files, self.format, self.encoding, self.notes)
        tasks = documents(known, self.encoding, skipped, self.notes)
        is_large = sum(file.path.stat().st_size for file in known) > _BYTES_WORTH_A_PROCESS
        jobs = self.jobs if is_large else 1
        shared = self.encoding, self.skip_bad
        results = run_tasks(_read_document, tasks, shared, jobs=jobs, label=f"Reading {name}")
        for task, (sentences, bad, more_remarks) in zip(tasks, results, strict=True):
            skipped.update(bad)
            remarks += more_remarks
            yield _Part(task.file.name, task.file.layout, sentences)
        self.notes += skipped.report()
        self.notes += [f"{count:,} {remark}" for remark, count in remarks.items()]

    def _parse(self, passages: list[Passage]) -> list[_Part]:
        by_file: dict[str, list[Sentence]] = defaultdict(list)
        for passage, sentences in zip(passages, self._trees(passages), strict=True):
            by_file[passage.file] += sentences
        return [_Part(name, _TEXT, dict(enumerate(each, 1))) for name, each in by_file.items()]

    def _trees(self, passages: list[Passage]) -> Iterator[list[Sentence]]:
        if passages:
            parses = cached_parse(passages, self.pipeline, self.jobs, self.scheduler)
            for passage, sentences in zip(passages, parses, strict=True):
                yield [parsed.sentence(passage.text) for parsed in sentences]

    def _text_scheme(self, parts: list[_Part]) -> str:
        """One scheme for all parsed text. A few English sentences may also pass for UD 1."""
        parsed = [s for part in parts if part.layout == _TEXT for s in part.sentences.values()]
        is_english = parsed and pipeline_title(self.pipeline).startswith("en_")
        return schemes.scheme_of(parsed, schemes.CLEAR if is_english else schemes.UD)

    def _reparse(self, parts: list[_Part], given: list[list[list[Proposition]]]) -> None:
        """Put the pipeline's trees in place of the treebanks', and the gold roles on its words.

        Given arguments keep the treebank's own tokens, so that none of them is merged or moved.
        """
        is_given = self.arguments == "given"
        for index, (part, propositions) in enumerate(zip(parts, given, strict=True)):
            old = list(part.sentences.values())
            if any(NO_WORD in sentence.words for sentence in old):
                raise SrllibError("there are no words to parse", file=part.name)
            if part.layout != _TEXT:
                passages = [_passage_of(sentence, with_tokens=is_given) for sentence in old]
                new = [sentence for (sentence,) in self._trees(passages)]
                if not is_given:
                    propositions[:] = map(retokenised, propositions, old, new)
                parts[index] = _Part(part.name, _TEXT, dict(zip(part.sentences, new, strict=True)))

    def _add_given(
        self, assembly: Assembly, part: _Part, given: list[list[Proposition]], scheme: str
    ) -> None:
        for (number, sentence), propositions in zip(part.sentences.items(), given, strict=True):
            if scheme == schemes.CLEAR:
                marked = {token for proposition in propositions for token, _ in proposition.roles}
                schemes.to_ud(sentence, scheme, staying=marked)
            assembly.add(part.name, number, sentence, propositions)

    def _add_found(
        self, assembly: Assembly, part: _Part, given: list[list[Proposition]], scheme: str
    ) -> Counter[str]:
        table, counts = self.rule_table(self.rules or _RULES[scheme][0]), Counter[str]()
        for (number, sentence), gold in zip(part.sentences.items(), given, strict=True):
            if scheme in (schemes.CLEAR, schemes.TIGER):
                gold = moved(gold, schemes.to_ud(sentence, scheme))
            propositions = assembly.found_propositions(sentence, table, gold)
            assembly.add(part.name, number, sentence, propositions)
            for verb, _, roles in propositions:
                is_form = sentence.lemmas[verb] == "_" or (part.layout == TREES and not gold)
                counts.update(verbs=1, arguments=len(roles), forms=is_form)
        return counts

    def _found_notes(self, scheme: str, is_text: bool, counts: Counter[str]) -> Iterator[str]:
        method = f"the rules of {os.path.basename(self.rules)}" if self.rules else _RULES[scheme][1]
        trees = f" in the parses of {pipeline_title(self.pipeline)}" if is_text else ""
        sizes = f"{counts['arguments']:,} arguments of {counts['verbs']:,} verbs"
        yield f"Found {sizes}{trees}, by {method}."
        if scheme == schemes.UNKNOWN and not self.rules:
            yield (
                "The relations are of an unknown scheme (not UD, Penn-style, spaCy's English or "
                "TIGER), so no control or relative clause is followed. Give --argument-rules."
            )
        if counts["forms"] > counts["verbs"] / 2:
            yield "The verbs have no lemmas, so each form is a verb of its own."


def _passage_of(sentence: Sentence, with_tokens: bool) -> Passage:
    text, tokens = "", []
    for word, space in zip_longest(sentence.words, sentence.spaces, fillvalue=" "):
        tokens.append((len(text), len(text + word)))
        text += f"{word} " if space else word
    if with_tokens:
        return Passage(text, is_sentence=True, tokens=tokens)
    return Passage(text.strip(), is_sentence=True)


def _read_document(
    document: Document, encoding: str, skip_bad: bool
) -> tuple[dict[int, Sentence], Skipped, Counter[str]]:
    skipped, remarks = Skipped(skip_bad), Counter[str]()
    return dict(read_sentences(document, encoding, skipped, remarks)), skipped, remarks
