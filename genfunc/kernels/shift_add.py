"""Many sparse factors multiplied into packed rows, by shifting, scaling and adding whole rows.

One variable, the line, is packed; the others key the rows. A row is packed from the top down: slot
i holds the exponent i below the row's top. The tops are placed in one of two ways.

*Level*: every row's top is the line's limit. Multiplying by a power of the line is a right shift,
which drops what has passed the limit and leaves a shorter row. This suits dear cards.

*Slanted*: the top of the row of n cards is n times the highest price so far. The cards of that
price then need no shift at all, and rows are short while prices are low. This suits cheap cards.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import accumulate
from math import prod
from operator import sub
from typing import NamedTuple

from gmpy2 import f_mod_2exp, mpz, pack, unpack

from genfunc.kernels.costs import SMALL_PRODUCT, WIDENING
from genfunc.kernels.kronecker import Layout, multiply
from genfunc.kernels.poly import (
    Axes,
    Axis,
    Big,
    Exponents,
    Grid,
    Poly,
    Terms,
    box_around,
    collected,
    picker,
)
from genfunc.kernels.schoolbook import schoolbook


class PackedRows(NamedTuple):
    """A polynomial with the variable at place `line` packed, `width` bits to a slot."""

    rows: Terms
    line: int
    top: int
    width: int
    slant: tuple[int, int] | None = None
    """(place in a row's key, slope): the top rises by the slope with that exponent."""

    def top_of(self, key: Exponents) -> int:
        """The exponent in the first slot of the row with this key."""
        return self.top + (key[self.slant[0]] * self.slant[1] if self.slant else 0)

    def get(self, key: Exponents, default: int = 0) -> Big:
        """One coefficient."""
        across = key[: self.line] + key[self.line + 1 :]
        row = self.rows.get(across)
        start = (self.top_of(across) - key[self.line]) * self.width
        if row is None or start < 0:
            return default
        return row[start : start + self.width] or default

    def correlation(self, weights: Terms) -> Callable[[Exponents], Big]:
        """Of level rows: the function from a shift d >= 0 to Σ weights[k] × coefficient[k − d]."""
        line = self.line
        slots = {key: unpack(row, self.width) for key, row in self.rows.items()}
        wanted: dict[Exponents, list[tuple[int, Big]]] = {}
        for key, weight in weights.items():
            wanted.setdefault(key[:line] + key[line + 1 :], []).append(
                (self.top - key[line], weight)
            )

        @cache
        def along(key: Exponents) -> Terms:
            return _at_every_shift(slots[key], wanted[key])

        def at(shift: Exponents) -> Big:
            across, by, total = shift[:line] + shift[line + 1 :], shift[line], 0
            for key, row in wanted.items():
                cells = slots.get(tuple(map(sub, key, across)), [])
                # Along the line alone there may be as many shifts as slots.
                if cells and len(row) > SMALL_PRODUCT and not any(across):
                    total += along(key).get((by,), 0)
                else:
                    end = len(cells) - by
                    total += sum([weight * cells[slot + by] for slot, weight in row if slot < end])
            return total

        return at

    def unpacked(self, low: int, high: int) -> Terms | Grid:
        """The part whose exponent on the line is within these; a grid if the rows fill one."""
        high = min(high, max(map(self.top_of, self.rows), default=high))
        if not self.rows or low > high:
            return {}
        lows, shape = box_around(self.rows)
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
        top = self.top_of(key)
        last = max(min(top, high), low - 1)
        kept = f_mod_2exp(
            self.rows[key] >> max(top - last, 0) * self.width, (last - low + 1) * self.width
        )
        slots: list[Big] = unpack(kept, self.width) if kept else []
        return [0] * (last - low + 1 - len(slots)) + slots[::-1] + [0] * (high - last)


def _at_every_shift(cells: list[Big], weights: list[tuple[int, Big]]) -> Terms:
    """Σ weight × cells[slot + shift] for each shift, as one product."""
    row = Poly(1, Grid((0,), (len(cells),), cells))
    mirror = Poly(1, {(-slot,): weight for slot, weight in weights if weight})
    return multiply(row, mirror, [Axis(0, len(cells))], Layout((0,))).terms


Moves = list[tuple[int, Big]]
"""A factor's terms with one key across the rows: (shift in bits, coefficient)."""


def shift_and_add(
    factors: Sequence[Terms],
    axes: Sequence[Axes],
    line: int,
    bound_by_line: bool = False,
    slant: int | None = None,
) -> Iterator[PackedRows]:
    """The product after each factor in turn, kept within that step's axes. No factor is 0.

    The line must be plain, and is left to `Rows.unpacked` to cut. Slots are sized from the product
    in the line alone if `bound_by_line`, else from that in the other variables. With `slant`, the
    place of a plain variable that is positive in every term but a constant one, rows are slanted.
    """
    across = [place for place in range(len(axes[0])) if place != line]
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
            moves = _moves(factor, pick, [(key[line] - floor) * width for key in factor])
            rows, span = schoolbook(rows, moves, keyed, _lowered), span + floor
            yield PackedRows(rows, line, span, width)
        else:
            along = across.index(slant)
            rise = max([0, *[-(-key[line] // key[slant]) - slope for key in factor if key[slant]]])
            rows = {key: row << key[along] * rise * width for key, row in rows.items()}
            slope += rise
            moves = _moves(
                factor, pick, [(key[slant] * slope - key[line]) * width for key in factor]
            )
            rows = schoolbook(rows, moves, keyed, _raised)
            yield PackedRows(rows, line, 0, width, (along, slope))


def _moves(
    factor: Terms, pick: Callable[[Exponents], Exponents], shifts: list[int]
) -> dict[Exponents, Moves]:
    moves: dict[Exponents, Moves] = {}
    for key, shift, value in zip(map(pick, factor), shifts, factor.values(), strict=True):
        moves.setdefault(key, []).append((shift, value))
    return moves


def _lowered(row: Big, moves: Moves) -> Big:
    total = 0
    for shift, value in moves:
        part = row >> shift if shift else row
        part = part * value if value != 1 else part
        total = total + part if total else part
    return total


def _raised(row: Big, moves: Moves) -> Big:
    parts = [(row * value) << shift if shift else row * value for shift, value in moves]
    return sum(parts[1:], parts[0])


def _slot_widths(factors: Sequence[Terms], axes: Sequence[Axes], places: list[int]) -> list[int]:
    """For each step, bits that no slot passes in it or before it.

    With 1 put for all variables but those at `places`, each coefficient becomes a sum of slots.
    None is negative, so the largest such sum bounds every slot and every partial sum in one.
    """
    rank, pick = len(places), picker(places)
    sums, widths = Poly(rank, {(0,) * rank: mpz(1)}), [1]
    for factor, step in zip(factors, axes, strict=True):
        flat = collected(zip(map(pick, factor), factor.values(), strict=True))
        kept = [step[place] for place in places]
        packs = rank == 1 and not kept[0].join
        packs = packs and kept[0].high - kept[0].low < len(sums.terms) * len(flat)
        sums = multiply(sums, Poly(rank, flat), kept, Layout((0,) if packs else ()))
        widths.append(max(widths[-1], max(sums.terms.values(), default=0).bit_length()))
    return widths[1:]
