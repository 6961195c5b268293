import _thread
import gc
import signal
import threading

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def interrupt_timer():
    """Yield an unstarted timer that raises ``KeyboardInterrupt`` in the main thread.

    Garbage collection is disabled, because a GC callback would suppress the exception.
    """
    timer = threading.Timer(0.1, _thread.interrupt_main)
    # A background process inherits SIG_IGN for SIGINT, under which the test would hang.
    previous_handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    gc.disable()
    yield timer
    gc.enable()
    timer.join()
    signal.signal(signal.SIGINT, previous_handler)
