import pytest

from itogi.app.models import Models
from itogi.jobs import running
from itogi.jobs.intake import Intake
from itogi.jobs.orders import MinutesOrder
from itogi.jobs.running import MOST_DEATHS, Runner
from itogi.workspace.space import open_workspace


@pytest.fixture
def workspace(either_store):
    with Models("lite") as models, open_workspace(models) as opened:
        yield opened


@pytest.fixture
def key(workspace):
    [job] = Intake(workspace, ["lite"]).jobs_for(MinutesOrder(kind="minutes", text="Ann: Hi."), [])
    workspace.jobs.add([job])
    return job.id


def test_a_run_that_was_taken_for_dead_cannot_store_its_result(workspace, key):
    jobs, stored = workspace.jobs, []
    stalled, fresh = jobs.take(key, 0), jobs.take(key, 0)
    assert not jobs.finish(stalled, stored.append)
    assert jobs.finish(fresh, stored.append)
    jobs.fail(stalled, "Too late.")
    assert (len(stored), jobs.get(key).state, jobs.take(key, 0)) == (1, "done", None)


def test_a_ticket_from_before_a_retry_is_void(workspace, key):
    workspace.jobs.cancel(key)
    workspace.jobs.retry(key)
    assert (workspace.jobs.take(key, 0), workspace.jobs.take(key, 1).deaths) == (None, 0)


def test_a_job_that_keeps_killing_its_process_fails(workspace, key):
    for _ in range(MOST_DEATHS):
        workspace.jobs.take(key, 0)
    Runner(workspace).run(key, 0)
    assert "died 5 times" in workspace.jobs.get(key).error


def test_a_crash_fails_the_job_and_quotes_nothing(workspace, key, monkeypatch):
    monkeypatch.setattr(running.Making, "make", lambda *_: {}["a secret"])
    Runner(workspace).run(key, 0)
    assert workspace.jobs.get(key).error == running.CRASHED
