"""What a changed file is for, as far as its path tells."""

import re
from enum import StrEnum
from functools import lru_cache


class Role(StrEnum):
    CODE = "code"
    TEST = "test"
    DOCS = "docs"
    NOTES = "notes"  # change logs and credits, which accompany work of any kind
    CI = "ci"
    BUILD = "build"
    EXAMPLE = "example"
    TRANSLATION = "translation"
    SETTINGS = "settings"  # of the repository and its tools
    DATA = "data"


_PROSE = r"(?:md|mdx|markdown|rst|adoc|asciidoc|rdoc|pod|texi)"
_BARE = rf"(?:\.(?:{_PROSE}|txt))?$"
_A_TEST = r"(?:tests?|spec|unittest)\.\w+$"
_ROOT = r"/(?<=^/)"
# The first match decides. Paths are in lower case and start with a slash. Each alternative opens
# with a plain character, so that a search can skip to those.
_PATTERNS = {
    Role.NOTES: rf"/(?:change-?log|changes|history|news|release[-_]?notes|authors|contributors"
    rf"|thanks|credits){_BARE}|/(?:\.changes(?:et)?|changelogs?(?:\.d)?|news(?:fragments|\.d)"
    rf"|release-?notes|whats_?new|upcoming_changes|unreleased\w*)/|{_ROOT}(?:src/)?(?:changes|news)/",
    Role.CI: rf"{_ROOT}(?:\.github/(?:workflows|actions|scripts)|\.circleci|\.buildkite|\.?ci"
    r"|\.(?:azure[-_]?)?pipelines|\.gitlab|\.teamcity|\.kokoro|\.bcr)/|/jenkinsfile$"
    r"|/\.?(?:travis|gitlab-ci|appveyor|cirrus|azure-pipelines|codecov|dependabot|drone)\.ya?ml$",
    Role.TEST: r"/(?:tests?|testing|specs?|__tests__|__snapshots__|__mocks__|test_?data|e2e"
    r"|fixtures|cypress|fuzz|fuzzing|testsuite|[\w.-]+[-_.](?:tests?|specs)|(?:unit|integration)_?tests?)/"
    rf"|/test_[^/]*$|-{_A_TEST}|_{_A_TEST}|\.{_A_TEST}|/(?:conftest\.py|tests?\.\w+)$"
    rf"|\.(?:feature|snap|golden)$|{_ROOT}t/",
    Role.BUILD: r"/(?:(?:gnu)?makefile(?:\.\w+)?|cmakelists\.txt|dockerfile[^/]*|setup\.(?:py|cfg)"
    r"|pyproject\.toml|[^/]*requirements[^/]*\.(?:txt|in)|package(?:-lock)?\.json|pnpm-[\w-]+\.yaml"
    r"|go\.(?:mod|sum)|cargo\.toml|pom\.xml|gemfile|rakefile|composer\.json|manifest\.in|tox\.ini"
    r"|extconf\.rb"
    r"|cabal\.project|stack\.yaml|build\.zig|rebar\.config|deps\.edn|project\.clj"
    r"|noxfile\.py|meson\.build|configure(?:\.ac)?|build|buck|targets|workspace|mix\.exs|justfile"
    r"|gradlew(?:\.bat)?|gradle\.properties|package\.swift|pubspec\.yaml|\.gitmodules"
    r"|tsconfig[^/]*\.json|(?:webpack|rollup|vite|babel)\.config\.\w+|\.goreleaser\.ya?ml)$"
    r"|\.(?:lock|cmake|mk|m4|bzl|bazel|gradle|gradle\.kts|gemspec|podspec|csproj|vcxproj|sln"
    r"|cabal|nuspec|props|pbxproj|nix|sbt)$|/(?:requirements|gradle|cmake|buildsrc|_?vendor)/",
    Role.DOCS: rf"\.{_PROSE}$|{_ROOT}(?:docs?|documentation|man|src/site)/"
    r"|/docs/[^/]*\.(?:png|svg|jpg|gif|txt)$"
    r"|/(?:readme|contributing|install)(?:\.txt)?$|/(?:mkdocs|\.readthedocs)\.ya?ml$",
    # Many Java and Android programs keep the package name com.example.
    Role.EXAMPLE: r"/(?<!/com/)(?<!/org/)(?<!/com/example/)(?:examples?|demos?|tutorials?|notebooks"
    r"|bench|benches|benchmarks?)/|\.ipynb$",
    Role.TRANSLATION: r"\.(?:pot?|mo|xlf|xliff|arb|strings)$|/values-[\w-]+/strings\.xml$"
    r"|/(?:_?locales?|i18n|l10n|translations?|langs?)/.*\.(?:json|ya?ml|properties|php)$",
    Role.SETTINGS: rf"/\.[^/]+$|{_ROOT}\.(?:github|vscode|idea|devcontainer|husky|yarn)/"
    r"|/(?:licen[cs]e|copying|notice|codeowners|owners|version)(?:\.txt)?$"
    r"|/(?:phpstan|psalm|phpunit|phpcs)[\w.-]*\.(?:neon|xml|dist)$"
    r"|/(?:checkstyle|spotbugs|findbugs|pmd)[\w.-]*\.xml$|/(?:renovate\.json5?|deny\.toml)$"
    r"|/licen[cs]e[-.](?:mit|apache|bsd|cc0|artistic|gpl)[\w.-]*$"
    r"|\.(?:asc|sig|gpg|key)$|/(?:funding|citation)\.\w+$|/sha\d+sums?(?:\.txt)?$",
    Role.DATA: r"\.(?:json|ya?ml|toml|xml|csv|txt|ini|cfg|png|jpe?g|gif|svg|ico|webp|pdf)$",
}
_MAX_PATH = 300
# Lower case hides these: ParserTest.java against Latest.java.
_TEST_CLASS = re.compile(r"[a-z0-9](?:(?:Tests?|Specs|IT)\.\w+$|Tests?/)")

_DOCS_SITE = re.compile(
    r"(?:^|/)(?:website|docs?[-_]site|javadocs?|api-?docs?)/|(?:^|/)docs?/.*\.(?:html?|s?css)$"
    r"|(?:^|/)docs?/\.v(?:ite|ue)press/|^(?:packages|apps)/docs/|^src/site/"
)


@lru_cache(maxsize=1 << 15)
def is_docs_site(path: str) -> bool:
    """Whether a file, which may well be code, is of the site that documents the product."""
    lowered = path[-_MAX_PATH:].lower()
    return ("doc" in lowered or "site" in lowered) and bool(_DOCS_SITE.search(lowered))


@lru_cache(maxsize=1 << 15)
def role_of(path: str) -> Role:
    path = path[-_MAX_PATH:]
    if not path.islower() and _TEST_CLASS.search(path):
        return Role.TEST
    lowered = "/" + path.lower()
    if lowered.startswith("/lib/") and lowered.endswith(("/test.ex", "/test.rb")):
        return Role.CODE  # It helps users with their tests. A gem's own are outside lib/.
    for role, pattern in _compiled():
        if pattern.search(lowered):
            return role
    return Role.CODE


@lru_cache(maxsize=1)
def _compiled() -> list[tuple[Role, re.Pattern[str]]]:
    return [(role, re.compile(pattern)) for role, pattern in _PATTERNS.items()]
