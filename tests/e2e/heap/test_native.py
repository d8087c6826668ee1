"""The resident memory by part, against the kernel, mallinfo2 and the JVM's own pools."""

import ctypes.util
import re

import pytest
from pytest import approx

from heap.hoard import MIB, Hoard, parts_of
from vm.programs import eventually, runtimes

HEAP_BASE = 0x500000000
FIXED_HEAP = [f"-XX:HeapBaseMinAddress={HEAP_BASE}", "-Xms128m"]


def resident_heap(jvm):
    """By smaps: the mappings at the heap's address, or ZGC's."""
    mappings = re.findall(r"^([0-9a-f]+)-(.*)\n(?:[A-Z].*\n)*?Rss: +(\d+)", jvm.proc("smaps"), re.MULTILINE)
    return 1024 * sum(int(size) for start, rest, size in mappings
                      if "java_heap" in rest or 0 <= int(start, 16) - HEAP_BASE < 136 * MIB)


def check_against_mallinfo(jvm, tolerance=MIB):
    totals = [int(total) for total in jvm.report()["mallinfo"][0]]
    resident = jvm.memory()["resident"]
    assert resident["malloc"], resident["parts"]
    ours = [resident["malloc"][f"{name}_bytes"] for name in ("used", "free", "mapped")]
    assert ours == approx(totals, abs=tolerance)
    return resident


@pytest.mark.parametrize("runtime", runtimes("8-Parallel", "17-Z", "25-G1"))
def test_the_parts_add_up_and_each_is_right(runtime):
    with Hoard(runtime, options=FIXED_HEAP + ["-Xint"]) as jvm:
        jvm.ask("parcels 30000")
        before = parts_of(eventually(lambda: check_against_mallinfo(jvm)))
        for command in ("stack 100000", f"direct {12 * MIB}", f"malloc 1 {40 * MIB} {40 * MIB}",
                        f"malloc 1 {100 * MIB} 0", "shred 4000 10000 10000"):
            jvm.ask(command)

        def check():
            resident = check_against_mallinfo(jvm)
            parts, pools = parts_of(resident), jvm.report()
            assert None not in parts.values(), resident["parts"]
            assert sum(parts.values()) == approx(jvm.kernel_count("Rss"), abs=2 * MIB)
            if "~UseCompressedOops" not in runtime:
                assert parts["heap"] == approx(resident_heap(jvm), abs=3 * MIB)
            grown = {name: (parts[name] - before[name]) / MIB for name in parts}
            assert grown["direct_buffers"] == approx(12, abs=0.1)
            assert grown["malloc_used"] == approx(40 + 19, abs=5), "what was never touched is not resident"
            assert grown["malloc_free"] == approx(19, abs=5)
            assert 6 < grown["stacks"] < 14
            used, committed = map(int, pools["Metaspace"][0])
            assert 0.5 * used < parts["metaspace"] < committed + MIB
            assert 0 < parts["code"] < sum(int(committed) for _, committed in pools["code"]) + 2 * MIB
        eventually(check)


def test_free_pages_that_were_given_back_are_not_resident_and_stay_so():
    with Hoard() as jvm:
        jvm.ask("shred 1000 100000 100000")
        assert parts_of(eventually(lambda: check_against_mallinfo(jvm)))["malloc_free"] > 45 * MIB
        jvm.ask("trim")

        def check():
            resident = check_against_mallinfo(jvm)
            assert parts_of(resident)["malloc_free"] < 8 * MIB and resident["malloc"]["free_bytes"] > 45 * MIB
            anonymous = jvm.kernel_count("Anonymous")
            jvm.memory()
            assert jvm.kernel_count("Anonymous") == anonymous
        eventually(check)


@pytest.mark.parametrize("size", [48, 200], ids=["fast_bins", "bins"])
def test_more_free_chunks_than_the_budget_allows_are_estimated(size):
    with Hoard() as jvm:
        jvm.ask(f"shred {160 * MIB // (size + 16)} {size} 8")
        assert eventually(lambda: check_against_mallinfo(jvm, tolerance=4 * MIB))["malloc"]["sampled"]


def test_the_main_arena_is_found_where_it_is_the_only_one():
    with Hoard(environment=["MALLOC_ARENA_MAX=1"]) as jvm:
        jvm.ask("shred 4000 10000 10000")
        assert parts_of(eventually(lambda: check_against_mallinfo(jvm)))["malloc_free"] > 15 * MIB


def test_under_another_allocator_mallocs_parts_are_absent_with_the_reason():
    jemalloc = ctypes.util.find_library("jemalloc")
    if not jemalloc:
        pytest.skip("needs libjemalloc2")
    with Hoard(environment=[f"LD_PRELOAD={jemalloc}"]) as jvm:
        jvm.ask(f"malloc 1 {40 * MIB} {40 * MIB}")

        def check():
            memory = jvm.memory()
            parts = memory["resident"]["parts"]
            assert {part["part"]: part["reason"] for part in parts if part["reason"]} == {
                "malloc_used": "unknown_allocator", "malloc_free": "unknown_allocator"}
            assert "jemalloc is loaded" in " ".join(memory["notes"])
            assert parts_of(memory["resident"])["other"] > 40 * MIB
            assert memory["resident"]["bytes"] == approx(jvm.kernel_count("Rss"), abs=2 * MIB)
        eventually(check)
