"""What each command does, as calls to the library. Each imports only what it needs."""

import json
import sys
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from playerid.errors import InputError, printable

if TYPE_CHECKING:
    from playerid.jersey.reader import Crop, JerseyReader
    from playerid.result import Result


def demo(args: Namespace) -> None:
    from playerid import pipeline
    from playerid.demo import write_sample

    video, roster_file = write_sample(args.out)
    if not args.quiet:
        print(f"The sample match is rendered, not filmed, and its players are invented: {video}", flush=True)
    for folder, result in pipeline.run(
        [video], args.out, roster_file, "soccer", overwrite=True, progress=not args.quiet
    ):
        _report(args, folder, result, drawn=True)


def run(args: Namespace) -> None:
    from playerid import pipeline

    results = pipeline.run(
        args.videos,
        args.out,
        args.roster,
        args.sport,
        detector=args.detector,
        reader=_reader(args),
        separate=args.separate,
        annotate=not args.no_video,
        overwrite=args.overwrite,
        progress=not args.quiet,
    )
    for folder, result in results:
        _report(args, folder, result, drawn=not args.no_video)


def resolve(args: Namespace) -> None:
    from playerid import pipeline
    from playerid.store import ResultFolder, annotated_name

    result = pipeline.resolve(args.folder, args.roster, args.sport)
    if args.video:
        fingerprints = [timeline.video.fingerprint for timeline in result.timelines]
        ResultFolder(args.folder).prepare(fingerprints, map(annotated_name, result.videos), overwrite=False)
    result.save(args.folder)
    if args.video:
        pipeline.annotate_all(result, args.folder, progress=not args.quiet)
    _report(args, args.folder, result, drawn=args.video)


def read(args: Namespace) -> None:
    from playerid.jersey.files import picture_files, read_files
    from playerid.output.text import write_rows

    if bool(args.paths) == bool(args.tracklets):
        raise InputError("read takes either pictures and folders, or --tracklets DIR")
    crop: Crop = args.crop or "player"
    if args.tracklets:
        from playerid.tracklets import tracklet_numbers

        numbers = tracklet_numbers(_reader(args), args.tracklets, crop)
        print(json.dumps({name: int(number or -1) for name, number in numbers.items()}))
        return
    files = picture_files(args.paths)
    rows = (
        (str(file), found.number, f"{found.confidence:.3f}", f"{found.legible:.3f}", f"{found.partial:.3f}")
        for file, found in read_files(_reader(args), files, crop)
    )
    header = ["file", "number", "confidence", "legible", "partial"][: 5 if args.partial else 4]
    write_rows(sys.stdout, header, (row[: len(header)] for row in rows))


def roster(args: Namespace) -> None:
    from playerid.colours import hex_code
    from playerid.output.text import write_rows
    from playerid.roster import load_roster

    rows = [
        (entry.team, entry.number, entry.name, entry.player_id, hex_code(entry.colour) if entry.colour else "")
        for entry in load_roster(args.files).entries
    ]
    write_rows(sys.stdout, ["team", "number", "name", "player_id", "colour"], rows)


def label(args: Namespace) -> None:
    from playerid.files import writable_folder
    from playerid.labelling import write_proposals
    from playerid.pipeline import identify

    writable_folder(args.out, empty=True)
    shown = not args.quiet
    result = identify(
        args.videos, args.roster, args.sport, detector=args.detector, reader=_reader(args), progress=shown
    )
    count = write_proposals(result, args.out, args.per_tracklet, shown)
    if shown and not count:
        print("No player was seen, so there are no crops.")
    elif shown:
        print(f"{count} crops in {args.out}, in a folder for each proposed number.")
        print(
            "Move the wrong ones to the right number's folder, or to `none` if no number shows; `unsure` is not used."
        )
        print(f"Then: playerid train {args.out} --from default --out my-reader")


def synth(args: Namespace) -> None:
    from playerid.train.synth import Style, write_set

    style = Style.of(args.fonts, args.colours, args.backgrounds)
    kind = args.kind or ("complex" if args.backgrounds else "simple")
    write_set(args.out, args.count, kind, args.augment, style, args.seed, progress=not args.quiet)
    if not args.quiet:
        print(f"{args.count} pictures and labels.csv in {args.out}")


def train(args: Namespace) -> None:
    from playerid.train.synth import Style

    try:
        from playerid.train.tuning import Plan, train_reader
    except ModuleNotFoundError as error:
        raise InputError(f"training needs playerid's extra `torch` ({error.name} is not installed)") from error
    style = Style.of(args.fonts, args.colours, args.backgrounds)
    plan = Plan(
        args.start, args.backbone, args.imagenet, args.stages, args.steps, args.device, args.seed, args.pose, style
    )
    if not args.data and not args.quiet:
        print("No crops were given, so this trains on synthetic numbers alone.", flush=True)
    outcome = train_reader(args.data, args.out, plan, args.crop, progress=not args.quiet)
    if not args.quiet:
        print(outcome.report())
        print(f"Use it with: --reader {args.out}")


def evaluate(args: Namespace) -> None:
    from playerid.files import writable_folder
    from playerid.jersey import evaluation
    from playerid.jersey.labelled import labelled_crops

    found = evaluation.evaluate(_reader(args), labelled_crops(args.data, args.crop))
    print(found.report())
    writable_folder(args.out)
    found.draw_confusion(args.out / "confusion.png")
    print(f"\nConfusion matrix: {args.out / 'confusion.png'}")


def _reader(args: Namespace) -> "JerseyReader":
    from playerid.jersey.reader import JerseyReader

    return JerseyReader(args.reader, head=getattr(args, "head", "ensemble"), pose=args.pose)


def _report(args: Namespace, folder: Path, result: "Result", drawn: bool) -> None:
    from playerid.store import DETECTIONS, PLAYERS, annotated_name

    if args.quiet:
        return
    videos = [annotated_name(name) for name in result.videos]
    print(result.summary())
    print(printable(f"Written to {folder}: {', '.join([DETECTIONS, PLAYERS, *(videos if drawn else [])])}"))
    if not drawn and any((folder / name).exists() for name in videos):
        print("The annotated video there shows the earlier identities; `playerid resolve DIR --video` draws it again.")
