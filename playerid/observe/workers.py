"""Where chunks are observed: in this process, in others on this computer, or on a Ray cluster."""

import os
import warnings
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeAlias

from playerid.errors import InputError, InputWarning
from playerid.evidence import Evidence
from playerid.observe.chunk import Span, observe_chunk
from playerid.observe.models import Models, Recipe
from playerid.video.frames import Cursor, Footage

CORES_A_CHUNK = 2  # what one chunk's stages keep busy
_RAY_RETRIES, _RAY_QUEUE = 3, 256
Done: TypeAlias = tuple[Evidence | None, list[str]]  # with the warnings that arose


@dataclass(frozen=True)
class Job:
    """`digest` is the recipe's, as the one who asks worked it out."""

    recipe: Recipe
    digest: str
    footage: Footage
    span: Span


@lru_cache(maxsize=1)
def _models(recipe: Recipe, digest: str) -> Models:
    if recipe.digest() != digest:
        raise InputError("a worker has another playerid or other model files; install the same on every machine")
    return recipe.load(1, 1)


def observe_job(job: Job) -> Done | InputError:
    """The chunk function, as any worker runs it. Bad input is returned, so that it costs no other video."""
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("default", InputWarning)
            if not job.footage.path.exists():
                raise InputError(f"{job.footage.path}: a worker cannot find it; all machines need it at this path")
            frames = Cursor(job.footage, CORES_A_CHUNK).passage(job.span.start, job.span.end, job.span.joins)
            evidence = observe_chunk(frames, _models(job.recipe, job.digest))
    except InputError as error:
        return error
    return evidence, [str(warning.message) for warning in caught if warning.category is InputWarning]


def in_processes(jobs: Sequence[Job], workers: int) -> Iterator[Done | InputError]:
    """In the order of `jobs`. joblib's processes, unlike the standard library's, do not run the caller's script."""
    import joblib

    with joblib.parallel_config("loky", inner_max_num_threads=1):
        parallel = joblib.Parallel(workers, return_as="generator", batch_size=1, max_nbytes=None)
        results: Iterator[Done | InputError] = parallel(joblib.delayed(observe_job)(job) for job in jobs)
    try:
        yield from results
    except BrokenProcessPool as error:
        raise OSError(
            "a worker died, perhaps for want of memory; the same command resumes, also with fewer --workers"
        ) from error


def on_ray(jobs: Sequence[Job], address: str) -> Iterator[Done | InputError]:
    """In the order of `jobs`. A chunk whose worker dies is observed again."""
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    try:
        import ray
    except ModuleNotFoundError as error:
        raise InputError("--ray needs playerid's extra `ray`") from error
    ours = not ray.is_initialized()
    try:
        ray.init(address, ignore_reinit_error=True, logging_level="error", log_to_driver=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"{address}: no Ray cluster answers there ({str(error).splitlines()[0]})") from error
    return _from_ray(ray, jobs, ours)


def _from_ray(ray: Any, jobs: Sequence[Job], disconnect: bool) -> Iterator[Done | InputError]:
    try:
        # A node of one core is not left idle, and a GPU is shared by four chunks.
        cores = min(CORES_A_CHUNK, max(node["Resources"].get("CPU", 0) for node in ray.nodes()) or CORES_A_CHUNK)
        gpus = 0.25 * jobs[0].recipe.device.startswith("cuda")
        task = ray.remote(num_cpus=cores, num_gpus=gpus, max_retries=_RAY_RETRIES)(observe_job)
        running = deque(task.remote(job) for job in jobs[:_RAY_QUEUE])
        for job in (*jobs[_RAY_QUEUE:], *[None] * len(running)):
            yield ray.get(running.popleft())
            running.extend([] if job is None else [task.remote(job)])
    except ray.exceptions.RayError as error:
        raise OSError(f"the Ray cluster failed ({str(error).splitlines()[-1]}); the same command resumes") from error
    finally:
        if disconnect:
            ray.shutdown()
