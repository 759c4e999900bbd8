import base64
import json
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lastgood.manifest.redact import MASK, redact
from lastgood.manifest.risk import how_to_accept

KEY = b"0ne-very-private-key\xff\x00\x07of-32-byt"
ENCODED = base64.b64encode(KEY).decode()
FILE = f"""\
# This is the file that the server reads for its keys. Ticket OPS-4471
apiVersion: apiserver.config.k8s.io/v1
kind: EncryptionConfiguration
resources:
- resources: [secrets]
  providers:
  - secretbox:
      keys:
      - {{name: spring, secret: "{ENCODED}"}}
password: p@$$w0rd<&>größe
url: https://bob:hunter2@hook.internal/check
pin: 4711
""".encode()


@pytest.mark.parametrize(
    ("quoted", "left"),
    [
        (f'invalid value "{ENCODED}"', f'invalid value "{MASK}"'),
        (f"cannot unmarshal !!str `{ENCODED[:7]}...` into", f"cannot unmarshal !!str `{MASK}...` into"),
        (f"bad data near {ENCODED[11:23]}", f"bad data near {MASK}"),
        (r'got "0ne-very-private-key\xff\x00\aof-32-byt"', f'got "{MASK}"'),
        (f"got {KEY.hex()}", f"got {MASK}"),
        (f"got [{' '.join(map(str, KEY))}]", f"got {MASK}"),
        (f"got []byte{{{', '.join(map(hex, KEY))}}} here", f"got {MASK} here"),
        (r'{"value":"p@$$w0rd\u003c\u0026\u003egröße"}', f'{{"value":"{MASK}"}}'),
        ("GET /?q=p%40%24%24w0rd%3C%26%3Egr%C3%B6%C3%9Fe", f"GET /?q={MASK}"),
        ("login of bob failed with hunter2", f"login of {MASK} failed with {MASK}"),
        ('unknown key "SPRING"', f'unknown key "{MASK}"'),
        ("4711 is not a string", f"{MASK} is not a string"),
        ("see OPS-4471", f"see {MASK}"),
    ],
)
def test_a_quote_is_masked_however_it_is_spelled(quoted, left):
    assert redact(quoted, [FILE]) == left


@pytest.mark.parametrize(
    "error",
    [
        'error while parsing file "/etc/lastgood/encryption.yaml": resources[0].providers[0].secretbox'
        '.keys[0].secret: Invalid value: "REDACTED": secret is not of the expected length, got 9',
        'no kind "EncryptionConfiguration" is registered for version "apiserver.config.k8s.io/v1"',
        "unknown flag: --foo, and the server reads no such file on line 47110",
    ],
)
def test_an_error_that_quotes_nothing_secret_is_left_whole(error):
    assert redact(error, [FILE]) == error


def test_a_private_key_is_masked_whatever_file_it_is_from():
    pem = "-----BEGIN RSA PRIVATE KEY-----\nMIIEow\n-----END RSA PRIVATE KEY-----"
    assert redact(f"bad '{pem}' here, and '{pem[:36]}", []) == f"bad '{MASK}' here, and '{MASK}"


def test_the_entry_that_overrules_a_refusal_is_never_masked():
    advice = how_to_accept("authentication-lost:5e1f00aa")
    assert redact(advice, [b"server: https://authentication.example.com/5e1f00aa"]) == advice


def test_without_secret_files_nothing_changes():
    assert redact("got [1 2 3 4 5]", [b""]) == "got [1 2 3 4 5]"


@pytest.mark.parametrize("spell", [bytes.decode, lambda file: json.dumps(file.decode(), ensure_ascii=False)])
def test_a_whole_file_in_an_error_keeps_only_its_skeleton(spell):
    left = redact(f"Object 'Kind' is missing in '{spell(FILE)}'", [FILE])
    assert left.startswith("Object 'Kind' is missing in")
    for word in ("Ticket", "4471", "spring", ENCODED[:4], "w0rd", "größe", "bob", "hunter", "4711"):
        assert word not in left


markers = st.text(string.ascii_letters + string.digits + "+/=-_.!$%", min_size=12, max_size=40).map(
    lambda text: "".join(f"{character}{place % 10}" for place, character in enumerate(text))
)
places = st.sampled_from(
    ["{}", "token: {}", "{}: true", '{{"a":"{}"}}', "# {}", "{},bob,1", "x: [\n{}", "\xff{}"]
)


@given(markers, places, st.integers(0, 12), st.integers(6, 80))
def test_no_piece_of_a_marker_survives_wherever_it_stood(marker, place, start, length):
    piece = marker[start : start + length]
    left = redact(
        f"cannot parse `{piece}...` here", [b"kind: Config\n", place.format(marker).encode("latin-1")]
    )
    assert not any(piece[at : at + 3] in left for at in range(len(piece) - 2))
    assert left.startswith("cannot parse `")


@given(st.text(), st.lists(st.binary()))
def test_any_text_and_any_files_give_text_without_a_trace_of_a_long_line(text, files):
    line = "Zq8" + "".join(text.split()) + "Xk3"
    assert line not in redact(f"<{line}>", [*files, line.encode()])


def test_an_encoded_certificate_does_not_hide_the_word():
    pem = base64.b64encode(b"-----BEGIN CERTIFICATE-----\nMIIDKTCC\n").decode()
    text = "a client with that certificate got 401"
    assert redact(f"{text} MIIDKTCC", [f"client-certificate-data: {pem}".encode()]) == f"{text} [redacted]"
