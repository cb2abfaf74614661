"""What induced roles say of each verb: its entry, its alternations, and the verbs like it."""

from srllib.induction.lexicon.entries import Lexicon

__all__ = ["Lexicon"]
