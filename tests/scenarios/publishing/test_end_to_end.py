"""From installation to the turn of a month, with real processes."""

from tests.support.repos import JO
from tests.support.scenes import Scene, commits_in, only


class ProcessScene(Scene):
    def run(self, **options):
        self.byline.settle(**options)


def main_job(scene):
    engine = scene.engine()
    scene.install(engine)
    march = only(engine.summaries)
    assert "March 2025" in march.body
    assert "query cache" in march.body
    assert engine.hub.bot_comments == [march]

    merged = engine.merge(scene.mira, "Add streaming output")
    compact = only(merged.bot_comments)
    assert "Mira Okafor" in compact.body
    assert commits_in(compact) == 3

    engine.push("Add colour themes")
    assert only(merged.bot_comments) is compact
    assert commits_in(compact) == 4

    pull = engine.hub.open_pull(scene.jo, "Speed up the lexer")
    command = scene.say(pull, scene.ann, "/profile")
    profile = only(pull.bot_comments)
    assert "Jo Doe" in profile.body
    assert commits_in(profile) == 1
    assert command.reactions == ["eyes", "rocket"]

    engine.push("Add a lexer benchmark", author=JO)
    scene.say(pull, scene.jo, "/profile")
    assert only(pull.bot_comments) is profile
    assert commits_in(profile) == 2
    assert len(profile.edits) == 1

    scene.go_to("2025-05-01T00:05:00+00:00")
    assert engine.summaries[0] is march
    april = only(engine.summaries[1:])
    assert "April 2025" in april.body
    assert commits_in(april) == 3
    assert "streaming output" in april.body
    assert len(engine.hub.bot_comments) == 4


def test_the_main_job_in_this_process(scene):
    main_job(scene)


def test_the_main_job_as_deployed(deployment, github, tmp_path):
    main_job(ProcessScene(deployment, github, tmp_path / "projects"))
