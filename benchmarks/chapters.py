"""Time chapters, and measure their peak memory, each in a fresh kernel.

python benchmarks/chapters.py [NAME ...]

With no name, every chapter is run and the results are saved.
"""

import sys
import time
from pathlib import Path

import jupytext
import pandas as pd
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

CHAPTERS = Path(__file__).parent.parent / "chapters"
RESULTS = Path(__file__).parent / "results" / "chapters.csv"
# Linux only. Worker processes are not counted.
USAGE = """
from pathlib import Path as _Path
from time import process_time as _cpu
print(_cpu(), _Path('/proc/self/status').read_text().split('VmHWM:')[1].split()[0])
"""


def measure(path: Path) -> tuple[str, float, float]:
    """The chapter's name, seconds and megabytes. Its five slowest cells are printed too."""
    notebook = jupytext.read(path)
    notebook.cells.append(new_code_cell(USAGE))
    client, cells, start = NotebookClient(notebook), [], time.perf_counter()
    with client.setup_kernel():
        for index, cell in enumerate(notebook.cells):
            before = time.perf_counter()
            client.execute_cell(cell, index)
            cells.append((time.perf_counter() - before, cell.source.strip().partition("\n")[0]))
    elapsed = time.perf_counter() - start
    cpu, kilobytes = map(float, notebook.cells[-1].outputs[0].text.split())
    print(f"{path.stem}: {elapsed:.1f} s ({cpu:.1f} s of CPU), {kilobytes / 1024:.0f} MB")
    for seconds, first_line in sorted(cells, reverse=True)[:5]:
        print(f"  {seconds:5.1f} s  {first_line}")
    return path.stem, elapsed, kilobytes / 1024


if __name__ == "__main__":
    chosen = [CHAPTERS / f"{name}.md" for name in sys.argv[1:]]
    pages = sorted(
        path for path in CHAPTERS.glob("*.md") if "{code-cell}" in path.read_text("utf-8")
    )
    table = pd.DataFrame(map(measure, chosen or pages), columns=["chapter", "seconds", "megabytes"])
    if not chosen:
        table.to_csv(RESULTS, index=False, float_format="%.1f")
