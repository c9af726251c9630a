"""`formula`."""

from typing import TYPE_CHECKING, Unpack

from genfunc import values
from genfunc.api.loading import FormatOptions, load
from genfunc.errors import InputError
from genfunc.limits import Limits
from genfunc.model import FilePath, Format
from genfunc.text import normalize

if TYPE_CHECKING:
    from genfunc.symbolic.formula import Formula


def formula(
    format: Format | FilePath | None = None,
    variable: str | None = None,
    *,
    max_memory: int | str | None = None,
    max_work: int | str | None = None,
    **options: Unpack[FormatOptions],
) -> "Formula":
    """The count as a formula in `variable`: `"size"`, or a parameter that sets `kinds`.

    It is right for every whole value from 0 up. Where no such formula can be derived, the
    InputError says why. `format` and the other options are those of `load`.
    """
    from genfunc.symbolic.formula import formula

    if variable is None:
        raise InputError('formula needs a variable: formula(format, variable="size").')
    variable = values.word(variable, "The formula's variable")
    limits = Limits.of(max_memory, max_work)
    if options.get("caps") is not None and normalize(variable) != "size":
        # `caps` has no parameters but those that are set, and this one needs no value.
        given = values.table(options.get("parameters") or {}, "`parameters`")
        if normalize(variable) not in map(normalize, given):
            options["parameters"] = {variable: 1, **given}
    return formula(load(format, **options), variable, limits)
