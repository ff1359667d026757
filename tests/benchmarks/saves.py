"""Measures a save of `woods` as it grows, beside raw SQLite, eventsourcing and LangGraph, and prints Markdown tables.

Usage: python tests/benchmarks/saves.py [TURNS...]. It needs Linux and the `bench` extra, works in the folder for
temporary files, and exits with 1 when a target is missed.
"""

import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median, quantiles

from saves_peers import EventSourcing, LangGraph, LangGraphDelta, Raw
from saves_workload import PROSE, Writer, calls, grow, record

from textquest.engine.exports import export_parts
from textquest.engine.session import Session, verify

COMMITS, MOVES, STARTS = 200, 300, 5
PEER_SECONDS, PEER_BYTES = 20, 2 * 10**9
"""A peer is left where it stands once filling it has taken this long, or its file is this large."""
TARGETS = {
    "Commit ÷ raw insert": 2,
    "Go to any turn, 99th percentile (ms)": 16,
    "Switch timeline, 99th percentile (ms)": 16,
    "Resume ÷ new game": 1.5,
    "Resume, peak memory (MB)": 250,
    "Turns and events ÷ prose": 2,
}


def timed(action, *arguments):
    began = time.perf_counter()
    action(*arguments)
    return (time.perf_counter() - began) * 1000


def worst_percent(samples):
    return quantiles(samples, n=100, method="inclusive")[-1]


def sizes_of(path, turns):
    with Session.resume(path, read_only=True) as session, session._save.file.reading() as db:
        (used,) = db.execute("SELECT sum(pgsize) FROM dbstat WHERE name = 'turns'").fetchone()
    whole, prose = path.stat().st_size, turns * PROSE
    return {
        "Turns and events ÷ prose": used / prose,
        "Whole file ÷ prose": whole / prose,
        "Whole file (MB)": whole / 1e6,
    }


def commits(path, moves, raw):
    """Ours and the raw insert take turns, so that both meet the same disk."""
    ours, floor, asked = [], [], []
    with closing(Writer(path, moves)) as writer:
        for _ in range(COMMITS):
            move = writer.advance()
            ours.append(timed(writer.commit, move))
            floor.append(timed(raw.commit, move))
            asked.append(timed(writer.commit, writer.advance(), calls(moves, writer.row.depth)))
    return {
        "Commit, median (ms)": median(ours),
        "Raw insert, median (ms)": median(floor),
        "Commit ÷ raw insert": median(ours) / median(floor),
        "Commit with 14 KB of prompts, median (ms)": median(asked),
    }


def travel(path, turns):
    dice = random.Random(2)
    with Session.resume(path) as session:
        jumps, work, stories = [], [], []
        for _ in range(MOVES):
            began = time.process_time()
            jumps.append(timed(session.goto, dice.randint(0, turns)))
            work.append((time.process_time() - began) * 1000)
            stories.append(jumps[-1] + timed(session.story, 50))
        for number in range(100):
            session.goto(dice.randint(0, turns))
            session.branch(f"branch {number}")
        switches = [timed(session.switch, f"branch {number % 100}") for number in range(MOVES)]
        session.switch("main")
        history = session.history
        return {
            "Go to any turn, median (ms)": median(jumps),
            "Go to any turn, 99th percentile (ms)": worst_percent(jumps),
            "Go to any turn, worst (ms)": max(jumps),
            "Go to any turn, worst processor time (ms)": max(work),
            "Go to any turn and read 50, median (ms)": median(stories),
            "Switch timeline, 99th percentile (ms)": worst_percent(switches),
            "Outline of 101 timelines (ms)": timed(history.outline),
            "Search that finds nothing (ms)": timed(history.search, "xylophone"),
            "“What hurt me?” (ms)": timed(history.why, "what hurt me?"),
        }


def first_line(*words):
    """Milliseconds until `textquest` has printed its opening line, and its peak memory then in MB."""
    command = [sys.executable, "-m", "textquest", *map(str, words), "--json", "--model", "none"]
    began = time.perf_counter()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        json.loads(process.stdout.readline())
        elapsed = (time.perf_counter() - began) * 1000
        peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
    return elapsed, int(peak[1]) * 1024 / 1e6


def starts(path):
    runs = [(*first_line("resume", path), first_line("play", "woods")[0]) for _ in range(STARTS)]
    resumed, peak, fresh = map(median, zip(*runs, strict=True))
    return {
        "Resume, process start to first line (ms)": resumed,
        "Resume ÷ new game": resumed / fresh,
        "Resume, peak memory (MB)": peak,
    }


def passes(path, turns):
    def checked():
        assert not verify(path).faults

    with Session.resume(path, read_only=True) as session:
        exported = timed(lambda: sum(map(len, export_parts(session, "md"))))
    return {"Export (µs a turn)": exported * 1000 / turns, "Verify (µs a turn)": timed(checked) * 1000 / turns}


def peer_rows(kind, folder, moves, sizes):
    path = folder / f"{kind.__name__}.db"
    peer, spent, dice = kind(path), 0.0, random.Random(3)
    samples = 10 if issubclass(kind, LangGraph) else 100
    for size in sizes:
        while peer.turns < size - samples and spent < PEER_SECONDS * 1000 and path.stat().st_size < PEER_BYTES:
            end = min(peer.turns + 10 * samples, size - samples)
            spent += timed(peer.fill, [moves[turn % len(moves)] for turn in range(peer.turns, end)])
        commit = median(timed(peer.commit, move) for move in moves[:samples])
        read = median(timed(peer.read, dice.randint(1, peer.turns)) for _ in range(samples))
        peer.settle()
        stopped = peer.turns < size
        yield kind.name, f"{peer.turns:,}{' (stopped)' * stopped}", commit, read, path.stat().st_size / 1e6
        if stopped:
            break
    path.unlink()


def table(heading, rows):
    def cell(value):
        return value if isinstance(value, str) else f"{value:,.{2 if value < 10 else 1 if value < 100 else 0}f}"

    for row in (heading, ["---"] * len(heading), *rows):
        print(f"| {' | '.join(map(cell, row))} |")
    print(flush=True)


def main(*arguments):
    sizes = sorted(map(int, arguments)) or [1000, 10_000, 100_000]
    with tempfile.TemporaryDirectory() as name:
        folder, columns, moves = Path(name), [], record()
        os.environ["TEXTQUEST_HOME"] = name
        path, scratch, raw = folder / "game.db", folder / "scratch.db", Raw(folder / "floor.db")
        for size in sizes:
            grow(path, moves, size)
            raw.fill([moves[turn % len(moves)] for turn in range(raw.turns, size)])
            shutil.copyfile(path, scratch)
            os.sync()
            figures = commits(scratch, moves, raw) | travel(scratch, size)
            columns.append(figures | starts(path) | sizes_of(path, size) | passes(path, size))
        rows = [
            [row, *(each[row] for each in columns), f"≤ {TARGETS[row]}" if row in TARGETS else ""] for row in columns[0]
        ]
        table(["Turns", *(f"{size:,}" for size in sizes), "Target"], rows)
        ours = ("Commit, median (ms)", "Go to any turn, median (ms)", "Whole file (MB)")
        rows = [["textquest", f"{size:,}", *map(each.get, ours)] for size, each in zip(sizes, columns, strict=True)]
        for kind in (Raw, EventSourcing, LangGraphDelta, LangGraph):
            rows += peer_rows(kind, folder, moves, sizes)
        table(["Store", "Turns", "Commit (ms)", "Reach any turn (ms)", "File (MB)"], rows)
    print(
        f"A peer is stopped after {PEER_SECONDS} s or {PEER_BYTES // 10**9} GB. Only textquest rebuilds a game's state."
    )
    print("eventsourcing and LangGraph use SQLite's write-ahead log, which syncs less often than a rollback journal.")
    missed = [row for row, limit in TARGETS.items() if any(each[row] > limit for each in columns)]
    print(f"Missed: {'; '.join(missed)}." if missed else "Every target is met.")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
