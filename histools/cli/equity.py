"""``histools equity``."""

import click

from histools.cli.terminal import Column, print_table, say
from histools.text import counted


@click.command()
@click.argument("hands", nargs=-1, required=True, metavar="HAND HAND...")
@click.option(
    "--game", type=click.Choice(["stud", "stud8", "razz"]), default="stud", show_default=True
)
@click.option("--dead", default="", metavar="CARDS", help="Cards that are out of the deck.")
@click.option("--seed", default=0, help="For sampling, when there are too many deals to count.")
def equity(hands: tuple[str, ...], game: str, dead: str, seed: int) -> None:
    """Each hand's share of the pot, if all are dealt to the end.

    \b
    Example:
      histools equity AsAdKc 7h8h9h --dead 2hJh
    """
    from histools.odds.equity import equity as work_out

    result = work_out(hands, game, dead=dead, seed=seed)
    rows = zip(hands, result.shares, result.scoops, strict=True)
    print_table(
        [Column("hand", is_text=True), Column("equity"), Column("wins all")],
        [(hand, f"{share:.2%}", f"{scoop:.2%}") for hand, share, scoop in rows],
    )
    margin = f"{0.98 / result.deals**0.5:.2%}"
    how = "all that are possible" if result.exact else f"sampled, to within {margin} at 95%"
    say(f"{counted(result.deals, 'deal')}: {how}")
