"""A trace of the heap against the JVM's own histogram, and resident memory by part. See Heaps.java."""
import json
import re

import pytest

MIB = 1 << 20
CARTS = 100_000  # enough to outweigh what only the JVM itself refers to
LISTENERS = 3000


def test_the_guest_is_the_machine_that_was_asked_for(guest):
    assert guest.run("uname", "-m") == "aarch64\n"
    page = re.search(r"KernelPageSize: +(\d+) kB", guest.run("cat", "/proc/self/smaps"))
    assert int(page[1]) * 1024 == guest.machine.page_size
    assert guest.run("ls", "/sys/class/net") == "lo\n"


def test_a_trace_names_the_holder_with_its_bytes_and_the_resident_parts_add_up(guest, start_jvm):
    jvm = start_jvm(["-XX:+UseG1GC", "-XX:TieredStopAtLevel=1", "-XX:MarkSweepDeadRatio=0"], "shop.Heaps")
    for command in (f"map {CARTS}", f"listeners {LISTENERS}", "buffers 500"):
        jvm.ask(command)
    rows = re.findall(r"^ *\d+: +(\d+) +(\d+) +(\S+)", jvm.jcmd("GC.class_histogram"), re.MULTILINE)
    live = {name: int(size) for _, size, name in rows if "Filler" not in name}
    answer = json.loads(guest.run("jvmpulse", "memory", jvm.pid, "--format=json"))
    assert answer["heap"], answer["heap_reason"]

    holders = {" > ".join(holder["path"]): holder for holder in answer["heap"]["holders"]}
    carts = holders["static shop.Carts.open > ConcurrentHashMap > shop.Cart.items > byte[]"]
    assert carts["elements"]["objects"] == pytest.approx(CARTS, rel=0.01)
    # Each has an entry, a key, a cart, and an array of 100 to 199 bytes with its header and padding.
    assert carts["bytes"] == pytest.approx(CARTS * (32 + 24 + 16 + 169) + 2**18 * 4, rel=0.02)
    listeners = holders["shop.Bus.listeners > ArrayList > shop.Listener.state > int[]"]
    assert listeners["elements"]["objects"] == pytest.approx(LISTENERS, rel=0.01)
    assert answer["heap"]["bytes"] == pytest.approx(sum(live.values()), rel=0.05)

    parts = {part["part"]: part["bytes"] for part in answer["resident"]["parts"]}
    assert None not in parts.values(), answer["resident"]["parts"]
    resident = re.search(r"^Rss: +(\d+) kB", guest.run("cat", f"/proc/{jvm.pid}/smaps_rollup"), re.MULTILINE)
    assert sum(parts.values()) == pytest.approx(int(resident[1]) * 1024, abs=2 * MIB)
    assert parts["direct_buffers"] == pytest.approx(500 * 4096, rel=0.05)
    assert parts["malloc_used"] > MIB and parts["heap"] > answer["heap"]["bytes"]
