"""What people call each kind of change, in prefixes, tags, emoji and labels."""

import re
from functools import lru_cache

from bot.analysis.facts import Kind

# Each is compared in lower case, without spaces or punctuation.
_NAMES = {
    Kind.FIX: "fix fixes fixed bug bugs bugfix bugfixes hotfix defect regression 修复",
    Kind.FEATURE: "feat fea feature features newfeature featurerequest enh enhancement "
    "enhancements featureenhancement 新增",
    Kind.PERFORMANCE: "perf performance",
    Kind.REFACTOR: "refactor refact refactoring refactored refac ref cleanup cln codecleanup 重构",
    Kind.TEST: "test tests testing tst unittest unittests",
    Kind.DOCS: "doc docs documentation readme 文档",
    Kind.BUILD: "build bld ci cicd cibuild deps depsdev dependency dependencies",
    Kind.REVERT: "revert",
    Kind.CHORE: "chore chores style sty lint codestyle maint mnt mtn maintenance release",
}
_GITMOJI = {
    Kind.FIX: "🐛 :bug: 🚑 :ambulance: 🩹 :adhesive_bandage:",
    Kind.FEATURE: "✨ :sparkles:",
    Kind.PERFORMANCE: "⚡ :zap:",
    Kind.REFACTOR: "♻ :recycle:",
    Kind.TEST: "✅ :white_check_mark: 🧪 :test_tube:",
    Kind.DOCS: "📝 :memo: 📚 :books:",
    Kind.BUILD: "👷 :construction_worker: 💚 :green_heart: ⬆ :arrow_up: 📌 :pushpin:",
    Kind.REVERT: "⏪ :rewind:",
    Kind.CHORE: "🔖 :bookmark:",
}
_KIND_OF_NAME = {name: kind for kind, names in _NAMES.items() for name in names.split()}
KIND_OF_EMOJI = {mark: kind for kind, marks in _GITMOJI.items() for mark in marks.split()}

# What a repository's own tag may be short for, as its first letter and some of the others.
_SPELLED_OUT = {
    "bugfix": Kind.FIX,
    "fix": Kind.FIX,
    "newfeature": Kind.FEATURE,
    "feature": Kind.FEATURE,
    "enhancement": Kind.FEATURE,
    "performance": Kind.PERFORMANCE,
    "optimization": Kind.PERFORMANCE,
    "refactoring": Kind.REFACTOR,
    "test": Kind.TEST,
    "documentation": Kind.DOCS,
    "maintenance": Kind.CHORE,
    "release": Kind.CHORE,
}
_NOT_LETTERS = re.compile(r"[\W_]+")


@lru_cache(maxsize=1024)
def kind_named(name: str) -> Kind | None:
    return _KIND_OF_NAME.get(_NOT_LETTERS.sub("", name.lower()))


def kind_abbreviated(tag: str) -> Kind | None:
    """The one kind that a tag such as BF or RF can be short for."""
    kinds = {kind for name, kind in _SPELLED_OUT.items() if _abbreviates(tag.lower(), name)}
    return kinds.pop() if len(kinds) == 1 else None


def _abbreviates(short: str, name: str) -> bool:
    letters = iter(name)
    is_consonants = set(short[1:]).isdisjoint("aeiou")
    is_contraction = is_consonants and short[0] == name[0] and all(c in letters for c in short)
    return is_contraction or name.startswith(short)
