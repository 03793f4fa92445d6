import pytest
from msgspec.structs import replace

from bot.analysis.facts import Kind
from bot.narrator.facts import Facts, Work, main_facts
from tests.support.samples import item, project, ref

ITEMS = [item(1, "Fix neap tides", Kind.FIX), item(2, "Fix spring tides", Kind.FIX)]
CHANGES = Work(Kind.FIX, "Fix neap tides"), Work(Kind.FIX, "Fix spring tides")


def test_a_project_is_told_by_its_titles_and_description():
    tides = project(1, "Tides", "boats ran aground", "v1")
    assert main_facts([tides], ITEMS) == {ref(1): Facts(CHANGES, "Why: boats ran aground")}


@pytest.mark.parametrize("text", ["mail jo@lumen.example", "https://lumen.example", "so " * 500])
def test_text_with_an_address_or_of_great_length_is_left_out_whole(text):
    assert main_facts([project(1, "Tides", text, "v1")], ITEMS) == {ref(1): Facts(CHANGES)}


def test_only_three_projects_that_have_more_than_a_title_are_told():
    first, *rest = (replace(project(n, "Tides", "so", "v1"), is_theme=False) for n in range(5))
    told = main_facts([replace(first, description=None), *rest], [])
    assert list(told) == [ref(1), ref(2), ref(3)]
