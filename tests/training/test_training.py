import gzip
import json

import pytest

from bot.analysis.facts import FileChange, Kind
from bot.analysis.kinds.classify import classify
from bot.analysis.kinds.model import WEIGHTS_FILE, Weights
from bot.errors import InputError
from tests.support.repos import Repo, lines
from training import examples
from training.examples import Example, declared_examples, file_examples, natural_examples
from training.fit import fit
from training.scores import accuracy, interval, macro_f1
from training.sources import Source, Split, labels, sources


def test_no_repository_is_in_two_splits():
    listed = [source.repository for split in Split for source in sources(split)]
    assert len(listed) == len(set(listed))
    for split in Split:
        assert labels(split).keys() <= {source.repository for source in sources(split)}


def test_every_training_repository_is_credited_beside_the_weights_and_no_other():
    credits = WEIGHTS_FILE.with_name("CREDITS.md").read_text(encoding="utf-8")
    for split in Split:
        for source in sources(split):
            assert (source.repository in credits) == (split is Split.TRAIN), source.repository


def test_examples_come_from_clones_without_the_marks_that_give_the_label_away(
    tmp_path, monkeypatch
):
    repo = Repo(tmp_path / "lumen" / "app")
    plain = repo.commit("Keep blank lines", {"parser.py": lines(2)})
    repo.commit("chore: bump", author="renovate[bot] <bot@lumen.example>")
    tip = repo.commit("feat(io): export\n\n* feat: export\n* tidy", {"export.py": lines(3)})
    repo.commit("fix: after the pinned tip")
    source = Source("lumen/app", "MIT", Split.TEST, 10, tip)
    monkeypatch.setattr(examples, "sources", lambda split: [source])
    monkeypatch.setattr(examples, "labels", lambda split: {"lumen/app": {plain[:12]: Kind.FIX}})
    clones = str(tmp_path / "{owner}" / "{name}")

    export = (FileChange("export.py", 3, 0, "A", content=""),)
    assert list(declared_examples(clones, Split.TEST)) == [
        Example("lumen/app", "export", "* export\n* tidy", export, Kind.FEATURE)
    ]
    assert list(natural_examples(clones, Split.TEST)) == [
        Example(
            "lumen/app",
            "Keep blank lines",
            "",
            (FileChange("parser.py", 2, 0, "A", content=""),),
            "fix",
        )
    ]
    monkeypatch.setattr(examples, "labels", lambda split: {"lumen/app": {"0" * 12: Kind.FIX}})
    with pytest.raises(InputError, match="lumen/app lacks a commit"):
        list(natural_examples(clones, Split.TEST))


def test_rows_come_from_a_file_and_a_bad_one_is_named(tmp_path):
    path = tmp_path / "rows.jsonl.gz"
    row = {"repo": "lumen/app", "message": "export\n\nRows too.", "label": "feat"}
    path.write_bytes(gzip.compress(json.dumps(row).encode()))
    assert list(file_examples(path)) == [
        Example("lumen/app", "export", "Rows too.", (), Kind.FEATURE)
    ]
    path.write_bytes(gzip.compress(json.dumps(row | {"label": "nice"}).encode()))
    with pytest.raises(InputError, match="'nice'"):
        list(file_examples(path))
    path.write_text("plain")
    with pytest.raises(InputError, match="not gzipped"):
        list(file_examples(path))


def test_scores():
    outcomes = [("fix", "fix")] * 30 + [("fix", "other")] * 10 + [("other", "other")] * 60
    assert accuracy(outcomes) == 0.9
    assert macro_f1(outcomes) == pytest.approx((60 / 70 + 120 / 130) / 2)
    assert interval(outcomes, accuracy) == pytest.approx((0.84, 0.96), abs=0.015)


def test_fitted_weights_teach_the_classifier_new_words_but_not_one_repositorys_own():
    lessons = {"Zorble it": Kind.FIX, "Quux it": Kind.FEATURE, "Blick it": Kind.DOCS}
    natural = [
        Example(f"lumen/app{number}", subject, "", (), kind)
        for number in range(30)
        for subject, kind in lessons.items()
    ]
    declared = [Example("lumen/app0", "Jargon", "", (), Kind.FIX)] * 5
    weights = Weights.decode(fit(natural, declared).encode())
    assert {subject: classify(subject, "", [], weights) for subject in lessons} == lessons
    assert "jargon" not in weights.groups["wording"]
