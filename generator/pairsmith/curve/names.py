"""Keeps names and free text from a spec harmless in C, assembly, CMake, HTML and file names."""

import re
import unicodedata

MAX_NAME_LENGTH = 48
MAX_TEXT_LENGTH = 500

_IDENTIFIER = re.compile(r"[A-Za-z][A-Za-z0-9]*(_[A-Za-z0-9]+)*")
_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9]")
_C_HEADERS = re.compile(
    r"std(align|arg|atomic|bool|def|int|io|lib|noreturn)|assert|complex|ctype|errno|fenv|float|inttypes"
    r"|limits|locale|math|setjmp|signal|strings?|threads|time|uchar|wchar|wctype|unistd|features|endian"
    r"|alloca|cpuid|immintrin|arm_neon|pthread|sched"
)
_C_KEYWORDS = re.compile(
    r"auto|bool|break|case|char|const|continue|default|do|double|else|enum|extern|false|float|for|goto|if"
    r"|inline|int|long|register|restrict|return|short|(un)?signed|sizeof|static|struct|switch|true|typedef"
    r"|union|void|volatile|while"
)
_PRIVATE_STEMS = re.compile(
    r"add_low|any|check|double|finite|(lane_)?miller|mask_if_zero|scalar|signed(_double)?|wipe"
)
"""With one of these, a public name such as <prefix>_product would equal a private one."""
_COMMENT_BREAKERS = re.compile(r"(\*(?=/)|/(?=\*)|\?(?=\?)|\](?=[\]=]))")
_LOOKALIKES = str.maketrans("\\<>\u2018\u2019\u201c\u201d", "/\u2039\u203a''\"\"")


def prefix_problem(prefix: str) -> str | None:
    """Why this cannot start C identifiers and name files, if it cannot."""
    if len(prefix) > MAX_NAME_LENGTH:
        return f"it is longer than {MAX_NAME_LENGTH} characters"
    if not _IDENTIFIER.fullmatch(prefix):
        return "it must start with a letter and hold only ASCII letters and digits, with single separators"
    if _DEVICES.fullmatch(prefix.lower()):
        return "Windows reserves that file name"
    if _C_HEADERS.fullmatch(prefix.lower()):
        return f"{prefix}.h would hide a system header"
    if _PRIVATE_STEMS.fullmatch(prefix):
        return f"the library has private names that begin with {prefix}_"
    return None


def is_c_identifier(name: str) -> bool:
    return bool(re.fullmatch("[A-Za-z][A-Za-z0-9_]*", name)) and not _C_KEYWORDS.fullmatch(name)


def default_prefix(name: str) -> str:
    return name.replace("-", "_")


def name_from_stem(stem: str) -> str:
    """A valid curve name for any file name."""
    plain = unicodedata.normalize("NFKD", stem).encode("ascii", "ignore").decode().lower()
    name = re.sub(r"[^a-z0-9]{2,}|[^a-z0-9_]", "-", plain).strip("-_")[:MAX_NAME_LENGTH].rstrip("-_")
    if prefix_problem(default_prefix(name)):
        return f"curve-{name}"[:MAX_NAME_LENGTH].rstrip("-_")
    return name


def inert_text(text: str) -> str:
    """One printable line that cannot end a comment, continue a line or open a tag."""
    printable = "".join(c if c.isprintable() else " " for c in unicodedata.normalize("NFC", text))
    return _COMMENT_BREAKERS.sub(r"\1 ", " ".join(printable.translate(_LOOKALIKES).split()))
