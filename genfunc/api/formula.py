"""`formula`: the count as a formula in the size or a parameter. See `symbolic.formula`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Unpack

from genfunc import values
from genfunc.api.loading import Amount, FormatOptions, Source, load
from genfunc.errors import InputError
from genfunc.limits import Limits
from genfunc.model import Format, changed_format
from genfunc.text import normalize

if TYPE_CHECKING:
    from genfunc.symbolic.formula import Formula


def formula(
    format: Source = None,
    variable: str | None = None,
    *,
    max_memory: Amount = None,
    max_work: Amount = None,
    **options: Unpack[FormatOptions],
) -> "Formula":
    """The count as a formula in `variable`: `"size"`, or a parameter for `kinds` or a bound.

    It is right for every whole value from 0 up. Where no such formula can be derived, the
    InputError says why. `format` and the other options are those of `load`.

    >>> formula(caps="nx1", size=2, variable="n")
    (n**2 - n)/2
    >>> formula(caps="any,any", rule="A + 2 * B = n", variable="n").generating_function
    '1/((1 - t)*(1 - t**2))'
    """
    from genfunc.symbolic.formula import formula

    if variable is None:
        raise InputError('formula needs a variable: formula(format, variable="size").')
    variable = values.word(variable, "The formula's variable")
    limits = Limits.of(max_memory, max_work)
    if options.get("caps") is None or normalize(variable) == "size":
        return formula(load(format, **options), variable, limits)
    return formula(_caps_declaring(variable, format, options), variable, limits)


def _caps_declaring(variable: str, format: Source, options: FormatOptions) -> Format:
    """The format of `caps`, which itself declares only parameters that it names and is given."""
    from genfunc.files.options import plain_format

    given = values.table(options.get("parameters") or {}, "`parameters`")
    others = {
        name: value for name, value in given.items() if normalize(name) != normalize(variable)
    }
    own = {name: value for name, value in given.items() if name not in others} or {variable: 1}
    caps = options["caps"]
    assert caps is not None
    options["caps"] = caps = tuple(caps) if isinstance(caps, Iterator) else caps
    plain = plain_format(caps, options.get("size"), [*others, *own])
    is_named = bool(own.keys() & plain.parameters.keys())
    options["parameters"] = others | own if is_named else others
    loaded = load(format, **options)
    if is_named or normalize(variable) in (normalize(card.name) for card in plain.cards):
        return loaded
    return changed_format(loaded, parameters={**loaded.parameters, variable: 1})
