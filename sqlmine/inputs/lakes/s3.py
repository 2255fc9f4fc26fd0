"""S3 through pyarrow's client: addresses, listings, and what a failure means to a user."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import takewhile
from typing import Any

from sqlmine.errors import InputError, SqlmineError, WarehouseError

SCHEME = "s3://"
WILDCARD = re.compile(r"[*?[]")
_ADDRESS = re.compile(r"s3://(?P<key>[\w.-]+(/(?!.*\?[\w-]+=).*)?)")
# As pyarrow and deltalake spell them.
_DENIED = re.compile("ACCESS_?DENIED|Forbidden|Invalid_?Access|Signature_?Does|Token", re.I)
_NO_BUCKET = re.compile("No_?Such_?Bucket", re.I)
_NO_ANSWER = re.compile("NETWORK_CONNECTION|curlCode|error sending request|body error", re.I)


def is_s3(place: str) -> bool:
    return place.startswith(SCHEME)


def key_of(address: str) -> str:
    """bucket/key, as the client takes it. No message repeats the address: it may hold a secret."""
    if not (found := _ADDRESS.fullmatch(address)):
        raise InputError(
            "An address must be s3://bucket/path, with no key or signature in it. Put the "
            "credentials in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or name an AWS_PROFILE. "
            "From any other kind of address, download the file first."
        )
    return found["key"].rstrip("/")


def endpoint() -> str | None:
    return os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL")


def client() -> Any:
    """The AWS library finds the credentials and the region, once for each environment."""
    return _client(frozenset(each for each in os.environ.items() if each[0].startswith("AWS_")))


@lru_cache(1)
def _client(environment: object) -> Any:
    from pyarrow.fs import S3FileSystem

    return S3FileSystem(endpoint_override=endpoint(), connect_timeout=10, request_timeout=60)


def failure(doing: str, error: Exception) -> SqlmineError:
    """The error to raise for a library's. `doing` is such as "read s3://lake/orders"."""
    cause = " ".join(re.sub(r"\x1b\[[\d;]*m|↳", "", str(error)).split())
    # The body of a refusal quotes the request that was signed, with its key and token.
    cause = re.sub(r"<\?xml.*?<Code>(.*?)</Code>.*|<Error>.*?<Code>(.*?)</Code>.*", r"\1\2", cause)
    if _NO_ANSWER.search(cause):
        fix = "S3 does not answer, or the connection dropped. Check AWS_ENDPOINT_URL, then retry."
        cause = re.sub("^When .*? in bucket '.*?': ", "", cause)
        return WarehouseError(f"Cannot {doing}. {fix} {cause}")
    if _NO_BUCKET.search(cause):
        return InputError(f"Cannot {doing}. The bucket does not exist. Check its name.")
    if _DENIED.search(cause):
        fix = "Access is denied. Check the AWS credentials, and what their policy allows."
        return InputError(f"Cannot {doing}. {fix} {cause}")
    return InputError(f"Cannot {doing}. {cause}")


@contextmanager
def explained(doing: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        raise failure(doing, error) from None


def is_object(address: str) -> bool:
    with explained(f"read {address}"):
        return bool(client().get_file_info(key_of(address)).is_file)


def names_in(folder: str) -> list[str]:
    """What is directly in a folder. Nothing, if it is not there or may not be listed.

    This looks for a table's log, so a failure names the table: the folder above.
    """
    with suppress(InputError):
        return [each.base_name for each in _listing(folder, False, folder.rpartition("/")[0])]
    return []


def objects_in(folder: str) -> dict[str, int]:
    """The size of each object at any depth under a folder, by address."""
    return {SCHEME + each.path: each.size for each in _listing(folder, True) if each.is_file}


def matching(pattern: str) -> list[str]:
    """The addresses that a pattern matches, by the rules of `glob`."""
    bucket, *parts = key_of(pattern).split("/")
    fixed = list(takewhile(lambda part: not WILDCARD.search(part), parts))
    if not (wild := parts[len(fixed) :]):
        return []
    wild += ["*"] * (wild[-1] == "**")
    found = _listing(SCHEME + "/".join([bucket, *fixed]), recursive=len(wild) > 1)
    paths = (each.path for each in found if each.is_file)
    return sorted(SCHEME + p for p in paths if _matches(p.split("/")[len(fixed) + 1 :], wild))


def _matches(parts: Sequence[str], pattern: Sequence[str]) -> bool:
    if not parts or not pattern:
        return not parts and not pattern
    is_visible = not parts[0].startswith(".") or pattern[0].startswith(".")
    if pattern[0] == "**":
        return _matches(parts, pattern[1:]) or (is_visible and _matches(parts[1:], pattern))
    return is_visible and fnmatchcase(parts[0], pattern[0]) and _matches(parts[1:], pattern[1:])


def _listing(folder: str, recursive: bool, title: str = "") -> list[Any]:
    from pyarrow.fs import FileSelector

    with explained(f"read {title or folder}"):
        try:
            return list(client().get_file_info(FileSelector(key_of(folder), recursive=recursive)))
        except FileNotFoundError:
            return []
