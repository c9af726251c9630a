"""`explain`: show how a count comes about.

There are three explanations: the generating function, a derivation by inclusion–exclusion, and
the engine's plan. Each has its own module in `symbolic`, which is imported only when asked for.
The first two can also be shown as LaTeX.
"""

from typing import TYPE_CHECKING, Any, Literal, Unpack, overload

from genfunc.api.loading import Amount, LimitedOptions, Source, load
from genfunc.display.result import Result
from genfunc.errors import InputError
from genfunc.limits import Limits

if TYPE_CHECKING:
    from genfunc.symbolic.derivation import Derivation
    from genfunc.symbolic.explanation import Explanation
    from genfunc.symbolic.plan import Plan


@overload
def explain(
    format: Source = None, *, inclusion_exclusion: Literal[True], **options: Unpack[LimitedOptions]
) -> "Derivation": ...
@overload
def explain(
    format: Source = None, *, plan: Literal[True], **options: Unpack[LimitedOptions]
) -> "Plan": ...
@overload
def explain(format: Source = None, **options: Unpack[LimitedOptions]) -> "Explanation": ...
@overload
def explain(
    format: Source = None,
    *,
    inclusion_exclusion: bool = False,
    plan: bool = False,
    **options: Unpack[LimitedOptions],
) -> "Explanation | Derivation | Plan": ...
def explain(
    format: Source = None,
    *,
    inclusion_exclusion: bool = False,
    plan: bool = False,
    max_memory: Amount = None,
    max_work: Amount = None,
    **options: Any,
) -> "Explanation | Derivation | Plan":
    """A format's generating function: as text, as `.latex`, and as SymPy's `.expression`.

    `inclusion_exclusion` gives the derivation by hand in its place, and `plan` the engine's steps
    with the memory that they need. The other options are those of `load`.

    >>> explain(caps=[2, 2], size=2).expression
    (x**2 + x + 1)**2
    """
    limits = Limits.of(max_memory, max_work)
    if not (isinstance(inclusion_exclusion, bool) and isinstance(plan, bool)):
        raise InputError("`inclusion_exclusion` and `plan` are True or False.")
    if inclusion_exclusion and plan:
        raise InputError("--inclusion-exclusion and --plan are different explanations. Keep one.")
    if "latex" in options:
        raise InputError("For LaTeX, take the result's `.latex`.")
    loaded = load(format, **options)
    if inclusion_exclusion:
        from genfunc.symbolic import derivation

        return derivation.derive(loaded)
    if plan:
        from genfunc.symbolic.plan import plan as plan_of

        return plan_of(loaded, limits)
    from genfunc.symbolic import explanation

    return explanation.explain(loaded, limits)


class InLatex(Result):
    """What `--latex` prints: an explanation's LaTeX in place of its text, or added to its JSON."""

    def __init__(self, explained: "Explanation | Derivation") -> None:
        self.explained = explained

    def to_text(self) -> str:
        return self.explained.latex

    def as_json(self) -> dict[str, object]:
        return {**self.explained.as_json(), "latex": self.explained.latex}
