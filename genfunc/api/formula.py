"""`formula`: the count as a formula in the size or a parameter. See `symbolic.formula`."""

from typing import TYPE_CHECKING, Unpack

from genfunc import values
from genfunc.api.loading import Amount, FormatOptions, Source, load
from genfunc.errors import InputError
from genfunc.limits import Limits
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
    >>> formula(caps="2xany", rule="A + 2 * B = n", variable="n").generating_function
    '1/((1 - t)*(1 - t**2))'
    """
    from genfunc.symbolic.formula import formula

    if variable is None:
        raise InputError('formula needs a variable: formula(format, variable="size").')
    variable = values.word(variable, "The formula's variable")
    limits = Limits.of(max_memory, max_work)
    if options.get("caps") is not None and normalize(variable) != "size":
        # `caps` declares only the parameters that have a value, so give this one any.
        given = values.table(options.get("parameters") or {}, "`parameters`")
        if normalize(variable) not in map(normalize, given):
            options["parameters"] = {variable: 1, **given}
    return formula(load(format, **options), variable, limits)
