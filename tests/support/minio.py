"""A real MinIO on loopback, for tests marked `outside`."""

from __future__ import annotations

import hashlib
import json
import secrets
import subprocess
from pathlib import Path

from support import conda
from support.machine import wait_until
from support.nginx import free_port

REGION = "us-east-1"


class Minio:
    """Keeps its files in `work`. `env` has the variables that a publisher needs."""

    def __init__(self, work: Path) -> None:
        program = conda.installed("minio", "minio-server") / "bin/minio"
        address = f"127.0.0.1:{free_port()}"
        self.url = f"http://{address}"
        self._key, self._secret = "publisher", secrets.token_hex(16)
        self.env = {
            "AWS_ENDPOINT_URL": self.url,
            "AWS_ACCESS_KEY_ID": self._key,
            "AWS_SECRET_ACCESS_KEY": self._secret,
            "AWS_REGION": REGION,
        }
        settings = {
            "HOME": str(work),
            "MINIO_ROOT_USER": self._key,
            "MINIO_ROOT_PASSWORD": self._secret,
            "MINIO_UPDATE": "off",
            "MINIO_BROWSER": "off",
        }
        work.mkdir(parents=True, exist_ok=True)
        with open(work / "minio.log", "wb") as log:
            self._process = subprocess.Popen(
                [program, "server", "--quiet", "--address", address, work / "data"],
                env=settings, stdin=subprocess.DEVNULL, stdout=log, stderr=log,
            )
        try:
            wait_until(self._is_ready, f"MinIO, whose log is in {work}")
        except BaseException:
            self.stop()
            raise

    def _is_ready(self) -> bool:
        assert self._process.poll() is None, "MinIO ended as it started"
        return self._curl("GET", "/").returncode == 0

    def _curl(
        self, method: str, path: str, body: bytes = b""
    ) -> subprocess.CompletedProcess[bytes]:
        command = ["curl", "-sS", "--fail", "--noproxy", "*", "-X", method, "--data-binary", "@-"]
        command += ["--aws-sigv4", f"aws:amz:{REGION}:s3", "--user", f"{self._key}:{self._secret}"]
        command += ["-H", f"x-amz-content-sha256: {hashlib.sha256(body).hexdigest()}"]
        return subprocess.run([*command, self.url + path], input=body, capture_output=True)

    def request(self, method: str, path: str, body: bytes = b"") -> bytes:
        """A signed request, for a path such as "/bucket/key"."""
        done = self._curl(method, path, body)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def bucket(self, name: str) -> str:
        """Makes a bucket that anyone may read but not list, and gives its address."""
        self.request("PUT", f"/{name}")
        reading = {
            "Effect": "Allow",
            "Principal": {"AWS": ["*"]},
            "Action": ["s3:GetObject"],
            "Resource": [f"arn:aws:s3:::{name}/*"],
        }
        policy = {"Version": "2012-10-17", "Statement": [reading]}
        self.request("PUT", f"/{name}?policy=", json.dumps(policy).encode())
        return f"{self.url}/{name}"

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()

    def __enter__(self) -> Minio:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
