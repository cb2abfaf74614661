"""Sphinx's settings for a study's site."""

from html import escape
from typing import Any

from docutils import nodes

extensions = ["myst_nb", "sphinx.ext.githubpages"]
nb_execution_mode = "off"
nb_render_markdown_format = "myst"
nb_merge_streams = True

# Markdown as JupyterLab reads it.
smartquotes = False
myst_enable_extensions = ["amsmath", "dollarmath", "strikethrough", "tasklist"]
myst_disable_syntax = ["myst_line_comment", "myst_target", "myst_role"]
myst_dmath_double_inline = True
mathjax_path = "tex-svg-full.js"

html_theme = "sphinx_book_theme"
html_theme_options = {
    "navbar_persistent": [],
    "article_header_end": ["search-button", "toggle-secondary-sidebar"],
    "footer_content_items": [],
}
html_context = {"default_mode": "light"}  # the charts and diagrams are drawn on white
html_static_path = ["static"]
html_css_files = ["book.css"]
html_js_files = [("book.js", {"defer": "defer"})]
html_copy_source = html_use_index = False
html_show_search_summary = False  # a page that was opened as a file cannot fetch another


def setup(app: Any) -> None:
    app.connect("html-page-context", _finish_page, priority=900)
    app.connect("doctree-read", _leave_formulas_whole)
    app.connect("doctree-resolved", _mend_links)


def _finish_page(app: Any, page: str, template: str, context: Any, tree: Any) -> None:
    if 'class="chart"' in context.get("body", ""):
        app.add_js_file("vega.js", loading_method="defer")
    # The theme takes these for HTML.
    context["pagetitle"] = escape(context.get("pagetitle", ""))
    context["docstitle"] = context["project"] = escape(app.config.project, quote=False)


def _leave_formulas_whole(app: Any, tree: Any) -> None:
    """Sphinx would put one of several lines into `split`, where a tag is an error."""
    for formula in tree.findall(nodes.math_block):
        formula["classes"].append("amsmath")
        formula["number"] = None


def _mend_links(app: Any, tree: Any, page: str) -> None:
    """A heading may be named as in JupyterLab. A link to what the site lacks becomes its text."""
    anchors = {name for node in tree.findall(nodes.Element) for name in node["ids"]}
    for link in list(tree.findall(nodes.reference)):
        file, _, heading = link.get("refuri", "").partition("#")
        if link.get("internal") and heading:
            link["refuri"] = f"{file}#{nodes.make_id(heading)}"
        elif "refid" in link and link["refid"] not in anchors:
            link["refid"] = nodes.make_id(link["refid"])
            if link["refid"] not in anchors:
                link.parent.replace(link, link.children)
        elif file and not link.get("internal") and _is_from_myst(link):
            link.parent.replace(link, link.children)


def _is_from_myst(link: nodes.reference) -> bool:
    """MyST marks a link that is no URL. From 5.2 it keeps the path of a file that it can't find."""
    return any("myst" in inner["classes"] for inner in link.findall(nodes.inline))
