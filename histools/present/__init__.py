"""What the command line, the report and the browser app all draw.

Nothing here needs an inline script or style, so a strict Content-Security-Policy can stand.

Templates
    ``pages.environment("histools.app")`` is a Jinja environment that finds that package's
    ``templates/`` and the shared ones, with the filters in ``pages.FILTERS``.
Styles
    Serve ``pages.STATIC``, or inline a file with ``asset(name)``. ``histools.css`` has the tokens,
    the components and the charts. It follows the system's theme unless ``<html>`` has
    ``data-theme="light"`` or ``"dark"``.
Parts
    ``{% import "shared/parts.html" as parts %}`` gives ``cards``, ``net``, ``tile``, ``rate_tile``,
    ``when``, ``judgement``, ``badge`` and ``link``.
Tables
    ``table_columns``, which templates know as ``tables``, declares every table's columns from the
    kinds in ``cells``. ``{% from "shared/rows.html" import table %}`` draws one.
Charts
    ``charts`` has the shapes, as plain data, and ``gallery`` makes panels of the study's answers:
    ``winnings(cash.course.curve, cash.currency)`` and ``prizes(...)`` for results,
    ``of_profile(profile)`` for a player, ``sessions(...)`` and ``styles(...)``.
    ``{% import "shared/charts.html" as charts %}`` gives ``draw(chart, link)`` and
    ``panel(panel, link)``. ``link`` turns a mark's ``where``, an expression that chooses the hands
    behind it, into an address. A chart takes a few milliseconds, and fits any width.
The replayer
    Load ``replayer.css`` and ``replayer.js``, and with
    ``{% from "shared/replayer.html" import replayer %}`` write ``{{ replayer(data) }}``, where
    ``data`` is ``replayer.hand_data(replay, hand_odds(...), step=...)``. ``replayer.step_at`` finds
    the step of an action or a finding. A script can call ``Replayer.of(element).open(data, step)``
    or ``.go(step)``. Each move sends a bubbling ``replayer:step`` event, whose ``detail`` has
    ``step`` and ``frame``. The replayer takes the keys Left, Right, Home, End, Space and 2 to 7. It
    fills the window but for ``--above``, the height that the page needs over it.
"""
