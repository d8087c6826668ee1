"""Profiles in the collapsed format, which has a line for each stack."""

import collections
import subprocess

from harness import BINARY


class Profile:
    """The samples of each stack, whose frames run from the root. Those in brackets are no methods."""

    def __init__(self, text, notes=""):
        self.text, self.notes = text, notes
        self.stacks = collections.Counter()
        for line in text.splitlines():
            frames, count = line.rsplit(" ", 1)
            self.stacks[tuple(frames.split(";"))] += int(count)

    def __add__(self, other):
        return Profile(self.text + other.text, other.notes)

    def __repr__(self):
        return self.notes + self.text[:5000]

    def count(self, *frames):
        """The samples that have all of those frames."""
        return sum(count for stack, count in self.stacks.items() if set(frames) <= set(stack))

    def share(self, frame, *among):
        return self.count(frame, *among) / self.count(*among)


def profile_of(pid, duration, *flags, prefix=()):
    command = [*prefix, BINARY, "profile", str(pid), f"--duration={duration}", "--format=collapsed", *flags]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return Profile(done.stdout, done.stderr)
