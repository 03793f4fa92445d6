"""Tags and descriptions reach the server through webhooks."""

from bot.store import pulls


def test_a_pushed_or_deleted_tag_reaches_the_summary(scene, engine):
    def releases():
        engine.hub.push_tag("v1.0")
        scene.run()
        page = scene.byline.client.get("/r/lumen/engine?month=2025-03&format=json")
        return page.json["releases"]

    engine.repo.git("tag", "v1.0")
    assert releases() == [{"tag": "v1.0", "date": "2025-03-20"}]
    engine.repo.git("tag", "-d", "v1.0")
    assert releases() == []


def test_a_description_follows_its_edits(scene, engine):
    def stored():
        with scene.byline.db.read() as connection:
            return pulls.load(connection, engine.hub.id, [pull.number])[pull.number][0].description

    pull = engine.hub.open_pull(scene.mira, "Add undo", "Undo saves time.")
    engine.merge(scene.mira, "Add undo", pull=pull)
    assert stored() == "Undo saves time."
    pull.body = None
    pull.announce("edited")
    scene.run()
    assert stored() == ""
