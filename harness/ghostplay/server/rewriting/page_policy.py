"""Lets the runtime work under a page's own Content-Security-Policy, which otherwise stays in force."""

import base64
import hashlib
import re

_ALGORITHMS = ("sha256", "sha384", "sha512")
# The first is meaningless on loopback, yet some engines obey it. A meta element cannot hold the others.
_DROPPED = ("upgrade-insecure-requests", "frame-ancestors", "report-uri", "sandbox")


def admit_runtime(policy: str, host: str, rewritten: dict[bytes, bytes]) -> str:
    """The page may talk to our endpoints. An inline script that was allowed by its hash still is, once `rewritten`."""
    directives = {words[0].lower(): words[1:] for part in reversed(policy.split(";")) if (words := part.split())}
    if (sources := directives.get("connect-src", directives.get("default-src"))) is not None:
        directives["connect-src"] = [source for source in sources if source != "'none'"] + [f"{host}/__ghostplay/"]
    hashes = {_hash(name, old): _hash(name, new) for old, new in rewritten.items() for name in _ALGORITHMS}
    return "; ".join(
        " ".join([name, *(hashes.get(source, source) for source in sources)])
        for name, sources in directives.items()
        if name not in _DROPPED
    )


def _hash(algorithm: str, script: bytes) -> str:
    digest = hashlib.new(algorithm, re.sub(rb"\r\n?", b"\n", script)).digest()
    return f"'{algorithm}-{base64.b64encode(digest).decode()}'"
