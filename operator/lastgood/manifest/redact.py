"""Takes what a server quotes from secret files out of its messages.

Nothing is assumed about which part of a file is the secret, or about the file being well formed: errors
quote the malformed ones. Every word of it is secret unless it belongs to the vocabulary of Kubernetes'
configuration formats, which keeps `resources[0].providers[0].secretbox` readable. A secret word is known
by any few characters of it in a row, in each spelling that Go prints, so truncation does not hide it.
"""

import base64
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from urllib.parse import quote

from lastgood.manifest.risk import HOW_TO_ACCEPT

MASK = "[redacted]"
WINDOW = 6  # Go's YAML parser cuts the values that it quotes to seven characters
SHORTEST = 3

_VOCABULARY = """
    apiversion kind name apiserver config k8s io v1 v2 v1alpha1 v1beta1 true false null etc lastgood
    kubernetes pki var run yaml json conf crt pem http https unix begin end certificate private public rsa ec
    encryptionconfiguration resources providers aescbc aesgcm secretbox identity kms keys key secret secrets
    configmaps endpoint cachesize timeout
    clusters cluster server users user contexts context current preferences namespace authority data client
    token tokenfile username password insecure skip tls verify proxy url exec command args env kubeconfig
    authenticationconfiguration jwt issuer discoveryurl audiences audiencematchpolicy matchany anonymous
    certificateauthority claimmappings claimvalidationrules uservalidationrules claim prefix groups uid extra
    expression valueexpression message requiredvalue enabled conditions path
    authorizationconfiguration authorizers type node rbac webhook authorizedttl unauthorizedttl failurepolicy
    subjectaccessreviewversion matchconditionsubjectaccessreviewversion matchconditions deny noopinion
    connectioninfo kubeconfigfile inclusterconfig
    admissionconfiguration plugins configuration admission audit policy rules level metadata omitstages
    system kube controller manager scheduler kubescheduler kubeschedulerconfiguration clientconnection
    profiles schedulername default
"""
_PUBLIC = frozenset(_VOCABULARY.split())

_WORD = re.compile(r"[^\W_]+")
_ESCAPE_OR_WORD = re.compile(rf"%[0-9a-f]{{2}}|\\[nrt]|{_WORD.pattern}")  # "%20key" holds the word "key"
_CHUNK = re.compile(r"""[^\s"',{}\[\]]+""")
_COMMENT = re.compile(r"(?:^|\s)#.*")
_PROSE = re.compile(r"(?<!\S)[A-Za-z][a-z]{0,11}[.,:;]?(?!\S)")
_BASE64 = re.compile(r"[A-Za-z0-9+/_-]{8,}")
_BYTE_SLICE = re.compile(
    r"\[\](?:byte|uint8)\{[^}]*\}?|\[\d{1,3}(?: \d{1,3}){3,}\]?|(?:0x\w\w?, ){3,}0x\w\w?"
)
# Any private key is masked: a flag that names a key file by mistake makes the server quote that file.
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*-----|\Z)", re.DOTALL)
_USER_IN_URL = re.compile(r"(?<=://)[^,\s]*@")
_GO_ESCAPES = {
    "\a": "a",
    "\b": "b",
    "\f": "f",
    "\n": "n",
    "\r": "r",
    "\t": "t",
    "\v": "v",
    "\\": "\\",
    '"': '"',
}

Span = tuple[int, int]


def redact(text: str, secrets: Iterable[bytes]) -> str:
    """Return the text with a mask wherever it quotes from one of the secret files.

    Any private key is masked too and, if there are secret files, any Go byte slice.
    """
    files = [secret for secret in secrets if secret]
    search = _Search(text)
    spans = [found.span() for found in _PRIVATE_KEY.finditer(text)]
    if files:
        spans += [found.span() for found in _BYTE_SLICE.finditer(text)]
    for file in files:
        for line in set(_as_text(file).splitlines()):
            spans += _quotes_of(line.strip(), search)
        for encoded in (base64.b64encode(file).decode(), file.hex()):
            spans += search.whole(encoded)
    return _masked(text, spans)


def without_users(text: str) -> str:
    """Return the text with a mask for the user and password of each URL."""
    return _USER_IN_URL.sub(f"{MASK}@", text)


class _Search:
    """Finds pieces of a secret in one text, whatever their case. Only the short text is indexed."""

    def __init__(self, text: str) -> None:
        self._text = _folded(text)
        self._windows: dict[str, list[int]] = {}
        for start in range(len(text) - WINDOW + 1):
            self._windows.setdefault(self._text[start : start + WINDOW], []).append(start)

    def whole(self, piece: str) -> Iterator[Span]:
        """Yield the spans where the whole piece occurs. A short piece matches only as a separate word."""
        piece = _folded(piece)
        if len(piece) < SHORTEST or piece not in self._text:
            return
        pattern = re.escape(piece)
        if len(piece) < WINDOW:
            pattern = rf"(?:(?<![^\W_])|(?<=\\[nrt])){pattern}(?![^\W_])"
        yield from (found.span() for found in re.finditer(pattern, self._text))

    def partial(self, piece: str) -> Iterator[Span]:
        """Yield the spans that match `WINDOW` characters in a row of the piece, unless all are public."""
        piece = _folded(piece)
        private = _ESCAPE_OR_WORD.sub(
            lambda word: " " * len(word[0]) if word[0] in _PUBLIC else word[0], piece
        )
        for offset in range(len(piece) - WINDOW + 1):
            starts = self._windows.get(piece[offset : offset + WINDOW])
            if starts and _WORD.search(private, offset, offset + WINDOW):
                yield from ((start, start + WINDOW) for start in starts)


def _quotes_of(line: str, search: _Search) -> Iterator[Span]:
    """Yield the spans of the text that quote this line of a secret file."""
    if _is_public(line):
        return
    for spelling in _spellings(line):
        yield from search.whole(spelling)
    # A comment's plain words are masked only as a whole line, since each may appear in any error.
    values = _COMMENT.sub(lambda comment: _PROSE.sub("", comment[0]), line)
    for chunk in _CHUNK.findall(values):
        if _is_public(chunk):
            continue
        for piece in (chunk.rstrip(":"), *_decoded(chunk)):
            for spelling in _spellings(piece):
                yield from search.whole(spelling)
                yield from search.partial(spelling)
        for word in re.split(r"[:=@]|//", chunk):  # user:password@host
            if not _is_public(word):
                yield from search.whole(word)


def _is_public(piece: str) -> bool:
    words = _WORD.findall(piece.lower())
    return all(word in _PUBLIC for word in words) and (bool(words) or len(piece) < WINDOW)


def _decoded(chunk: str) -> Iterator[str]:
    for run in _BASE64.findall(chunk):
        with suppress(ValueError):
            data = base64.urlsafe_b64decode(run + "==")
            yield _as_text(data)
            yield data.hex()


def _spellings(piece: str) -> set[str]:
    """Return the piece as it is, and as escaped by Go's %q (once and twice), by JSON and in a URL."""
    if piece.isascii() and piece.isalnum():
        return {piece}
    data = piece.encode(errors="surrogateescape")
    shown = data.decode(errors="replace")
    as_json = re.sub("[<>&]", lambda html: f"\\u{ord(html[0]):04x}", json.dumps(shown, ensure_ascii=False))
    quoted = _go_quoted(piece)
    return {shown, quoted, _go_quoted(quoted), as_json[1:-1], quote(data)}


def _go_quoted(piece: str) -> str:
    def escaped(found: re.Match[str]) -> str:
        character, code = found[0], ord(found[0])
        if character in _GO_ESCAPES:
            return "\\" + _GO_ESCAPES[character]
        if character.isprintable():
            return character
        if code < 0x80 or 0xDC80 <= code <= 0xDCFF:  # the latter stand for bytes that are not UTF-8
            return f"\\x{code & 0xFF:02x}"
        return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"

    return re.sub(r'[^ -~]|["\\]', escaped, piece)


def _as_text(data: bytes) -> str:
    return data.decode(errors="surrogateescape")


def _folded(text: str) -> str:
    """Return the text in lower case, with every character at the same index as before."""
    return text.replace("\u0130", "i").lower()


def _masked(text: str, spans: Iterable[Span]) -> str:
    hidden = bytearray(len(text))
    for start, end in spans:
        hidden[start:end] = b"\1" * (end - start)
    for word in _WORD.finditer(text):
        if any(hidden[word.start() : word.end()]):
            hidden[word.start() : word.end()] = b"\1" * len(word[0])
    # These words are lastgood's own. Masked by coincidence, they would leave the admin no way forward.
    for advice in HOW_TO_ACCEPT.finditer(text):
        hidden[advice.start() : advice.end()] = bytes(len(advice[0]))
    pieces, position = [], 0
    for run in re.finditer(rb"\x01+", hidden):
        pieces += [text[position : run.start()], MASK]
        position = run.end()
    return "".join([*pieces, text[position:]])
