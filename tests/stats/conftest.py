import pytest

import histools


@pytest.fixture
def study(save):
    def load(*texts):
        path = save(*texts)
        assert {result.verdict for result in histools.validate(path)} == {"legal"}
        return histools.load(path)

    return load
