"""The product of many sparse factors, by shifting and adding packed integers.

A budget gives one factor for each price, such as 1 + 3xy⁵ + 3x²y¹⁰, where x counts cards and y
counts cost. The running product is long in y, but each factor has few terms. So one variable, the
*line* (here y), is packed: each power of the others keys a *row*, one integer with a slot for each
exponent of the line. Multiplying by a term then takes one shift, scaling and addition for each row.

A row is packed from the top down: slot i holds the exponent `top - i`. There are two ways to place
the tops, and the engine may multiply the dear cards in one way and the cheap cards in the other.

*Level* rows all have the line's limit as their top. Multiplying by a power of the line is a right
shift, which drops whatever has passed the limit and leaves a shorter row. This suits dear cards.

*Slanted* rows have tops that rise: the row of n cards ends at n times the highest price so far.
Cards of that price then need no shift, and rows stay short while prices are low. This suits cheap
cards.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import accumulate
from math import prod
from operator import sub
from typing import NamedTuple

from gmpy2 import f_mod_2exp, mpz, pack, unpack

from genfunc.kernels import poly
from genfunc.kernels.costs import SMALL_PRODUCT, WIDENING
from genfunc.kernels.kronecker import Layout, multiply
from genfunc.kernels.poly import Axes, Axis, Big, Exponents, Grid, PackedTerms, Poly, Terms, picker
from genfunc.kernels.schoolbook import schoolbook


class PackedRows(NamedTuple):
    """A polynomial with the variable at place `line` packed, `width` bits to a slot."""

    rows: Terms
    line: int
    top: int
    width: int
    slant: tuple[int, int] | None = None
    """For slanted rows, (place, slope): a row's top is `top` + slope × its key at that place."""

    def top_of(self, key: Exponents) -> int:
        """The exponent in the first slot of the row with this key."""
        return self.top + (key[self.slant[0]] * self.slant[1] if self.slant else 0)

    def get(self, key: Exponents) -> Big:
        """One coefficient."""
        across = key[: self.line] + key[self.line + 1 :]
        row = self.rows.get(across)
        start = (self.top_of(across) - key[self.line]) * self.width
        if row is None or start < 0:
            return 0
        return row[start : start + self.width] or 0

    def correlation(self, weights: Terms) -> Callable[[Exponents], Big]:
        """The function from a shift d >= 0 to Σ weights[k] × coefficient[k − d], for level rows."""
        line = self.line
        slots = {key: unpack(row, self.width) for key, row in self.rows.items()}
        wanted: dict[Exponents, PackedTerms] = {}
        for key, weight in weights.items():
            across = key[:line] + key[line + 1 :]
            wanted.setdefault(across, []).append((self.top - key[line], weight))

        @cache
        def along(key: Exponents) -> Terms:
            return _at_every_shift(slots[key], wanted[key])

        def at(shift: Exponents) -> Big:
            across, by, total = shift[:line] + shift[line + 1 :], shift[line], 0
            for key, row in wanted.items():
                cells = slots.get(tuple(map(sub, key, across)), [])
                # A long row may be read at every shift along the line, so do all at once.
                if cells and len(row) > SMALL_PRODUCT and not any(across):
                    total += along(key).get((by,), 0)
                else:
                    end = len(cells) - by
                    total += sum([weight * cells[slot + by] for slot, weight in row if slot < end])
            return total

        return at

    def unpacked(self, low: int, high: int) -> Terms | Grid:
        """The part with exponents `low` to `high` on the line: a grid if the rows fill one."""
        high = min(high, max(map(self.top_of, self.rows), default=high))
        if not self.rows or low > high:
            return {}
        lows, shape = poly.box_around(self.rows)
        if self.line == len(shape) and prod(shape) == len(self.rows):
            cells = [cell for key in sorted(self.rows) for cell in self._cells(key, low, high)]
            return Grid((*lows, low), (*shape, high - low + 1), cells)
        return {
            (*key[: self.line], exponent, *key[self.line :]): value
            for key in self.rows
            for exponent, value in enumerate(self._cells(key, low, high), low)
            if value
        }

    def _cells(self, key: Exponents, low: int, high: int) -> list[Big]:
        """One row's coefficients, from the exponent `low` up to `high`."""
        top = self.top_of(key)
        last = max(min(top, high), low - 1)
        skipped = max(top - last, 0) * self.width
        kept = f_mod_2exp(self.rows[key] >> skipped, (last - low + 1) * self.width)
        slots: list[Big] = unpack(kept, self.width) if kept else []
        return [0] * (last - low + 1 - len(slots)) + slots[::-1] + [0] * (high - last)


def _at_every_shift(cells: list[Big], weights: list[tuple[int, Big]]) -> Terms:
    """Σ weight × cells[slot + shift] for each shift, as one product."""
    row = Poly(1, Grid((0,), (len(cells),), cells))
    mirror = Poly(1, {(-slot,): weight for slot, weight in weights if weight})
    return multiply(row, mirror, [Axis(0, len(cells))], Layout((0,))).terms


def shift_and_add(
    factors: Sequence[Terms],
    axes: Sequence[Axes],
    line: int,
    bound_by_line: bool = False,
    slant: int | None = None,
) -> Iterator[PackedRows]:
    """The running product after each factor, truncated to that step's axes. No factor may be 0.

    The line must be a plain variable, and only `PackedRows.unpacked` cuts it to its range. Slots
    are sized from the product in the other variables or, if `bound_by_line`, in the line alone.
    Rows are level unless `slant` is given: the place of a plain variable, such as the deck's size,
    whose exponent is positive in every term but a constant one.

    With cards priced 2, 3 and 4, one pair costs 5 and one costs 6, and the third is over budget:

    >>> cards = [{(0, 0): 1, (1, price): 1} for price in (2, 3, 4)]
    >>> *_, product = shift_and_add(cards, [[Axis(0, 2), Axis(0, 6)]] * 3, line=1)
    >>> [int(product.get((2, cost))) for cost in range(8)]
    [0, 0, 0, 0, 0, 1, 1, 0]
    """
    across = [place for place in range(len(axes[0])) if place != line]
    # Each factor's lowest power of the line is taken out, so that no shift is negative.
    floors = [min([key[line] for key in factor]) for factor in factors]
    span = axes[-1][line].high - sum(floors)
    if bound_by_line and slant is None:
        cuts = [[Axis(low, low + span)] * len(axes[0]) for low in accumulate(floors)]
        widths = _slot_widths(factors, cuts, [line])
    else:
        widths = _slot_widths(factors, axes, across)
    pick, width, slope = picker(across), 1, 0
    first = span if slant is None else 0
    rows: Terms = {(0,) * len(across): mpz(1) << first} if span >= 0 else {}
    for factor, floor, step, needed in zip(factors, floors, axes, widths, strict=True):
        if needed > width:
            wider = min(int(needed * WIDENING), widths[-1])
            rows = {key: pack(unpack(row, width), wider) for key, row in rows.items()}
            width = wider
        keyed = [step[place] for place in across]
        if slant is None:
            shifts = [(key[line] - floor) * width for key in factor]
            moves = poly.grouped_pairs(map(pick, factor), shifts, factor.values())
            rows, span = schoolbook(rows, moves, keyed, _lowered), span + floor
            yield PackedRows(rows, line, span, width)
        else:
            along = across.index(slant)
            # The slope must reach this factor's highest price for one card, rounded up.
            rise = max([0, *[-(-key[line] // key[slant]) - slope for key in factor if key[slant]]])
            rows = {key: row << key[along] * rise * width for key, row in rows.items()}
            slope += rise
            shifts = [(key[slant] * slope - key[line]) * width for key in factor]
            moves = poly.grouped_pairs(map(pick, factor), shifts, factor.values())
            rows = schoolbook(rows, moves, keyed, _raised)
            yield PackedRows(rows, line, 0, width, (along, slope))


def _lowered(row: Big, moves: PackedTerms) -> Big:
    """A level row times some terms, each given as (right shift in bits, coefficient)."""
    total = 0
    for shift, value in moves:
        part = row >> shift if shift else row
        part = part * value if value != 1 else part
        total = total + part if total else part
    return total


def _raised(row: Big, moves: PackedTerms) -> Big:
    """A slanted row times some terms, each given as (left shift in bits, coefficient)."""
    parts = [(row * value) << shift if shift else row * value for shift, value in moves]
    return sum(parts[1:], parts[0])


def _slot_widths(factors: Sequence[Terms], axes: Sequence[Axes], places: list[int]) -> list[int]:
    """For each step, a number of bits that holds every slot of that step and of those before it.

    Proof. Set every variable but those at `places` to 1, and form the same products. Each
    coefficient there is a sum of coefficients of the real product. None of those is negative, so
    the largest such sum bounds every slot, and every partial sum on the way to a slot.
    """
    rank, pick = len(places), picker(places)
    sums, widths = Poly(rank, {(0,) * rank: mpz(1)}), [1]
    for factor, step in zip(factors, axes, strict=True):
        flat = poly.collected(zip(map(pick, factor), factor.values(), strict=True))
        kept = [step[place] for place in places]
        packs = rank == 1 and not kept[0].join
        packs = packs and kept[0].high - kept[0].low < len(sums.terms) * len(flat)
        sums = multiply(sums, Poly(rank, flat), kept, Layout((0,) if packs else ()))
        widths.append(max(widths[-1], max(sums.terms.values(), default=0).bit_length()))
    return widths[1:]
