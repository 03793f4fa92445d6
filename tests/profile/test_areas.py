import pytest
from msgspec.structs import replace

from bot.analysis.conventions import Conventions
from bot.analysis.facts import Kind
from tests.support.made_up import change, profile_of


@pytest.mark.parametrize(
    ("files", "area"),
    [
        (["backends/arm/passes/a.py", "backends/arm/b.py"], "arm backend"),
        (["src/modules/battery.rs", ".github/config-schema.json"], "battery module"),
        (["src/orchard/a.py"], None),
        (["orchard/cli/run.py", *(f"tests/test_{n}.py" for n in range(5))], "cli"),
        (["src/main/java/com/acme/billing/Bill.java"], "billing"),
        ([".github/workflows/ci.yml"], "CI"),
        (["README.md"], "Documentation"),
        (["a/x.py", "b/x.py", "c/x.py", "d/x.py"], None),
        (["main.py"], None),
    ],
)
def test_an_item_has_an_area(files, area):
    profile = profile_of(change("Add undo", Kind.FEATURE, files=files))
    assert profile.months[0].items[0].area == area


def area(subject, files, **conventions):
    made = replace(change(subject, files=files), conventions=Conventions(**conventions))
    return profile_of(made).months[0].items[0].area


def test_a_scope_names_the_area_if_it_is_in_use_or_in_the_path():
    assert area("feat(tabs): add undo", ["ui/tabs.py"]) == "tabs"
    assert area("Phase two: add undo", ["ui/tabs.py"]) == "ui"
    usual = [f"Arm backend: Add {name}" for name in ("pooling", "tanh", "gelu")]
    assert area("arm backend: add undo", ["ui/tabs.py"], subjects=usual) == "Arm backend"
    assert area("Add undo", ["backends/arm/a.py"], subjects=usual) == "Arm backend"


def test_the_settings_name_an_area_before_anything_else():
    areas = {"Graphics": ["gpu/"], "Shaders": ["gpu/glsl/"]}
    assert area("feat(a): add blur", ["gpu/a.py", "tests/test_a.py"], areas=areas) == "Graphics"
    assert area("Add blur", ["gpu/glsl/blur.py"], areas=areas) == "Shaders"
    assert area("Add blur", ["cpu/blur.py"], areas=areas) == "cpu"
