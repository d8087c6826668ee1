"""Writes a record of format 1, as docs/development/record.md describes it, with a night of trouble in it."""

import gzip
import json
import math
import sqlite3
import struct

import staged_data as staged
from made_up_logs import EPOCH

MIB = 1 << 20
HOUR = 3600
SCHEMA = """
PRAGMA application_id = 0x4a564d50;
PRAGMA user_version = 1;
CREATE TABLE lives(id PRIMARY KEY, target, pid, service, namespace, pod, container, pod_uid, container_id,
  vm, version, gc, started, first_seen, last_seen, ended, exit_reason, exit_evidence, exit_was_seen);
CREATE TABLE incidents(id PRIMARY KEY, life, target, finding, severity, opened, last_seen, closed, closed_by,
  episodes, title, subject, first_evidence, evidence, remedy);
CREATE TABLE attachments(id PRIMARY KEY, life, kind, taken, json);
CREATE TABLE history(life, since, until, tier, steps, UNIQUE(life, since));
CREATE TABLE states(id PRIMARY KEY, saved, bytes);
CREATE TABLE gaps(since, until PRIMARY KEY);
"""


def varint(number):
    groups = [number >> shift & 0x7F for shift in range(0, max(number.bit_length(), 1), 7)]
    return bytes([*(group | 0x80 for group in groups[:-1]), groups[-1]])


def text(words):
    return varint(len(words.encode())) + words.encode()


def deltas(numbers):
    steps = (after - before for before, after in zip([0, *numbers], numbers))
    return b"".join(varint(2 * step if step >= 0 else -2 * step - 1) for step in steps)


def floats(values):
    bits = (struct.unpack("<I", struct.pack("<f", math.nan if one is None else one))[0] for one in values)
    return deltas([one + 1024 >> 11 for one in bits])


def encoded(history):
    """Of a history in the status page's form. Each peak is its mean, and each step has one pause at most."""
    gauges, pauses = dict(history["gauges"]), history["pauses"]
    times = gauges.pop("time")
    same_steps, same_pauses = bytes(len(times)), bytes(len(pauses["time"]))
    return b"".join([
        varint(struct.unpack("<Q", struct.pack(">d", history["step_seconds"]))[0]),
        varint(len(times)), deltas([round(1000 * at) for at in times]), b"\1" * len(times),
        varint(len(gauges)), *map(text, gauges), *(floats(values) + same_steps for values in gauges.values()),
        varint(len(pauses["time"])), deltas([round(1000 * at) for at in pauses["time"]]),
        floats(pauses["seconds"]), same_pauses, floats(pauses["upper_seconds"]),
        floats(pauses["heap_after_bytes"]), same_pauses,
        *(b"\1" + text(kind) + text(cause) for kind, cause in zip(pauses["kind"], pauses["cause"])),
    ])


class Record:
    """Times are seconds since EPOCH."""

    def __init__(self, folder):
        folder.mkdir(exist_ok=True)
        (folder / "record.db").unlink(missing_ok=True)
        self.database = sqlite3.connect(folder / "record.db")
        self.database.executescript(SCHEMA)
        self.ids = 0

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.database.commit()
        self.database.close()

    def insert(self, table, *values):
        self.database.execute(f"INSERT INTO {table} VALUES({', '.join('?' * len(values))})", values)

    def new_id(self):
        self.ids += 1
        return f"{self.ids:012x}"

    def life(self, name, since, until, heap_at=lambda at: 120 * MIB, ending=None, step=10, seen=True):
        life = self.new_id()
        start, end = EPOCH + since, EPOCH + until
        noticed = end if seen else end + 600
        ended = (noticed, ending["reason"], ending["evidence"], seen) if ending else [None] * 4
        self.insert("lives", life, name, 100 + self.ids, name, *[""] * 5, "hotspot", "21.0.10", "g1",
                    start, start, end, *ended)
        if step:
            self.history((life, name), staged.history(start, end, step, lambda at: heap_at(at - EPOCH)))
        return life, name

    def history(self, life, history):
        times = history["gauges"]["time"]
        self.insert("history", life[0], times[0], times[-1], 0, gzip.compress(encoded(history), 1))

    def finding(self, life, finding, opened, closed=None, closed_by="cleared"):
        incident, end = self.new_id(), closed and EPOCH + closed
        self.insert("incidents", incident, *life, finding["name"], finding["severity"], EPOCH + opened,
                    end or EPOCH + opened, end, closed and closed_by, 1, finding["title"], finding["subject"],
                    finding["evidence"], finding["evidence"], finding["remedy"])
        return incident

    def attach(self, life, kind, taken, content):
        written = content if isinstance(content, str) else json.dumps(content)
        packed = gzip.compress(written.encode(), 1)
        self.insert("attachments", self.new_id(), life[0], kind, EPOCH + taken, packed)


def leaking_heap(at):
    return (120 + max(0, at - 9000) * 0.18) * MIB


def night(folder, quiet=10):
    """In six hours carts dies of a leak, orders hangs and is killed, and search spins for a while."""
    with Record(folder) as record:
        carts = record.life("carts", 0, 3 * HOUR, leaking_heap, staged.DEATH)
        record.finding(carts, staged.LEAK, 9660, 3 * HOUR, "exit")
        record.attach(carts, "memory", 3 * HOUR - 40, staged.memory("carts", EPOCH + 3 * HOUR - 40))
        record.attach(carts, "stacks", 3 * HOUR - 5, staged.dump("carts"))
        record.life("carts", 3 * HOUR + 8, 6 * HOUR)

        killed = {"reason": "killed", "evidence": "It ended on SIGKILL."}
        orders = record.life("orders", 0, 4 * HOUR + 300, ending=killed)
        record.finding(orders, staged.STUCK, 4 * HOUR, 4 * HOUR + 300, "exit")
        record.attach(orders, "stacks", 4 * HOUR + 2, staged.dump("orders"))
        record.life("orders", 4 * HOUR + 320, 6 * HOUR)

        search = record.life("search", 0, 6 * HOUR)
        record.finding(search, staged.RUNAWAY, HOUR, HOUR + 1500)
        record.attach(search, "profile", HOUR + 5, staged.profile("search"))
        for number in range(quiet):
            record.life(f"quiet-{number}", 0, 6 * HOUR, step=120)
    return folder
