from bot.analysis.kinds.wording import body_words, name_parts, stem, subject_words

PULL_REQUEST = """\
## Describe your changes
<!-- Is this a bug fix
or a feature? -->
Export rows.
```
Traceback: crash
```
- [ ] Bug fix
> Quoted crash
Co-authored-by: Jo Doe <jo@lumen.example>
Differential Revision: D123

## Checklist before requesting a review
Make sure that all tests pass.
"""


def test_only_the_description_is_read_from_a_pull_request():
    assert body_words("Export", PULL_REQUEST) == (["export", "row"], [])


def test_squashed_commits_are_kept_apart_and_the_repeated_title_is_dropped():
    body = "* Add export\n\n* fix lint\n\nExport rows."
    assert body_words("Add export (#12)", body) == (["export", "row"], ["fix", "lint"])


def test_the_verb_is_found_behind_areas():
    assert subject_words("[gpu] Arm backend: Fixed `pad()` in v1.2, see #7 (#12)") == (
        ["gpu", "arm", "backend"],
        ["fix", "NAME", "in", "VERSION", "see", "ISSUE"],
    )


def test_a_subject_of_one_tag_keeps_its_words():
    assert subject_words("[export]") == ([], ["export"])


def test_forms_of_a_word_share_a_stem():
    for forms in ("drop Dropped dropping", "simplify simplifies", "Remove removes removing"):
        assert len(set(map(stem, forms.split()))) == 1


def test_names_give_up_their_parts():
    assert name_parts("Avoid NullPointerException") == {"null", "pointer", "exception"}
