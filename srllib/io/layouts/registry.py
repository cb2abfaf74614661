"""The layouts by name."""

from srllib.core.plugins import LAYOUTS
from srllib.io.layouts import brackets, conllu, dependencies
from srllib.io.layouts.columns import ColumnLayout

CONLLU = "conllu"
COLUMN_LAYOUTS: dict[str, ColumnLayout] = {
    "conll2008": dependencies.Conll2008(),
    "conll2009": dependencies.Conll2009(),
    "propbank-release": brackets.PropbankRelease(),
    "up": conllu.UniversalPropositions(),
    CONLLU: conllu.ConllU(),
}
ALIASES = {"up-en": CONLLU, "conllx": CONLLU}
# The format "propbank" comes as two kinds of file.
POINTERS, TREES = "propbank", "trees"
# The plugin that reads columns by their names.
NAMED = "conllup"
# The plugin that is asked last. It knows annotation that no reader takes, and says why.
FOREIGN = "foreign"
PLUGGED_IN = [name for name in LAYOUTS if name != FOREIGN]
FORMATS = (*COLUMN_LAYOUTS, *ALIASES, POINTERS, *PLUGGED_IN)
