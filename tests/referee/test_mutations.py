"""Every small edit of every site's text is either caught, or of a kind that no text can reveal."""

from dataclasses import replace

import pytest

from benchmarks.mutations.history import History
from benchmarks.mutations.kinds import ALL
from benchmarks.mutations.silence import histories, survey
from histools import validate
from tests.conftest import SITES, site_text


@pytest.mark.slow
@pytest.mark.parametrize("form", sorted(ALL))
def test_no_edit_passes_in_silence_unless_the_text_cannot_reveal_it(form):
    tally = survey(histories(SITES.glob(f"{form}.*")))
    assert tally.edits[form] > 3 * tally.silent.total() > 0
    assert list(map(str, tally.holes)) == []


def test_the_survey_finds_a_hole(monkeypatch):
    def deaf_to_recaps(text):
        for result in validate(text=text):
            heard = [f for f in result.findings if not f.message.startswith("the summary has")]
            yield replace(result, findings=heard)

    monkeypatch.setattr("benchmarks.mutations.silence.validate", deaf_to_recaps)
    holes = survey([History("pokerstars", site_text("pokerstars"))]).holes
    assert {"amount", "number", "street", "verb"} <= {edit.name for edit in holes}
