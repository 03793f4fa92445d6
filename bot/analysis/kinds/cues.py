"""Families of words, so that what the model learns of a common one carries over to a rare one."""

from functools import lru_cache

from bot.analysis.kinds.wording import stem

_FAMILIES = {
    "fix": "fix bugfix hotfix fixup repair resolve solve correct rectify mend patch workaround "
    "hack mitigate unbreak",
    "guard": "prevent avoid ensure guard handle protect catch escape sanitize preserve respect "
    "honor honour restore reset retain keep reject tolerate account clamp cap enforce await "
    "propagate initialize forbid disallow stop",
    "refrain": "dont not never no doesnt cant cannot wont isnt didnt shouldnt wasnt couldnt unable",
    "defect": "bug crash leak race deadlock hang freeze segfault panic overflow underflow npe "
    "regression corrupt corruption broken break wrong incorrect incorrectly invalid mismatch "
    "fail failure fault flicker glitch stale infinite oob uninitialized unexpected erroneous "
    "mistake accidental accidentally forgot forgotten spurious bogus bad malformed stuck lost "
    "vulnerability cve ghsa xss injection dangling inconsistent oom oops misaligned buggy",
    "trouble": "error exception issue problem missing null nil none undefined empty nan "
    "negative duplicate twice edge corner bound zero throw raise cause",
    "right": "properly proper correctly actually really gracefully safely always only should",
    "condition": "when if while after before during unless even instead",
    "add": "add introduce implement create new initial support provide bring",
    "offer": "allow enable expose extend expand integrate accept offer permit let export "
    "generalize customize onboard show display",
    "capability": "option flag feature ability configurable optional custom command api endpoint "
    "setting parameter param argument mode backend operator op plugin integration button "
    "possible experimental customizable",
    "improve": "improve improvement enhance enhancement better nicer refine polish tweak adjust",
    "reshape": "refactor refactoring restructure reorganize reorganise rework rewrite simplify "
    "simplification cleanup clean tidy consolidate unify dedupe deduplicate decouple extract "
    "factor inline encapsulate modernize streamline centralize standardize idiomatic "
    "readability reuse share split separate flatten rearrange",
    "move": "move rename relocate migrate convert replace switch port reorder prefer adopt ARROW",
    "remove": "remove delete drop rid prune purge eliminate deprecate retire",
    "needless": "unused unnecessary redundant dead obsolete useless unneeded legacy old "
    "deprecated leftover outdated superfluous stray internal private helper",
    "speed": "perf performance faster fast speed speedup optimize optimise optimization "
    "optimisation efficient efficiency accelerate allocation overhead latency throughput slow "
    "lazy lazily memoize vectorize parallelize cache reduce",
    "test": "test unittest spec coverage flaky flake e2e fixture mock pytest benchmark fuzz",
    "docs": "doc documentation document docstring readme javadoc kdoc rustdoc godoc jsdoc comment "
    "tutorial guide changelog clarify explain mention reword wording note faq",
    "spelling": "typo spelling grammar misspelling punctuation whitespace indentation indent",
    "lint": "lint linter linting clippy eslint flake8 ruff mypy pylint rubocop prettier black fmt "
    "gofmt rustfmt format formatting reformat style checkstyle warning nit cosmetic",
    "build": "ci build cmake makefile workflow pipeline docker dockerfile wheel packaging gradle "
    "maven bazel travis circleci job nightly publish compile compilation",
    "upgrade": "bump upgrade downgrade pin unpin dependency dep requirement vendor",
    "release": "release prepare version VERSION",
    "review": "review feedback suggestion address wip minor misc merge rebase",
}


@lru_cache(maxsize=1)
def families() -> dict[str, str]:
    """The family of each stem."""
    return {
        word if word.isupper() else stem(word): family
        for family, words in _FAMILIES.items()
        for word in words.split()
    }
