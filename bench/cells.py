"""Times edited figure cells on several Jupyter kernels, side by side.

    python bench/cells.py pavlov gonb

Each kernel runs a notebook as far as one of its figure cells. That cell is then
edited and run 20 times, the kernels taking turns, and timed from the request to
the kernel's going idle.
"""

import json
import statistics
import sys
import time
from pathlib import Path

from jupyter_client.manager import start_new_kernel

NOTEBOOKS = Path(__file__).resolve().parent.parent / "notebooks"
CELLS = [  # a notebook, and a title to edit
    ("01-tour.ipynb", "Response to B at the test"),
    ("02-sutton-figures.ipynb", "Figure 1. Acquisition"),
    ("03-sutton-appendix.ipynb", "Eq. 4 against central"),
    ("04-gordon-kalman.ipynb", "Bell and light together"),
]


def timed(call):
    start = time.perf_counter()
    reply = call()
    assert reply["content"]["status"] == "ok", reply["content"]
    return 1000 * (time.perf_counter() - start)


def run(client, code):
    return timed(lambda: client.execute_interactive(code, output_hook=lambda _: None))


def compare(names, notebook, title):
    cells = json.loads((NOTEBOOKS / notebook).read_text())["cells"]
    code = ["".join(c["source"]) for c in cells if c["cell_type"] == "code"]
    last = next(i for i, source in enumerate(code) if title in source)
    kernels = [start_new_kernel(kernel_name=name, cwd=str(NOTEBOOKS)) for name in names]
    for _, client in kernels:
        for source in code[: last + 1]:
            run(client, source)
    time.sleep(15)  # let any indexing in the background finish
    times = [[run(client, code[last].replace(title, f"{title} {time.time_ns()}")) for _, client in kernels] for _ in range(20)]
    medians = [statistics.median(column) for column in zip(*times)]
    print(notebook, *(f"{name} {ms:.0f} ms ({ms / medians[0]:.1f}x)" for name, ms in zip(names, medians)), sep="  ")
    for manager, _ in kernels:
        manager.shutdown_kernel()


if __name__ == "__main__":
    for notebook, title in CELLS:
        compare(sys.argv[1:], notebook, title)
    start = time.perf_counter()
    manager, client = start_new_kernel(kernel_name="pavlov", cwd=str(NOTEBOOKS))
    ready = 1000 * (time.perf_counter() - start)
    code = 'import "github.com/go-pavlov/pavlov/conditioning/chart"\n%%\nchart.We'
    print(f"pavlov is ready in {ready:.0f} ms, and first completes in {timed(lambda: client.complete(code, reply=True)):.0f} ms")
    manager.shutdown_kernel()
