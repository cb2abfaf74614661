"""Our extension of the ordering model: context, rules and word vectors."""

from srllib._moved import forwarded

__getattr__ = forwarded(__name__)
