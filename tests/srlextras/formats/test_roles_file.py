import pandas as pd
import pytest
from samples import FIXTURES, clauses, written

from srlextras.formats.roles import read_roles, write_roles
from srllib import SrllibError, read_corpus

pytestmark = pytest.mark.usefixtures("empty_cache")
CASES = FIXTURES / "cases"


@pytest.fixture
def corpus(write):
    return read_corpus(write(written(list(clauses(0, 30)), "up-en")))


@pytest.fixture
def roles(corpus):
    names = [["007", "NA", "=A1", "a,b"][i % 4] for i in range(len(corpus))]
    return corpus.arguments.assign(role=names, probability=1 / 3)


@pytest.mark.parametrize("suffix", ["tsv", "csv", "parquet", "jsonl", "csv.gz", "txt"])
def test_what_is_written_is_read_back(suffix, corpus, roles, tmp_path):
    write_roles(corpus, roles, path := tmp_path / f"roles.{suffix}")
    assert list(read_roles(corpus, path)["role"]) == list(roles["role"])


def test_pandas_reads_the_csv_with_its_defaults(corpus, roles, tmp_path):
    write_roles(corpus, roles, tmp_path / "roles.csv")
    table = pd.read_csv(tmp_path / "roles.csv")
    assert list(table.columns[-5:]) == ["probability", "gold", "start", "end", "text"]
    assert len(table) == len(corpus) and (table["start"] == table["argument"]).all()


@pytest.mark.parametrize(
    "saving", [{"sep": "\t"}, {"sep": "\t", "quoting": 1}, {"sep": ";", "encoding": "utf-8-sig"}]
)
def test_a_table_as_other_tools_save_it(saving, corpus, roles, tmp_path):
    roles[::-1].rename(columns=str.title).to_csv(tmp_path / "roles.csv", **saving)
    assert list(read_roles(corpus, tmp_path / "roles.csv")["role"]) == list(roles["role"])


def test_a_row_for_no_argument_is_placed_or_left_out(corpus, roles, tmp_path):
    verb = roles[:1].assign(argument=2, role="V")
    pd.concat([verb, roles]).to_csv(path := tmp_path / "roles.csv")
    with pytest.raises(SrllibError, match="line 2: this row names no argument"):
        read_roles(corpus, path)
    assert list(read_roles(corpus, path, skip_bad=True)["role"]) == list(roles["role"])


@pytest.mark.parametrize("options", [[], ["--skip-bad"]])
@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("short-rows.tsv", "line 2: this row has 7 cells where the header has 9"),
        ("two-role-columns.tsv", "['role', 'Role']"),
        ("other-file.tsv", "another word"),
    ],
)
def test_a_broken_answer_gets_no_score(name, cause, options, cli, caplog):
    status, out, error = cli(
        "score", CASES / "corpora/good.conllu", CASES / "scores" / name, *options
    )
    assert (status, out) == (2, "") and cause in error + caplog.text
