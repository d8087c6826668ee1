"""Answers of the exporter's routes, made up, for states that a real JVM reaches slowly or not on demand."""

import math

MIB = 1 << 20
LINE = "shop.Orders.total:88"
HOLDER = "static shop.Carts.open"
STUCK = {"name": "pool_stuck", "title": "A pool's threads are all stuck", "severity": "critical",
         "subject": LINE,
         "evidence": f"All 200 threads of http-exec have waited for 45 s at {LINE}, on 10.0.3.7:5432.",
         "remedy": "Give that call a timeout, and see why 10.0.3.7:5432 does not answer."}
LEAK = {"name": "heap_growing", "title": "The heap is growing toward its maximum", "severity": "warning",
        "subject": HOLDER,
        "evidence": "The heap grows by 13 MiB a minute and is full in 19 minutes. 92% of the growth is "
                    f"held by {HOLDER} > ConcurrentHashMap > shop.Cart.items > byte[] (410,000 carts).",
        "remedy": "Bound what it keeps. Until then, -Xmx1024m buys time; see `jvmpulse memory carts`."}
RUNAWAY = {"name": "thread_runaway", "title": "A thread spins in one place", "severity": "warning",
           "subject": "shop.Search.rank:41", "remedy": "Look at that line.",
           "evidence": "A thread of indexer has used a whole core for 3 minutes."}
DEATH = {"reason": "out_of_memory_error", "title": "Ended by an OutOfMemoryError",
         "evidence": "It exited with status 3, as -XX:+ExitOnOutOfMemoryError makes it do."}
BEHIND = {"pool_stuck": "threads", "heap_growing": "memory", "thread_runaway": "profile",
          "out_of_memory_error": "memory"}


def table(name, title, columns, rows):
    """`columns` is "heading:kind ...", where a kind may end in "?" for a minor column."""
    described = [column.split(":") for column in columns.split()]
    return {"id": name, "title": title,
            "columns": [{"heading": heading.replace("_", " "), "kind": kind.rstrip("?"), "minor": "?" in kind}
                        for heading, kind in described],
            "rows": [[cell if isinstance(cell, dict) else {"text": cell} for cell in row] for row in rows]}


def history(since, until, step, heap_at, exits=(), is_idle=False):
    times = [float(at) for at in range(math.ceil(since / step) * step, int(until) + 1, step)]
    cpu = [0.0001 if is_idle else round(0.6 + 0.25 * math.sin(at / 47) + 0.1 * math.sin(at / 5), 3)
           for at in times]
    heap = [round(heap_at(at) + at % 30 * 2 * MIB) for at in times]
    gauges = {"time": times, "cpu_usage_cores": cpu, "heap_used_bytes": heap,
              "cpu_entitlement_cores": [None if is_idle else 2 for _ in times],
              "heap_max_bytes": [512 * MIB for _ in times],
              "heap_traced_bytes": [round(heap_at(at - at % 60)) for at in times],
              "memory_anonymous_bytes": [round(heap_at(at)) + 200 * MIB for at in times],
              "memory_limit_bytes": [768 * MIB for _ in times]}
    for role, share in {"app": 0.8, "gc": 0.12, "jit": 0.05, "vm": 0.03}.items():
        gauges[f"{role}_cores"] = [cores * share for cores in cpu]
    ends = [] if is_idle else times[::5]
    after = [round(heap_at(at)) for at in ends]
    alike = {"kind": "young", "cause": "G1 Evacuation Pause", "count": 1, "upper_seconds": 0.02}
    pauses = {"time": ends, "seconds": [round(0.012 + 0.006 * math.sin(at), 4) for at in ends],
              "heap_after_bytes": after, "heap_after_max_bytes": after,
              **{key: [value] * len(ends) for key, value in alike.items()}}
    return {"step_seconds": step, "gauges": gauges, "pauses": pauses,
            "exits": [one for one in exits if since <= one["time"] <= until]}


def dump(name, threads=220, groups=12, depth=14):
    """The first group is idle, and the second is at LINE."""
    def frame(place, **more):
        kind, method, line = place.replace(":", ".").rsplit(".", 2)
        return {"class": kind, "method": method, "file": kind.split(".")[-1] + ".java",
                "line": int(line), **more}

    def group(number):
        place = LINE if number == 1 else f"shop.Job{number}.await:{number + 10}"
        count = len(range(number, threads, groups))
        pool, activity = ("http-exec", "socket") if number == 1 else (f"worker{number}", "idle")
        below = [frame(f"org.springframework.web.servlet.Filter{level}.doFilterInternal:{level + 100}")
                 for level in range(depth)]
        return {"pool": pool, "activity": activity, "count": count, "place": place, "reason": None,
                "title": f"{count} threads of {pool}: {activity}, at {place}",
                "details": [f"Such as {pool}-1, {pool}-2 and {pool}-3."],
                "frames": [frame("sun.nio.ch.Net.poll:0", native=True), frame(place, own=True), *below]}

    return {"target": name, "title": f"{name} (pid 7): {threads} threads", "notes": [], "deadlocks": [],
            "groups": [group(number) for number in range(groups)],
            "threads": [{"id": number, "name": f"thread-{number}", "group": number % groups, "peer": None}
                        for number in range(threads)]}


def profile(name, frames=120):
    """A tree in which each frame calls three."""
    names = ["all", "[http-exec]", "shop.Search.rank",
             *(f"{'java.util' if number % 3 else 'shop'}.Part{number}.step" for number in range(3, frames))]
    return {"target": name, "title": f"{name} (pid 7): CPU profile of 5 s", "notes": [], "names": names,
            "own": [one.startswith("shop") for one in names],
            "nodes": {"parent": [0, 0, *((number + 1) // 3 for number in range(2, frames))],
                      "name": list(range(frames)),
                      "self_seconds": [0, *((number * 7 % 11 + 1) / frames for number in range(1, frames))]}}


def memory(name, time):
    def holder(mebibytes, *path, elements=None):
        return {"name": path[0], "path": path, "bytes": mebibytes * MIB,
                "elements": elements and {"class": "shop.Cart", "objects": elements, "bytes": elements * 24}}

    def classes(*sizes):
        names = ["byte[]", "shop.Cart", "java.util.concurrent.ConcurrentHashMap$Node", "java.lang.String"]
        return [{"class": one, "objects": size * 4100, "bytes": size * MIB}
                for one, size in zip(names, sizes)]

    carts = (HOLDER, "ConcurrentHashMap", "shop.Cart.items", "byte[]")
    sessions = holder(21, "org.apache.catalina.session.StandardManager.sessions", "HashMap", "byte[]")
    parts = {"Java heap": 330, "Compiled code": 31, "Metaspace": 64, "Thread stacks": 9, "Mapped files": 27,
             "Direct buffers": 4, "malloc, in use": None, "malloc, free but held": None, "Other": 58}
    return {
        "target": name, "title": f"{name} (pid 7): memory", "time": time, "heap_reason": None,
        "notes": ["Its allocator is not glibc's, so what malloc holds counts under Other."],
        "resident": {"bytes": 523 * MIB, "swapped_bytes": 0, "parts": [
            {"title": title, "bytes": size and size * MIB, "reason": None if size else "unknown_allocator"}
            for title, size in parts.items()]},
        "heap": {"time": time, "thinned": True, "coverage": 0.31, "reason": None, "bytes": 268 * MIB,
                 "objects": 1_900_000, "classes": classes(190, 31, 22, 9),
                 "holders": [holder(214, *carts, elements=410_000), sessions,
                             *(holder(7 - number, f"static shop.Cache{number}.entries", "HashMap")
                               for number in range(6))],
                 "loaders": [{"class": "shop.PluginLoader", "loaders": 3, "classes": 96, "holder": sessions}],
                 "native_owners": [{"class": "java.util.zip.Inflater", "objects": 52, "native_bytes": None,
                                    "holder": None}]},
        "growth": {"resident": {"seconds": 300, "bytes": 66 * MIB,
                                "parts": [{"title": "Java heap", "bytes": 66 * MIB}]},
                   "heap": {"seconds": 300, "bytes": 65 * MIB, "classes": classes(52, 8), "loaders": [],
                            "holders": [holder(60, *carts, elements=115_000)], "native_owners": []}}}
