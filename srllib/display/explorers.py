"""The widgets of `06_explore`, and the views behind them, which are also their static twins."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets as widgets
import pandas as pd

from srllib.core import markup
from srllib.core.errors import SrllibError
from srllib.corpus.propbank.loading import read_corpus
from srllib.induction.experiments import inducer_at
from srllib.induction.lexicon import Lexicon
from srllib.induction.scoring import score_roles
from srllib.tagging import analysis
from srllib.tagging.default import tag
from srllib.tagging.experiments import Trial
from srllib.tagging.tagger import Tagger

ANY = "(any)"


class VerbExplorer:
    """Pick a corpus, a model and K, and read what was learned of a verb."""

    def __init__(self, corpora: Sequence[str], reading: dict[str, Any]) -> None:
        self.corpora, self.reading = list(dict.fromkeys(corpora)), reading
        self.fitted = functools.lru_cache(16)(self._fit)

    def view(self, corpus: str, model: str, k: int, verb: str = "", words: bool = True) -> Any:
        lexicon, summary = self.fitted(corpus, model, k)
        entry = lexicon[verb if verb in lexicon.verbs else lexicon.verbs[0]].view(words=words)
        return markup.Html(f"<p>{markup.escape(summary)}</p>{entry.content}", summary)

    def widget(self, verb: str) -> Any:
        controls = {
            "corpus": widgets.Dropdown(options=self.corpora, description="Corpus"),
            "model": widgets.Dropdown(options=["shared", "ordering"], description="Model"),
            "k": widgets.IntSlider(2, min=0, max=4, description="K", continuous_update=False),
            "verb": widgets.Dropdown(options=[verb], description="Verb"),
        }

        def view(corpus: str, model: str, k: int, verb: str) -> Any:
            verbs = tuple(self.fitted(corpus, model, k)[0].verbs)
            if controls["verb"].options != verbs:
                controls["verb"].options = verbs
                controls["verb"].value = verb if verb in verbs else verbs[0]
            return self.view(corpus, model, k, controls["verb"].value)

        return _panel(controls, view)

    def _fit(self, name: str, model: str, k: int) -> tuple[Lexicon, str]:
        corpus = read_corpus(name, **(self.reading if name == self.corpora[0] else {}))
        roles = inducer_at({"model": model, "primary_roles": k}).fit(corpus).predict(corpus)
        score = f": F1 {score_roles(corpus, roles)['f1']:.1f}" if corpus.has_gold else ""
        summary = f"The {model} model with K = {k} on {corpus.name}{score}."
        return Lexicon.of(corpus, roles["role"]), summary


class SentenceExplorer:
    """Type a sentence, see its frames, and pick an element to see what decided its role."""

    def __init__(self, tagger: Tagger) -> None:
        self.tagger = tagger
        self.tagged = functools.lru_cache(1)(functools.partial(tag, model=tagger))

    def elements(self, text: str) -> dict[str, Any]:
        return {
            f"{frame.name}: {e.role} = {sentence.text[e.start : e.end]}": (sentence, frame, e)
            for sentence in self.tagged(text)
            for frame in sentence.frames or []
            for e in frame.elements or []
        }

    def reasons(self, text: str, element: str, count: int = 8) -> pd.DataFrame:
        """The features that speak most for an element's role, and the two most against it."""
        table = self.tagger.explain(*self.elements(text)[element])
        return pd.concat([table.head(count), table.tail(2)])

    def widget(self, text: str) -> Any:
        wide = widgets.Layout(width="95%")
        controls = {
            "text": widgets.Text(
                text, description="Sentence", continuous_update=False, layout=wide
            ),
            "element": widgets.Dropdown(description="Element", layout=wide),
        }

        def view(text: str, element: str) -> Any:
            if controls["element"].options != (names := tuple(self.elements(text))):
                controls["element"].options = names
                controls["element"].value = next(iter(names), None)
            content = self.tagged(text)._repr_html_()
            if names:
                table = self.reasons(text, controls["element"].value).round(2)
                content += markup.table(list(table), table.to_numpy().tolist())
            return markup.Html(content, "")

        return _panel(controls, view)


class ErrorExplorer:
    """Filter a tagger's errors by stage, frame and role."""

    def __init__(self, trial: Trial) -> None:
        table = analysis.outcomes(trial)
        self.trial, self.errors = trial, table[table["outcome"] != "correct"]

    def view(self, count: int = 5, **wanted: str) -> Any:
        rows = self.errors
        for column, value in wanted.items():
            rows = rows if value == ANY else rows[rows[column] == value]
        summary, shown = f"{len(rows):,} error(s).", analysis.examples(self.trial, rows, count)
        return markup.Html(f"<p>{summary}</p>{shown.content}", summary)

    def widget(self) -> Any:
        controls = {
            name: widgets.Dropdown(
                options=[ANY, *sorted(set(self.errors[name]))], description=title
            )
            for name, title in (("outcome", "Stage"), ("frame", "Frame"), ("role", "Role"))
        }
        return _panel(controls, self.view)


def _panel(controls: dict[str, Any], view: Callable[..., Any]) -> Any:
    """The controls, above a view that is redrawn when one changes."""
    output, busy = widgets.HTML(), "<i>Working…</i>"

    def redraw(change: object = None) -> None:
        if output.value == busy:  # the view itself has set a control
            return
        output.value = busy
        try:
            output.value = view(**{name: own.value for name, own in controls.items()})._repr_html_()
        except SrllibError as error:
            output.value = f"<p>{markup.escape(error)}</p>"
        finally:
            output.value = output.value.replace(busy, "")

    for control in controls.values():
        control.observe(redraw, "value")
    redraw()
    output.add_class("jp-RenderedHTMLCommon")
    return widgets.VBox([*controls.values(), output])
