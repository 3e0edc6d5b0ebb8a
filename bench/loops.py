"""Times the simulator beside hand-written numba loops, in millions of trials a second.

    python bench/loops.py

The workload is that of BenchmarkSimulate. The loops run on one core. They get
their orders and the array for their results ready made, and check nothing. (A
fresh array would time the system's page faults.) The two sides take turns, and
each figure is the median of the rounds.
"""

import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from numba import njit

SUBJECTS, TRIALS = 500, 256
ROUNDS, SECONDS = 9, 0.4


@njit
def rescorla_wagner(orders, cues, outcomes, n, full, history):
    for s in range(SUBJECTS):
        w = np.zeros(n)
        for t in range(TRIALS):
            if full:
                for i in range(n):
                    history[s, t, i] = w[i]
            j = orders[s, t]
            d = outcomes[j]
            for k in range(cues.shape[1]):
                d -= w[cues[j, k]]
            for k in range(cues.shape[1]):
                w[cues[j, k]] += 0.2 * d
        history[s, -1] = w


@njit
def aligned(n):
    """Zeros that start a cache line. Left to chance, the loop's speed would be too."""
    room = np.zeros(n + 8)
    start = (8 - np.int64(room.ctypes.data) // 8) % 8
    return room[start : start + n]


@njit
def kalman(orders, cues, outcomes, n, full, history):
    z = aligned(n)
    for s in range(SUBJECTS):
        w, sigma = np.zeros(n), aligned(n * n).reshape(n, n)
        np.fill_diagonal(sigma, 1)
        for t in range(TRIALS):
            if full:
                for i in range(n):
                    history[s, t, 0, i], history[s, t, 1, i] = w[i], sigma[i, i]
            j = orders[s, t]
            d, variance = outcomes[j], 0.1
            z[:] = 0
            for k in range(cues.shape[1]):
                c = cues[j, k]
                d -= w[c]
                for i in range(n):
                    z[i] += sigma[c, i]
            for k in range(cues.shape[1]):
                variance += z[cues[j, k]]
            eta = 1 / variance
            for i in range(n):
                gain = eta * z[i]
                w[i] += gain * d
                for k in range(n):
                    sigma[i, k] -= gain * z[k]
                sigma[i, i] += 0.01
        for i in range(n):
            history[s, -1, 0, i], history[s, -1, 1, i] = w[i], sigma[i, i]


def loop_rate(loop, n, kept):
    types = np.arange(n)
    orders = np.random.default_rng(1).permuted(np.tile(types, (SUBJECTS, TRIALS // n)), axis=1)
    full = kept != "final"
    history = np.empty((SUBJECTS, TRIALS + 1 if full else 1, *((2, n) if loop is kalman else (n,))))
    weights = history[:, :, 0] if loop is kalman else history
    args = orders, np.stack([types, (types + 1) % n], axis=1), (types % 4 < 2).astype(float), n, full, history
    loop(*args)
    runs, start = 0, time.perf_counter()
    while time.perf_counter() - start < SECONDS:
        loop(*args)
        if kept == "read":
            weights.std(axis=0, mean=weights.mean(axis=0, keepdims=True))
        runs += 1
    return runs * SUBJECTS * TRIALS / (time.perf_counter() - start) / 1e6


def our_rate(binary, name, cores):
    # A process for each, so that none inherits another's heap.
    command = [binary, "-test.run=^$", f"-test.benchtime={SECONDS}s", "-test.bench=Simulate/^" + name.replace("/", "$/^")]
    out = subprocess.check_output(command, env=os.environ | {"GOMAXPROCS": str(cores)}, text=True)
    return float(re.search(r"([\d.]+) Mtrials/s", out)[1])


def row(binary, name, loop, n, kept):
    ours = ("dealt", 1), ("dealt", 2), ("shuffling", 1)
    rounds = np.array([
        [loop_rate(loop, n, kept), *(our_rate(binary, f"{name}/{n}/{kept}/{orders}", cores) for orders, cores in ours)]
        for _ in range(ROUNDS)
    ])
    theirs, one, two, shuffling = np.median(rounds, axis=0)
    ratios = rounds[:, 2] / rounds[:, 0]
    return (
        f"| {name} | {n} | {kept} | {theirs:.3g} | {one:.3g} ({one / theirs:.1f}×) | {two:.3g} ({two / theirs:.1f}×) "
        f"| {ratios.min():.1f}–{ratios.max():.1f}× | {shuffling:.3g} |"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        binary = os.path.join(folder, "benchmarks")
        subprocess.run(["go", "test", "-c", "-o", binary, "./conditioning"], cwd=Path(__file__).resolve().parent.parent, check=True)
        print("| Model | Cues | Kept | numba | One core | Two cores | Range | One core, shuffling too |" + "\n|" + "---|" * 8)
        for name, loop in ("rescorla-wagner", rescorla_wagner), ("kalman", kalman):
            for n in 4, 64:
                for kept in "final", "full", "read":
                    print(row(binary, name, loop, n, kept), flush=True)
