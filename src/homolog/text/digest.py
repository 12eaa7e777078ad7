"""The short digest by which texts are told apart."""

from hashlib import sha256


def digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:16]
