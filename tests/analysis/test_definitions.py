# ruff: noqa: E501
import pytest

from bot.analysis.definitions import has_definitions, new_definitions
from bot.analysis.facts import Definition

DOC = "Tries again after a pause."


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.py", f'def _x():\n  pass\n@cache\ndef Retry(\n    a: int,\n) -> int:\n    """{DOC}\n\n    More."""\n'),
        ("a.py", 'class Retry:\r\n    r"""\r\n    Tries again\r\n    after a pause.\r\n    """\r\n'),
        ("a.go", f"func pause() {{}}\n\n// {DOC}\n//\n// More.\nfunc (c *Client) Retry() {{\n"),
        ("a.rs", f"fn pause() {{}}\npub(crate) fn x() {{}}\n/// {DOC}\n#[inline]\npub async fn Retry() {{\n"),
        ("a.ts", f"function pause() {{}}\n/**\n * {DOC}\n * @param a\n */\nexport function Retry(a) {{\n"),
        ("A.java", f"  private void x() {{}}\n  /** {DOC} */\n  @Override\n  public static List<T> Retry() {{\n"),
        ("A.cs", f"    /// <summary>\n    /// {DOC}\n    /// </summary>\n    public class Retry\n"),
        ("A.kt", f"private fun x() {{}}\n/** {DOC} */\nsuspend fun Retry() {{\n"),
        ("a.swift", f"func x() {{}}\n/// {DOC}\npublic struct Retry {{\n"),
        ("a.rb", f"  # {DOC}\n  class Retry\n"),
        ("a.php", f"    private function x() {{}}\n    /** {DOC} */\n    public function Retry() {{\n"),
        ("a.h", f"struct Other;\nstatic int x(void);\n/** @brief {DOC} */\nconst char *Retry(int a);\n"),
    ],
)  # fmt: skip
def test_a_public_definition_comes_with_the_start_of_its_docs(path, source):
    assert has_definitions(path)
    assert list(new_definitions(path, source)) == [Definition("Retry", DOC)]


def test_a_definition_takes_no_other_text_for_its_docs():
    python = 'def plain():\n    return 1\n\ndef told():\n    """Tells."""\n'
    assert list(new_definitions("a.py", python)) == [
        Definition("plain"),
        Definition("told", "Tells."),
    ]
    assert list(new_definitions("a.go", "// Copyright\n\nfunc Plain() {}\n")) == [
        Definition("Plain")
    ]


def test_a_definition_that_was_there_before_is_not_new():
    found = new_definitions("a.py", "def b(x): ...\ndef a(): ...\n", before="def b(): ...\n")
    assert [each.name for each in found] == ["a"]
