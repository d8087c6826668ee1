"""What an exporter says of a JVM's memory and code, against what Service.java does."""
import json


def check_memory_is_read(view):
    # Of order-fulfilment-worker-1 the kernel keeps only 15 bytes. What follows "order" might be data.
    view.comes_to(1, "thread_states", pool="order-worker", state="timed_waiting")
    view.comes_to(0, "deadlocked_threads")
    assert view.total("buffer_pool_used_bytes", pool="direct") >= 64 * 1024


def check_dump(view):
    view.jvm.order("confess")
    expected = view.jvm.answer("stack").split()
    dump = json.loads(view.ask("threads", "--format=json").stdout)
    [sleeper] = [thread for thread in dump["threads"] if thread["name"] == "order-fulfilment-worker-1"]
    assert sleeper["state"] == "timed_waiting"
    assert [f"{frame['class']}.{frame['method']}" + ("" if frame.get("native") else f":{frame['line']}")
            for frame in dump["groups"][sleeper["group"]]["frames"]] == expected


def take_profile(view):
    """The share of the busy main thread's time that each stack had, and what is said to be missing."""
    with view.jvm.burning():
        profile = view.ask("profile", "--duration=4s", "--format=collapsed")
    lines = (line.rpartition(" ") for line in profile.stdout.splitlines())
    weights = {stack.removeprefix("[main];"): int(weight) for stack, _, weight in lines
               if stack.startswith("[main];")}
    assert weights, profile
    return {stack: weight / sum(weights.values()) for stack, weight in weights.items()}, profile.stderr


def check_profile_has_the_busy_method(view):
    shares, notes = take_profile(view)
    assert shares.get("Service.main;Service.crunch", 0) > 0.75, (shares, notes)
    assert "perf_event" not in notes


def check_profile_lacks_stacks(view):
    """Gives what it says of the cause."""
    shares, notes = take_profile(view)
    assert shares == {"[no stack]": 1}
    return notes
