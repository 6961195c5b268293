"""One driver per kind of query, from a validated problem to its result.

A driver is a generator, as in ``runtime/streams.py``, so a subsolver can use one as a subroutine.
"""
