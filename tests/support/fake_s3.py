"""An S3 look-alike in memory, for the faults that a real MinIO will not show. It checks no key."""

from __future__ import annotations

import hashlib
import re
import ssl
import threading
from collections.abc import Callable
from datetime import datetime, timezone
from urllib.parse import parse_qs, unquote, urlsplit
from xml.sax.saxutils import escape

from support.loopback import Handler, LoopbackServer

PAGE_SIZE = 3
BUCKET = "bucket"

Answer = tuple[int, bytes]


def error(status: int, code: str) -> Answer:
    return status, f"<Error><Code>{code}</Code><Message>key: secret-key</Message></Error>".encode()


def etag(data: bytes) -> str:
    return f'"{hashlib.sha256(data).hexdigest()[:32]}"'


class FakeS3(LoopbackServer):
    def __init__(self, tls: ssl.SSLContext | None = None) -> None:
        self.files: dict[str, bytes] = {}
        self.writes: list[str] = []
        self.conditions = "heeded"  # or "ignored", or "refused"
        # Gets the request and the action that would answer it.
        self.around: Callable[[S3Handler, Callable[[], Answer]], Answer] = lambda _, act: act()
        self.lock = threading.Lock()
        super().__init__(S3Handler, tls=tls)
        self.env = {
            "AWS_ENDPOINT_URL": self.url, "AWS_ACCESS_KEY_ID": "id", "AWS_SECRET_ACCESS_KEY": "key"
        }


class S3Handler(Handler):
    server: FakeS3

    @property
    def key(self) -> str:
        return unquote(urlsplit(self.path).path).removeprefix(f"/{BUCKET}/")

    def listing(self) -> Answer:
        query = {name: values[0] for name, values in parse_qs(urlsplit(self.path).query).items()}
        keys = sorted(key for key in self.server.files if key.startswith(query.get("prefix", "")))
        keys = [key for key in keys if key > query.get("continuation-token", "")]
        now = datetime.now(timezone.utc).isoformat()
        page = "".join(
            f"<Contents><Key>{escape(key)}</Key><LastModified>{now}</LastModified>"
            f"<Size>{len(self.server.files[key])}</Size></Contents>"
            for key in keys[:PAGE_SIZE]
        )
        if keys[PAGE_SIZE:]:
            page += "<IsTruncated>true</IsTruncated><NextContinuationToken>"
            page += f"{escape(keys[PAGE_SIZE - 1])}</NextContinuationToken>"
        return 200, f'<?xml version="1.0"?>\n<ListBucketResult>{page}</ListBucketResult>'.encode()

    def get(self) -> Answer:
        if not self.key:
            return self.listing()
        if (data := self.server.files.get(self.key)) is None:
            return error(404, "NoSuchKey")
        asked = re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers.get("Range", ""))
        return (206, data[int(asked[1]):int(asked[2]) + 1]) if asked else (200, data)

    def put(self, body: bytes) -> Answer:
        old = self.server.files.get(self.key)
        must_match, must_lack = self.headers["If-Match"], self.headers["If-None-Match"]
        if self.server.conditions == "refused" and (must_match or must_lack):
            return error(501, "NotImplemented")
        unmet = must_lack if old is not None and not must_match else (
            must_match and (old is None or must_match != etag(old))
        )
        if self.server.conditions == "heeded" and unmet:
            return error(412, "PreconditionFailed")
        self.server.files[self.key] = body
        self.server.writes.append(self.key)
        return 200, b""

    def delete(self) -> Answer:
        self.server.files.pop(self.key, None)
        return 204, b""

    def serve(self, action: Callable[[], Answer]) -> None:
        with self.server.lock:
            status, body = self.server.around(self, action)
            tag = etag(self.server.files.get(self.key, b""))
        self.answer(status, body, {"ETag": tag})

    def do_GET(self) -> None:
        self.serve(self.get)

    def do_PUT(self) -> None:
        body = self.read_body()
        self.serve(lambda: self.put(body))

    def do_DELETE(self) -> None:
        self.serve(self.delete)
