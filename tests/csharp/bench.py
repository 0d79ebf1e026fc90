"""Prints the C# rows of the benchmark: .NET and Mono beside managed arrays and beside Worldbit from C.

Usage: bench.py [--quick] C_BENCHMARK BENCH_DLL
"""

import argparse
import re
import subprocess

RUNTIMES = {".NET": ["dotnet"], "Mono": ["mono"]}
Figures = dict[str, float]


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def time_c(program: str) -> Figures:
    table = output_of(program, "--only", "Worldbit", "--entities", "100000", "--rounds", "2", "frame")
    row = next(line for line in table.splitlines() if re.match(r"\| *frame", line))
    return {"frame": float(row.split("|")[4])}


def time_csharp(*command: str) -> Figures:
    return {name: float(value) for name, value in map(str.split, output_of(*command).splitlines())}


def best(rounds: list[Figures]) -> Figures:
    """The least of each time, and the most that was allocated."""
    return {name: (max if name == "allocated" else min)(figures[name] for figures in rounds) for name in rounds[0]}


def ratio(value: float, peer: float, target: float | None = None) -> str:
    verdict = "" if target is None else f" (target {target}, {'met' if value / peer <= target else '**missed**'})"
    return f"{value:.3g}, {value / peer:.3g}x{verdict}"


def column(runtime: str, figures: Figures, c_frame: float) -> dict[str, str]:
    arrays = min(figures["arrays"], figures["spans"])
    return {
        "a loop over managed arrays, ns per entity": f"{arrays:.3g}",
        "batches, dense, ns and ratio to the arrays": ratio(figures["batches"], arrays, 1.15),
        "a row at a time, ns and ratio to the arrays": ratio(figures["rows"], arrays),
        f"frame, ms and ratio to {c_frame:.3g} from C": ratio(
            figures["frame"], c_frame, 2 if runtime == ".NET" else None
        ),
        "frame, median and p99, ms": f"{figures['median']:.3g}, {figures['p99']:.3g}",
        "bytes allocated per frame": f"{figures['allocated']:.3g}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description="Runs the C# benchmark on .NET and on Mono.")
    parser.add_argument("--quick", action="store_true", help="one round, not five")
    parser.add_argument("c_benchmark")
    parser.add_argument("bench_dll")
    arguments = parser.parse_args()

    # The programs take turns, so that a drifting machine affects all alike.
    rounds: dict[str, list[Figures]] = {name: [] for name in ("C", *RUNTIMES)}
    for _ in range(1 if arguments.quick else 5):
        rounds["C"].append(time_c(arguments.c_benchmark))
        for runtime, command in RUNTIMES.items():
            rounds[runtime].append(time_csharp(*command, arguments.bench_dll))

    columns = [column(runtime, best(rounds[runtime]), best(rounds["C"])["frame"]) for runtime in RUNTIMES]
    print(f"\n### C#\n\n| Workload, 100,000 entities | {' | '.join(RUNTIMES)} |\n| --- | --- | --- |")
    for row in columns[0]:
        print(f"| {row} | {' | '.join(cells[row] for cells in columns)} |")


if __name__ == "__main__":
    main()
