"""From a file to its bytes, and from bytes to text."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from valuescope.core.errors import InputError
from valuescope.core.text import well_formed
from valuescope.readers import limits
from valuescope.readers.notices import notify

UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# What Windows, Excel and Unix save. Among rarer encodings, a few short labels fit one by chance.
_USUAL = (
    *UNICODE,
    *("cp874", "cp932", "cp949", "cp950", "gb18030", "euc_jis_2004", "koi8-r", "iso8859-2"),
    *(f"cp{number}" for number in range(1250, 1258)),
)


@contextmanager
def file_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror or error}.") from None


def read_bytes(path: Path, limit: int) -> bytes:
    """The whole file, which may also be a pipe."""
    with file_errors(path):
        try:
            size = path.stat().st_size
        except FileNotFoundError:
            raise InputError(f"{path}: there is no such file.") from None
        if path.is_dir():
            raise InputError(f"{path} is a folder; name a file in it.")
        if size <= limit:
            with path.open("rb") as file:
                content = file.read(limit + 1)
            if len(content) <= limit:
                return content
    raise InputError(f"{path} is larger than the limit of {limits.megabytes(limit)}.")


def encoding_of(content: bytes, path: Path, among: tuple[str, ...] = _USUAL) -> str:
    import chardet

    encoding = chardet.detect(
        content, max_bytes=len(content) + 1, include_encodings=among, no_match_encoding="utf-8"
    )["encoding"]
    if encoding is None and b"\0" in content:
        raise InputError(f"{path} is not text. Use CSV, Excel, JSON, JSON Lines or YAML.")
    # Text with control characters, such as a terminal's colours, gets no encoding either.
    return encoding or "utf-8"


def announce(encoding: str, path: Path) -> None:
    if encoding.lower() not in UNICODE:
        notify(
            f"{path} is not UTF-8, and was read as {encoding}. "
            "If letters look wrong, save it as UTF-8."
        )


def decode(content: bytes, path: Path, among: tuple[str, ...] = _USUAL) -> str:
    """The text, with LF line ends and no NULs."""
    encoding = encoding_of(content, path, among)
    announce(encoding, path)
    text = content.decode(encoding, "replace")
    # Joining files leaves byte-order marks inside them, and DOS tools end a file with Ctrl-Z.
    text = text.replace("\0", "").replace("\ufeff", "").removesuffix("\x1a")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def check_start(text: str, path: Path) -> None:
    """Of a table."""
    if not text.strip():
        raise InputError(f"{path} is empty.")
    if text.lstrip().startswith("```"):
        raise InputError(f"{path} starts with a code fence (```). Remove its two lines.")


def storable(text: str) -> str:
    """Escapes can spell NULs and lone surrogates, which databases and UTF-8 cannot hold."""
    return well_formed(text).replace("\0", "")
