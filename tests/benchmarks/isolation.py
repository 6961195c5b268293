"""Running code in a forked process, which a timer or a memory limit can kill."""

import multiprocessing
from contextlib import suppress


class ProcessKilledError(Exception):
    """A signal ended the process. ``args[0]`` is its number."""


def _send_items(generate_items, connection):
    try:
        for item in generate_items():
            connection.send(item)
    except Exception as error:
        connection.send(error)


def iter_in_subprocess(generate_items):
    """Yield the items of ``generate_items()`` from a forked process, and re-raise its exception."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    context = multiprocessing.get_context("fork")
    process = context.Process(target=_send_items, args=(generate_items, sender))
    process.start()
    sender.close()
    items = []
    # Read every item first, so that the process is joined even if the caller stops iterating.
    with receiver, suppress(EOFError):
        while True:
            items.append(receiver.recv())
    process.join()
    for item in items:
        if isinstance(item, Exception):
            raise item
        yield item
    if process.exitcode:
        raise ProcessKilledError(-process.exitcode)
