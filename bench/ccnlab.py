"""Scores a pavlov model on your own copy of the CCNLab benchmark.

    go build -o pavlov . && python bench/ccnlab.py path/to/ccnlab --model td --set trace=0

Run it with a Python that can import CCNLab. The experiments, their statistics
and the scores "as shipped" are CCNLab's own. docs/ccnlab.md gives the method.
"""

from __future__ import annotations

import argparse
import csv
import importlib
import math
import os
import random
import statistics
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any
from unittest import mock

if TYPE_CHECKING:  # CCNLab's environment has Python 3.7, which cannot evaluate these
    Experiment = Any  # CCNLab's ClassicalConditioningExperiment, which has no types
    Table = Any  # a pandas DataFrame
    Step = tuple[list[tuple[str, float]], str, float]  # cues with intensities, context, outcome
    Trial = list[Step]

SWAPPED = "Discrimination_ReinforcedVsNonreinforced"
MISMEASURED = ("Discrimination_FeaturePositive", "Discrimination_FeatureNegative")


class Refusal(Exception):
    """pavlov would not run a model, and said why."""


def stimuli(step: Step) -> list[str]:
    """Returns what is on in a step, as pavlov's cues. The context is one of them."""
    cues, context, _ = step
    return [f"({context})"] + [f"({name}*{size})" for name, size in cues]


def timed(trial: Trial) -> str:
    """Writes a trial in pavlov's notation."""
    steps: dict[str, list[int]] = {}
    for time, step in enumerate(trial):
        for cue in stimuli(step):
            steps.setdefault(cue, []).append(time)
    reinforced = [time for time, (_, _, size) in enumerate(trial) if size]
    if len(reinforced) > 1 or any(on[-1] - on[0] >= len(on) for on in steps.values()):
        sys.exit(f"a trial can have one outcome, and each cue can come on once, unlike {trial}")
    last = reinforced[0] if reinforced else len(trial) - 1
    cues = " ".join(f"{cue}[{on[0]}-{on[-1] + 1}]" for cue, on in steps.items())
    return f"{cues}={trial[last][2]}[{last + 1}]"


def probed(trial: Trial) -> str:
    """Writes a trial after a probe for each of its steps, for a model that has no steps."""
    return " / ".join([" ".join(stimuli(step)) + "?" for step in trial] + [timed(trial)])


def group(trials: list[Trial], write: Callable[[Trial], str]) -> str:
    """Writes a group's trials in order. There are thousands, but of only a few kinds."""
    kinds: list[Trial] = []
    for trial in trials:
        if trial not in kinds:
            kinds.append(trial)
    written = [write(kind) for kind in kinds]
    return "blocked " + " / ".join(written[kinds.index(trial)] for trial in trials)


@dataclass
class Model:
    """A model of pavlov's, and the command that simulates it."""

    command: list[str]
    subjects: int
    variable: str = "prediction"

    def __post_init__(self) -> None:
        recorded = {row["variable"] for row in csv.DictReader(self.simulate("A+"))}
        self.variable = "value" if "value" in recorded else "prediction"

    def simulate(self, design: str, *flags: str) -> list[str]:
        command = [*self.command, "--file", "-", *flags]
        done = subprocess.run(command, input=design, capture_output=True, encoding="utf-8", check=False)
        if done.returncode != 0:
            raise Refusal(done.stderr.strip())
        return done.stdout.splitlines()

    def respond(self, experiment: Experiment) -> None:
        """Fills in each subject's response in every step of an experiment."""
        has_steps = self.variable == "value"
        write = timed if has_steps else probed
        design = "\n".join(group(trials, write) for trials in experiment.stimuli.values())
        rows = csv.reader(self.simulate(design, "--record", self.variable, "--subjects", str(self.subjects)))
        column = next(rows).index("value")
        responses = (float(row[column]) for row in rows)  # by group, subject, trial and step
        for trials in experiment.data.values():
            for _ in range(self.subjects):
                for trial in trials:
                    for step in trial:
                        step["response"].append(next(responses))
                    if not has_steps:
                        next(responses)  # the trial itself, after its probes


@dataclass
class Score:
    shipped: float
    repaired: float


class Benchmark:
    """A copy of CCNLab."""

    def __init__(self, folder: Path, tuning_only: bool) -> None:
        if not (folder / "ccnlab" / "evaluation.py").is_file():
            sys.exit(f"{folder} is not a copy of CCNLab: it has no ccnlab/evaluation.py")
        sys.path.insert(0, str(folder))
        try:
            classical = importlib.import_module("ccnlab.benchmarks.classical")
            self.evaluation = importlib.import_module("ccnlab.evaluation")
        except ModuleNotFoundError as missing:
            sys.exit(f"CCNLab needs {missing.name}, which {sys.executable} does not have: see its requirements.txt")
        random.seed(0)  # as CCNLab's own script does, for the orders of partial reinforcement
        everything = enumerate(classical.registry("*"), start=1)
        self.experiments = {n: e for n, e in everything if not (tuning_only and is_held_out(n))}

    def score(self, experiment: Experiment) -> Score:
        """Scores the responses that an experiment holds."""
        empirical, simulated = experiment.empirical_results, experiment.simulated_results()
        shipped = self.measure(self.evaluation.ratio_of_ratios, empirical, simulated)
        if experiment.name == SWAPPED:
            empirical = empirical.replace({"variable": {"A": "B", "B": "A"}})
        if experiment.name in MISMEASURED:
            simulated = self.remeasure(experiment)
        # Rounding gives equal responses a correlation, which means nothing.
        if math.isclose(simulated.value.min(), simulated.value.max(), rel_tol=1e-9) and len(empirical) > 2:
            return Score(shipped, 0)
        return Score(shipped, self.measure(repaired_ratio, empirical, simulated))

    def measure(self, ratio: Callable[[Table, Table], float], empirical: Table, simulated: Table) -> float:
        """Applies ratio to two rows, and the correlation to more. What is undefined scores 0."""
        measure = ratio if len(empirical) == 2 else self.evaluation.correlation
        try:
            score = float(measure(empirical, simulated))
        except ZeroDivisionError:
            return 0
        return score if math.isfinite(score) else 0

    def remeasure(self, experiment: Experiment) -> Table:
        """Returns the simulated results, with a response to A counted whatever else is on with it."""
        core = importlib.import_module("ccnlab.benchmarks.classical.core")
        original = core.sum_responses  # on which both of CCNLab's statistics rest

        def with_companions(trial: Trial, responses: list[float], during_cs: list[str], during_us: bool) -> float:
            if during_cs:
                shown = ([name for name, _ in cues] for cues, _, _ in trial)
                during_cs = next((cues for cues in shown if set(during_cs) <= set(cues)), during_cs)
            return float(original(trial, responses, during_cs=during_cs, during_us=during_us))

        with mock.patch.object(core, "sum_responses", with_companions):
            return experiment.simulated_results()


def repaired_ratio(empirical: Table, simulated: Table) -> float:
    """Compares the ratio of the two empirical rows with that of the two simulated ones."""
    both = empirical.merge(simulated, on=[column for column in empirical.columns if column != "value"])
    (e1, e2), (s1, s2) = both.value_x, both.value_y
    if s1 <= 0 or s2 <= 0:
        return 0
    return float(min(e2 / e1, s2 / s1) / max(e2 / e1, s2 / s1))


def is_held_out(number: int) -> bool:
    return number % 3 == 0


def run_baseline(name: str, subjects: int, experiment: Experiment) -> None:
    """Fills in the responses of one of CCNLab's own models."""
    baseline = getattr(importlib.import_module("ccnlab.baselines.basic"), name)
    sizes = {"cs_dim": len(experiment.cs_space), "ctx_dim": len(experiment.ctx_space)}
    if name == "TemporalDifference":
        sizes["num_timesteps"] = max(len(trial) for trials in experiment.stimuli.values() for trial in trials)
    for group, trials in experiment.data.items():
        for _ in range(subjects):
            model = baseline(**sizes)
            for i, trial in enumerate(trials):
                for time, step in enumerate(trial):
                    step["response"].append(model.act(*experiment.stimulus(group, i, time, vector=True), time))


def cpu_seconds() -> float:
    """Returns the processor time of this process and of the commands that it has run."""
    return sum(os.times()[:4])


def report(benchmark: Benchmark, respond: Callable[[Experiment], None]) -> None:
    scores: dict[int, Score] = {}
    simulating = scoring = 0.0
    print(f"{'':60}{'shipped':>9}{'repaired':>9}")
    for number, experiment in benchmark.experiments.items():
        start = cpu_seconds()
        try:
            respond(experiment)
        except Refusal as refusal:
            print(f"{experiment.name} scores 0: {refusal}", file=sys.stderr)
            scores[number] = Score(0, 0)
        else:
            simulated = cpu_seconds()
            scores[number] = benchmark.score(experiment)
            simulating += simulated - start
            scoring += cpu_seconds() - simulated
        print_means(f"{number:2} {experiment.name}", [scores[number]])

    held_out = [score for number, score in scores.items() if is_held_out(number)]
    tuning = [score for number, score in scores.items() if not is_held_out(number)]
    print()
    print_means(f"Tuning {len(tuning)}", tuning)
    if held_out:
        print_means(f"Held-out {len(held_out)}", held_out)
        print_means(f"All {len(scores)}", tuning + held_out)
    print(f"\nCPU seconds: {simulating:.2f} to simulate, {scoring:.2f} to score, {cpu_seconds():.2f} in all")


def print_means(label: str, scores: list[Score]) -> None:
    shipped = statistics.mean(score.shipped for score in scores)
    repaired = statistics.mean(score.repaired for score in scores)
    print(f"{label:60}{shipped:9.3f}{repaired:9.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("ccnlab", type=Path, help="the folder that holds your copy of CCNLab")
    which = parser.add_mutually_exclusive_group(required=True)
    which.add_argument("--model", help="a name from pavlov models")
    which.add_argument("--baseline", choices=["RescorlaWagner", "KalmanFilter", "TemporalDifference"], help="one of CCNLab's")
    which.add_argument("--design", action="store_true", help="only print every group, as one design in pavlov's notation")
    parser.add_argument("--set", action="append", default=[], metavar="P=V", help="set one of the model's parameters")
    parser.add_argument("--subjects", type=int, default=1, help="in each group; they differ only if the model is random")
    parser.add_argument("--tuning", action="store_true", help="leave out the held-out experiments, every third")
    parser.add_argument("--pavlov", default="./pavlov", help="the program to run (default: %(default)s)")
    args = parser.parse_args()
    if args.subjects < 1:
        parser.error("--subjects must be at least 1")
    if args.set and not args.model:
        parser.error("--set needs a --model")

    if args.design:
        for experiment in Benchmark(args.ccnlab, args.tuning).experiments.values():
            for name, trials in experiment.stimuli.items():
                print(f"# {experiment.name}, {name}\n{group(trials, timed)}")
        return
    if args.baseline:
        report(Benchmark(args.ccnlab, args.tuning), lambda e: run_baseline(args.baseline, args.subjects, e))
        return
    settings = ["step=1", *args.set]  # CCNLab asks for a response in each of its own steps
    command = [args.pavlov, "simulate", "--model", args.model, *(f"--set={setting}" for setting in settings)]
    try:
        model = Model(command, args.subjects)
    except FileNotFoundError:
        sys.exit(f"there is no program {args.pavlov}: run go build -o pavlov . or give its place with --pavlov")
    except Refusal as refusal:
        sys.exit(str(refusal))
    report(Benchmark(args.ccnlab, args.tuning), model.respond)


if __name__ == "__main__":
    main()
