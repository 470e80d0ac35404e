import threading

from threadpoolctl import threadpool_limits

from evteach.workers import on_threads, spread


def sum_of_sizes(numbers):
    return sum(spread(abs, numbers, 2))


def test_a_worker_that_asks_for_workers_does_their_work():
    assert [*spread(sum_of_sizes, [[-1, 2], [-3, 4]], 2)] == [3, 7]


def test_a_served_kernel_gets_its_threads_though_matrix_products_have_one(monkeypatch):
    with threadpool_limits(1):
        monkeypatch.delenv("EVTEACH_THREADS", raising=False)
        assert {*on_threads(lambda _: threading.get_ident(), range(4))} == {threading.get_ident()}
        monkeypatch.setenv("EVTEACH_THREADS", "2")
        both = threading.Barrier(2, timeout=10)
        assert sorted(on_threads(lambda _: both.wait(), range(4))) == [0, 0, 1, 1]
