"""Failures whose message is written for the person who will read it."""


class BylineError(Exception):
    """Something failed; the message names the cause and, where there is one, the fix."""


class InputError(BylineError):
    """What was asked for is wrong, so trying again unchanged cannot help."""
