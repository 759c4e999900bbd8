"""The meaning of an unquoted YAML scalar to Kubernetes.

kubectl, the kubelet and kube-apiserver parse YAML with go-yaml v2, whose rules are neither YAML 1.1's nor
1.2's. PyYAML's differ: to Go, `y` is true, `0o7` and `1e3` are numbers, and `1:30` and dates are strings.
Manifests and spec files are both read by the rules here.
"""

import math
import re

Scalar = str | bool | int | float | None

TAG_PREFIX = "tag:yaml.org,2002:"
# The explicit tags, as in `!!int "1"`, that make a scalar parse as if it had no quotes.
TYPED_TAGS = ("int", "bool", "float", "null")

_KEYWORDS = {
    spelling: value
    for value, words in ((True, "y yes true on"), (False, "n no false off"), (None, "null ~"))
    for word in words.split()
    for spelling in (word, word.capitalize(), word.upper())
}
_NOT_FINITE = re.compile(r"[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)")
_INTEGER = re.compile(r"[-+]?(0[xX][0-9a-fA-F]{1,16}|0[bB][01]{1,64}|0[oO]?[0-7]{1,22}|0|[1-9][0-9]{0,18})")
_OCTAL = re.compile(r"[-+]?0[0-7]+")
_DECIMAL = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")


def parse_unquoted(text: str) -> Scalar:
    """Return the value that Kubernetes reads for this text when it has no quotes."""
    if not text:
        return None
    if text in _KEYWORDS:
        return _KEYWORDS[text]
    if text[0] not in "+-.0123456789":
        return text
    if _NOT_FINITE.fullmatch(text):
        return float(text.replace(".", ""))
    digits = text.replace("_", "")
    if _INTEGER.fullmatch(digits):
        return int(digits, 8 if _OCTAL.fullmatch(digits) else 0)
    if _DECIMAL.fullmatch(digits) and math.isfinite(float(digits)):
        return float(digits)
    return text
