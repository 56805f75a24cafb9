"""Observes whole videos chunk by chunk, keeping each as it comes and reusing those that were kept before."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NoReturn

import cv2
from tqdm import tqdm

from playerid.clock import Passage, clock_text
from playerid.errors import InputError, InputWarning
from playerid.evidence import Evidence, stitched
from playerid.match import ObservedVideo
from playerid.observe.chunk import Span, observe_chunk, spans
from playerid.observe.models import Recipe
from playerid.observe.workers import CORES_A_CHUNK, Done, Job, in_processes, on_ray
from playerid.progress import progress_bar
from playerid.store import ChunkFiles, ResultFolder
from playerid.video.frames import Cursor, Footage, Frame

_MOST_WORKERS = 8  # by default: each takes some 300 MB


@dataclass(frozen=True)
class Task:
    """One video to observe; with a `folder`, its chunks are kept there."""

    name: str
    footage: Footage
    folder: ResultFolder | None


class Watcher:
    """`workers` are processes, by default one for every two cores; `ray` is a cluster's address instead."""

    def __init__(
        self, recipe: Recipe, passages: Sequence[Passage], workers: int | None, ray: str | None, progress: bool
    ) -> None:
        if ray and not recipe.detector.travels:
            raise InputError("a Ray cluster needs a detector that it can load: the embedded one, or a path")
        self.recipe, self._passages, self._ray, self.progress = recipe, passages, ray, progress
        self._cores = cv2.getNumberOfCPUs()  # unlike the standard library's, this respects a container's limit
        usual = min(self._cores // CORES_A_CHUNK, _MOST_WORKERS) if recipe.device == "cpu" else 1
        self._workers = (workers or usual) if recipe.detector.travels else 1
        self._models = recipe.load(max(1, self._cores - 1), max(1, self._cores // 4))
        self._digest = recipe.digest()

    def observe(self, tasks: Sequence[Task]) -> Iterator[ObservedVideo | InputError]:
        """One answer for each task, in order, as soon as it is ready."""
        plans = [self._plan(task) for task in tasks]
        jobs = [
            Job(self.recipe, self._digest, t.footage, s) for t, plan in zip(tasks, plans, strict=True) for s in plan
        ]
        done: Iterator[Done | InputError] = iter(())
        if self._ray and jobs:
            done = on_ray(jobs, self._ray)
        elif self._workers > 1 and sum(min(job.span.end, job.footage.seconds) - job.span.start for job in jobs) > 75:
            done = in_processes(jobs, self._workers)  # starting them costs as much as some seconds of video
        else:
            plans = [[] for _ in tasks]
        for task, plan in zip(tasks, plans, strict=True):
            answers = (next(done) for _ in plan)
            try:
                yield self._observed(task, plan, answers)
            except InputError as error:
                for _ in answers:
                    pass
                yield error

    def _files(self, task: Task) -> ChunkFiles | None:
        return task.folder.chunk_files(task.footage.fingerprint, self._digest) if task.folder else None

    def _plan(self, task: Task) -> list[Span]:
        """The chunks that others could observe: those not yet kept, of a video in which they can seek."""
        files, times = self._files(task), task.footage.times
        wanted = [] if times is None else spans(self._passages, times)
        return [span for span in wanted if not (files and files.has(span.name))]

    def _observed(self, task: Task, plan: list[Span], answers: Iterator[Done | InputError]) -> ObservedVideo:
        footage, files, names = task.footage, self._files(task), list[str]()
        cursor, times = Cursor(footage, min(self._cores, 8)), footage.times
        seconds = sum(max(0, min(end, footage.seconds) - start) for start, end in self._passages)

        def chunks(bar: "tqdm[NoReturn]") -> Iterator[Evidence]:
            for span in spans(self._passages, times):
                if times is None and cursor.finished:
                    break
                chunk, counted = None, bar.n
                if span in plan:
                    chunk = _accepted(next(answers))
                elif files:
                    with suppress(InputError):  # not there yet, or damaged
                        chunk = files.load(span.name)
                fresh = chunk is None or span in plan
                if chunk is None and span not in plan:
                    frames = cursor.passage(span.start, span.end, span.joins)
                    chunk = observe_chunk(_counted(frames, bar), self._models)
                if chunk is not None:
                    if files and fresh:
                        files.save(span.name, chunk)
                    names.append(span.name)
                    bar.update(counted + len(chunk.frames) - span.joins - bar.n)
                    yield chunk
            bar.total = bar.n  # containers misstate their length

        with progress_bar(f"watching {task.name}", round(seconds * footage.fps), self.progress) as bar:
            evidence = stitched(chunks(bar))
        if not len(evidence.frames):
            raise InputError(
                f"{footage.path}: has no frame in the chosen passage; it lasts {clock_text(footage.seconds)}"
            )
        details = (footage.path.resolve(), footage.fingerprint, footage.size, footage.fps, self.recipe.detector.name)
        return ObservedVideo(task.name, *details, self._digest, tuple(names) if files else (), evidence)


def _accepted(answer: Done | InputError) -> Evidence | None:
    if isinstance(answer, InputError):
        raise answer
    for message in answer[1]:
        warnings.warn(message, InputWarning, stacklevel=2)
    return answer[0]


def _counted(frames: Iterable[Frame], bar: "tqdm[NoReturn]") -> Iterator[Frame]:
    for frame in frames:
        yield frame
        bar.update()
