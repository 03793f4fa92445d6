"""The five quality metrics, from measuring to wording.

There are two ways in. `measure` does the expensive work with git and lizard, and stores it in
`measurement_cache`. `report` builds a profile's quality section from the database alone, and
`wording` puts it in sentences.

Both compute the `findings` through a `reader`, which notes each measurement that is missing: a
report then says "being measured", and `measure` goes and gets it.

    Correctness, Performance   `faults`, which follows fixes to their origins with `tracing/`
    Maintainability            `functions/`
    Architecture               `focus`
    AI usage                   counted in `wording`, from what commits disclose
"""
