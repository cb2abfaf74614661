"""The library stands alone, and knows what is above it only through entry points."""

from pathlib import Path

import srllib


def test_the_library_never_names_the_other_packages():
    files = Path(srllib.__file__).parent.rglob("*.py")
    naming = [f for f in files if any(n in f.read_text("utf-8") for n in ("srlextras", "srlbook"))]
    assert naming == []


def test_every_public_name_is_there():
    assert [name for name in srllib.__all__ if not hasattr(srllib, name)] == []
