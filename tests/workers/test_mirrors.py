from workers.mirrors import UNUSED_SECONDS, prune_mirrors, use_mirror


def test_mirrors_go_when_unused_or_when_their_repository_is_gone(tmp_path, moved_clock):
    idle, busy, removed = (use_mirror(tmp_path, number) for number in (1, 2, 3))
    foreign = idle.with_name("notes.git")
    for path in (idle, busy, removed, foreign):
        path.mkdir()
    prune_mirrors(tmp_path, wanted={1, 2})
    assert [path.exists() for path in (idle, busy, removed)] == [True, True, False]

    moved_clock.now += UNUSED_SECONDS + 60
    use_mirror(tmp_path, 2)
    prune_mirrors(tmp_path, wanted={1, 2})
    assert [path.exists() for path in (idle, busy, foreign)] == [False, True, True]
