"""GC logs in HotSpot's unified format, made to show one thing each."""

from datetime import datetime, timezone

G1_START = "[0.001s][info][gc] Using G1\n"
YOUNG = "Young (Normal) (G1 Evacuation Pause)"
FULL = "Full (G1 Compaction Pause)"
HEAP_ERROR = 'Exception in thread "main" java.lang.OutOfMemoryError: Java heap space\n'
# 2026-03-01 00:00:00 UTC
EPOCH = 1_772_323_200


def pause(number, uptime, milliseconds=5, title=YOUNG, after=10, date="", garbage=20):
    heap = f"{after + garbage}M->{after}M({max(4096, after + garbage)}M)"
    return f"{date}[{uptime:.3f}s][info][gc] GC({number}) Pause {title} {heap} {milliseconds:.3f}ms\n"


def date_of(uptime):
    return datetime.fromtimestamp(EPOCH + uptime, timezone.utc).isoformat(timespec="milliseconds")[:-6]


def log_of(pauses, heap=4096, dated=False):
    """Each pause is the arguments of `pause` that follow its number."""
    lines = [(0.001, G1_START), (0.002, f"[0.002s][info][gc,init] Heap Max Capacity: {heap}M\n")]
    lines += [(arguments[0], pause(number, *arguments)) for number, arguments in enumerate(pauses)]
    return "".join(f"[{date_of(uptime)}+0000]{line}" if dated else line for uptime, line in lines)


def steady_log(count=60, heap=4096, milliseconds=5):
    return log_of([(10 * (number + 1), milliseconds) for number in range(count)], heap)


def long_pause_log(dated=False):
    """The world stands still from an uptime of 300 s until 355 s."""
    before, after = range(10, 300, 10), range(360, 601, 10)
    return log_of([*zip(before), (355, 55_000, FULL), *zip(after)], dated=dated)


def overhead_log(dated=False):
    """Pauses take 85% of the time from 600 s to 900 s, and 16% for ten minutes before and after."""
    share = {end: 0.85 if 600 < end <= 900 else 0.16 if end <= 1500 else 0.001 for end in range(2, 2001, 2)}
    return log_of([(end, 2000 * part) for end, part in share.items()], dated=dated)


def leak_log(dated=False):
    """The heap fills at 100 MiB a minute, stays full for ten minutes, and runs out."""
    rise = [(60 * minute, 50, FULL, 100 * minute) for minute in range(1, 41)]
    struggle = [(2400 + 20 * step, 50, FULL, 4050) for step in range(1, 31)]
    release = pause(70, 3001, 50, FULL, after=1, date=f"[{date_of(3001)}+0000]" if dated else "")
    return log_of(rise + struggle, dated=dated) + HEAP_ERROR + release


def slow_rise_log():
    """2 GiB under a maximum of 31, which grow by 12 MiB an hour. Old garbage goes once an hour."""
    pauses = [
        (300 * step, 20, YOUNG if step % 12 else FULL, 2048 + step + 9 * (step % 12), "", 16_000)
        for step in range(1, 289)
    ]
    return log_of(pauses, heap=31 * 1024)


def untimed_zgc_log(cycles=12):
    """With the decorator `none`. Each cycle has three pauses, and a stall between the last two."""
    return "Using The Z Garbage Collector\nMax Capacity: 128M\n" + "".join(
        f"GC({number}) Garbage Collection (Allocation Rate)\n"
        f"GC({number}) Pause Mark Start 0.011ms\n"
        f"GC({number}) Pause Mark End 0.016ms\n"
        "Allocation Stall (main) 20.000ms\n"
        f"GC({number}) Pause Relocate Start 0.013ms\n"
        f"GC({number}) Garbage Collection (Allocation Rate) 90M(70%)->{20 + number % 2}M(16%)\n"
        for number in range(cycles)
    )


def random_pauses(random, count):
    """(end, milliseconds) of pauses from microseconds to a minute, some of them back to back."""
    pauses, now = [], 0
    for _ in range(count):
        milliseconds = round(10 ** random.uniform(-2, 4.8 if random.random() < 0.1 else 2), 3)
        now = round(now + milliseconds / 1000 + random.choice([0.001, random.uniform(0.001, 20)]), 3)
        pauses.append((now, milliseconds))
    return pauses


def random_range(random, pauses):
    """Its ends lie inside the longest pauses as often as not."""
    longest = sorted(pauses, key=lambda one: one[1])[-5:]
    while True:
        end, milliseconds = random.choice(longest)
        start, stop = sorted(
            round(random.choice([end - random.random() * milliseconds / 1000,
                                 random.uniform(0, pauses[-1][0])]), 3)
            for _ in range(2)
        )
        if start > 0 and stop - start > 0.05:
            return start, stop


def seconds_inside(pauses, start, stop):
    """Of each pause that reaches into the range."""
    parts = (min(end, stop) - max(end - milliseconds / 1000, start) for end, milliseconds in pauses)
    return [seconds for seconds in parts if seconds > 5e-7]
