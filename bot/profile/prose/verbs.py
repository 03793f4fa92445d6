"""The English verbs that commit titles open with, and their forms."""

from functools import cache

from bot.analysis.subjects import word_set

# At the head of a title these are verbs in any form: "Adds", "Added", "Adding".
_IN_ANY_FORM = word_set(
    """add adjust allow apply avoid bring bump change clarify clean convert correct create delete
    deprecate disable drop enable ensure expose fix handle implement improve include increase
    integrate introduce make migrate modify move prevent reduce refactor remove rename reorganize
    replace resolve restore revert rewrite simplify switch tweak update upgrade use"""
)
# These are verbs when bare, but "Optimized kernels" and "Streaming API" are things.
_WHEN_BARE = word_set(
    """accelerate accept accommodate account activate adapt address adopt align allocate annotate
    append assert assign attach augment automate await backport begin bind bound break broaden
    bundle bypass calculate call cancel canonicalize cap capture cast catch centralize check choose
    clamp classify clear clone close collapse collect combine comment compare compile complete
    compress compute configure connect consider consolidate constrain construct consume continue
    copy cover customize cut debounce declare decompose decouple decrease dedupe deduplicate
    default defer define delay demonstrate derive describe deserialize destroy detect determine
    differentiate disallow disambiguate discard dispatch display distinguish document downgrade
    download draw dump edit eliminate embed emit emphasize encapsulate encode enforce enhance
    establish evaluate exclude execute exit expand expect explain export extend extract factor fail
    fall fetch fill filter finalize find finish flatten flush fold follow forbid force format free
    freeze fuse gate gather generalize generate get give guard harden hide highlight hoist honor
    honour hook identify ignore import indicate infer initialize inject inline insert install
    instantiate invalidate invert invoke isolate iterate keep land launch leave let leverage lift
    limit link load lock look loosen lower maintain mark match measure mention merge minimize
    mitigate modernize modularize narrow normalize offer omit open opt optimise optimize organize
    overhaul override pad parallelize parameterize parametrize parse pass patch perform permit
    persist pick pin place plumb point polish populate port precompute prefer prefix prepare
    prepend preserve print prioritize produce promote propagate protect provide prune publish pull
    push put quantize quote raise read rearrange rebase rebuild recognize recommend recompute
    record recover redesign redirect redo reenable refer refine reflect reformat refresh refuse
    regenerate register reimplement reintroduce reject relax relocate rely remember render reorder
    repair rephrase report require reset resize respect restrict restructure retain retire
    retrieve retry return reuse revamp reverse revise reword rework roll rotate route run sanitize
    save select send separate serialize serve set settle share ship shorten show shrink silence
    skip sort specialize specify speed split stabilize standardize start stop store streamline
    strengthen strip support suppress surface swap sync synchronize take teach tell throttle throw
    tidy tighten toggle tolerate track translate treat trigger trim truncate try tune turn unblock
    uncomment undo unify unpin unskip untangle unwrap upload utilize validate vectorize vendor
    verify wait warn widen wire work wrap write yield alter touch abort accumulate advertise amend
    assume attempt bail bake borrow capitalize carry coerce confirm contain
    delegate deliver denote depend detach discover distribute eject elide emulate enlarge escape
    estimate expire flip grant inherit inspect intercept interpolate interpret join listen locate
    maximize mimic mount mute navigate notify obtain overwrite paste pause postpone prompt purge
    reapply rearchitect reconcile rectify reexport regroup reinstate reload remap remind reopen
    reserve restart restyle resume reveal revisit revoke rewire shift simulate spell submit
    substitute suggest supply terminate transfer transform unbreak unlock unset utilise"""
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
# What a program does, more often than what is done to it.
_BEHAVIOUR = word_set(
    """abort accept assert await call cast catch check clear close compute continue copy
    detect display download draw dump emit exit expect export fail fall fetch get honor honour
    ignore import infer insert invoke iterate keep listen load lock mark match navigate notify open
    parse pass paste perform pick print prompt raise read recover redirect refuse reject reload
    remember render report resize respect retry return rotate save select send serve show sort
    start store take throw toggle treat trigger try upload wait warn yield"""
)
_ARTICLES = word_set("a an the all each every that whether how its their our most")
_IRREGULAR = dict(
    pair.split(":")
    for pair in word_set(
        """begin:began bind:bound break:broke bring:brought build:built cast:cast catch:caught
        choose:chose cut:cut draw:drew fall:fell find:found forbid:forbade freeze:froze get:got
        give:gave hide:hid keep:kept leave:left let:let make:made override:overrode put:put
        read:read rebuild:rebuilt redo:redid reset:reset rewrite:rewrote run:ran send:sent set:set
        shrink:shrank speed:sped split:split take:took teach:taught tell:told throw:threw
        undo:undid unbreak:unbroke unset:unset overwrite:overwrote write:wrote"""
    )
)
_DOUBLING = word_set(
    """cap debug defer drop embed emit format infer log map omit pad permit pin prefer refer
    reformat ship skip stop strip swap trim unpin unskip unwrap wrap set run get put split flip remap submit
    transfer reset let cut begin forbid"""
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
    "impl": "implement",
    "rm": "remove",
}


def base_form(word: str, following: str = "") -> str | None:
    """The imperative of a title's first word, if that is a verb. Both are in lower case."""
    if word.startswith(("re-", "un-")) and (stem := base_form(word[3:], following)):
        return word[:3] + stem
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
    forms = {}
    for verb in verbs:
        plural = (
            _stem(verb, "i") + "es" if verb.endswith(("y", "x", "ch", "sh", "s")) else verb + "s"
        )
        forms |= dict.fromkeys((past(verb), gerund(verb), plural), verb)
    return forms | {verb: verb for verb in verbs}
