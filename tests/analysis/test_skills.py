import re

import pytest
from msgspec.structs import replace

from bot.analysis.facts import FileChange
from bot.analysis.skills.evidence import evidence_in
from bot.analysis.skills.vocabulary import vocabulary
from tests.support.made_up import change, profile_of


def skills(*changes):
    return {one.skill for one in evidence_in(changes)}


def test_each_skill_has_one_name_and_a_way_to_earn_it():
    entries = vocabulary().entries
    spellings = [re.sub(r"\W", "", name.casefold()) for name in entries]
    assert len(set(spellings)) == len(spellings)
    implied = {entry.field for entry in entries.values() if entry.field}
    assert {vocabulary().categories[name] for name in implied} == {"field"}
    for name, entry in entries.items():
        signs = entry.imports + entry.files + entry.folders + entry.words + entry.roles
        assert signs or name in implied, name


@pytest.mark.parametrize(
    ("path", "imports", "earned"),
    [
        ("app/view.ts", ["js:react"], {"React", "Front-end development"}),
        ("train.py", ["py:sklearn/svm"], {"scikit-learn", "Machine learning"}),
        ("Home.swift", ["swift:uikit"], {"UIKit", "Mobile development"}),
        ("requirements.txt", ["+py:pandas"], {"pandas", "Data analysis"}),
        ("kernels/add.cu", [], {"CUDA", "GPU programming"}),
        ("deploy/main.tf", [], {"Terraform", "Cloud infrastructure"}),
        (".github/workflows/ci.yml", [], {"GitHub Actions", "Continuous integration"}),
        ("tests/test_a.py", ["py:pytest"], {"pytest", "Testing"}),
    ],
)
def test_what_was_touched_earns_a_skill(path, imports, earned):
    assert earned <= skills(change("Some work", files=[path], imports=imports))


def test_one_stray_word_earns_none():
    assert skills(change("Mention Kubernetes, CUDA and quantization", files=["core.py"])) == set()
    assert skills(change("Rename a flag", files=["quantize/flags.py"])) == set()


def test_a_word_in_a_path_counts_with_the_subject_or_with_more_commits():
    assert skills(change("Add a GPTQ pass", files=["quantize/run.py"])) == {"Quantization"}
    several = [change("Rename a flag", files=["quantize/flags.py"]) for _ in range(3)]
    assert skills(*several) == {"Quantization"}


def test_raising_a_version_or_deleting_a_file_earns_none():
    bump = change("Bump Vue", files=["package.json"], imports=["+js:vue"])
    bump = replace(bump, files=(FileChange("package.json", 1, 1),))
    removal = replace(change("Drop the image"), files=(FileChange("Dockerfile", 0, 30, "D"),))
    assert not {"Vue", "Docker"} & skills(bump, removal)


def test_a_long_history_needs_more_than_one_commit():
    once = change("Draw a chart", imports=["py:matplotlib"])
    assert "Matplotlib" in skills(once)
    assert "Matplotlib" not in skills(once, *(change("Other work") for _ in range(200)))


def test_a_profile_names_each_skill_once_with_its_commits():
    first, second = (change(f"Add layer {n}", imports=["py:torch/nn"], lines=200) for n in (1, 2))
    profile = profile_of(first, second, change("Fix a script", files=["run.sh"], lines=1))
    assert [skill.name for skill in profile.skills] == ["Python", "PyTorch", "Machine learning"]
    assert {ref.sha for ref in profile.skills[1].evidence} == {first.sha, second.sha}
