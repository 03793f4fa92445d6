"""Whether the highlights hold the work that a fair account must mention, on labelled cases.

Each line of the cases file is a JSON object: `repo` (OWNER/NAME), `since`, `until`, `author_of` (a
commit of the person, or null for a summary) and `must`, a list of `{what, shas}`.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

from bot.profile.model import HIGHLIGHTS

SEVERAL_COMMITS = 3


def clone_of(folder, repo):
    named = [folder / repo.replace("/", "+"), folder / repo, folder / repo.partition("/")[2]]
    for path in named:
        if path.is_dir():
            return path / "repo" if (path / "repo" / "HEAD").exists() else path
    sys.exit(f"No clone of {repo}. Looked for {', '.join(map(str, named))}.")


def output_of(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def projects_of(case, clone):
    """The commits of each project, as the command line gives them."""
    question = ["summary", clone]
    if case["author_of"]:
        address = output_of("git", "-C", clone, "show", "-s", "--format=%ae", case["author_of"])
        question = ["profile", clone, "--author", address.strip(), "--no-quality"]
    period = ["--since", case["since"], "--until", case["until"]]
    byline = Path(sys.executable).with_name("byline")
    report = json.loads(output_of(byline, *question, *period, "--format", "json"))
    return [project["commits"] for project in report["projects"]]


def overlap(some, others):
    return len(set(some) & set(others)) / len({*some, *others})


def is_highlighted(shas, projects):
    """A highlight's main commit is among `shas`, or the two share a third of their union."""
    return any(one[0] in shas or overlap(one, shas) >= 1 / 3 for one in projects[:HIGHLIGHTS])


def is_whole(shas, projects):
    return any(overlap(one, shas) >= 1 / 2 for one in projects)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path, help="a file of labelled cases, one a line")
    parser.add_argument("clones", type=Path, help="a folder with OWNER+NAME, OWNER/NAME or NAME")
    arguments = parser.parse_args()
    highlighted, whole = [], []
    for line in filter(str.strip, arguments.cases.read_text(encoding="utf-8").splitlines()):
        case = json.loads(line)
        projects = projects_of(case, clone_of(arguments.clones, case["repo"]))
        for work in case["must"]:
            label = f"{case['repo']} {case['since']}: {work['what']}"
            highlighted.append(is_highlighted(work["shas"], projects))
            if not highlighted[-1]:
                print(f"no highlight  {label}")
            if len(work["shas"]) >= SEVERAL_COMMITS:
                whole.append(is_whole(work["shas"], projects))
                if not whole[-1]:
                    print(f"scattered     {label}")
    print(f"Among the {HIGHLIGHTS} highlights: {sum(highlighted)} of {len(highlighted)}")
    print(
        f"Kept whole, of those with {SEVERAL_COMMITS} commits or more: {sum(whole)} of {len(whole)}"
    )


if __name__ == "__main__":
    main()
