#!/usr/bin/env python3
"""Usage: doc_tables.py PROGRAM [--check]

This writes the manual's measured tables from docs/results, so that none is copied by hand.
A page asks for one between the lines `<!-- table: KIND FOLDER -->` and `<!-- end -->`. The kind
`scorecard` names a file in docs/scorecards instead. Each folder's report.md is written too.
With --check, a page that differs is named and left alone.
"""

import json
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
RESULTS = ROOT / "docs/results"
BLOCK = re.compile(r"(<!-- table: (\S+) (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)
APIS = ("cuda", "opencl")
Record = dict[str, Any]


@dataclass
class Run:
    program: str
    folder: Path

    def report(self, form: str) -> str:
        command = [self.program, "report", str(self.folder), "--format", form]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    def results(self) -> Record:
        results: Record = json.loads(self.report("json"))
        return results


def table(rows: list[list[str]]) -> str:
    lines = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def seconds(time_s: float) -> str:
    return f"{time_s * 1e6:#.4g} us" if time_s < 1e-3 else f"{time_s * 1e3:#.4g} ms"


def findings(run: Run) -> str:
    rulings = re.findall(r"^- ([A-Z][a-z ]+): (.*) \(here: (.*)\)\.$", run.report("markdown"), re.M)
    results = run.results()
    if len(rulings) != len(results["study"]["published"]["findings"]):
        raise ValueError(f"{run.folder}: not every finding was found in the report")
    rows = [[claim, standing.lower(), evidence] for standing, claim, evidence in rulings]
    card = results["machine"]["devices"][0]["name"].split()[1]
    return table([["published", f"on the {card} it", "measured"], *rows])


def first_table(run: Run) -> str:
    return "```\n" + run.report("table").split("\n\n")[1] + "\n```\n"


def problem_name(case: Record) -> str:
    params = case["params"]
    size = params.get("matrix") or params.get("size") or "{m} x {n} x {k}".format(**params)
    words = [case["workload"] + ("" if case["variant"] == "tuned" else f" `{case['variant']}`")]
    if case["workload"] == "fft":
        words += [" x ".join([str(size)] * params["dimensions"]), params["signal"]]
        words += [params["direction"]]
    else:
        words += [str(size), params["precision"]]
    if "spread" in params:
        words.append(f"spread {params['spread']}")
    return ", ".join(words)


def speed_rows(run: Run) -> Iterator[list[str]]:
    """A workload with no library to be held against is held against its ceiling."""
    results = run.results()
    cases = results["cases"]
    ratios = {(each["a"], each["b"]): each["ratio"] for each in results["comparisons"]}
    for first in (case for case in cases if case["api"] == APIS[0]):
        members = [case for case in cases if case["group"] == first["group"]]
        ours = [case for case in members if case["variant"] == first["variant"]]
        libraries = [case for case in members if case["api"] not in APIS]
        if libraries:
            best = min(libraries, key=lambda case: float(case["time"]["median_s"]))
            against = f"`{best['variant']}`, {seconds(best['time']['median_s'])}"
            speeds = [1 / ratios[case["id"], best["id"]] for case in ours]
        else:
            metrics = first["metrics"]
            copy = max(each["copy_gb_per_s"] for each in results["machine"]["ceilings"].values())
            by_bytes = abs(metrics["gb_per_s"] / copy - metrics["of_ceiling"]) < 1e-6
            against = "the peak copy rate" if by_bytes else "the peak FMA rate"
            speeds = [case["metrics"]["of_ceiling"] for case in ours]
        yield [
            problem_name(first),
            against,
            *(f"{speed:.3f}" for speed in speeds),
            *(seconds(case["time"]["median_s"]) for case in ours),
            f"{ratios[ours[0]['id'], ours[1]['id']]:.3f}",
        ]


SPEED_HEADS = ["`tuned`", "against", "CUDA's speed", "OpenCL's speed"]


def speed(run: Run) -> str:
    return table([[*SPEED_HEADS, "CUDA's time", "OpenCL's time", "their ratio"], *speed_rows(run)])


def speed_in_brief(run: Run) -> str:
    return table([SPEED_HEADS, *(row[: len(SPEED_HEADS)] for row in speed_rows(run))])


def speed_on_both_cards(run: Run) -> str:
    """The folder is an H200's, and has a namesake for an H100."""
    other = Run(run.program, run.folder.with_name(run.folder.name.replace("h200", "h100")))
    on_h100 = {row[0]: row[2:4] for row in speed_rows(other)}
    heads = ["problem", "against, on the H200", "H200, CUDA", "H200, OpenCL"]
    rows = ([*row[:4], *on_h100[row[0]]] for row in speed_rows(run))
    return table([[*heads, "H100, CUDA", "H100, OpenCL"], *rows])


CLOCKS = (("device", "device", "median_s"), ("wall", "host's clock", "wall_s"))
PARTS = {
    "gap": "gap",
    "code": "code",
    "runtime": "runtime",
    "launch": "launch cost",
    "remainder": "remainder",
}


def share(split: Record, part: str) -> str:
    """Each part is in percent of OpenCL's time, so that the parts add up to the gap."""
    if split[part] is None:
        return ""
    mean, low, high = (
        f"{100 * split[part][key] / split['opencl_s']:+z.2f}"
        for key in ("mean_s", "low_s", "high_s")
    )
    return (f"**{mean}**" if part == split["cause"] else mean) + f" ({low} to {high})"


def gaps(run: Run) -> str:
    """Each size has a column for each clock, since launch cost shows only on the host's."""
    results = run.results()
    cases = {case["id"]: case for case in results["cases"]}
    columns = [["one time step", "CUDA; OpenCL", *PARTS.values()]]
    for each in results["explanations"]:
        pair = [cases[each[api]] for api in APIS]
        for clock, head, field in CLOCKS:
            columns.append(
                [
                    f"{pair[0]['params']['size']}, {head}",
                    "; ".join(seconds(case["time"][field]) for case in pair),
                    *(share(each[clock], part) for part in PARTS),
                ]
            )
    return table([list(row) for row in zip(*columns)])


def architectures(run: Run) -> str:
    """Each problem has one row, for its first block size."""
    results = run.results()
    cases = {case["id"]: case for case in results["cases"]}
    rows: dict[str, list[str]] = {}
    for each in results["comparisons"]:
        new, old = cases[each["a"]], cases[each["b"]]
        if [case["params"].get("arch") for case in (old, new)] != ["compute_60", "compute_70"]:
            continue
        problem = f"{old['workload']}, {old['params'].get('matrix') or old['params']['size']}"
        times = [seconds(case["time"]["median_s"]) for case in (old, new)]
        ratio = "{ratio:.3f} ({low:.3f} to {high:.3f})".format(**each)
        rows.setdefault(problem, [problem, *times, ratio, each["verdict"]])
    heads = ["problem", "compute_60", "compute_70", "70 over 60 (95% interval)", "verdict"]
    return table([heads, *rows.values()])


def scorecard(name: str) -> str:
    """A benchmark writes such a file where TWINKERN_SCORECARD names it."""
    stored = json.loads((ROOT / "docs/scorecards" / f"{name}.json").read_text(encoding="utf-8"))
    outcomes = {True: "met", False: "**missed**", None: ""}
    rows = [
        [row["figure"], row.get("target", ""), outcomes[row.get("met")]] for row in stored["rows"]
    ]
    machine = f"{stored['cores']} cores of an {stored['cpu']}"
    if stored["gpu"]:
        machine = "an {}, driver{}, with ".format(*stored["gpu"].split(",")) + machine
    caption = f"Measured on {machine}, at commit {stored['commit'][:7]}:\n\n"
    return caption + table([["measured", "target", "outcome"], *rows])


KINDS: dict[str, Callable[[Run], str]] = {
    "architectures": architectures,
    "findings": findings,
    "first": first_table,
    "gaps": gaps,
    "speed": speed,
    "speed-in-brief": speed_in_brief,
    "speed-on-both-cards": speed_on_both_cards,
}


def pages(program: str) -> Iterator[tuple[Path, str]]:
    def filled(match: re.Match[str]) -> str:
        if match[2] == "scorecard":
            return match[1] + scorecard(match[3]) + match[4]
        return match[1] + KINDS[match[2]](Run(program, RESULTS / match[3])) + match[4]

    manual = sorted(set((ROOT / "docs").rglob("*.md")) - set(RESULTS.rglob("*.md")))
    for page in [ROOT / "README.md", *manual]:
        yield page, BLOCK.sub(filled, page.read_text(encoding="utf-8"))
    for file in sorted(RESULTS.glob("*/results.json")):
        yield file.parent / "report.md", Run(program, file.parent).report("markdown")


def main() -> int:
    if len(sys.argv) < 2 or sys.argv[2:] not in ([], ["--check"]):
        print(__doc__, file=sys.stderr)
        return 2
    status = 0
    for page, text in pages(sys.argv[1]):
        if page.exists() and page.read_text(encoding="utf-8") == text:
            continue
        if sys.argv[2:]:
            print(f"{page.relative_to(ROOT)} differs from its results; run without --check")
            status = 1
        else:
            page.write_text(text, encoding="utf-8")
    return status


if __name__ == "__main__":
    sys.exit(main())
