"""The widgets of notebooks 06 and 11, which a plugin supplies."""

from srllib.core.plugins import PARTS

_widgets = PARTS["explorers"]
ErrorExplorer = _widgets.ErrorExplorer
SentenceExplorer = _widgets.SentenceExplorer
UseExplorer = _widgets.UseExplorer
VerbExplorer = _widgets.VerbExplorer
