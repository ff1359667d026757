"""What the engine itself costs a turn: `python tests/benchmarks/turn.py`.

Each scenario is played through a real session, with a model that answers at once and sends nothing. The floor is a
graph of as many empty nodes, followed by one durable insert.
"""

import asyncio
import os
import sqlite3
import tempfile
import time
from pathlib import Path
from random import Random
from statistics import median, quantiles

from langgraph.graph import START, StateGraph

from textquest.engine.models.model import Call, Models, Prose
from textquest.engine.scenarios.bundled import bundled
from textquest.engine.session import Session

TURNS = 150
NODES = 6


class Instant:
    name, context_tokens, command = "instant", 4096, "wait"

    async def ask(self, prompt, shape, log, check=None):
        answers = {"order": {"order": "none"}, "read": {"commands": [self.command]}}
        ruling = {"tool": "", "kind": "ordinary", "aim": "nothing", "difficulty": "easy", "risk": "nothing"}
        idea = {"name": f"nook {time.perf_counter_ns()}", "description": "It is small and dim."}
        # It is never sure, so every answer goes to a vote.
        first = {"order": "none", "rule": "ordinary"}.get(prompt.purpose, self.command.split()[0])
        log.append(Call(prompt.purpose, self.name, (), "", odds=((first, 0.9), ("try", 0.05))))
        return shape.model_validate((answers | {"rule": ruling}).get(prompt.purpose, idea))

    async def tell(self, prompt, log, on_text=None):
        words = f"The air is cold at {time.perf_counter_ns()}. Dust drifts down.".split()
        for count in range(len(words)):
            on_text(" ".join(words[: count + 1]))
        return Prose(" ".join(words), finished=True)


async def play(name, folder):
    model, dice, seconds = Instant(), Random(1), []
    with Session.start(name, save=folder / f"{name}.db", seed=1, models=Models(model, model)) as session:
        for _ in range(TURNS):
            if session.view.status != "playing":
                session.goto(0)
            model.command = dice.choice(session.view.suggestions)
            started = time.perf_counter()
            await session.play(f"I suppose that it is time to {model.command}")
            seconds.append(time.perf_counter() - started)
    return seconds[1:]


async def floor(folder):
    async def nothing(state):
        return state

    graph, previous = StateGraph(dict), START
    for node in map(str, range(NODES)):
        graph.add_node(node, nothing).add_edge(previous, node)
        previous = node
    run, db, seconds = graph.compile(), sqlite3.connect(folder / "floor.db"), []
    db.execute("create table turns (text)")
    for _ in range(TURNS):
        started = time.perf_counter()
        await run.ainvoke({})
        with db:
            db.execute("insert into turns values (?)", ["x" * 600])
        seconds.append(time.perf_counter() - started)
    return median(seconds)


async def main():
    with tempfile.TemporaryDirectory() as home:
        os.environ["TEXTQUEST_HOME"] = home
        least = await floor(Path(home))
        print(f"floor     median {1000 * least:5.1f} ms")
        for listing in bundled():
            seconds = await play(listing.id, Path(home))
            middle, slow = median(seconds), quantiles(seconds, n=20)[-1]
            print(f"{listing.id:9} median {1000 * middle:5.1f} ms  p95 {1000 * slow:5.1f} ms  {middle / least:.1f}x")


if __name__ == "__main__":
    asyncio.run(main())
