"""The English verbs that commit titles open with, and their forms."""

from functools import cache

from bot.analysis.words import word_set

# At the head of a title these are verbs in any form: "Adds", "Added", "Adding".
_IN_ANY_FORM = word_set(
    """add adjust allow apply avoid bring bump change clarify clean convert correct create delete
    deprecate disable drop enable ensure expose fix handle implement improve include increase
    integrate introduce make migrate modify move prevent reduce refactor remove rename reorganize
    replace resolve restore revert rewrite simplify switch tweak update upgrade use"""
)
# These are verbs when bare, but "Optimized kernels" and "Streaming API" are things.
_WHEN_BARE = word_set(
    """abort accelerate accept accommodate account accumulate activate adapt address adopt advertise
    align allocate alter amend annotate append assert assign assume attach attempt augment automate
    await backport bail bake begin bind borrow bound break broaden bundle bypass calculate call
    cancel canonicalize cap capitalize capture carry cast catch centralize check choose clamp
    classify clear clone close coerce collapse collect combine comment compare compile complete
    compress compute configure confirm connect consider consolidate constrain construct consume
    contain continue copy cover customize cut debounce declare decompose decouple decrease dedupe
    deduplicate default defer define delay delegate deliver demonstrate denote depend derive
    describe deserialize destroy detach detect determine differentiate disallow disambiguate discard
    discover dispatch display distinguish distribute document downgrade download draw dump edit
    eject elide eliminate embed emit emphasize emulate encapsulate encode enforce enhance enlarge
    erase escape establish estimate evaluate exclude execute exit expand expect expire explain
    export extend extract factor fail fall fetch fill filter finalize find finish flatten flip flush
    fold follow forbid force format free freeze fuse gate gather generalize generate get give grant
    guard harden hide highlight hoist honor honour hook identify ignore import indicate infer
    inherit initialize inject inline insert inspect install instantiate intercept interpolate
    interpret invalidate invert invoke isolate iterate join keep land launch leave let leverage lift
    limit link listen load locate lock look loosen lower maintain mark match maximize measure
    mention merge mimic minimize mitigate modernize modularize mount mute narrow navigate normalize
    notify obtain offer omit open opt optimize organize overhaul override overwrite pad
    parallelize parameterize parametrize parse pass paste patch pause perform permit persist pick
    pin place plumb point polish polyfill populate port postpone precompute prefer prefix prepare
    prepend preserve print prioritize produce promote prompt propagate protect provide prune publish
    pull purge push put quantize quote raise read reapply rearchitect rearrange rebase rebuild
    recognize recommend recompute reconcile record recover rectify redesign redirect redo reenable
    reexport refer refine reflect reformat refresh refuse regenerate register regroup reimplement
    reinstate reintroduce reject relax reload relocate rely remap remember remind render reopen
    reorder repair rephrase report require reserve reset resize respect restart restrict restructure
    restyle resume retain retire retrieve retry return reuse revamp reveal reverse revise revisit
    revoke rewire reword rework roll rotate route run sanitize save select send separate serialize
    serve set settle share shift ship shorten show shrink silence simulate skip solve sort
    specialize specify speed spell split stabilize standardize start stop store streamline
    strengthen strip submit substitute suggest supply support suppress surface swap sync synchronize
    take teach tell terminate throttle throw tidy tighten toggle tolerate touch track transfer
    transform translate treat trigger trim truncate try tune turn unblock unbreak uncomment undo
    unify unlock unpin unset unskip untangle unwrap upload utilize validate vectorize vendor verify
    wait warn widen wire work wrap write yield"""
)
# These are as often nouns, so they need an article or the like after them.
_BEFORE_AN_ARTICLE = word_set(
    """benchmark build cache count debug deploy index lint list log map mock name package process
    profile release review scale search stream test time trace type"""
)
# After "and" or a comma these may be one more noun in a list.
_ALSO_NOUNS = word_set(
    """account address call cap capture cast check clone comment compile compute copy cover default
    delay dispatch display document download draw dump edit embed encode exit export factor fill
    filter format free gate gather guard highlight hook import inline insert install limit link load
    lock lower mark match merge mount open pad pass patch pin place point port prefix print prompt
    pull push quantize read record redirect render report reset resize retry return route run save
    select set sort speed split start store surface sync transform trigger upload work write"""
)
_NEVER_NOUNS = word_set("add apply convert define expose integrate migrate move rename")
# What a program does, more often than what is done to it.
_BEHAVIOUR = word_set(
    """abort accept assert await call cast catch check clear close compute continue copy detect
    display download draw dump emit exit expect export fail fall fetch find get honor honour ignore
    import infer insert invoke iterate keep listen load lock look match navigate notify open parse
    pass paste perform pick print prompt raise read recover redirect refuse reject reload remember
    render report resize respect retry return rotate save select send serve show sort start store
    take throw toggle treat trigger try upload wait warn yield"""
)
_ARTICLES = word_set("a an the all each every that whether how its their our most")
_IRREGULAR = dict(
    pair.split(":")
    for pair in word_set(
        """begin:began bind:bound break:broke bring:brought build:built cast:cast catch:caught
        choose:chose cut:cut draw:drew fall:fell find:found forbid:forbade freeze:froze get:got
        give:gave hide:hid keep:kept leave:left let:let make:made override:overrode
        overwrite:overwrote put:put read:read rebuild:rebuilt redo:redid reset:reset rewrite:rewrote
        run:ran send:sent set:set shrink:shrank speed:sped split:split take:took teach:taught
        tell:told throw:threw unbreak:unbroke undo:undid unset:unset write:wrote"""
    )
)
_DOUBLING = word_set(
    """begin cap cut debug defer drop embed emit flip forbid format get infer let log map omit pad
    permit pin prefer put refer reformat remap reset run set ship skip split stop strip submit swap
    transfer trim unpin unskip unwrap wrap"""
)
# Written as one word, conjugated as two.
JOINED = {
    "cleanup": "clean up",
    "clean-up": "clean up",
    "setup": "set up",
    "speedup": "speed up",
    "rollback": "roll back",
    "fallback": "fall back",
    "workaround": "work around",
    "fixup": "fix up",
    "bugfix": "fix",
    "hotfix": "fix",
    "impl": "implement",
    "rm": "remove",
}


def base_form(word: str, following: str = "") -> str | None:
    """The imperative of a title's first word, if that is a verb. Both are in lower case."""
    if word.startswith(("re-", "un-")) and (stem := base_form(word[3:], following)):
        return word[:3] + stem
    if word.endswith("ise") and f"{word[:-3]}ize" in _forms():  # but not "elementwise"
        return word
    base = _forms().get(word)
    if (
        base is None
        and len(word) > 6
        and word.isalpha()
        and word.endswith(("ize", "ify"))
        and "size" not in word
    ):
        return word
    if base is None or base in _IN_ANY_FORM or following in _ARTICLES:
        return base
    return base if word == base and base in _WHEN_BARE else None


def is_plainly_a_verb(word: str) -> bool:
    """In the middle of a title, where "and check" may be the second of two nouns."""
    return _forms().get(word) in _IN_ANY_FORM and (word in _IN_ANY_FORM or word.endswith("ing"))


def is_seldom_a_noun(word: str) -> bool:
    return word in _WHEN_BARE and word not in _ALSO_NOUNS


def is_no_noun(word: str) -> bool:
    return word in _NEVER_NOUNS


def is_behaviour(verb: str) -> bool:
    return verb in _BEHAVIOUR


def gerund(verb: str) -> str:
    return _stem(verb, "y") + "ing" if verb != "free" else "freeing"


def past(verb: str) -> str:
    if verb.startswith(("re-", "un-")):
        return verb[:3] + past(verb[3:])
    return _IRREGULAR.get(verb) or _stem(verb, "i") + "ed"


def _stem(verb: str, y: str) -> str:
    if verb in _DOUBLING:
        return verb + verb[-1]
    if verb.endswith("y") and verb[-2] not in "aeiou":
        return verb[:-1] + y
    return verb.removesuffix("e")


@cache
def _forms() -> dict[str, str]:
    verbs = sorted(_IN_ANY_FORM | _WHEN_BARE | _BEFORE_AN_ARTICLE)
    forms: dict[str, str] = {}
    for verb in verbs:
        plural = (
            _stem(verb, "i") + "es" if verb.endswith(("y", "x", "ch", "sh", "s")) else verb + "s"
        )
        forms |= dict.fromkeys((past(verb), gerund(verb), plural), verb)
    return forms | {verb: verb for verb in verbs}
