"""`genfunc odds`: its options, which are the keywords of `genfunc.odds`, and its output.

CSV holds only the numbers, so with `--csv` the assumptions and the caption go to standard error.
"""

from typing import Any

import click

from genfunc.api import InputError, note
from genfunc.cli.options import define_option, limit_options, set_option, single, table_options
from genfunc.cli.output import Output, print_result, print_table
from genfunc.cli.terminal import data

_EXAMPLES = """\b
Examples:
  genfunc odds "Land >= 3" --deck "24 Land" --size 60 --hand 7 --draws 3
  genfunc odds Axe --deck "2 Axe" --size 30 --game hearthstone --turn 1 --keep Axe
  genfunc odds "Storm and Val" --deck "3 Storm, 3 Val" --size 60 --hand 7 --draws 5 \\
      --mulligan redraw --keep best
  genfunc odds "Land >= 4" --deck "n Land" --size 60 --game magic --turn 4 \\
      --set n=20..30 --target 75%
  genfunc odds --by "first(Bolt)" --deck deck.txt --game magic --turn 6
  genfunc odds "A and B" --deck "6 A, 6 B, 3 Dig" --size 40 --hand 5 \\
      --effect "Dig: look 6 take 1, once"
  genfunc odds "A and B" --deck "n A, 12-n B" --size 40 --hand 5 --set n=0..12 --best 3
"""


@click.command("odds", epilog=_EXAMPLES)
@click.argument("events", metavar="[EVENT]...", nargs=-1)
@single(
    "--deck",
    metavar="FILE|LIST",
    help='A decklist, - for standard input, or "24 Land, 4 Bolt #burn".',
)
@single("--size", metavar="N", help="Fill the deck up to N with other cards.")
@click.option("--pool", multiple=True, metavar="FILE", help="Cards' attributes. Repeat to join.")
@set_option
@define_option
@single("--holding", metavar="LIST", help="The hand, in place of a dealt one.")
@single("--gone", metavar="LIST", help="Cards that have left the deck.")
@single(
    "--game",
    metavar="NAME|FILE",
    help="agot, commander, hearthstone, lorcana, magic, netrunner, pokemon, yugioh, or a file.",
)
@single("--turn", metavar="T|A..B", help="With a game: draw up to this turn.")
@click.option("--second", is_flag=True, help="With a game: go second.")
@single("--hand", metavar="N", help="Cards in the opening hand.")
@single("--aside", metavar="N", help="Cards set aside unseen, before the draws.")
@single("--draws", metavar="N|A..B", help="Cards drawn after the hand.")
@click.option("--with-replacement", is_flag=True, help="Put each card back.")
@single("--mulligan", metavar="KIND", help="redraw, shrink, london or swap.")
@single("--mulligans", metavar="K|unlimited", help="The most mulligans taken.  [default: 1]")
@single("--free", metavar="N", help="Mulligans that cost no card.")
@single("--taken", metavar="N", help="With --holding: the mulligans already taken.")
@single("--keep", metavar="CONDITION|best", help="The hands to keep; for swap, the cards to keep.")
@single("--bottom", metavar='"SEL, SEL"', help="For london: which cards go to the bottom first.")
@click.option(
    "--effect",
    multiple=True,
    metavar='"SEL: STEP, ..."',
    help="What some cards do: draw, look, scry, search, mill, discard, shuffle hand. Repeatable.",
)
@single("--effects", metavar="FILE", help="A file with one effect a line.")
@single("--given", metavar="CONDITION", help="Count only the games in which this holds.")
@click.option(
    "--by",
    multiple=True,
    metavar="QUANTITY",
    help='In place of EVENT, a distribution; "first(COND)" is when COND first holds, '
    'and "mulligans" the number taken.',
)
@single("--target", metavar="CHANCE", help="Report the first swept value that reaches it: 90%.")
@single("--best", metavar="N", help="Only the N likeliest rows of a sweep, best first.")
@click.option("--marginal", is_flag=True, help="For each card, the chance with one copy cut.")
@click.option("--verify", is_flag=True, help="Work it out again by a second method.")
@limit_options
@table_options
def command(events: tuple[str, ...], output: Output, **options: Any) -> int:
    """The exact chance of an event in the cards drawn.

    EVENT is a condition on the kept hand plus the draws. In it, after(K, COND) looks at the first
    K draws, turn(T, COND) at a game's first T turns, and aside(COND) at the cards set aside.
    left(SEL) counts copies still in the deck, and most(Q, COND) takes the best part of the hand.
    Several events get a row each.
    """
    from genfunc.api.odds import odds
    from genfunc.display import Table

    if options["deck"] is None:
        raise InputError('Give the deck: --deck FILE, or a list such as --deck "24 Land, 4 Bolt".')
    result = odds(*events, **{name: value for name, value in options.items() if value != ()})
    if output.csv:
        note(" ".join(result.assumptions))
        if result.verification is not None and result.verification.ok:
            note(result.verification.text)
    if isinstance(result, Table):
        if output.csv and result.caption:
            note(result.caption)
        return print_table(result, output, bars=True, title="; ".join(events) or "Distribution")
    if output.plot is not None:
        raise InputError("--plot needs a table: sweep --turn, --draws or --set, or use --by.")
    if output.csv:
        data(result.to_csv())
    else:
        print_result(result, output.json)
    return 0
