"""The widgets of notebook 06, which a plugin supplies."""

from srllib.core.plugins import PARTS

_widgets = PARTS["explorers"]
ErrorExplorer = _widgets.ErrorExplorer
SentenceExplorer = _widgets.SentenceExplorer
VerbExplorer = _widgets.VerbExplorer
