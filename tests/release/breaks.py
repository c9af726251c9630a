"""Compares a recorded observation with today's. Additions are allowed; losses and changes are not.

>>> list(breaks({"count": "6", "rows": [1, 2]}, {"count": "6", "rows": [1, 3], "new": True}))
['.rows[1] was 2, and is now 3']
"""

NO_ADDITIONS = {"deck": 3, "decks": 3, "zones": 3, "choices": 1}
"""Dictionaries whose keys are data, to so many levels: one more card is a different deck."""


def breaks(old, new, place="", fixed_levels=0):
    """Yield a sentence for each thing in `old` that `new` has lost or changed."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if key in new:
                below = max(fixed_levels - 1, NO_ADDITIONS.get(key, 0))
                yield from breaks(value, new[key], f"{place}.{key}", below)
            else:
                yield f"{place}.{key} is gone"
        if fixed_levels:
            yield from (f"{place}.{key} is new" for key in new if key not in old)
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for at, (before, after) in enumerate(zip(old, new, strict=True)):
            yield from breaks(before, after, f"{place}[{at}]", fixed_levels)
    elif type(old) is not type(new) or old != new:
        yield f"{place} was {old!r}, and is now {new!r}"


def declaration_breaks(old, new, place):
    """As `breaks`, for a function, class or method: a new parameter also needs a default."""
    for name, parameter in new.get("parameters", {}).items():
        if name not in old.get("parameters", {}) and "default" not in parameter:
            yield f"{place} has a new parameter with no default: {name}"
    for name, member in old.get("members", {}).items():
        if name in new.get("members", {}):
            yield from declaration_breaks(member, new["members"][name], f"{place}.{name}")
        else:
            yield f"{place}.{name} is gone"
    yield from breaks({key: value for key, value in old.items() if key != "members"}, new, place)
