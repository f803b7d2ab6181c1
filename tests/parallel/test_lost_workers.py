"""A Dask cluster in this process, on loopback."""

import logging

from distributed import LocalCluster

from bilstm_parser.parallel import cluster

from grids import wait_for


def test_a_cluster_without_workers_keeps_saying_so_and_goes_on_with_a_new_one(monkeypatch, caplog):
    monkeypatch.setattr(cluster, "_SECONDS_BETWEEN_CHECKS", 0.01)
    monkeypatch.setattr(cluster, "_connect", lambda _: local.get_client())
    caplog.set_level(logging.WARNING, "bilstm_parser")
    loopback = {"dashboard_address": "127.0.0.1:0", "host": "127.0.0.1", "protocol": "tcp"}
    with (
        LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **loopback) as local,
        cluster.cluster("ours") as executor,
    ):
        assert executor.submit(abs, -1).result() == 1
        assert "has no workers" not in caplog.text
        local.scale(0)
        wait_for(lambda: caplog.text.count("ours has no workers") >= 2)
        waiting = executor.submit(abs, -2)
        local.scale(1)
        assert waiting.result() == 2
