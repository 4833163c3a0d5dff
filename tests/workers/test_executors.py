from unittest.mock import Mock

from histools.workers.executors import Workers


def test_when_no_process_can_be_started_the_work_is_done_here():
    refusing, remarks = Mock(**{"submit.side_effect": OSError("Internal error")}), []
    done = Workers(refusing, 2, remarks.append).run(abs, [-1, -2, -3], lambda job: job)
    assert list(done) == [(-1, 1), (-2, 2), (-3, 3)] and len(remarks) == 1
