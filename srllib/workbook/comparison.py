"""What differs between two runs of a study."""

from pathlib import Path
from typing import Any

from srllib.workbook.results import read_results

_ABSENT = "absent"


def differences(old: Path, new: Path, tolerance: float) -> tuple[list[str], list[str], int]:
    """The figures that differ, the inputs that differ, and how many figures there are."""
    runs = read_results(old), read_results(new)
    before, after = (_flat(run, "figures") for run in runs)
    figures = _changes(before, after, tolerance)
    causes = [f"version of {line}" for line in _changes(*(run["versions"] for run in runs))]
    for section, label in (("parameters", "parameter"), ("data", "data")):
        causes += [
            f"{label} {line}" for line in _changes(_flat(runs[0], section), _flat(runs[1], section))
        ]
    return figures, causes, len(before | after)


def _flat(run: dict[str, Any], section: str) -> dict[str, Any]:
    entries = run["notebooks"].items()
    return {
        f"{name} / {key}": value for name, own in entries for key, value in own[section].items()
    }


def _changes(before: dict[str, Any], after: dict[str, Any], tolerance: float = 0) -> list[str]:
    lines = []
    for name in before | after:
        a, b = before.get(name, _ABSENT), after.get(name, _ABSENT)
        numbers = isinstance(a, int | float) and isinstance(b, int | float)
        if not (abs(a - b) <= tolerance + 1e-12 if numbers else a == b):
            lines.append(f"{name}: {a} → {b}")
    return lines
