"""Scores one recording, and the whole drill."""

import statistics
from dataclasses import dataclass, field
from typing import Optional

import alerts
from stage import critical_findings, findings

MEDIAN_ERROR_ALLOWED = 0.1


@dataclass
class Score:
    name: str
    verdict: str  # found, missed, quiet, noisy, held, failed or skipped
    found_after: Optional[float] = None
    later_than_rival: Optional[float] = None
    lead: Optional[float] = None
    half_way_error: Optional[float] = None  # as a share of the time that was left
    false_alarms: list = field(default_factory=list)
    faults: list = field(default_factory=list)
    notes: list = field(default_factory=list)

    @property
    def passed(self):
        return not self.faults and not self.false_alarms


def first_seen(stage, finding, moments):
    return next((moment.time for moment in moments
                 if moment.time >= stage.began and finding in findings(moment.page)), None)


def score_findings(stage, score):
    seen = {finding: first_seen(stage, finding, stage.moments) for finding in stage.scenario.expect}
    ever = set().union(*(findings(moment.page) for moment in stage.moments))
    if missed := [finding for finding, time in seen.items() if time is None]:
        score.verdict = "missed"
        score.faults.append(f"no {', '.join(missed)}; it said: {', '.join(sorted(ever)) or 'nothing'}")
    elif seen:
        score.verdict = "found"
        score.found_after = max(seen.values()) - stage.began
        by_rival = [first_seen(stage, finding, stage.rivals_moments) for finding in seen]
        if None not in by_rival:
            score.later_than_rival = max(seen.values()) - max(by_rival)
    score.faults += [f"wrong cause: {finding}" for finding in stage.scenario.forbid if finding in ever]


def score_forecast(stage, score):
    if stage.failed is None:
        score.faults.append("nothing ran out")
        return
    run = stage.failed - stage.began
    if score.found_after is not None:
        score.lead = run - score.found_after
        if score.lead < run / 2:
            score.faults.append(f"warned only at {score.found_after / run:.0%} of the run")
    half_way = min(stage.moments, key=lambda moment: abs(moment.time - stage.began - run / 2))
    forecast = half_way.page.value("resource_exhaustion_seconds", resource=stage.scenario.runs_out)
    if forecast is None:
        score.faults.append("no forecast at half-way")
    else:
        score.half_way_error = forecast / (stage.failed - half_way.time) - 1


def score_run(name, stage):
    scenario = stage.scenario
    score = Score(name, "held", faults=list(stage.faults), notes=stage.notes)
    score_findings(stage, score)
    if scenario.runs_out:
        score_forecast(stage, score)
    asks_for_alerts = scenario.alerts or (scenario.healthy and not scenario.may_warn)
    fired = alerts.fired(stage.moments, scenario.pace, stage.folder) if asks_for_alerts else set()
    score.faults += [f"{alert} did not fire" for alert in scenario.alerts if alert not in fired]
    if scenario.healthy:
        if not stage.page.series("process_cpu_seconds_total"):
            score.faults.append("no JVM was being watched at the end")
        if not scenario.forbid:
            score.faults.append("a healthy scenario must name the findings that fail it")
        critical = set().union(*(critical_findings(moment.page) for moment in stage.moments))
        left = set() if scenario.may_warn else findings(stage.page)
        score.false_alarms = sorted(critical | left) + sorted(fired)
        score.verdict = "noisy" if score.false_alarms else "quiet"
    if score.faults and score.verdict != "missed":
        score.verdict = "failed"
    return score


HEADING = f"{'scenario':<54} {'result':<7} {'after':>6} {'lead':>6} {'error':>6}"


def row(score):
    def cell(value, form):
        return "" if value is None else form.format(value)
    remarks = [*(f"false alarm: {alarm}" for alarm in score.false_alarms), *score.faults, *score.notes]
    if score.later_than_rival is not None:
        remarks.append(f"{score.later_than_rival:+.0f} s beside the other build")
    return (f"{score.name:<54} {score.verdict:<7} {cell(score.found_after, '{:.0f} s'):>6} "
            f"{cell(score.lead, '{:.0f} s'):>6} {cell(score.half_way_error, '{:+.0%}'):>6}  "
            + "; ".join(remarks)).rstrip()


def summary(scores):
    """The closing lines, and whether the drill is passed."""
    skipped = sum(score.verdict == "skipped" for score in scores)
    failed = [score.name for score in scores if not score.passed]
    errors = [abs(score.half_way_error) for score in scores if score.half_way_error is not None]
    lines = [f"{len(scores) - len(failed) - skipped} passed, {len(failed)} failed, {skipped} skipped. "
             f"False alarms: {sum(len(score.false_alarms) for score in scores)}."]
    accurate = not errors or statistics.median(errors) <= MEDIAN_ERROR_ALLOWED
    if errors:
        lines.append(f"Median error at half-way: {statistics.median(errors):.0%} over {len(errors)} leaks; "
                     f"{MEDIAN_ERROR_ALLOWED:.0%} is allowed.")
    if lags := [score.later_than_rival for score in scores if score.later_than_rival is not None]:
        lines.append(f"Beside the other build, over {len(lags)} incidents: {statistics.median(lags):+.0f} s "
                     f"at the median, and {max(lags):+.0f} s at most.")
    lines += [f"Failed: {name}" for name in failed]
    return "\n".join(lines), accurate and not failed and skipped < len(scores)
