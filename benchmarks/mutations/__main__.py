from functools import partial
from pathlib import Path

import click

from benchmarks.mutations.kinds import KINDS
from benchmarks.mutations.silence import FIXTURES, Tally, histories, survey
from benchmarks.mutations.targeted import EDITS, false_alarms, legal_hands, mutate

_count = partial(click.option, type=click.IntRange(min=1), show_default=True)


def _report_targeted(hands: int, seed: int) -> bool:
    scores = mutate(hands, seed)
    click.echo(f"{'edit':<26}{'family':<16}{'tried':>7}{'caught':>8}{'one error':>11}")
    for name, s in scores.items():
        click.echo(f"{name:<26}{EDITS[name][0]:<16}{s.tried:>7}{s.caught:>8}{s.with_one_error:>11}")
    tried, caught = (sum(getattr(s, part) for s in scores.values()) for part in ("tried", "caught"))
    single = sum(score.with_one_error for score in scores.values())
    click.echo(
        f"{len(scores)} kinds, {tried:,} edits, {caught:,} caught, {single:,} with one error"
    )
    return caught == tried


def _report_survey(tally: Tally) -> None:
    click.echo(f"\n{'format':<16}{'hands':>7}{'edits':>9}{'silent':>8}")
    for form in sorted(tally.hands):
        silent = sum(count for (_, of), count in tally.silent.items() if of == form)
        click.echo(f"{form:<16}{tally.hands[form]:>7}{tally.edits[form]:>9}{silent:>8}")
    click.echo()
    for kind in KINDS:
        counts = {form: n for (of, form), n in sorted(tally.silent.items()) if of == kind}
        by_form = ", ".join(f"{form} {count}" for form, count in counts.items())
        click.echo(f"{kind:<40}{sum(counts.values()):>7}  {by_form}")
    for edit in tally.holes:
        click.echo(f"HOLE in {edit.history.form}: {edit}")
    click.echo(
        f"{tally.edits.total():,} edits of {tally.hands.total():,} hands: "
        f"{tally.silent.total():,} silent of a known kind, {len(tally.holes):,} of none"
    )


@click.command()
@click.argument("folder", required=False, type=click.Path(exists=True, path_type=Path))
@_count("--hands", default=5_000, help="How many get the targeted edits.")
@_count("--surveyed", default=30, help="How many get every small edit.")
@_count("--legal", default=100_000, help="How many are checked unedited.")
@click.option("--seed", default=1, show_default=True)
def main(folder: Path | None, hands: int, surveyed: int, legal: int, seed: int) -> None:
    """The options count simulated hands. The fixtures, and any in FOLDER, get every small edit.

    Exits with 1 if a targeted edit is missed, if an edit of no known kind passes in silence, or
    if a legal hand draws an error or a warning.
    """
    all_caught = _report_targeted(hands, seed)
    alarms = false_alarms(legal, seed + 1)
    click.echo(f"{alarms.total()} errors or warnings on {legal:,} legal hands {dict(alarms) or ''}")
    files = [FIXTURES, folder] if folder else [FIXTURES]
    tally = survey(histories(files, "".join(legal_hands(surveyed, seed))))
    _report_survey(tally)
    raise SystemExit(not all_caught or bool(alarms or tally.holes))


main()
