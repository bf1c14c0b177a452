#!/usr/bin/env python3
"""Prints the tables of docs/speed.md: bench.py [peers] [workbench] [wide]

SCREENS="roc sweep" times only those screens, and VERBOSE=1 prints each setting's p95 and memory.

Run it from the top of the checkout, on a quiet Linux machine. For "peers", the Python that runs it needs NumPy,
SciPy, PyTorch and ONNX Runtime; for "wide", NumPy.
"""
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parent
TOP = SCRIPTS.parent.parent
SCRATCH = tempfile.TemporaryDirectory()
WORK = Path(SCRATCH.name)
PROGRAM = str(WORK / "clutterlab")
AVX2 = {"GODEBUG": "cpu.avx512f=off"}
LARGE = "--set chip.size=64 --set pose.rotations=72 --set pose.shift=8 --set signature.components=8"

Environment = dict[str, str]


def output(*command: str, environment: Environment | None = None, folder: Path = WORK) -> str:
    merged = os.environ | {"XDG_STATE_HOME": str(WORK), "COLORTERM": "truecolor"} | (environment or {})
    return subprocess.run(command, env=merged, cwd=folder, check=True, capture_output=True, text=True).stdout


def timed(arguments: str, environment: Environment | None = None, runs: int = 3) -> tuple[float, float]:
    """Returns the best seconds, and the megabytes, of the whole process."""
    results = []
    for _ in range(runs):
        start = time.perf_counter()
        process = subprocess.Popen([PROGRAM, *arguments.split()], env=os.environ | (environment or {}), cwd=WORK,
                                   stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if os.waitstatus_to_exitcode(status) not in (0, 1):
            sys.exit(f"failed: clutterlab {arguments}")
        results.append((time.perf_counter() - start, usage.ru_maxrss / 1024))
    return min(results)


def benchmark(package: str, name: str, unit: str, environment: Environment | None = None) -> list[float]:
    text = output("go", "test", "-run", "^$", "-bench", name, "-count", "3", package, environment=environment, folder=TOP)
    return [float(value) for value in re.findall(rf"([\d.]+) {unit}", text)]


def peer(script: str, arguments: str) -> dict[str, float]:
    return json.loads(output(sys.executable, str(SCRIPTS / "peers" / script), *arguments.split()))


def table(*headings: str) -> Callable[..., None]:
    def row(*cells: str) -> None:
        print("| " + " | ".join(cells) + " |", flush=True)
    print()
    row(*headings)
    row(*["---"] * len(headings))
    return row


def noise(name: str, *shape: int) -> None:
    import numpy
    numpy.save(WORK / name, numpy.random.default_rng(0).standard_normal(shape, dtype="f4"))


def layer_flops(h: int, w: int) -> list[int]:
    """The work of the paper's four layers on an image, by direct convolution."""
    return [2 * (h - dy) * (w - dx) * weights for dy, dx, weights in
            ((19, 39, 800 * 100), (21, 41, 900 * 50), (23, 43, 450 * 30), (23, 43, 30))]


def peers() -> None:
    peak = max(benchmark("./compute/kernel", "Peak", "GFLOP/s")) * len(os.sched_getaffinity(0))
    print(f"\nMeasured peak of all cores: {peak:.0f} GFLOP/s.")
    row = table("Work", "Peer", "clutterlab", "Ratio", "On AVX2", "Share of peak")

    def compare(work: str, name: str, theirs: float, ours: Callable[[Environment], float], flops: float,
                text: Callable[[float], str] = lambda seconds: f"{1000 * seconds:.0f} ms") -> None:
        best, narrow = ours({}), ours(AVX2)
        row(work, f"{name}, {text(theirs)}", text(best), f"{theirs / best:.1f}×",
            f"{text(narrow)} ({theirs / narrow:.1f}×)", f"{flops / best / peak / 1e7:.0f}%")

    output(PROGRAM, "tcr", "export", "builtin:synthetic", "--out", "model.onnx")
    for n, h, w in (1, 512, 640), (8, 512, 640), (8, 487, 653), (1000, 40, 80):
        noise("in.npy", n, h, w)
        compare(f"`tcr run`, {n:,} × {h}×{w}", "ONNX Runtime", peer("tcrnet_torch.py", "run model.onnx in.npy peer.npy")["seconds"],
                lambda cpu: timed("tcr run builtin:synthetic in.npy --out out.npy", cpu, 5)[0], n * sum(layer_flops(h, w)))
    first, *learned = layer_flops(40, 80)
    compare("A training step, 100 chips", "PyTorch", peer("tcrnet_torch.py", "train")["seconds"],
            lambda cpu: min(benchmark("./compute/nn", "^BenchmarkTrainStep$", "ns/op", cpu)) / 1e9, 100 * (first + 3 * sum(learned)))
    for size, angles, shift, k, settings, trials in (32, 36, 2, 4, "", 100_000), (64, 72, 8, 8, LARGE, 4000):
        theirs = peer("glrt_numpy.py", f"{size} {angles} {shift} {k} {trials}")["trials_per_second"]
        compare(f"`roc`, {size}×{size}, {angles} angles, ±{shift}, K={k}", "NumPy", 1 / theirs,
                lambda cpu: timed(f"roc --json --trials {trials} {settings}", cpu, 2)[0] / trials,
                4 * size ** 2 * (k + 1) * angles * (2 * shift + 1) ** 2, lambda seconds: f"{1 / seconds:,.0f} trials/s")


def keylag(arguments: str, setup: str, keys: str, count: int) -> dict:
    return json.loads(output(str(SCRIPTS / "keylag"), "--json", "--setup", setup, "--keys", keys, "--count", str(count),
                             "--", PROGRAM, *arguments.split()))


def keys_for(screen: str) -> dict[str, str]:
    """Reads a screen's settings off its snapshot, and gives each some keys that never run into the end of its range."""
    keys = {}
    for line in (TOP / "tui/workbench/testdata" / f"{screen}-120x40.txt").read_text().splitlines():
        if line.startswith("╰"):
            break
        if found := re.match(r"│[ ▸] (\S+(?: \S+)*)  ([^│]*\S) ?[↑↓]?│", line):
            out, back = ("left", "right") if "━● " in found[2] else ("right", "left")
            steps = 4 if "●" in found[2] else 1
            keys[found[1] + "'" * sum(label.rstrip("'") == found[1] for label in keys)] = f"{out} " * steps + f"{back} " * steps
    return keys


def workbench() -> None:
    row = table("Screen", "Settings", "Key to frame, median", "p95 of the slowest setting", "Bytes a key, median",
                "First screen", "Idle CPU", "Peak memory")
    for screen in os.environ.get("SCREENS", "roc clutter templates tcrnet sweep").split():
        rows = keys_for(screen)
        runs = {label: keylag(f"--screen {screen}", "down " * i if 2 * i <= len(rows) else "up " * (len(rows) - i), keys, 24)
                for i, (label, keys) in enumerate(rows.items())}
        runs = {label: run for label, run in runs.items() if run["unanswered"] < 24}
        slowest = max(runs, key=lambda label: runs[label]["frame_ms"]["p95"])
        if os.environ.get("VERBOSE"):
            print({label: (run["frame_ms"]["p95"], run["peak_rss_mb"]) for label, run in runs.items()}, file=sys.stderr)

        def middle(value: Callable[[dict], float]) -> float:
            return sorted(map(value, runs.values()))[len(runs) // 2]
        row(screen, str(len(runs)), f"{middle(lambda r: r['frame_ms']['p50']):.0f} ms",
            f"{runs[slowest]['frame_ms']['p95']:.0f} ms ({slowest})", f"{middle(lambda r: r['bytes_per_key']['p50']):,.0f}",
            f"{middle(lambda r: r['start_ms']):.0f} ms", f"{middle(lambda r: r['idle_cpu_percent']):.1f}%",
            f"{max(run['peak_rss_mb'] for run in runs.values()):.0f} MB")
    row = table("At 64×64, 72 angles, ±8, K=8", "Time")
    for pose in "[0,0,0]", "random":
        seconds, _ = timed(f"roc --json --trials 0 {LARGE} --set pose.true={pose}", runs=5)
        row(f"β from nothing, true pose {pose} (the whole `roc --trials 0`)", f"{1000 * seconds:.0f} ms")
    row("Key to frame, p95, changing the clutter's length", f"{keylag(LARGE, 'down down', 'right ' * 15 + 'left ' * 15, 60)['frame_ms']['p95']:.0f} ms")


def wide() -> None:
    row = table("Job", "Usual size", "Ten times that")

    def scaled(job: str, usual: int, arguments: Callable[[int], str]) -> None:
        cells = []
        for n in usual, 10 * usual:
            seconds, megabytes = timed(arguments(n), runs=1)
            cells.append(f"{n:,}: {seconds:.2f} s, {megabytes:.0f} MB")
        row(job, *cells)

    def frames(n: int, copies: int) -> str:
        """A folder of so many times the first rendered frames, each under its own name."""
        folder = WORK / f"frames-{n}x{copies}"
        folder.mkdir(exist_ok=True)
        for i, image in enumerate(sorted((WORK / "frames100").glob("*.png"))[:n] * copies):
            if not (folder / f"{i}.png").exists():
                os.link(image, folder / f"{i}.png")
        return folder.name

    scaled("`synth chips`, 64×64", 1000, lambda n: f"synth chips --size 64 --count {n} --out chips{n}.npy")
    scaled("`synth frames`, 640×512", 10, lambda n: f"synth frames --count {n} --out frames{n}")
    scaled("PCA of chips of 64×64", 1000, lambda n: f"roc --trials 0 --set h1.signatures=chips{n}.npy")
    scaled("Fitting clutter to frames", 10,
           lambda n: f"roc --trials 0 --set clutter.true.model=frames --set clutter.true.path=frames{n}")
    output(PROGRAM, *"synth chips --size 64 --count 1 --trees 0 --out template.npy".split())
    against = " ".join(f"--against builtin:{name}" for name in ("howitzer", "ifv", "apc", "truck", "jeep"))
    scaled("`check`, 64×64 against five, on frames", 10, lambda n: f"check template.npy {against} --clutter frames{n}")
    scaled("`roc`, trials at 17×23", 20_000, lambda n: f"roc --json --set chip.size=17x23 --trials {n}")
    scaled("`roc`, trials at 256×256", 100, lambda n: f"roc --json --set chip.size=256 --trials {n}")
    scaled("`roc --tail`, trials", 2000, lambda n: f"roc --json --tail --trials {n}")
    scaled("`sweep` of the clutter's length by formula, points", 100,
           lambda n: f"sweep --vary clutter.true.length=1:9:{n} --trials 0 --out sweep{n}.csv")
    scaled("`tcr detect builtin:thermal-cars`, frames", 100,
           lambda n: f"tcr detect builtin:thermal-cars {frames(100, n // 100)} --range 375 --out found{n}.csv")
    scaled("`tcr train --recipe best`, steps on 100 frames", 50,
           lambda n: f"tcr train frames100 --class vehicle --reference-range 2500 --steps {n} --out model{n}.safetensors")


if __name__ == "__main__":
    output("go", "build", "-o", PROGRAM, ".", folder=TOP)
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(f"{processor[1] if processor else 'Unknown processor'}, {len(os.sched_getaffinity(0))} cores.")
    for part in sys.argv[1:] or ["peers", "workbench", "wide"]:
        {"peers": peers, "workbench": workbench, "wide": wide}[part]()
