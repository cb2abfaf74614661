"""Events: the model, the table and `srllib tag`. A tiny tagger gives the frames."""

import copy
import io
import json
import runpy
import sys

import numpy as np
import pandas as pd
import pytest
from samples import FIXTURES
from scipy import sparse

import srllib
from srlextras.events.network import Examples, Network
from srlextras.full import encoder
from srlextras.texts import batches
from srlextras.texts.event_scores import agreement, read_gold

# The scripts are not installed.
TRAINING = runpy.run_path(str(FIXTURES.parents[1] / "scripts/networks.py"))
CASES = FIXTURES / "cases/text"
ROLES = ["actor", "undergoer", "recipient", "time", "place"]
COLUMNS = ["document", "sentence", "verb", "verb_start", "verb_end", "frame", "probability"]
COLUMNS += [f"{role}{end}" for role in ROLES for end in ("", "_start", "_end")]
COLUMNS += ["negated", "modal", "verb_status", "verb_governor", "verb_particle"]
COLUMNS += ["actor_head", "undergoer_head", "oblique", "actor_heads", "undergoer_heads"]


@pytest.fixture(scope="module")
def model(full_tagger, tmp_path_factory):
    full_tagger.save(path := tmp_path_factory.mktemp("events") / "model")
    return path


def event(text, verb, tagger):
    return srllib.tag(text, tagger).events().set_index("verb").loc[verb]


@pytest.mark.parametrize(
    ("text", "verb", "actor", "undergoer"),
    [
        ("The farm was sold by the miller.", "sell", "the miller", "The farm"),
        ("The council refused to sign the treaty.", "sign", "The council", "the treaty"),
        ("The board persuaded the director to sign it.", "sign", "the director", "it"),
        ("The board promised the director to sign it.", "sign", "The board", "it"),
        ("The woman who founded the company retired.", "found", "The woman", "the company"),
        ("He opposed the bill, which the senate had passed.", "pass", "the senate", "the bill"),
        ("The car stolen by the thief was red.", "steal", "the thief", "The car"),
        ("The boy threw a stone and broke the window.", "break", "The boy", "the window"),
        ("The firm buys and sells houses.", "buy", "The firm", "houses"),
        ("The senator, a former judge, praised the bill.", "praise", "The senator", "the bill"),
        ("The board turned the offer down.", "turn", "The board", "the offer"),
        ("She bought a “café”.", "buy", "She", "a “café”"),
        ("The company ﬁred the driver.", "fire", "The company", "the driver"),
        ("Lost keys were searched for.", "search", "", "Lost keys"),
        ("The company closed its factory.", "close", "The company", "its factory"),
        ("The council fined the company.", "fine", "The council", "the company"),
        ("The window broke.", "break", "", "The window"),
    ],
)
def test_actor_and_undergoer(text, verb, actor, undergoer, full_tagger):
    found = event(text, verb, full_tagger)[["actor", "undergoer"]]
    assert found.fillna("").tolist() == [actor, undergoer]


def test_the_other_roles(full_tagger):
    found = event("In Leeds, the miller sold the farm to his son on Monday.", "sell", full_tagger)
    assert found[ROLES].tolist() == ["the miller", "the farm", "his son", "on Monday", "In Leeds"]


@pytest.mark.parametrize(
    ("text", "verb", "negated", "modal"),
    [
        ("They won’t repair the roof.", "repair", True, "will"),
        ("It might have been approved.", "approve", False, "might"),
        ("He will not buy or sell the farm.", "sell", True, "will"),
        ("He did not attack the town but surrounded it.", "surround", False, ""),
        ("She neither confirmed nor denied it.", "deny", True, ""),
        ("They not only occupied the library but also blocked it.", "occupy", False, ""),
        ("The company no longer makes cars.", "make", True, ""),
        ("He left without paying the bill.", "pay", True, ""),
        ("She'd never met the leader.", "meet", True, ""),
    ],
)
def test_negation_and_modals(text, verb, negated, modal, full_tagger):
    assert event(text, verb, full_tagger)[["negated", "modal"]].fillna("").tolist() == [
        negated,
        modal,
    ]


def test_a_frame_keeps_its_columns_and_types(full_tagger, caplog):
    table = pd.DataFrame(
        {
            "time": pd.to_datetime(["2020-01-02", None, "2020-01-04"]),
            "start": pd.Categorical(["a", "b", "a"]),
            "body": ["🎂 Hello.  She baked\r\nthe cake.", None, "The bank repossessed the car."],
        },
        index=pd.Index(["007", "008", "009"], name="id"),
    )
    tagged = srllib.tag(table, full_tagger, text_column="body")
    events = tagged.events()
    assert list(events) == ["id", "input_time", "start", "body", *COLUMNS]
    assert "time is input_time" in caplog.text
    own = table.reset_index().iloc[[0, 2]].reset_index(drop=True)
    pd.testing.assert_frame_equal(events.iloc[:, :4].set_axis(own.columns, axis=1), own)
    assert events["frame"].fillna("").tolist() == ["Baking", ""]
    for row in events.itertuples():
        assert row.body[row.undergoer_start : row.undergoer_end] == row.undergoer
        assert row.body[row.verb_start : row.verb_end] in tagged[row.sentence].text
    assert set(tagged.to_pandas()["id"]) == {"007"}
    assert "body" not in tagged.events(text=False)
    assert list(srllib.tag([], full_tagger).events()) == COLUMNS


@pytest.mark.parametrize("suffix", ["csv", "tsv", "parquet", "jsonl"])
def test_the_command_writes_what_python_gives(suffix, model, cli, tmp_path):
    events, out = tmp_path / f"events.{suffix}", tmp_path / f"out.{suffix}"
    status = cli("tag", CASES / "table.csv", "--load", model, "--events", events, "--out", out)
    assert status[:2] == (0, "")
    read = {
        "csv": lambda path: pd.read_csv(path, dtype={"id": str}),
        "tsv": lambda path: pd.read_csv(path, dtype={"id": str}, sep="\t"),
        "parquet": pd.read_parquet,
        "jsonl": lambda path: pd.read_json(path, lines=True, dtype=False),
    }[suffix]
    table, expected = read(events), srllib.tag(CASES / "table.csv", model).events()
    assert list(table) == ["id", "date", "text", *COLUMNS]
    assert table["id"].tolist() == ["007", "007", "009"] and "id" in read(out)
    columns = ["document", "sentence", "verb", "actor", "undergoer", "actor_end", "negated"]
    for column in [*columns, "verb_status", "actor_head", "undergoer_head"]:
        assert table[column].tolist() == expected[column].tolist()


def test_offsets_count_in_the_file_and_a_pipe_loses_nothing(model, cli, monkeypatch):
    text = "Café.\r\n\r\n" + "The miller\r\nsold the farm. " * 200
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    events = pd.read_csv(io.StringIO(cli("tag", "-", "--load", model, "--events", "-")[1]))
    assert events["sentence"].tolist() == list(range(1, 201))
    assert {text[e.actor_start : e.actor_end] for e in events.itertuples()} == {"The miller"}


def test_the_shipped_model_on_the_cases():
    events = srllib.tag(CASES / "clauses.txt").events().set_index("verb")
    verbs = ["approve", "turn", "search", "come", "throw", "break", "repossess", "tackle"]
    assert events.loc[verbs, "negated"].tolist() == [True] + [False] * 7
    assert events.loc[["throw", "break"], "frame"].notna().all()
    elements = srllib.tag(CASES / "lines.txt", split="lines").to_pandas()
    assert elements["sentence"].nunique() == 4
    assert elements.query("role == 'Seller'")["text"].tolist() == ["Miller"]
    assert srllib.tag(CASES / "quotes.txt").events()["frame"][0] == "Departing"


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_own_columns_with_the_names_of_ours_are_kept(suffix, model, cli, write, tmp_path):
    path = write("verb_status,oblique,text\nmine,also,She drove to the clinic.\n", "a.csv")
    out = tmp_path / f"{{}}.{suffix}"
    assert cli("tag", path, "--load", model, "--events", out)[0] == 0
    row = getattr(pd, f"read_{suffix}")(out).iloc[0]
    assert row[["input_verb_status", "input_oblique"]].tolist() == ["mine", "also"]
    assert row[["verb_status", "oblique"]].tolist() == ["asserted", "to the clinic"]


def test_a_formula_stays_text(model, cli, write):
    path = write("note,text\n=1+1,She sold it.\n", "a.csv")
    assert "\n'=1+1," in cli("tag", path, "--load", model, "--events", "-")[1]


def test_a_failure_changes_no_output_and_no_input_is_replaced(model, cli, write, tmp_path):
    path = write("id,text\n" + "1,She sold it.\n" * 2 + "2,Well, no.\n", "in/a.csv")
    events, out = write("old", "events.csv"), write("old", "out.jsonl")
    assert cli("tag", path, "--load", model, "--events", events, "--out", out, "--force")[0] == 2
    assert events.read_text() == out.read_text() == "old"
    assert "overwrite an input" in cli("tag", path.parent, "--load", model, "--events", path)[2]


def test_a_skipped_line_shifts_no_ordinal(model, cli, write):
    path = write('{"text": null}\n{"text": "She baked the pie."}\n', "a.jsonl")
    assert cli("tag", path, "--load", model, "--skip-bad", "--senseval", "-")[1][:9] == "Baking.2 "


def test_conllu_is_tagged_by_its_sentences(model, cli, write):
    rows = [f"{n}\t{word}" + "\t_" * 8 for n, word in enumerate(["She", "baked", "the", "pie"], 1)]
    line = json.loads(cli("tag", write("\n".join(rows), "a.conllu"), "--load", model)[1])
    assert (line["text"], line["frames"][0]["frame"]) == ("She baked the pie", "Baking")


def test_batches_and_workers_change_nothing(full_tagger, write, monkeypatch):
    rows = "".join(f"{n},She baked {n} cakes. He sold them.\n" for n in range(40))
    path = write("id,text\n" + rows, "a.csv")
    whole = srllib.tag(path, full_tagger).events()
    monkeypatch.setattr(batches, "SENTENCE_CHARACTERS", 1)
    monkeypatch.setattr(batches, "BYTES_WORTH_PROCESSES", 0)
    spread = copy.copy(full_tagger)
    spread.jobs = 2
    pd.testing.assert_frame_equal(srllib.tag(path, spread).events(), whole)


def test_the_scorer_on_a_worked_example(write):
    words = [("Kim", "ARG0"), ("sold", "V"), ("it", "ARG1"), ("today", "ARGM-TMP")]
    rows = [
        f"{n}\t{word}\t{word}\t{'VERB' if role == 'V' else 'X'}\t_\t_\t0\tdep\t_\t_\t"
        f"{'sell.01' if role == 'V' else '_'}\t{role}\n"
        for n, (word, role) in enumerate(words, 1)
    ]
    gold = read_gold(write(("# text = Kim sold it today\n" + "".join(rows) + "\n") * 2))
    # The second sentence has no event, and this undergoer swallows the time.
    found = {"document": 0, "verb_start": 4, "actor": "Kim", "actor_start": 0, "actor_end": 3}
    found |= {"undergoer": "it today", "undergoer_start": 9, "undergoer_end": 17}
    scores = agreement(gold, pd.DataFrame([found]))
    assert scores.tolist() == pytest.approx([2, 50, 50, 25, 100 / 3])


@pytest.mark.parametrize("has_vectors", [True, False])
def test_the_gradient_equals_a_numerical_one(has_vectors):
    random = np.random.default_rng(0)
    shapes = [(6, 4), (3, 4), (4,), (4, 2)]
    network = Network(np.arange(6), *(random.normal(size=shape) for shape in shapes))
    indicators = sparse.csr_array(random.integers(2, size=(5, 6)) * 1.0)
    vectors = random.normal(size=(5, 3)) if has_vectors else None
    gold, bounds = np.eye(5, 2, dtype=bool), np.array([0, 3, 5])

    def loss():
        scores = network.hidden(indicators, network.embeddings, vectors) @ network.output
        totals = [1 + np.exp(group).sum(axis=0) for group in (scores[:3], scores[3:])]
        return np.log(totals).sum() - scores[gold].sum()

    used, kept = np.arange(6), np.ones((5, 4))
    found = TRAINING["gradients"](network, indicators, used, vectors, bounds, gold, kept)
    for name, gradient in found.items():
        before, direction = loss(), random.normal(size=gradient.shape)
        getattr(network, name)[...] += 1e-7 * direction
        assert (loss() - before) / 1e-7 == pytest.approx((gradient * direction).sum(), rel=1e-3)


def test_a_network_learns_what_no_linear_model_can():
    features = np.random.default_rng(0).integers(2, size=(3000, 2)) + np.array([0, 2])
    gold = features.sum(axis=1, keepdims=True) == 3
    tokens, vectors = np.zeros((3000, 1), int), np.zeros((1, 2), np.int8)
    examples = Examples(features, tokens, np.arange(3001), vectors)
    fitted = TRAINING["fit_network"](examples, gold, 16, 6)
    network = Network.restore(TRAINING["network_parts"](fitted, "a"), "a")
    assert ((network.probabilities(examples) > 0.5) == gold).all()


def test_without_frames_no_encoder_is_fetched(full_tagger, cli, write, tmp_path, monkeypatch):
    texts = ["She baked the pie on Monday.", "The union did not call off the strike."]
    wanted = srllib.tag(texts, full_tagger).events().drop(columns=["frame", "probability"])
    encoder.encoder_files.cache_clear()
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    tagged = srllib.tag(texts, frames=False)
    assert [sentence.frames for sentence in tagged] == [None, None]
    assert tagged.events().dropna(axis=1, how="all").equals(wanted.dropna(axis=1, how="all"))

    table, out = write("text\n" + "\n".join(texts), "texts.csv"), tmp_path / "events.csv"
    assert cli("tag", table, "--events", out, "--no-frames") == (0, "", "")
    assert pd.read_csv(out)["undergoer"].tolist() == ["the pie", "the strike"]


@pytest.mark.parametrize("flags", [[], ["--events", "a.csv", "--out", "b.jsonl"]])
def test_frames_cannot_be_written_without_frames(flags, cli, write):
    status, _, errors = cli("tag", write("She left."), "--no-frames", *flags)
    assert status and "has no use" in errors


@pytest.mark.parametrize("frames", [["--no-frames"], []])
def test_events_alone_are_the_same_in_workers(frames, model, cli, write, tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "BYTES_WORTH_PROCESSES", 0)
    text, flags = write("She baked the pie. He left."), frames or ["--load", model]
    for jobs in (1, 2):
        assert (
            cli("tag", text, "--events", tmp_path / f"{jobs}.csv", "--jobs", jobs, *flags)[0] == 0
        )
    assert (tmp_path / "1.csv").read_text() == (tmp_path / "2.csv").read_text()


def test_the_table_is_the_same_with_elements_and_without(model, cli, write, tmp_path):
    asked = "tag", write("She baked the pie. He left."), "--load", model, "--events"
    cli(*asked, tmp_path / "alone.csv")
    cli(*asked, tmp_path / "both.csv", "--out", tmp_path / "frames.jsonl")
    assert "Baking" in (tmp_path / "alone.csv").read_text() == (tmp_path / "both.csv").read_text()
