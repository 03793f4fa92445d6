"""A hidden person's name and words, where only somebody else's work carries them."""

import pytest

from tests.support.repos import ANN, MIRA, lines
from tests.support.scenes import ever_held, ever_said, only

PAGE = "/r/lumen/engine"
SAM = "Sam Reyes <sam@laptop.example>"


def on_pages(scene, *paths):
    ends = ("", "?format=json", "/commits")
    answers = [scene.byline.client.get(path + end) for path in paths for end in ends]
    assert {answer.status_code for answer in answers} == {200}
    return "\n".join(answer.text for answer in answers).lower()


def test_someone_who_only_reviewed_is_masked_in_a_profile(scene, engine):
    rita = scene.github.user("rita-vale")
    pull = engine.hub.open_pull(scene.mira, "Add the undo that @rita-vale asked for")
    pull.review(rita)
    engine.merge(scene.mira, pull.title, pull=pull)
    assert "@rita-vale" in only(pull.bot_comments).body
    engine.ask(rita, "/profile hide")
    assert "rita-vale" not in ever_said(only(pull.bot_comments))
    assert "rita-vale" not in on_pages(scene, PAGE, f"{PAGE}/people/mira")


def test_a_profile_masks_them_in_the_titles_of_its_other_repositories(scene):
    engine = scene.engine()
    scene.install(engine, scene.side_project("lumen/site", "Add the theme that Jo Doe drew"))
    pull = engine.ask(scene.mira)
    assert "that Jo Doe drew" in only(pull.bot_comments).body
    engine.ask(scene.jo, "/profile hide")
    assert "Jo Doe" not in ever_said(only(pull.bot_comments))


def test_the_title_of_their_pull_request_does_not_head_others_commits(scene, engine):
    pull = engine.hub.open_pull(scene.jo, "Add a zebra exporter")
    engine.commit("Add the writer", {"writer.py": lines(40, "#")}, author=SAM)
    engine.commit("Add the flags", {"flags.py": lines(10, "#")}, author=SAM)
    pull.merge(commits=2)
    scene.run()
    scene.go_to("2025-05-02")
    assert "zebra" in engine.summaries[-1].body
    totals = scene.byline.client.get(f"{PAGE}?format=json").json["totals"]
    engine.ask(scene.jo, "/profile hide")
    assert not [each for each in engine.hub.bot_comments if "zebra" in ever_said(each)]
    assert "zebra" not in on_pages(scene, PAGE)
    assert scene.byline.client.get(f"{PAGE}?format=json").json["totals"] == totals


@pytest.mark.parametrize("verb", ["Revert", "Reland"])
def test_a_comment_that_quoted_their_undone_work_is_taken_back(scene, engine, verb):
    sha = engine.commit("Add a zebra exporter", {"export.py": lines(40, "#")}, author=ANN)
    reverting = f'Revert "Add a zebra exporter"\n\nThis reverts commit {sha}.'
    engine.commit(reverting, {"a.py": "a"}, author=MIRA if verb == "Revert" else SAM)
    if verb == "Reland":
        engine.commit('Reland "Add a zebra exporter"', {"b.py": lines(40, "#")})
    engine.hub.push()
    pull = engine.ask(scene.mira)
    assert "zebra" in only(pull.bot_comments).body
    engine.ask(scene.ann, "/profile hide")
    assert "zebra" not in ever_said(only(pull.bot_comments))


def test_a_comment_that_cited_their_revert_is_taken_back(scene, engine):
    sha = engine.commit("Add an exporter", {"export.py": lines(40, "#")})
    revert = engine.push(f'Revert "Add an exporter"\n\nThis reverts commit {sha}.', author=ANN)
    pull = engine.ask(scene.mira)
    assert revert in only(pull.bot_comments).body
    engine.ask(scene.ann, "/profile hide")
    assert revert not in ever_said(only(pull.bot_comments))


def test_a_comment_that_showed_their_mailbox_is_taken_back(scene, engine):
    kit = scene.github.user("kit-lane", emails=["quartermaster@lumen.example"])
    engine.commit("Add a guide", author="Kit Lane <quartermaster@lumen.example>")
    engine.push("Add alerts for quartermaster@lumen.example")
    pull = engine.ask(scene.mira)
    assert "quartermaster@" in only(pull.bot_comments).body
    engine.ask(kit, "/profile hide")
    assert "quartermaster" not in ever_said(only(pull.bot_comments))


def test_a_gist_that_named_them_only_in_its_json_is_taken_back(scene):
    scene.give_gist_token()
    engine = scene.engine()
    engine.repo.commit("Add a guide", author="Ann Quill <ann@harbor.example>", date="2025-01-05")
    for name in ("lexer", "linker", "pager", "router", "sorter", "mixer", "tuner"):
        engine.repo.commit(f"feat: add a {name}", {f"{name}.py": lines(200)}, date="2025-03-07")
    engine.repo.commit(
        "feat: add a zebra exporter\n\nThis lets users keep the striped reports that Quill drew.",
        {"export.py": lines(90)},
        date="2025-03-08",
    )
    engine.hub.set_issues(False)
    scene.install(engine)
    files = only(scene.gists).files
    assert ("Quill" in str(files["byline.md"]), "Quill" in str(files["summary.json"])) == (0, 1)
    engine.ask(scene.ann, "/profile hide")
    assert "Quill" not in ever_held(only(scene.gists))


def test_a_warning_does_not_name_them_by_a_folder(scene, engine):
    files = {f"contrib/okafor/part{number}.py": lines(200, "#") for number in range(120)}
    engine.push("Add the samples", files, author=ANN)
    assert "okafor" in str(scene.byline.client.get(f"{PAGE}?format=json").json["warnings"])
    engine.ask(scene.mira, "/profile hide")
    warnings = str(scene.byline.client.get(f"{PAGE}?format=json").json["warnings"])
    assert ("Bulk additions" in warnings, "okafor" in warnings) == (True, False)


def test_quality_evidence_does_not_quote_their_relanded_work(scene, engine):
    def evidence():
        quality = scene.byline.client.get(f"{PAGE}/people/mira?format=json").json["quality"]
        return [entry["note"] for entry in quality["correctness"]["evidence"]]

    sha = engine.commit("Add a zebra exporter", {"export.py": lines(40, "#")}, author=ANN)
    for message, author, size in (
        ('Revert "Add a zebra exporter"\n\nThis reverts commit {}.', SAM, 1),
        ('Reland "Add a zebra exporter"', MIRA, 40),
        ("Revert the reland\n\nThis reverts commit {}.", SAM, 1),
    ):
        scene.byline.advance(60)
        sha = engine.commit(message.format(sha), {"export.py": lines(size, "#")}, author=author)
    scene.go_to("2025-08-10")
    engine.push("Add a pager", author=SAM)
    engine.ask(scene.mira, "/profile quality")
    assert "zebra" in str(evidence())
    engine.ask(scene.ann, "/profile hide")
    assert "“Reapply an earlier change”: reverted" in evidence()
