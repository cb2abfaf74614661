"""Controls above a view, which outlasts the kernel."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ipywidgets as widgets
from IPython.display import display
from markupsafe import Markup

from srllib.core import markup
from srllib.core.errors import SrllibError
from srllib.display.templating import environment

TEMPLATES = environment(Path(__file__).with_name("templates"))
_PARTS: Any = TEMPLATES.get_template("explorers.html").module


class Panel(widgets.VBox):
    """`view` takes the controls' values by name, and `topic` picks the hint on how to use them.

    A widget dies with its kernel, so an ordinary output holds a copy of its view. `saved_view`, if
    given, draws that copy without the corpus's words.
    """

    def __init__(
        self,
        topic: str,
        controls: dict[str, Any],
        view: Callable[..., markup.Html],
        saved_view: Callable[..., markup.Html] | None = None,
    ) -> None:
        self._controls, self._view, self._saved_view = controls, view, saved_view
        self._output = widgets.HTML().add_class("jp-RenderedHTMLCommon").add_class("srllib-live")
        self._handles: list[Any] = []
        self._is_drawing, self._hint = False, _PARTS.hints[topic]
        super().__init__([*controls.values(), self._output])
        for control in controls.values():
            control.observe(self._redraw, "value")
        self._redraw()

    def _ipython_display_(self) -> None:
        # A static page shows a widget's plain text.
        display(self._repr_mimebundle_() | {"text/plain": ""}, raw=True)
        self._handles.append(display(self._copy, display_id=True))

    def _redraw(self, change: object = None) -> None:
        if self._is_drawing:  # the view itself has set a control
            return
        self._is_drawing, self._output.value = True, _PARTS.live("Working…", "srllib-copy", False)
        live = saved = markup.Html("<p>This view failed, or was interrupted.</p>", "")
        try:
            live = self._view(**self._values())
            saved = self._saved_view(**self._values()) if self._saved_view else live
        except SrllibError as error:
            if change is None:  # a study must not pass with an error for a view
                raise
            live = saved = markup.Html(f"<p>{markup.escape(error)}</p>", str(error))
        finally:
            self._is_drawing, stamp = False, f"srllib-{zlib.crc32(saved.content.encode())}"
            self._copy = markup.Html(_PARTS.copy(Markup(saved.content), stamp), saved.text)
            for handle in filter(None, self._handles):
                handle.update(self._copy)
            content = Markup(live._repr_html_())
            self._output.value = _PARTS.live(content, stamp, saved != live, self._hint)

    def _values(self) -> dict[str, Any]:
        return {name: control.value for name, control in self._controls.items()}


def set_options(control: Any, options: list[Any], value: Any) -> Any:
    """Give a dropdown these options, choose `value` or else the first, and return the choice."""
    control.options = options
    control.value = value if value in options else next(iter(options), None)
    return control.value
