"""`.github/byline.yml`, as people really write it."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.repo_config import RepoConfig
from bot.repo_config_reader import ConfigError, parse_config

ROOT = Path(__file__).parents[1]
CLEAN = "timezone: Asia/Kolkata\nexclude:\n  - samples/\nquality: off\nsummary: no\n"
EXPECTED = RepoConfig(timezone="Asia/Kolkata", exclude=("samples/",), quality="off", summary=False)
BOMB = "a: &a [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"{new}: &{new} [{', '.join([f'*{old}'] * 9)}]\n"
    for old, new in zip("abcdefghij", "bcdefghijk", strict=True)
)
PIECES = [
    *RepoConfig.__struct_fields__,
    *(": ", ":", "\n", "\n  ", "- ", "[", "]", "{", "}", ", ", "&a ", "*a", "!x ", "? ", "|", "#"),
    *(
        '"',
        "'",
        "\\x",
        "\\U0011aaaa",
        "\\ud800",
        "\t",
        "\0",
        "---\n",
        "%YAML 1.",
        "off",
        "UTC",
        "12",
    ),
]


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.encode("utf-16-le"),
        ("# Café\n---\n" + CLEAN + "---\n").encode("cp1252"),
        CLEAN.replace("\n  - samples/", " “samples/”").replace(": ", ":\u00a0").encode(),
        b"Timezone: asia/kolkata\nexclude: samples/\nquality: false\nsummary: OFF\nbots:\n",
    ],
)
def test_every_way_of_saving_reads_alike(data):
    assert parse_config(data) == EXPECTED


@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbf", b"# nothing yet\n", b"---\n", b"{}"])
def test_an_empty_file_is_the_defaults(data):
    assert parse_config(data) == RepoConfig()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "quality: self\nexlude: x\n",
            "line 2: 'exlude' is not a setting. Did you mean 'exclude'?",
        ),
        ("timezone: Kolkata", "line 1: 'Kolkata' is not a time zone. Did you mean Asia/Kolkata?"),
        ("timezone: ../../etc/passwd", "is not a time zone"),
        ("\npublish: gists", "line 2: publish is one of comment, gist, both; not 'gists'."),
        ("exclude:\n\t- a\n", "line 2: YAML allows no tab here."),
        ("exclude:\n  - *.csv\n", "line 2: a value that starts with * or @ needs quotes"),
        ("hidden:\n  - @jo\n", "line 2: a value that starts with * or @ needs quotes"),
        ("exclude:\n  - !vendor/\n", "line 2: a value that starts with ! needs quotes"),
        ("```yaml\nbots: a\n```\n", "line 1: YAML allows no backtick here."),
        ("bots: a\nbots: b\n", "line 2: bots is set twice."),
        ("timezone:UTC", "line 1: settings are written as `key: value`"),
        ("summary_issue: twelve", "line 1: summary_issue is the number of an issue"),
        ("keep_apart: jo@lumen.example", "line 1: keep_apart takes groups of two or more"),
        ("areas: backends/", "line 1: areas takes lines such as `Vulkan backend: "),
        ("areas:\n  A: a/\n  B:\n", "line 3: areas needs a name and a path"),
        ("areas:\n  gpu/: Graphics\n", "line 2: areas takes the name first"),
        ('areas:\n  A: [a/, "!a/b/"]\n', "line 2: areas takes no `!`"),
        ("aliases: jo", "line 1: aliases takes lines such as"),
        ("exclude: &a [*a]", "line 1: exclude takes plain text here"),
        ("bots: a\n---\nhidden: b\n", "line 3: a second YAML document"),
        ("#" * 65_537, "larger than the limit of 64 KiB"),
        (BOMB, "line 5: with its aliases the file has over 10,000 values."),
        ("bots: " + "[" * 5000, "nested more than 16 deep"),
    ],
    ids=lambda value: value[:24],
)
def test_a_wrong_file_names_the_line_and_the_cure(text, message):
    with pytest.raises(ConfigError, match=re.escape(message)):
        parse_config(text.encode())


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join).map(str.encode) | st.binary())
def test_any_file_gives_settings_or_a_printable_message(data):
    try:
        assert parse_config(data).zone is not None
    except ConfigError as error:
        assert str(error).isprintable()


def test_the_last_good_settings_stay_in_force_also_from_an_empty_cache(cli, repo):
    good = repo.commit("Add settings", {".github/byline.yaml": CLEAN, "samples/a.py": "x\n"})
    cli.summary(repo)
    repo.commit("Break them", {".github/byline.yaml": "timezon: UTC\n"})
    repo.commit("Break them again", {".github/byline.yaml": "#" * 70_000})
    summary = cli.summary(repo)
    assert (summary["timezone"], summary["totals"]["lines_excluded"]) == ("Asia/Kolkata", 1)
    assert summary["warnings"] == [
        ".github/byline.yaml: the file is larger than the limit of 64 KiB. "
        f"The settings of commit {good[:7]} stay in force."
    ]
    cli.empty_cache()
    assert cli.summary(repo) == summary


def test_settings_come_from_the_default_branch_not_the_work_tree(cli, repo):
    repo.commit("Add a part")
    repo.write({".github/byline.yml": CLEAN})
    assert cli.summary(repo)["timezone"] == "UTC"


def test_the_example_and_the_manual_list_every_setting():
    example = (ROOT / "config/byline.yml").read_text()
    assert tuple(re.findall(r"^(\w+):", example, re.MULTILINE)) == RepoConfig.__struct_fields__
    assert parse_config(example.encode()) == RepoConfig()
    assert parse_config(example.replace("\n  # ", "\n  ").encode()).summary_issue == 12
    manual = (ROOT / "docs/repository-settings.md").read_text()
    assert (
        tuple(re.findall(r"^\| `(\w+)` \|", manual, re.MULTILINE)) == RepoConfig.__struct_fields__
    )


@pytest.mark.parametrize("name", [".github/byline.YML", ".GitHub/Byline.yaml"])
def test_the_files_name_may_be_in_any_letter_case(cli, repo, name):
    repo.commit("Add a part")
    cli.summary(repo)
    repo.commit("Add settings", {name: CLEAN})
    summary = cli.summary(repo)
    assert (summary["timezone"], summary["warnings"]) == ("Asia/Kolkata", [])
    repo.commit("Break them", {name: "timezon: UTC"})
    assert cli.summary(repo)["timezone"] == "Asia/Kolkata"


@pytest.mark.parametrize(
    "name", ["byline.yml", ".byline.yaml", ".github/byline.yml.txt", "github/byline.yml"]
)
def test_a_misplaced_file_gives_a_warning(cli, repo, name):
    repo.commit("Add a workflow", {".github/workflows/byline.yml": "on: push"})
    assert cli.summary(repo)["warnings"] == []
    repo.commit("Add settings", {name: CLEAN})
    expected = f"{name} is not read. The settings belong in .github/byline.yml."
    assert cli.summary(repo)["warnings"] == [expected]


def test_a_second_file_gives_a_warning(cli, repo):
    repo.commit("Add settings", {".github/byline.yml": CLEAN, ".github/byline.yaml": "bots: a"})
    [warning] = cli.summary(repo)["warnings"]
    assert warning.startswith(".github/byline.yaml is not read.")


@pytest.mark.parametrize(
    ("written", "values"),
    [
        ('["Sean O’Brien"]', ["Sean O’Brien"]),
        ("[“Sean O’Brien”, ‘Jo D’Arcy’, “Al O'Neil”]", ["Sean O’Brien", "Jo D’Arcy", "Al O'Neil"]),
        ('["Rob “Bob”, Jr"]', ["Rob “Bob”, Jr"]),
        ("'Rob ‘Bob’'", ["Rob ‘Bob’"]),
        ("\n  - Rob “Bob” Lee\n  - “Doe, Jo: #1” # why", ["Rob “Bob” Lee", "Doe, Jo: #1"]),
        ('[“@jo", "@al”, „Weiß“]', ["@jo", "@al", "Weiß"]),
        ("’t Hooft", ["’t Hooft"]),
        ("علی\u200cرضا", ["علی\u200cرضا"]),
    ],
)
def test_quotes_around_a_value_go_and_those_inside_it_stay(written, values):
    assert list(parse_config(f"hidden: {written}\n".encode()).hidden) == values


@pytest.mark.parametrize(
    ("written", "folder"),
    [
        ("it’s", "it’s"),
        ("it’s", "it's"),
        ("it's", "it’s"),
        *[(x, x) for x in ("a  b", "資\u3000料")],
    ],
)
def test_a_folder_is_excluded_whatever_its_quotes_and_spaces(cli, repo, written, folder):
    repo.commit("Add", {".github/byline.yml": f'exclude: ["{written}/"]', f"{folder}/a.py": "x\n"})
    assert cli.summary(repo)["totals"]["lines_excluded"] == 1


@pytest.mark.parametrize("written", ["O’Brien", "O'Brien"])
@pytest.mark.parametrize("real", ["O’Brien", "O'Brien"])
def test_a_name_is_hidden_whichever_apostrophe_it_has(cli, repo, written, real):
    repo.commit("Add a part", author=f"Sean {real} <sean@lumen.example>")
    repo.commit("Add settings", {".github/byline.yml": f'hidden: ["Sean {written}"]'})
    assert "Brien" not in cli.output("summary", repo, "--all", "--format", "json")
