"""An executed notebook as a chapter of the site, with nothing that needs a kernel."""

import mimetypes
import re
from base64 import b64encode
from contextlib import suppress
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from nbformat.v4 import new_markdown_cell, new_notebook, new_output, new_raw_cell

from srlbook.outputs import linked_claims, marked_outputs
from srlbook.study import has_tag
from srllib.display.show import VEGA_LITE

# How the runner has a kernel begin srllib's warnings, which a page keeps.
NOTE = "srllib: "
_NOTES = re.compile(rf"{NOTE}(.*(?:\n  .*)*)")
_WIDGET = "application/vnd.jupyter.widget-view+json"
_FOLDED = {"parameters": "Parameters", "injected-parameters": "This study's values"}
_FOLDED["setup"] = "Set-up"
_PICTURE = re.compile(r"""`[^`]*`|!\[([^]]*)]\(<?([^)"]+?)>?(?: ".*?")?\)|(?<=src=["'])([^"']+)""")


def chapter(name: str, notebook: Any, entry: dict[str, Any], parts: Any) -> Any:
    """`parts` has the macros that redraw what `show` made, with anchors and downloads."""
    marked = list(marked_outputs(notebook))
    for output, details in marked:
        if "claims" in details:
            details = details | {"claims": linked_claims(details, [each for _, each in marked])}
        if "kind" in details:
            output.data = {"text/html": str(getattr(parts, details["kind"])(name, details))}
        elif details.keys() & {"parameters", "caption of", "data"}:
            output.data = {}
    notes: set[str] = set()
    for cell in notebook.cells:
        cell.metadata.pop("papermill", None)  # it has times, and so does the next
        cell.metadata.pop("execution", None)
        if cell.cell_type == "raw":
            cell.metadata.setdefault("format", "text/plain")
        if cell.cell_type != "code":
            continue
        errors = "".join(output.text for output in cell.outputs if output.get("name") == "stderr")
        fresh = [note for note in dict.fromkeys(_NOTES.findall(errors)) if note not in notes]
        notes.update(fresh)
        drawn = [new_output("display_data", {"text/html": str(parts.note(n))}) for n in fresh]
        cell.outputs = drawn + [
            _plain(output, parts) for output in filter(_is_static, cell.outputs)
        ]
        for label in (label for tag, label in _FOLDED.items() if has_tag(cell, tag)):
            cell.metadata.tags = ["hide-input"]
            cell.metadata.mystnb = {"code_prompt_show": label, "code_prompt_hide": label}
    cells = [cell for cell in notebook.cells if cell.source.strip()]
    if not cells or cells[0].cell_type != "markdown" or not cells[0].source.startswith("# "):
        cells.insert(0, new_markdown_cell(f"# {name}"))
    cells.append(new_raw_cell(str(parts.stamp(entry)), metadata={"format": "text/html"}))
    for number, cell in enumerate(cells):
        cell.id = str(number)
    # The notebook's own metadata has the widgets' state, with the corpus's sentences in it.
    language = {"name": "python", "pygments_lexer": "ipython3"}
    return new_notebook(cells=cells, metadata={"language_info": language})


def embed_pictures(notebook: Any, folder: Path) -> None:
    """Put into a notebook's prose the pictures that it shows from `folder`, or has attached."""

    def embedded(found: re.Match[str]) -> str:
        name = unquote(found[2] or found[3] or "")
        bundle = cell.get("attachments", {}).get(name.removeprefix("attachment:"), {})
        if (kind := mimetypes.guess_type(name)[0] or "").startswith("image/"):
            with suppress(OSError):
                bundle = {kind: b64encode((folder / name).read_bytes()).decode()}
        for kind, content in bundle.items():
            source = f"data:{kind};base64,{''.join(content.split())}"
            picture = f'<span><img alt="{escape(found[1] or "")}" src="{source}"></span>'
            return source if found[3] else picture
        return found[0]

    for cell in (cell for cell in notebook.cells if cell.cell_type == "markdown"):
        cell.source = _PICTURE.sub(embedded, cell.source)


def _is_static(output: Any) -> bool:
    if output.output_type == "stream":
        return output.name != "stderr" and not re.search(r"\r(?!\n)", output.text)
    return output.get("data") != {} and _WIDGET not in output.get("data", {})


def _plain(output: Any, parts: Any) -> Any:
    """An output without our metadata. A chart that `show` did not make is drawn as ours are."""
    output.get("metadata", {}).pop("srllib", None)
    if VEGA_LITE in (data := output.get("data", {})):
        image = f"data:image/png;base64,{data.get('image/png', '')}"
        output.data = {"text/html": str(parts.drawing(data[VEGA_LITE], image, "A chart"))}
    return output
