"""Times Weir's feed reader and feedparser in turns, on the feeds that a corpus's expected.jsonl lists."""

import argparse
import io
import json
import re
import statistics
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

import feedparser


class Run(NamedTuple):
    milliseconds: float
    items: int


def run_weir(program: Path, files: list[Path]) -> Run:
    output = subprocess.run([program, *files], check=True, capture_output=True, text=True).stdout
    match = re.search(r"(\d+) items: ([\d.]+) ms", output)
    if match is None:
        raise SystemExit(f"{program} gave no figures: {output}")
    return Run(float(match[2]), int(match[1]))


def run_feedparser(files: list[Path]) -> Run:
    # Given a stream, feedparser fetches nothing. Weir neither cleans HTML nor follows links in it, so that work is off.
    streams = [io.BytesIO(file.read_bytes()) for file in files]
    start = time.perf_counter()
    items = sum(len(feedparser.parse(one, sanitize_html=False, resolve_relative_uris=False).entries) for one in streams)
    return Run((time.perf_counter() - start) * 1000, items)


def summary(values: list[float]) -> str:
    return f"{statistics.median(values):.1f} ({min(values):.1f}-{max(values):.1f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="feed-benchmark, from a release build")
    parser.add_argument("corpus", type=Path, help="the folder that holds expected.jsonl")
    arguments = parser.parse_args()
    entries = map(json.loads, (arguments.corpus / "expected.jsonl").read_text(encoding="utf-8").splitlines())
    files = [arguments.corpus / entry["file"] for entry in entries if entry["kind"] == "feed"]
    megabytes = sum(file.stat().st_size for file in files) / 1e6
    rounds = [(run_weir(arguments.program, files), run_feedparser(files)) for _ in range(5)]
    print(f"{len(files)} feeds, {megabytes:.1f} MB; the median of {len(rounds)} rounds, and their range")
    for name, runs in zip(["Weir", f"feedparser {feedparser.__version__}"], zip(*rounds)):
        print(f"{name}: {summary([megabytes / run.milliseconds * 1000 for run in runs])} MB/s, {runs[0].items} items")
    print(f"Ratio: {summary([theirs.milliseconds / ours.milliseconds for ours, theirs in rounds])}")


if __name__ == "__main__":
    main()
