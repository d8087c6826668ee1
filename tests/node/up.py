"""Keeps a node running, for tests that are run one at a time."""
import contextlib
import signal

import guest
from disk import make_disk

if __name__ == "__main__":
    assert not guest.is_running(), "a node is running already"
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    make_disk()
    with guest.booted(), contextlib.suppress(KeyboardInterrupt):
        print(f"The node is up. For a shell: cd {guest.STATE} && ssh -S control guest", flush=True)
        signal.pause()
