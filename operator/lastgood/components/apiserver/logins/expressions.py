"""Recognizes CEL expressions that map claims alike, although they are spelled differently. Pure."""

import re

_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|//[^\n]*|\w+|\S""")
_STRING = r'"([^"\\]*)"'
_CLAIM = rf"claims \. (?:\? )?(\w+)|claims \[ (?:\? )?{_STRING} \]"
_VALUE = rf"(?:{_CLAIM})(?: \. orValue \( \[ \] \))?"
_PREFIXED = re.compile(rf"(?:{_STRING} \+ )?{_VALUE}")
_EACH_PREFIXED = re.compile(rf"(?:dyn \( )?{_VALUE}(?: \))? \. map \( (\w+) , {_STRING} \+ \3 \)")


def normalized(expression: str) -> str:
    """Return the expression without comments, with one space between its tokens and one kind of quotes."""
    tokens = (token for token in _TOKEN.findall(expression) if not token.startswith("//"))
    return " ".join(re.sub(r"""^'([^"\\]*)'$""", r'"\1"', token) for token in tokens)


def claim_and_prefix(expression: str) -> tuple[str, str] | None:
    """Return the claim and the prefix if the expression does no more than put one before the other."""
    text = normalized(expression)
    if found := _PREFIXED.fullmatch(text):
        prefix, field, key = found.groups(default="")
    elif found := _EACH_PREFIXED.fullmatch(text):
        field, key, _, prefix = found.groups(default="")
    else:
        return None
    return field or key, prefix
