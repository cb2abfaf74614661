"""The widgets of notebooks 06 and 11. Each also leaves its view on the static page."""

import difflib
import functools
import math
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import pandas as pd
from markupsafe import Markup

from srlextras.explorers.panel import TEMPLATES, Panel, set_options
from srlextras.lexicon.entries import Lexicon
from srlextras.shared.model import SharedModel
from srlextras.texts.tag import tag
from srlextras.texts.taggers import resolved
from srllib.core import markup
from srllib.corpus.sentence_list import drawn_frame
from srllib.experiments.comparison import compare
from srllib.induction.ordering import OrderingModel
from srllib.io.corpora import read_corpus
from srllib.tagging.tagger import Tagger

ANY = "(any)"
# What the names in the full tagger's features mean.
GLOSSARY = Path(__file__).with_name("glossary.txt").read_text("utf-8").splitlines()

Options = dict[str, Any] | None
_VIEWS: Any = TEMPLATES.get_template("explorers.html").module


class VerbExplorer:
    """Pick a corpus, a model and K, and read what was learned of a verb.

    For the first corpus, `reading` holds `read_corpus`'s options and `shared` the shared model's.
    """

    def __init__(
        self, corpora: Sequence[str], reading: Options = None, shared: Options = None
    ) -> None:
        self.corpora, self.reading, self.shared = list(dict.fromkeys(corpora)), reading, shared
        self.fitted = functools.lru_cache(16)(self._fit)

    def view(self, corpus: str, model: str, k: int, verb: str = "", words: bool = True) -> Any:
        """A verb's entry, or the commonest verb's if none is named."""
        lexicon, summary = self.fitted(corpus, model, k)
        verbs = lexicon.verbs
        verb = (verb if verb in verbs else verb.strip().lower()) or verbs[0]
        if verb in verbs:
            entry = Markup(lexicon[verb].view(words=words).content)
            return markup.Html(_VIEWS.verb(summary, entry), summary)
        holding = [other for other in verbs if verb in other]
        near = list(dict.fromkeys(holding + difflib.get_close_matches(verb, verbs)))
        return markup.Html(_VIEWS.no_verb(summary, verb, near[:12], verbs[:12]), summary)

    def widget(self, verb: str = "", save_words: bool = False) -> Panel:
        """Only with `save_words` does the saved view hold the corpus's own words."""
        controls = {
            "corpus": widgets.Dropdown(options=self.corpora, description="Corpus"),
            "model": widgets.Dropdown(options=["shared", "ordering"], description="Model"),
            "k": widgets.IntSlider(2, min=0, max=4, description="K", continuous_update=False),
            "verb": widgets.Combobox(
                verb, description="Verb", placeholder="type to search", continuous_update=False
            ),
        }

        def view(corpus: str, model: str, k: int, verb: str) -> Any:
            controls["verb"].options = self.fitted(corpus, model, k)[0].verbs
            return self.view(corpus, model, k, verb)

        return Panel("verb", controls, view, functools.partial(self.view, words=save_words))

    def _fit(self, name: str, model: str, k: int) -> tuple[Lexicon, str]:
        reading, shared = (self.reading, self.shared) if name == self.corpora[0] else ({}, {})
        corpus = read_corpus(name, **reading or {})
        inducer = SharedModel(**shared or {}) if model == "shared" else OrderingModel()
        result = compare(corpus, {model: inducer.with_settings(primary_roles=k)})
        score = f": F1 {result.f1(model):.1f}" if corpus.has_gold else ""
        summary = f"The {model} model with K = {k} on {corpus.name}{score}."
        return result.model(model).lexicon(corpus), summary


class UseExplorer:
    """Pick a count of a lexicon's alternations by its verb and form, and read its sentences."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.uses = lexicon.uses()
        self.uses["file"] = [Path(file).name for file in self.uses["file"]]

    def view(self, verb: str, form: str, words: bool = True) -> Any:
        rows = self.uses[(self.uses["verb"] == verb) & (self.uses["form"] == form)]
        rows = rows[["file", "sentence", "predicate", *["text"] * words]]
        content = _VIEWS.uses(verb, form, list(rows), rows.to_numpy().tolist())
        return markup.Html(content, f"{len(rows):,} use(s) of {verb} as {form}.")

    def widget(self, verb: str = "", save_words: bool = False) -> Panel:
        controls = {name: widgets.Dropdown(description=name.title()) for name in ("verb", "form")}
        verbs = sorted(set(self.uses["verb"]))
        set_options(controls["verb"], verbs, verb)

        def view(verb: str, form: str) -> Any:
            forms = sorted(set(self.uses["form"][self.uses["verb"] == verb]))
            return self.view(verb, set_options(controls["form"], forms, form))

        return Panel("use", controls, view, functools.partial(self.view, words=save_words))


class SentenceExplorer:
    """Type a sentence, see its frames, and pick an element to see what decided its role."""

    def __init__(self, tagger: Tagger | None = None) -> None:
        self.tagger = resolved(tagger)
        self.tagged = functools.lru_cache(1)(functools.partial(tag, model=self.tagger))

    def elements(self, text: str) -> dict[str, Any]:
        """Each (sentence, frame, element), by a numbered name: two may have the same words."""
        found = [
            (sentence, frame, element)
            for sentence in self.tagged(text)
            for frame in sentence.frames or []
            for element in frame.elements or []
        ]
        return {
            f"{n}. {frame.name}: {e.role} = {sentence.text[e.start : e.end]}": (sentence, frame, e)
            for n, (sentence, frame, e) in enumerate(found, 1)
        }

    def reasons(self, text: str, element: str, count: int = 8) -> pd.DataFrame:
        """The features that speak most for an element's role, and the two most against it."""
        table = self.tagger.explain(*self.elements(text)[element])
        return pd.concat([table.head(count), table[count:].tail(2)])

    def view(self, text: str, element: str | None = None) -> Any:
        frames = Markup(self.tagged(text)._repr_html_())
        if not element:
            return markup.Html(_VIEWS.no_element(frames), "No element was found.")
        sentence, frame, chosen = self.elements(text)[element]
        alone = Markup(drawn_frame(sentence.text, replace(frame, elements=[chosen])))
        reasons = self.reasons(text, element)
        names = re.findall(r"\w+", " ".join(reasons["feature"]))
        key = [line.split(": ") for line in GLOSSARY if line.partition(":")[0] in names]
        content = _VIEWS.sentence(frames, chosen.role, alone, reasons.to_dict("records"), key)
        return markup.Html(content, f"<The frames, and the reasons for {element}>")

    def widget(self, text: str) -> Panel:
        wide = widgets.Layout(width="95%")
        controls = {
            "text": widgets.Text(
                text, description="Sentence", continuous_update=False, layout=wide
            ),
            "element": widgets.Dropdown(description="Element", layout=wide),
        }

        def view(text: str, element: str) -> Any:
            elements = list(self.elements(text))
            return self.view(text, set_options(controls["element"], elements, element))

        return Panel("sentence", controls, view)


class ErrorExplorer:
    """Filter the errors in a comparison of taggers by stage, frame, role and confusion."""

    def __init__(self, result: Any) -> None:
        self.result = result
        self.errors = functools.cache(self._errors)

    def view(self, count: int = 10, page: int = 1, system: str = "", **wanted: str) -> Any:
        """One page of the errors whose columns have the `wanted` values, shortest first."""
        system = system or self.result.systems[-1]
        rows = self._filtered(system, wanted)
        first = (page - 1) * count
        shown = rows[first : first + count]
        examples = [
            Markup(self.result.examples(system, shown[n : n + 1], 1).content)
            for n in range(len(shown))
        ]
        confusions = list(_counted(rows["confusion"]).head(5).items())
        content = _VIEWS.errors(system, len(rows), first, examples, confusions)
        return markup.Html(content, f"{len(rows):,} error(s).")

    def widget(self) -> Panel:
        titles = {"outcome": "Stage", "frame": "Frame", "role": "Role", "confusion": "Confusion"}
        systems = self.result.systems
        controls = {
            "system": widgets.Dropdown(options=systems, value=systems[-1], description="Tagger"),
            **{
                n: widgets.Dropdown(options=[ANY], description=title) for n, title in titles.items()
            },
            "count": widgets.Dropdown(options=[3, 10, 25, 100], description="At a time"),
            "page": widgets.BoundedIntText(1, min=1, description="Page"),
        }
        last_choice: dict[str, Any] = {}

        def view(page: int, **choice: Any) -> Any:
            system, wanted = choice["system"], dict[str, str]()
            # Each filter offers only what the ones above it leave, commonest first.
            for name in titles:
                values = _counted(self._filtered(system, wanted)[name]).index
                wanted[name] = set_options(controls[name], [ANY, *values], choice[name])
            pages = math.ceil(len(self._filtered(system, wanted)) / choice["count"])
            controls["page"].max = max(1, pages)
            controls["page"].value = page if choice | wanted == last_choice else 1
            last_choice.update(choice | wanted)
            return self.view(choice["count"], controls["page"].value, system, **wanted)

        return Panel("errors", controls, view)

    def _errors(self, system: str) -> pd.DataFrame:
        errors = self.result.errors(system).query("outcome != 'correct'")
        is_confused = errors["outcome"] == "role choice"
        confusion = errors["role"].astype(str) + " → " + errors["answer"].astype(str)
        lengths = [len(self.result.gold[number].text) for number in errors["sentence"]]
        errors = errors.assign(confusion=confusion.where(is_confused), length=lengths)
        return errors.sort_values("length", kind="stable", ignore_index=True)

    def _filtered(self, system: str, wanted: dict[str, str]) -> pd.DataFrame:
        rows = self.errors(system)
        for column, value in wanted.items():
            rows = rows if value == ANY else rows[rows[column] == value]
        return rows


def _counted(values: pd.Series) -> pd.Series:
    return values.value_counts().sort_index().sort_values(ascending=False, kind="stable")
