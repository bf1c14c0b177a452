#!/usr/bin/env python3
"""Remake the table of ablations in docs/tcrnet.md: ablations.py CLUTTERLAB THERMAL_CARS WORK

THERMAL_CARS holds train/ and test/. WORK keeps the rendered frames, the models and their scores, so a stopped
run goes on where it was. Prints a Markdown table.
"""
import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

STEPS = "--steps 600"
PAPER = f"--recipe paper {STEPS}"
BEST = f"--recipe best {STEPS}"
# The name, the options, and whether it is also trained on a tenth of the frames.
ROWS = [
    ("Quadratic correlation filter", "--recipe qcf", True),
    ("**TCRNet**", PAPER, True),
    ("TCRNet, MSE loss", f"{PAPER} --loss mse", True),
    ("TCRNet, first layer learned", f"{PAPER} --first-layer learned", True),
    ("TCRNet, TCR loss at the centre", f"{PAPER} --loss tcr-centre", False),
    ("TCRNet, focal loss", f"{PAPER} --loss focal", False),
    ("TCRNet, 100 target filters, no clutter filters", f"{PAPER} --target-filters 100 --clutter-filters 0", False),
    ("TCRNet, 35 target and 15 clutter filters", f"{PAPER} --target-filters 35 --clutter-filters 15", False),
    ("TCRNet, 16×16 filters", f"{PAPER} --filter-height 16 --filter-width 16", False),
    ("**Best**, a general network from scratch", BEST, True),
    ("Best, 5×5 eigenfilters first", f"{BEST} --first-layer eigen", False),
    ("Best, TCR loss at the centre", f"{BEST} --loss tcr-centre", False),
]


@dataclass
class Data:
    name: str
    train: Path
    test: Path
    labels: str
    paper_range: int  # The best recipe chooses its own.


def run(program: str, *words: object) -> str:
    return subprocess.run([program, *map(str, words)], check=True, stdout=subprocess.PIPE, text=True).stdout


def rendered(program: str, work: Path) -> Data:
    for name, options in (("near", "--count 240 --ranges 1000:2000 --seed 1"),
                          ("far", "--count 100 --ranges 2500:3500 --seed 2")):
        if not (work / name).exists():
            run(program, "synth", "frames", *options.split(), "--out", work / name)
    return Data("Rendered", work / "near", work / "far", "--class vehicle", 2500)


def result(program: str, work: Path, data: Data, options: str) -> dict:
    """Train and score one model, unless that has been done. Returns its Pd, interval and CPU seconds."""
    if "--recipe best" not in options:
        options += f" --reference-range {data.paper_range}"
    stem = work / re.sub(r"\W+", "-", f"{data.name} {options}").lower()
    model, scores = stem.with_suffix(".safetensors"), stem.with_suffix(".json")
    if not scores.exists():
        print(data.name, options, file=sys.stderr)
        before = os.times().children_user
        run(program, "tcr", "train", data.train, *data.labels.split(), *options.split(), "--out", model)
        seconds = os.times().children_user - before
        report = json.loads(run(program, "tcr", "eval", model, data.test, "--at", 1, "--json"))
        scores.write_text(json.dumps(report["models"][0]["points"][0] | {"seconds": seconds}))
    return json.loads(scores.read_text())


def cell(point: dict) -> str:
    low, high = point["pd_interval"]
    return f"{point['pd']:.2f} ({low:.2f}–{high:.2f})"


def main(program: str, cars: Path, work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    sets = [rendered(program, work),
            Data("Real", cars / "train", cars / "test", "--class Car --ignore OtherVehicle,DontCare", 375)]
    print("| Detector | Rendered | Rendered, a tenth | Real | Real, a tenth | CPU s |")
    print("| --- " * 6 + "|")
    for name, options, tenth in ROWS:
        cells = []
        for data in sets:
            whole = result(program, work, data, options)
            cells += [cell(whole), cell(result(program, work, data, f"{options} --every 10")) if tenth else ""]
        print(f"| {name} | {' | '.join(cells)} | {whole['seconds']:.0f} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
