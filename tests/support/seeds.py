"""Failure reports that identify a random test case."""

from contextlib import contextmanager


@contextmanager
def annotate_failure(seed, instance=None):
    """Add a note with ``seed`` and ``instance`` to any failure in the block.

    Omit ``instance`` if the block generates it; an inner block can pass ``seed=None`` to add it.
    """
    try:
        yield
    except BaseException as error:  # pytest.fail and pytest.raises do not raise an Exception
        if seed is not None:
            error.add_note(f"seed: {seed!r}")
        if instance is not None:
            error.add_note(f"instance: {instance!r}")
        raise
