"""Just enough of HTTP and of Kafka's protocol to send real servers their usual requests."""

import functools
import itertools
import re
import struct

SECRET = "hunter2Zq"


class Http:
    tokens = itertools.count()

    @classmethod
    def ordinary(cls):
        return cls._head("GET", f"/reset?token={SECRET}{next(cls.tokens)}")

    @classmethod
    def first(cls):
        return cls.ordinary()

    @classmethod
    def long_poll(cls, seconds):
        return cls._head("GET", f"/poll?ms={seconds * 1000}")

    @classmethod
    def upload(cls, size, held_back_for=0):
        return cls._head("POST", f"/upload?ms={held_back_for * 1000}", size) + bytes(size)

    @staticmethod
    def _head(method, path, size=0):
        return f"{method} {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {size}\r\n\r\n".encode()

    @staticmethod
    async def read_answer(reader):
        """Whether it is a success."""
        head = await reader.readuntil(b"\r\n\r\n")
        if length := re.search(rb"(?i)content-length: (\d+)", head):
            await reader.readexactly(int(length[1]))
        return head.startswith(b"HTTP/1.1 200")


def kafka_string(text):
    return struct.pack(">h", len(text)) + text.encode()


def varint(number):
    rest, encoded = 2 * number, b""
    while rest > 127:
        rest, encoded = rest >> 7, encoded + bytes([rest & 127 | 128])
    return encoded + bytes([rest])


def crc32c(data):
    crc = 0xFFFFFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (0x82F63B78 if crc & 1 else 0)
    return crc ^ 0xFFFFFFFF


@functools.cache
def record_batch(size):
    record = b"\0\0\0" + varint(0) + varint(size) + bytes(size) + varint(0)
    checked = struct.pack(">hiqqqhii", 0, 0, -1, -1, -1, -1, -1, 1) + varint(len(record)) + record
    return struct.pack(">qiibI", 0, len(checked) + 9, -1, 2, crc32c(checked)) + checked


class Kafka:
    PRODUCE, FETCH, METADATA = (0, 3), (1, 4), (3, 4)  # the key and version of each
    ONE = struct.pack(">i", 1)

    @classmethod
    def ordinary(cls):
        return cls._produce(200)

    @classmethod
    def first(cls):
        """Makes the topics."""
        return cls._framed(cls.METADATA, struct.pack(">i", 2) + kafka_string("orders") + kafka_string("quiet")
                           + b"\1")

    @classmethod
    def long_poll(cls, seconds):
        limits = struct.pack(">iiiib", -1, seconds * 1000, 1, 1 << 20, 0)
        return cls._framed(cls.FETCH, limits + cls.ONE + kafka_string("quiet") + cls.ONE
                           + struct.pack(">iqi", 0, 0, 1 << 20))

    @classmethod
    def upload(cls, size, held_back_for=0):
        """A broker reads no more of a connection while it has a request of that one in hand."""
        return (cls.long_poll(held_back_for) if held_back_for else b"") + cls._produce(min(size, 50_000))

    @classmethod
    def _produce(cls, size):
        batch = record_batch(size)
        return cls._framed(cls.PRODUCE, struct.pack(">hhi", -1, 1, 30_000) + cls.ONE + kafka_string("orders")
                           + cls.ONE + struct.pack(">ii", 0, len(batch)) + batch)

    @staticmethod
    def _framed(kind, body):
        request = struct.pack(">hhi", *kind, 1) + kafka_string("drill") + body
        return struct.pack(">i", len(request)) + request

    @staticmethod
    async def read_answer(reader):
        return bool(await reader.readexactly(int.from_bytes(await reader.readexactly(4), "big")))
