"""Compare what two releases make of the same data. The later one may add, but not drop or change."""


def lost(old, new, path="") -> list[str]:
    """Return the path of every value in `old` that `new` lacks or has changed."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [
            found
            for key, value in old.items()
            for found in (lost(value, new[key], f"{path}/{key}") if key in new else [f"{path}/{key} is gone"])
        ]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [found for at, value in enumerate(old) for found in lost(value, new[at], f"{path}/{at}")]
    return [] if old == new else [f"{path} was {old!r}, and is {new!r}"]
