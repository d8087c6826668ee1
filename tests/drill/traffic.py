"""What surrounds a server: a backend, and clients that time out. They run on an event loop in one thread."""

import asyncio
import collections
import socket
import struct
import threading
import time


class Network:
    def __init__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever)
        self._tasks = set()  # the loop itself holds them only weakly
        self._listeners = []

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self.run(self._end())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    def start(self, coroutine):
        def create():
            task = self._loop.create_task(coroutine)
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        self._loop.call_soon_threadsafe(create)

    def listen(self, serve):
        """Returns the port."""
        listener = self.run(asyncio.start_server(lambda *streams: self.start(serve(*streams)), "127.0.0.1", 0,
                                                 backlog=1024))
        self._listeners.append(listener)
        return listener.sockets[0].getsockname()[1]

    async def _end(self):
        for listener in self._listeners:
            listener.close()
        while tasks := list(self._tasks):
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)


class Backend:
    """Answers a byte with a byte, after `delay` seconds."""

    def __init__(self, network):
        self.delay = 0.0
        self.port = network.listen(self._serve)

    def hang(self):
        self.delay = 3600

    async def _serve(self, reader, writer):
        try:
            if await reader.read(1):
                await asyncio.sleep(self.delay)
                writer.write(b"!")
        except OSError:
            pass
        finally:
            writer.close()


class Clients:
    """Those of one server. They keep connections alive, and close or reset one whose answer is late."""

    def __init__(self, network, port, protocol):
        self.network = network
        self.protocol = protocol
        self.rate = 0  # ordinary requests a second
        self.timeout = 3
        self.resets = False
        self.outcomes = collections.Counter()
        self.first_failure = None
        self._port = port
        self._idle = []
        network.start(self._keep_asking())

    def send(self, request, count=1, **how):
        """Takes the arguments of `ask`, and does not wait."""
        for _ in range(count):
            self.network.start(self.ask(request, **how))

    async def ask(self, request, timeout=None, bytes_a_second=None, gives_up=False):
        """Whether it succeeded. A client that `gives_up` is meant to, and is no failure."""
        try:
            exchange = self._exchange(request, bytes_a_second)
            succeeded = await asyncio.wait_for(exchange, timeout or self.timeout)
        except (OSError, EOFError, asyncio.TimeoutError):
            succeeded = False
        self.outcomes["answered" if succeeded else "gave up" if gives_up else "failed"] += 1
        if not succeeded and not gives_up:
            self.first_failure = self.first_failure or time.monotonic()
        return succeeded

    async def _exchange(self, request, bytes_a_second):
        reader, writer = await self._connection()
        succeeded = False
        try:
            step = bytes_a_second or len(request)
            for start in range(0, len(request), step):
                await asyncio.sleep(1 if start else 0)
                writer.write(request[start:start + step])
            succeeded = await self.protocol.read_answer(reader)
            return succeeded
        finally:
            if succeeded:
                self._idle.append((reader, writer))
            else:
                self._hang_up(writer)

    async def _connection(self):
        while self._idle:
            reader, writer = self._idle.pop()
            if not reader.at_eof() and not writer.is_closing():
                return reader, writer
            writer.close()
        return await asyncio.open_connection("127.0.0.1", self._port)

    def _hang_up(self, writer):
        if self.resets and not writer.is_closing():
            no_linger = struct.pack("ii", 1, 0)
            writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, no_linger)
        writer.transport.abort()

    async def _keep_asking(self):
        try:
            while True:
                await asyncio.sleep(1 / (self.rate or 1))
                if self.rate:
                    self.send(self.protocol.ordinary())
        finally:
            for _, writer in self._idle:
                writer.close()
