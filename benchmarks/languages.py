"""How often Byline names a file's language as GitHub does, on Linguist's labelled samples."""

import argparse
from collections import Counter
from pathlib import Path
from statistics import mean

from msgspec.structs import replace

from bot.analysis.facts import FileChange
from bot.analysis.files.content import judge_content
from bot.analysis.files.rules import FileRules

COMMON = """Assembly, Batchfile, C, C#, C++, Clojure, CMake, CSS, Cuda, Dart, Dockerfile, Elixir,
    Emacs Lisp, Erlang, F#, Fortran, GDScript, GLSL, Go, Groovy, Haskell, HCL, HTML, Java,
    JavaScript, Julia, Kotlin, Lua, Makefile, MATLAB, Nix, Objective-C, OCaml, Perl, PHP,
    PowerShell, Python, R, Ruby, Rust, Scala, Shell, Swift, TeX, TypeScript, Vue, Zig"""


_EXCLUDED = "excluded"


def answers(folder: Path) -> Counter[str | None]:
    """The lines of one language's samples, by the language that Byline gives them."""
    lines: Counter[str | None] = Counter()
    rules = FileRules()
    for path in filter(Path.is_file, folder.rglob("*")):
        data = path.read_bytes()
        file = FileChange(path.name, len(data.splitlines()), 0, "A")
        rule, language = rules.judge(replace(file, content=judge_content(path.name, data)))
        lines[_EXCLUDED if rule else language] += file.added
    return lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "samples", type=Path, help="samples/ in a clone of github-linguist/linguist"
    )
    samples = parser.parse_args().samples
    if not (samples / "C").is_dir():
        parser.error(f"{samples} has no folder for each language.")
    of_all, of_counted = [], []
    for language in map(str.strip, COMMON.split(",")):
        lines = answers(samples / language)
        of_all.append(lines[language] / lines.total())
        if counted := lines.total() - lines[_EXCLUDED]:
            of_counted.append(lines[language] / counted)
        others = {name or "none": count for name, count in lines.items() if name != language}
        print(f"{language:14}{of_all[-1]:6.2f}  {others or ''}")
    print(f"Mean agreement of all lines, {len(of_all)} languages: {mean(of_all):.3f}")
    print(f"Of the lines that are not excluded: {mean(of_counted):.3f}")


if __name__ == "__main__":
    main()
