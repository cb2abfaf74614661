"""ROLES.tsv: a row for each argument, in plain tab-separated text with no quoting."""

from collections import defaultdict

import pandas as pd

from srllib.core.errors import Skipped, SrllibError, log
from srllib.core.files import StrPath, read_lines, write_text
from srllib.corpus.propbank.corpus import Corpus
from srllib.corpus.propbank.finding import NameIndex

KEY = ["file", "sentence", "predicate", "argument"]
COLUMNS = [*KEY, "lemma", "word", "role", "probability", "gold"]


def write_roles(corpus: Corpus, roles: pd.DataFrame, path: StrPath) -> None:
    table = roles.assign(gold=corpus.gold, probability=roles["probability"].round(4))
    columns = [
        table[name].astype(str).str.replace(r"[\t\r\n]", " ", regex=True) for name in COLUMNS
    ]
    with write_text(path) as stream:
        stream.write("\t".join(COLUMNS) + "\n")
        rows = zip(*(column.tolist() for column in columns), strict=True)
        stream.writelines("\t".join(row) + "\n" for row in rows)


def read_roles(
    corpus: Corpus, path: StrPath, encoding: str = "utf-8", skip_bad: bool = False
) -> pd.DataFrame:
    """Any system's roles, in the corpus's order. Every argument must have one."""
    waiting = defaultdict(list)
    for row, key in enumerate(corpus.arguments[KEY].itertuples(index=False, name=None)):
        waiting[key].append(row)
    files = corpus.arguments["file"].unique().tolist()
    index, roles, skipped = NameIndex(files), [""] * len(corpus), Skipped(skip_bad)
    lines = ((n, _fields(line)) for n, line in read_lines(path, encoding) if line.strip())
    number, header = next(lines, (1, []))
    header = [name.lower() for name in header]
    if not {*KEY, "role"} <= set(header):
        advice = f"Start with a tab-separated header that has {', '.join(KEY)} and role."
        value = " ".join(header)
        raise SrllibError("expected a header", file=path, line=number, value=value, advice=advice)
    for number, fields in lines:
        cells = dict(zip(header, fields, strict=False))
        name, *numbers, role = (cells.get(column, "") for column in [*KEY, "role"])
        matches = files if len(files) == 1 else index.matches(name)
        sound = role and all(n.isdecimal() and len(n) < 10 for n in numbers) and len(matches) == 1
        rows = waiting.get((matches[0], *map(int, numbers))) if sound else None
        if rows and not any(fields[len(header) :]):
            roles[rows.pop(0)] = role
        else:
            problem = "this row names no argument of the corpus, repeats one, or has no role"
            advice = "Sentences and tokens count from 1; V, R- and C- arguments are left out."
            value = " ".join(fields)
            skipped.add(SrllibError(problem, file=path, line=number, value=value, advice=advice))
    for note in skipped.report():
        log.warning(note)
    if missing := [key for key, rows in waiting.items() for _ in rows]:
        problem = f"{len(missing):,} argument(s) have no row; the first ({', '.join(KEY)})"
        raise SrllibError(
            problem, file=path, value=missing[0], advice="Give every argument a role."
        )
    return corpus.arguments[KEY].assign(role=pd.Categorical(roles))


def _fields(line: str) -> list[str]:
    # Spreadsheets and R put quotes around fields. A bare " is a word, and opens nothing.
    fields = [field.strip() for field in line.split("\t")]
    return [
        f[1:-1].replace('""', '"') if len(f) > 1 and f[0] == f[-1] == '"' else f for f in fields
    ]
