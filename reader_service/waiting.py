"""Lets the event loop try what is usually at hand, since a trip to a thread costs more than the work."""


class WouldWait(Exception):
    """The answer needs a lock, the network or long work. Nothing was done: ask again from a thread, with `wait`."""
