import threading
import time

import distributed
import pytest

from metaphor_allennlp import MetaphorError
from metaphor_allennlp.core import workers


def test_losing_the_last_worker_is_an_error_and_no_hang(monkeypatch):
    monkeypatch.setattr(workers, "_PATIENCE", 1)
    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None}
    with distributed.LocalCluster(n_workers=1, processes=False, **options) as cluster:
        jobs = workers.Workers(cluster.scheduler_address).map(time.sleep, [0, 0.5, 0.5], ahead=1)
        assert next(jobs) is None
        threading.Timer(0.1, cluster.loop.add_callback, [cluster.workers[0].close]).start()
        with pytest.raises(MetaphorError, match="the last worker has stopped"):
            list(jobs)
