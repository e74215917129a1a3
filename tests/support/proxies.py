"""HTTP and SOCKS proxies. They connect to loopback ports only, whatever host is asked for."""

from __future__ import annotations

import base64
import select
import socket
import socketserver
import ssl
from urllib.parse import urlsplit

from support.loopback import Handler, LoopbackServer


class Proxy(LoopbackServer):
    scheme = "http"

    def __init__(
        self, handler: type, user: str | None, password: str, tls: ssl.SSLContext | None = None
    ) -> None:
        self.credentials = (user, password) if user else None
        self.reached: list[int] = []  # the port of each request or tunnel
        super().__init__(handler, tls=tls)

    def address(self, credentials: str = "") -> str:
        return f"{self.scheme}://{credentials}{'@' * bool(credentials)}127.0.0.1:{self.port}"

    def connect(self, port: int) -> socket.socket:
        self.reached.append(port)
        return socket.create_connection(("127.0.0.1", port))


def relay(one: socket.socket, other: socket.socket) -> None:
    while True:
        for source in select.select([one, other], [], [])[0]:
            if not (data := source.recv(65536)):
                return
            (other if source is one else one).sendall(data)


class HttpProxyHandler(Handler):
    server: Proxy

    def admitted(self) -> bool:
        if not self.server.credentials:
            return True
        wanted = base64.b64encode(":".join(self.server.credentials).encode()).decode()
        if self.headers["Proxy-Authorization"] == f"Basic {wanted}":
            return True
        self.answer(407, b"", {"Proxy-Authenticate": 'Basic realm="office"'})
        return False

    def do_CONNECT(self) -> None:
        if self.admitted():
            with self.server.connect(int(self.path.rpartition(":")[2])) as target:
                self.begin(200, {})
                self.close_connection = True
                relay(self.connection, target)

    def do_GET(self) -> None:
        body = self.read_body()
        if not self.admitted():
            return
        url = urlsplit(self.path)
        lines = [f"{self.command} {url._replace(scheme='', netloc='').geturl()} HTTP/1.1"]
        lines += [f"{name}: {value}" for name, value in self.headers.items() if "Proxy" not in name]
        with self.server.connect(url.port or 80) as target:
            target.sendall("\r\n".join([*lines, "Connection: close", "", ""]).encode() + body)
            self.close_connection = True
            answer = target.makefile("rb").read()
            self.wfile.write(answer.replace(b"\r\n", b"\r\nConnection: close\r\n", 1))

    do_POST = do_PUT = do_DELETE = do_GET


class HttpProxy(Proxy):
    def __init__(self, user: str | None = None, password: str = "") -> None:
        super().__init__(HttpProxyHandler, user, password)


class HttpsProxy(Proxy):
    scheme = "https"

    def __init__(self, tls: ssl.SSLContext) -> None:
        super().__init__(HttpProxyHandler, None, "", tls)


class SocksHandler(socketserver.StreamRequestHandler):
    """RFC 1928 and RFC 1929."""

    server: Proxy
    rbufsize = 0

    def counted(self) -> bytes:
        return self.rfile.read(self.rfile.read(1)[0])

    def admitted(self) -> bool:
        self.rfile.read(1)
        methods = self.counted()
        method = 2 if self.server.credentials else 0
        self.wfile.write(bytes([5, method if method in methods else 0xFF]))
        if method == 0 or method not in methods:
            return method == 0
        self.rfile.read(1)
        right = (self.counted().decode(), self.counted().decode()) == self.server.credentials
        self.wfile.write(bytes([1, not right]))
        return right

    def handle(self) -> None:
        if not self.admitted():
            return
        address_kind = self.rfile.read(4)[3]
        self.rfile.read({1: 4, 4: 16}.get(address_kind) or self.rfile.read(1)[0])
        with self.server.connect(int.from_bytes(self.rfile.read(2), "big")) as target:
            self.wfile.write(bytes([5, 0, 0, 1]) + bytes(6))
            relay(self.connection, target)


class SocksProxy(Proxy):
    scheme = "socks5h"

    def __init__(self, user: str | None = None, password: str = "") -> None:
        super().__init__(SocksHandler, user, password)


class Socks4Handler(socketserver.StreamRequestHandler):
    server: Proxy
    rbufsize = 0

    def skip_text(self) -> None:
        while self.rfile.read(1) not in (b"", b"\0"):
            pass

    def handle(self) -> None:
        request = self.rfile.read(8)
        self.skip_text()  # the user
        if request[4:7] == bytes(3):
            self.skip_text()  # the host's name, which version 4a adds
        with self.server.connect(int.from_bytes(request[2:4], "big")) as target:
            self.wfile.write(bytes([0, 90]) + bytes(6))
            relay(self.connection, target)


class Socks4Proxy(Proxy):
    def __init__(self, scheme: str) -> None:
        self.scheme = scheme
        super().__init__(Socks4Handler, None, "")
