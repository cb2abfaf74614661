"""The default tagger's file. `make model` builds it again."""

from pathlib import Path

FILE = Path(__file__).with_name("default.model")
