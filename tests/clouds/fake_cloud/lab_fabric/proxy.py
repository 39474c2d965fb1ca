"""A balancer's TCP proxy. Takes its settings as lines of JSON on standard input, and ends when that does."""

import asyncio
import json
import socket
import sys
import time
from contextlib import closing, suppress
from functools import partial

CONNECT_SECONDS = 1.5
SHUNNED_SECONDS = 10


class Balancer:
    def __init__(self):
        self.listeners, self.targets, self.source = {}, [], None
        self.turn, self.shunned_until = 0, {}

    async def configure(self, listeners, targets, source):
        self.targets, self.source = targets, source and (source, 0)
        wanted = set(map(tuple, listeners))
        for listener in self.listeners.keys() - wanted:
            self.listeners.pop(listener).close()
        for listener in wanted - self.listeners.keys():
            address, port, destination_port = listener
            server = socket.create_server((address, port))
            self.listeners[listener] = await asyncio.start_server(partial(self.serve, destination_port), sock=server)

    async def connect(self, port):
        self.turn = (self.turn + 1) % max(len(self.targets), 1)
        targets, now = self.targets[self.turn :] + self.targets[: self.turn], time.monotonic()
        # In place of health checks, a target that has just failed comes last.
        for target in sorted(targets, key=lambda target: self.shunned_until.get((target, port), 0) > now):
            try:
                async with asyncio.timeout(CONNECT_SECONDS):
                    return await asyncio.open_connection(target, port, local_addr=self.source)
            except OSError:
                self.shunned_until[target, port] = time.monotonic() + SHUNNED_SECONDS
        raise ConnectionError("no target answers")

    async def serve(self, port, client_reader, client_writer):
        with suppress(OSError), closing(client_writer):
            reader, writer = await self.connect(port)
            with closing(writer):
                notice_death(writer.get_extra_info("socket"))
                await asyncio.gather(copy(client_reader, writer), copy(reader, client_writer))


def notice_death(connection):
    """A target that loses power closes nothing, and its clients would wait for ever."""
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for option, value in ((socket.TCP_KEEPIDLE, 5), (socket.TCP_KEEPINTVL, 5), (socket.TCP_USER_TIMEOUT, 20_000)):
        connection.setsockopt(socket.IPPROTO_TCP, option, value)


async def copy(reader, writer):
    while data := await reader.read(65536):
        writer.write(data)
        await writer.drain()
    writer.write_eof()


async def main():
    balancer = Balancer()
    while line := await asyncio.to_thread(sys.stdin.readline):
        try:
            await balancer.configure(**json.loads(line))
        except OSError as error:
            print(f"lab fabric: a balancer cannot listen: {error}", file=sys.stderr)


if __name__ == "__main__":
    asyncio.run(main())
