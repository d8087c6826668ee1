"""Which of the shipped alerts a recording fires, as promtool evaluates them.

An incident that takes half an hour in production is staged in a minute or so. Each duration in the rules is
divided by the scenario's pace, and each time to exhaustion is multiplied by it. Thresholds stay as shipped.
"""

import collections
import json
import re
import subprocess

from harness import ROOT

RULES = ROOT / "deploy" / "prometheus"
SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
DURATION = re.compile(r"(\bfor: |_for: |\boffset |\[|(?<=[smhd]):)(\d+)([smhd])\b")
SHORTEST_RANGE = 3  # rate() needs two samples


def quickened(rules, pace):
    def shorter(match):
        seconds = round(int(match[2]) * SECONDS[match[3]] / pace)
        return f"{match[1]}{max(seconds, SHORTEST_RANGE if match[1] == '[' else 1)}s"
    return DURATION.sub(shorter, rules)


def input_series(moments, rules, pace):
    """The series that the rules name, one value a second, in promtool's notation."""
    named = set(re.findall(r"\w+", rules))
    values = collections.defaultdict(dict)
    for second, moment in enumerate(moments):
        for name, labels, value in [("up", {}, 1), *moment.page.samples]:
            if name in named:
                pairs = "".join(f',{label}="{text}"' for label, text in labels.items())
                scale = pace if name.endswith("_exhaustion_seconds") else 1
                values[f'{name}{{job="jvmpulse",instance="drill"{pairs}}}'][second] = f"{value * scale:f}"
    seconds = range(len(moments))
    return [{"series": series, "values": " ".join(known.get(second, "stale") for second in seconds)}
            for series, known in values.items()]


def fired(moments, pace, folder):
    rules = {path.name: quickened(path.read_text(), pace) for path in RULES.glob("*.rules.yml")}
    for name, text in rules.items():
        (folder / name).write_text(text)
    # promtool has no other way to answer a query than to say what it got in place of nothing.
    query = {"expr": 'group by (alertname) (count_over_time(ALERTS{alertstate="firing"}[1d]))',
             "eval_time": f"{len(moments) - 1}s", "exp_samples": []}
    test = {"interval": "1s", "input_series": input_series(moments, "".join(rules.values()), pace),
            "promql_expr_test": [query]}
    (folder / "alerts.yml").write_text(
        json.dumps({"rule_files": list(rules), "evaluation_interval": "1s", "tests": [test]}))
    answer = subprocess.run(["promtool", "test", "rules", folder / "alerts.yml"], text=True,
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    _, answered, got = answer.stdout.partition("got:")
    assert answer.returncode == 0 or answered, f"promtool failed:\n{answer.stdout}"
    return set(re.findall(r'alertname="(\w+)"', got))
