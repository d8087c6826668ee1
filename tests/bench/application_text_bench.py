#!/usr/bin/python3
"""Measures `jvmpulse replay` beside `grep -c` on container logs that are nearly all the application's text.

Usage: application_text_bench.py JVMPULSE [MEGABYTES]
"""
import json
import statistics
import sys
import tempfile

from replay_bench import ROUNDS, cpu_seconds

DATE = "2026-01-01T12:00:00.123456789Z"
MESSAGE = "GET /api/orders/{0} answered 200 in 12 ms for customer {0}, cache miss on key order:{0}"
TEXT_HEAD = "2026-01-01 12:00:00.123  INFO 1 --- [nio-8080-exec-7] c.e.shop.OrderController"
STYLES = {
    "text": lambda text: f"{TEXT_HEAD} : {text}",
    "JSON": lambda text: json.dumps({"@timestamp": DATE, "level": "INFO", "message": text}),
}
WRAPPERS = {
    "plain": lambda line: f"{line}\n",
    "CRI": lambda line: f"{DATE} stdout F {line}\n",
    "Docker": lambda line: json.dumps({"log": f"{line}\n", "stream": "stdout", "time": DATE},
                                      separators=(",", ":")) + "\n",
}


def main(binary, megabytes=200):
    print("| Wrapper | Application's lines | CPU time over that of `grep -c 'Pause Young'` |\n|---|---|---|")
    for wrapper, wrap in WRAPPERS.items():
        for style, write in STYLES.items():
            block = "".join(wrap(write(MESSAGE.format(number * 7919))) for number in range(1000))
            with tempfile.NamedTemporaryFile("w", suffix=".log") as log:
                for pause in range(int(megabytes) * 10**6 // len(block)):
                    log.write(wrap(f"[{pause}.000s][info][gc] GC({pause}) Pause Young (Normal) "
                                   "(G1 Evacuation Pause) 9M->2M(64M) 1.000ms") + block)
                log.flush()
                ours, grep = [binary, "replay", log.name], ["grep", "-c", "Pause Young", log.name]
                ratios = [cpu_seconds(ours) / cpu_seconds(grep) for _ in range(ROUNDS)]
            print(f"| {wrapper} | {style} | {statistics.median(ratios):.1f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
