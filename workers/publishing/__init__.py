"""Comments, issues and gists (*outputs*): what each should say, and making GitHub agree.

1. A command, `merges`, `calendar` or `notices` requests an output, and `refresh` finds the ones
   that a change makes stale. They name it with `output_for`, and queue it through `outbox`.
2. Its job (`publish`, `gists` or `monthly`) gets the desired text from `drafts`.
3. `reconcile` compares that with the current text at one of the `destinations`, and writes any
   difference.
"""
