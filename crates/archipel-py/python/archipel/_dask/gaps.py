"""Gaps: first those within chunks, then those between chunks that they leave possible."""

from collections import defaultdict
from typing import Any

from dask.base import compute

from .._native import Atlas
from . import tasks
from .chunks import batches
from .survey import Survey
from .tasks import Origin

FAN_IN = 16
"""The most results of other tasks that one task takes, unless they are small."""


def find_gaps(survey: Survey, wanted: bytes, islands: Atlas | None = None) -> bytes:
    """The wanted gaps among the survey's islands, or among other `islands` of the same land."""
    task, job = survey.chunks.task, survey.chunks.job

    def best(findings: list[Any]) -> bytes:
        while len(findings) > 1:
            findings = [task(tasks.best, wanted, batch) for batch in batches(findings, FAN_IN)]
        return tasks.best(job, wanted, list(compute(*findings)))

    atlas, by_class = (islands or survey.atlas).split_by_class()
    tiles = {at: (runs, own) for at, runs in survey.runs.items() if (own := atlas.numbers(at))}
    searches = [task(tasks.search, wanted, tile, []) for tile in tiles.values()]
    for senders in by_class:
        inbox = [task(tasks.outbox, survey.runs[at], numbers, None) for at, numbers in senders]
        searches.append(task(tasks.search, wanted, None, inbox))
    alone = best(searches)

    inboxes = defaultdict(list)
    for sender, receivers, dispatch in atlas.routes(wanted, alone):
        outbox = task(tasks.outbox, *tiles[sender], dispatch)
        for receiver in receivers:
            inboxes[receiver].append(outbox)
    visited = [
        task(tasks.search, wanted, tiles[at], batch)
        for at, inbox in inboxes.items()
        for batch in batches(inbox, FAN_IN)
    ]
    return tasks.best(job, wanted, [alone, best(visited)])


def spanning_gaps(survey: Survey) -> bytes:
    """The gaps of the spanning links, in a few rounds that each find every cluster's nearest."""
    task, atlas = survey.chunks.task, survey.atlas
    nearest = survey.chunks.tiling.wanted("nearest", None)

    def look_up(questions: list[tuple[Origin, bytes]]) -> list[bytes]:
        asked = [(survey.runs[at], atlas.numbers(at), cells) for at, cells in questions]
        return list(compute(*(task(tasks.islands_at, *each) for each in asked)))

    return atlas.spanning(lambda clusters: find_gaps(survey, nearest, clusters), look_up)
