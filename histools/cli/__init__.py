"""The command line: arguments, output and exit codes.

A command's file is loaded only when it is called, so that ``--help`` starts at once.
"""

import click

from histools.cli.group import Commands

# Each is the function of that name in its file in ``commands/``, and its help's first sentence.
BY_PURPOSE = {
    "Keep your hands": {
        "serve": "Open your hands in the browser, and follow your folders while you play.",
        "import": "Check hands and keep them in the store.",
        "store": "Look after the store: describe it, back it up, remove or restore hands, "
        "or mend it.",
    },
    "See how you are doing": {
        "report": "Write a page with charts, leaks, findings and a hand replayer.",
        "sessions": "Your sittings, across tables and games, the newest first.",
        "tournaments": "Your tournaments and their return, from summaries and from what hands "
        "state.",
        "stats": "Statistics for each player, game and currency.",
    },
    "Find hands": {
        "hands": "List your hands, with their cards, play and result.",
        "show": "Go through one hand street by street, with its review and odds, its findings and "
        "your note.",
        "search": "Save an expression under a name, or list those that have one.",
        "fields": "List what --where, --by and --sort can ask about.",
    },
    "Study play": {
        "review": "Your costliest decisions, each with the best action and the reason.",
        "advise": "What each action is worth, in hands that stop at a player's turn.",
        "spot": "What you do in a situation, how often the others do, and what each choice goes "
        "on to earn.",
        "leaks": "Where a player differs from the others in the same game and table size, and "
        "loses by it.",
        "scout": "How a player plays, the money between you, and what they have shown down.",
        "equity": "Each hand's or range's share of the pot, if all are dealt to the end.",
        "note": "Write on a hand or a player, and say which names are yours.",
    },
    "Check a game": {
        "validate": "Check that hands were dealt, played and paid by the rules.",
        "audit": "Check a whole game: the stacks, the deal, pairs of players, and your luck.",
        "settle": "What each player won in a typed evening, and who pays whom.",
    },
    "Write files": {
        "export": "Write hands as PHH or as their original text, or the tables as CSV or Parquet.",
        "simulate": "Deal legal sample hands, in PokerStars format, among players of distinct "
        "styles.",
    },
}


@click.group(
    "histools",
    cls=Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    by_purpose=BY_PURPOSE,
)
@click.version_option(package_name="histools")
def main() -> None:
    """Import, referee and study Seven-card Stud, Stud Hi/Lo and Razz hand histories.

    A PATH is a file, a folder, a .zip, .gz or .tar, or - for standard input. The site is detected
    from the content.

    \b
    To begin:
      histools serve             open the app in your browser
      histools import FOLDER     keep your hands in the store
      histools report            write reports/latest/index.html
    """
