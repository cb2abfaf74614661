"""The word lists of the rules, by their names in `words.yaml`."""

from pathlib import Path

import yaml

_LISTS = yaml.safe_load(Path(__file__).with_name("words.yaml").read_bytes())
# The name of the list to which a lemma belongs when it has a preposition.
WITH_PREPOSITION: dict[tuple[str, str], str] = {
    (lemma, preposition): name
    for name, lists in _LISTS.pop("prepositions").items()
    for preposition, text in lists.items()
    for lemma in text.split()
}
WORDS: dict[str, frozenset[str]] = {name: frozenset(text.split()) for name, text in _LISTS.items()}
CLAIMS = WORDS["claims"] | WORDS["refuting"] | WORDS["unproving"] | WORDS["doubting"]
