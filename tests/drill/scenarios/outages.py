"""Real servers that stop answering, under jvmpulse's shipped thresholds. outage.py scores them."""

from outage import stage_outage
from real_servers import JETTY, KAFKA, NETTY, SPRING, RealServer
from scenario import runtimes, scenario

UNANSWERED = {"expect": ["requests_unanswered"], "forbid": ["deadlock"], "cores": 0.25}
EXHAUSTED = {**UNANSWERED, "expect": ["requests_unanswered", "connection_pool_exhausted"]}
NEWER = runtimes("25-G1")


def hang_backend(stage, kind, **how):
    server = RealServer(stage, kind)
    stage_outage(stage, server, server.backend.hang, names_backend=True, **how)


def begin(stage, server, trouble, **how):
    stage_outage(stage, server, lambda: server.begin(trouble), **how)


def leave_output_unread(stage, kind, **how):
    server = RealServer(stage, kind, shipped=True)
    stage_outage(stage, server, server.stop_reading_output, **how)
    stage.check_said("requests_unanswered", "evidence", "pipe")


@scenario(**UNANSWERED)
def spring_with_a_hung_backend(stage):
    hang_backend(stage, SPRING, guilty="Shop.callBackend")


@scenario(**UNANSWERED, quick=True)
def jetty_with_a_hung_backend(stage):
    hang_backend(stage, JETTY, guilty="Shop.callBackend")
    stage.watch(30, until=lambda page: page.series("finding", finding="pool_saturated"))
    stage.check_said("pool_saturated", "subject", "Shop.callBackend")


@scenario(**UNANSWERED, on=NEWER)
def netty_with_a_hung_backend(stage):
    """It closes what its clients leave, so only the connections to the backend pile up."""
    hang_backend(stage, NETTY)


@scenario(**UNANSWERED)
def kafka_with_a_hung_authorizer(stage):
    hang_backend(stage, KAFKA, rate=4, guilty="Shop.callBackend")


@scenario(**UNANSWERED, on=NEWER)
def spring_in_a_lock_convoy(stage):
    begin(stage, RealServer(stage, SPRING), "convoy", guilty="Shop.record")


@scenario(**UNANSWERED, on=NEWER)
def jetty_in_a_lock_convoy_whose_clients_reset(stage):
    server = RealServer(stage, JETTY)
    server.clients.resets = True
    begin(stage, server, "convoy", guilty="Shop.record")


@scenario(**EXHAUSTED)
def spring_with_a_slow_query(stage):
    begin(stage, RealServer(stage, SPRING), "query", guilty="SpringShop.reset")
    stage.check_said("connection_pool_exhausted", "evidence", "All 10 connections are held")


@scenario(**EXHAUSTED)
def spring_that_leaks_connections_under_a_light_load(stage):
    begin(stage, RealServer(stage, SPRING), "leak", rate=1, guilty="SpringShop.reset")
    stage.check_said("connection_pool_exhausted", "evidence", "they have leaked")


@scenario(**{**UNANSWERED, "expect": ["requests_unanswered", "event_loop_blocked"]}, quick=True)
def netty_with_blocked_event_loops(stage):
    begin(stage, RealServer(stage, NETTY), "blocking", guilty="NettyShop.checkPassword")


@scenario(**UNANSWERED)
def jetty_whose_output_is_unread(stage):
    leave_output_unread(stage, JETTY, guilty="Shop.record")


@scenario(**UNANSWERED, on=NEWER)
def kafka_whose_output_is_unread(stage):
    leave_output_unread(stage, KAFKA)


@scenario(expect=["out_of_memory"], cores=0.6)
def spring_that_survives_a_full_heap(stage):
    container = stage.container()
    server = RealServer(stage, SPRING, options=["-Xmx64m"], container=container)
    container.set_cores(0.4)  # it will do nothing but collect
    begin(stage, server, "heap")


@scenario(expect=["out_of_memory"], cores=0.25)
def netty_that_survives_full_direct_memory(stage):
    """Requests fail at once, so nothing piles up. Its output shows the error to both exporters."""
    begin(stage, RealServer(stage, NETTY, options=["-XX:MaxDirectMemorySize=32m"]), "direct")
