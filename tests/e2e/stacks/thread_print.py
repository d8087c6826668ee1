"""jvmpulse's thread dumps and the JVM's own, in one form."""

import json
import re
import subprocess

from harness import BINARY
from jdks import tool_of

# For Waits.java: only its own code is compiled, and at once.
COMPILING = ["-Xbatch", "-XX:CompileCommand=quiet", "-XX:CompileCommand=compileonly,Waits*::*",
             "-XX:CompileCommand=compileonly,Plug*::*", "-XX:CompileCommand=dontinline,Waits::await"]
# The address or number by which the JVM sets a hidden class apart.
HIDDEN_SUFFIX = re.compile(r"[/+]0x[0-9a-f]+|/\d+$")
FRAME = re.compile(r"(?:[\w.]+(?:@[^/]+)?/+(?=[a-zA-Z]))?(?P<type>.*)\.(?P<method>[^.]+)\((?P<place>.*)\)$")
WAITS = {"waiting to lock": "monitor", "waiting to re-lock in wait()": "monitor", "waiting on": "object_wait",
         "parking to wait for": "park"}
LOCK = re.compile(rf"\t- (locked|{'|'.join(map(re.escape, WAITS))}) +<(0x\w+)>")


def jcmd_command(version, pid, *words):
    return [tool_of(version, "jcmd"), "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", str(pid), *words]


def jcmd(version, pid, *words, timeout=None):
    return subprocess.run(jcmd_command(version, pid, *words), check=True, capture_output=True, text=True,
                          timeout=timeout).stdout


def parse_frame(text):
    """(class, method, line) of a frame as Java prints it."""
    frame = FRAME.match(text)
    line = re.search(r":([1-9]\d*)$", frame["place"])
    return HIDDEN_SUFFIX.sub("", frame["type"]), frame["method"], line and int(line[1])


def parse_thread_print(text):
    """The threads that have frames, by their tid. Of a carrier, only its own frames."""
    threads = {}
    # To JDK 17, no line ends after a lock that was eliminated.
    for block in text.split("Found one Java-level")[0].replace(")\tat ", ")\n\tat ").split("\n\n"):
        head = re.match(r'"(.*)" #(\d+) (?:\[|.*nid=)(\w+)', block)
        state = re.search(r"Thread\.State: (\w+)", block)
        thread = {"state": state and state[1].lower(), "frames": [], "holds": [], "waits_for": None}
        for line in block.split("Mounted virtual thread")[0].splitlines():
            if line.startswith("\tat "):
                thread["frames"].append(parse_frame(line[4:]))
            # JDK 11 says "re-lock" of each monitor in a wait(), below the frame that waits for it.
            elif (lock := LOCK.match(line)) and (lock[1] == "locked" or thread["waits_for"]):
                thread["holds"].append((len(thread["frames"]) - 1, int(lock[2], 16)))
            elif lock:
                thread["waits_for"] = WAITS[lock[1]], int(lock[2], 16)
        if head and thread["frames"]:
            threads[int(head[3], 0)] = {"name": head[1], "id": int(head[2]), **thread}
    return threads


class Dump:
    """What `jvmpulse threads --format=json` gives."""

    def __init__(self, text):
        self.json = json.loads(text)
        self.threads = self.json["threads"]
        for thread in self.threads:
            thread["group"] = group = self.json["groups"][thread["group"]]
            thread["frames"] = group["frames"] and [
                (frame["class"], frame["method"], frame["line"]) for frame in group["frames"]]
        self.named = {thread["name"]: thread for thread in self.threads}
        self.by_id = {thread["id"]: thread for thread in self.threads}
        self.by_tid = {thread["tid"]: thread for thread in self.threads if not thread["virtual_state"]}

    @classmethod
    def of(cls, pid):
        return cls(subprocess.run([BINARY, "threads", str(pid), "--format=json"], check=True,
                                  stdout=subprocess.PIPE, text=True).stdout)

    def as_printed(self, tid):
        """A thread in the form of parse_thread_print()."""
        thread = self.by_tid[tid]
        wait = thread["waits_for"]
        return {"name": thread["name"], "id": thread["id"], "state": thread["state"],
                "frames": thread["frames"],
                "holds": [(lock["frame"], int(lock["lock"], 16)) for lock in thread["holds"] or ()],
                "waits_for": wait and (wait["kind"], int(wait["lock"], 16))}

    def owner_of(self, name):
        wait = self.named[name]["waits_for"]
        return wait and wait["owner"] and self.by_id[wait["owner"]]["name"]

    def deadlocks(self):
        return sorted(sorted(self.by_id[each]["name"] for each in cycle) for cycle in self.json["deadlocks"])
