from lizard_languages import get_reader_for

from bot.quality.functions.maintainability import (
    SOURCE_ENDINGS,
    difference,
    property_scores,
    volumes_of,
)

SMALL, LONG = (15, 5, 2), (16, 5, 2)


def scores(before, after):
    return property_scores([difference(volumes_of(before), volumes_of(after))])


def test_each_property_has_its_own_threshold():
    assert scores([], [SMALL]) == {"size": 1, "complexity": 1, "parameters": 1}
    assert scores([], [LONG]) == {"size": 0, "complexity": 1, "parameters": 1}
    assert scores([], [(15, 6, 2)]) == {"size": 1, "complexity": 0, "parameters": 1}
    assert scores([], [(15, 5, 3)]) == {"size": 1, "complexity": 1, "parameters": 0}


def test_removing_risky_code_is_good_and_removing_safe_code_is_bad():
    assert scores([LONG], []) == {"size": 1, "complexity": 0, "parameters": 0}
    assert scores([], [(10, 1, 0), (30, 1, 0)])["size"] == 0.25


def test_a_function_moved_between_files_has_no_score():
    gone = difference(volumes_of([LONG]), volumes_of([]))
    come = difference(volumes_of([]), volumes_of([LONG]))
    assert property_scores([gone, come]) == {}


def test_lizard_reads_every_ending_that_counts_as_source():
    assert [ending for ending in SOURCE_ENDINGS if not get_reader_for(f"a.{ending}")] == []
