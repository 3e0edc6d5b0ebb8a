"""Times the simulator beside hand-written numba loops, in millions of trials a second.

    python bench/loops.py

The workload is that of BenchmarkSimulate. The loops run on one core. They get
their orders and the array for their results ready made, and check nothing. (A
fresh array would time the system's page faults.) Each figure is the best of five.
"""

import os
import re
import subprocess
import time
from pathlib import Path

import numpy as np
from numba import njit

SUBJECTS, TRIALS = 500, 256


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
def kalman(orders, cues, outcomes, n, full, history):
    z = np.empty(n)
    for s in range(SUBJECTS):
        w, sigma = np.zeros(n), np.eye(n)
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


def loop_rate(loop, n, full):
    types = np.arange(n)
    orders = np.random.default_rng(1).permuted(np.tile(types, (SUBJECTS, TRIALS // n)), axis=1)
    history = np.empty((SUBJECTS, TRIALS + 1 if full else 1, *((2, n) if loop is kalman else (n,))))
    args = orders, np.stack([types, (types + 1) % n], axis=1), (types % 4 < 2).astype(float), n, full, history
    loop(*args)
    rates = []
    for _ in range(5):
        runs, start = 0, time.perf_counter()
        while time.perf_counter() - start < 0.3:
            loop(*args)
            runs += 1
        rates.append(runs * SUBJECTS * TRIALS / (time.perf_counter() - start) / 1e6)
    return max(rates)


def our_rates(cores):
    # Not -cpu, which takes hold only after a benchmark's first run.
    command = "go test ./conditioning -run ^$ -bench Simulate -benchtime 0.3s -count 5".split()
    root, env = Path(__file__).resolve().parent.parent, os.environ | {"GOMAXPROCS": str(cores)}
    out = subprocess.run(command, cwd=root, env=env, capture_output=True, text=True, check=True).stdout
    rates = {}
    for name, rate in re.findall(r"BenchmarkSimulate/(\S+).*?([\d.]+) Mtrials/s", out):
        rates[name] = max(rates.get(name, 0), float(rate))
    return rates


if __name__ == "__main__":
    ours = our_rates(1) | our_rates(2)
    print("| Model | Cues | Kept | numba | One core | Two cores | One core, shuffling too |\n|---|---|---|---|---|---|---|")
    for name, loop in ("rescorla-wagner", rescorla_wagner), ("kalman", kalman):
        for n in 4, 64:
            for kept in "final", "full":
                theirs, key = loop_rate(loop, n, kept == "full"), f"{name}/{n}/{kept}/"
                cells = [f"{ours[key + k]:.3g} ({ours[key + k] / theirs:.1f}×)" for k in ("dealt", "dealt-2")]
                print(f"| {name} | {n} | {kept} | {theirs:.3g} | {cells[0]} | {cells[1]} | {ours[key + 'shuffling']:.3g} |")
