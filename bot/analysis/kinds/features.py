"""What the model sees of a commit. The trainer and the classifier share this one definition."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from bot.analysis.facts import FileChange
from bot.analysis.kinds.cues import families
from bot.analysis.kinds.shape import path_words, shape_of
from bot.analysis.kinds.wording import body_words, name_parts, subject_words

# Each group's name, with the strength of its features and the features themselves.
Features = dict[str, tuple[float, Collection[str]]]


def features_of(subject: str, body: str, files: Sequence[FileChange]) -> Features:
    family = families()
    tags, words = subject_words(subject)
    prose, lists = body_words(subject, body)
    shape = shape_of(files)
    verb = words[0] if words else ""
    action = family.get(verb, "")
    cues = {family[word] for word in words if word in family}

    gist = {
        f"verb {verb}",
        f"action {action}",
        "opens " + " ".join(words[:2]),
        "ends " + "".join(words[-1:]),
        f"length {min(len(words), 12) // 2}",
        *(cues or ["no cue"]),
        *[f"{action}+{cue}" for cue in cues],
        *[f"tag {family[tag]}" for tag in tags if tag in family],
    }
    wording = {
        *words,
        *map(" ".join, pairwise(words)),
        *[f"tag:{tag}" for tag in tags],
        *[f"part:{part}" for part in name_parts(subject)],
    }
    pairs = [f"{action}|{fact}" for fact in shape.outline]
    pairs += [f"{cue}+{shape.outline[0]}" for cue in cues]
    description = {*prose, *[f"list:{word}" for word in lists]}
    paths = path_words(files)
    # A subject in lower case is usually terser, and leaves more to be read from the diff.
    is_terse = subject[:1].islower()
    return {
        "gist": (1.0, gist),
        "wording": (0.8, wording),
        "shape": (0.5, shape.details),
        "pairs": (0.6, pairs),
        "body cues": (0.5, _body_cues(prose, lists)),
        "body": (_shared(description, 0.35), description),
        "paths": (_shared(paths, 0.5), paths),
        "terse gist": (0.7, gist if is_terse else ()),
        "terse shape": (0.35, shape.details if is_terse else ()),
    }


def _shared(features: Collection[str], power: float) -> float:
    """Weigh a list of words so that a long one does not drown out the subject."""
    return float(max(len(features), 1) ** -power)


def _body_cues(prose: list[str], lists: list[str]) -> set[str]:
    family = families()
    cues = [family[word] for word in prose if word in family]
    return {
        *cues,
        *[f"often {cue}" for cue in set(cues) if cues.count(cue) > 1],
        *[f"early {family[word]}" for word in prose[:8] if word in family],
        *[f"list {family[word]}" for word in lists if word in family],
        *[f"{word} {link}" for word, link in pairwise(prose) if link in ("ISSUE", "LINK")],
    }
