"""What each command does, as calls to the library. Each imports only what it needs."""

import json
import re
import sys
import threading
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from playerid.errors import InputError, printable

if TYPE_CHECKING:
    from playerid.jersey.reader import Crop, JerseyReader, ReaderChoice
    from playerid.observe.watcher import Watcher
    from playerid.result import Result


def demo(args: Namespace) -> None:
    from playerid import pipeline
    from playerid.demo import write_sample
    from playerid.facts import Facts
    from playerid.video.sources import open_videos

    video, roster_file = write_sample(args.out)
    if not args.quiet:
        print(f"The sample match is rendered, not filmed, and its players are invented: {video}", flush=True)
    facts = Facts().updated(roster_file, "soccer")
    for folder, result in pipeline.run(open_videos([video]), args.out, facts, _watcher(args), overwrite=True):
        _report(args, folder, result, drawn=True)


def run(args: Namespace) -> None:
    from playerid import pipeline
    from playerid.facts import Facts
    from playerid.video.sources import open_videos

    facts, sources = Facts().updated(**_known(args)), open_videos(args.videos, args.fps)
    settings = {"separate": args.separate, "annotate": not args.no_video, "overwrite": args.overwrite}
    for folder, result in pipeline.run(sources, args.out, facts, _watcher(args), **settings):
        _report(args, folder, result, drawn=not args.no_video)


def resolve(args: Namespace) -> None:
    from playerid import pipeline
    from playerid.files import annotated_name
    from playerid.store import ResultFolder

    result = pipeline.resolve(args.folder, **_known(args))
    if args.video:
        fingerprints = [timeline.video.fingerprint for timeline in result.timelines]
        ResultFolder(args.folder).prepare(fingerprints, map(annotated_name, result.videos), overwrite=False)
    result.save(args.folder)
    if args.video:
        pipeline.annotate_all(result, args.folder, progress=not args.quiet)
    _report(args, args.folder, result, drawn=args.video)


def live(args: Namespace) -> None:
    from playerid.live import Identifier
    from playerid.output.detections import as_records
    from playerid.video.stream import newest_frames

    known = {key: value for key, value in _known(args).items() if value is not None}
    identifier = Identifier(**known, detector=args.detector, reader=_reader(args), device=args.device)
    for frame in newest_frames(args.source):
        people = as_records(identifier.update(frame.image, time=frame.time))
        print(json.dumps({"frame": frame.index, "time": round(frame.time, 4), "people": people}), flush=True)


def review(args: Namespace) -> None:
    import webbrowser

    from playerid.review.server import review_server
    from playerid.review.session import Session
    from playerid.store import REVIEWED, ResultFolder

    session = Session(ResultFolder(args.folder))
    server, address = review_server(session, args.port)
    print(f"Open {address}\nCorrections go to {printable(str(args.folder / REVIEWED))}. Ctrl-C stops.", flush=True)
    if not args.no_browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    server.serve_forever()  # returns at Ctrl-C
    if session.tables.state["writing"]:
        print("Finishing the tables...", flush=True)
    session.tables.wait()


def export(args: Namespace) -> None:
    from playerid import pipeline
    from playerid.export.formats import FORMATS
    from playerid.output.films import find_player

    if (args.format is None) == (args.player is None):
        raise InputError("export takes either --format NAME, or --player WHO for a reel")
    result, own = pipeline.resolve(args.folder), args.folder / "export"
    if args.player:
        player = find_player(args.player, result.players)
        name = re.sub(r"\W+", "-", f"{player.team} {player.number} {player.name}").strip("-")[:60]
        files = [args.out or own / f"reel-{name}.mp4"]
        if args.out and args.out.is_file() and not args.overwrite:
            raise InputError(f"{args.out}: already exists; replace it with --overwrite")
        result.reel(player.player_id, files[0], progress=not args.quiet)
    else:
        path = args.out or own / FORMATS[args.format].format(table=args.table)
        settings = {"table": args.table, "points": args.point, "field_size": args.field_size}
        files = result.export(path, args.format, **settings, overwrite=args.overwrite or not args.out)
    if not args.quiet:
        print("\n".join(printable(str(file)) for file in files))


def read(args: Namespace) -> None:
    from playerid.jersey.files import read_files
    from playerid.output.text import write_rows
    from playerid.picture_files import picture_files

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
    from playerid.output.text import write_rows
    from playerid.roster import load_roster
    from playerid.roster.listing import listed

    write_rows(sys.stdout, *listed(load_roster(args.files, args.teams)))


def label(args: Namespace) -> None:
    from playerid import pipeline
    from playerid.files import writable_folder
    from playerid.labelling import write_proposals
    from playerid.store import RECORD

    writable_folder(args.out, empty=True)
    shown = not args.quiet
    if len(args.videos) == 1 and (args.videos[0] / RECORD).is_file():
        result = pipeline.resolve(args.videos[0], **_known(args))
    else:
        models = {"detector": args.detector, "reader": _reader(args), "fps": args.fps}
        result = pipeline.identify(args.videos, args.roster, args.sport, teams=args.teams, **models, progress=shown)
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
        from playerid.train.detector_tuning import tune_detector
        from playerid.train.tuning import Plan, train_reader
        from playerid.train.yolo_folder import class_names
    except ModuleNotFoundError as error:
        raise InputError(f"training needs playerid's extra `torch` ({error.name} is not installed)") from error
    if any(class_names(folder) is not None for folder in args.data):
        tuned = tune_detector(args.data, args.out, args.start, args.steps, args.device, args.seed, not args.quiet)
        if not args.quiet:
            print(f"{tuned.report()}\nUse it with: --detector {args.out}")
        return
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

    if args.labels or (args.data[0] / "run.json").is_file():
        return _evaluate_run(args)
    found = evaluation.evaluate(_reader(args), labelled_crops(args.data, args.crop))
    print(found.report())
    writable_folder(args.out)
    found.draw_confusion(args.out / "confusion.png")
    print(f"\nConfusion matrix: {args.out / 'confusion.png'}")


def _evaluate_run(args: Namespace) -> None:
    from playerid import pipeline

    if len(args.data) > 1 or not args.labels:
        raise InputError("to score a run, give its one folder and --labels FILE")
    scores = pipeline.resolve(args.data[0]).evaluate(args.labels, named_teams=args.named_teams)
    print("\n".join(f"{name:<10}{value:.3f}" for name, value in vars(scores).items() if value is not None))
    if scores.hota is None:
        print("HOTA and IDF1 need a `person` on every label, and playerid's extra `evaluate`.")


def _known(args: Namespace) -> dict[str, Any]:
    """What the options say of the match; None for those not given."""
    keys = ("roster", "sport", "teams", "practice", "periods", "field", "corrections")
    return {key: getattr(args, key, None) for key in keys}


def _watcher(args: Namespace) -> "Watcher":
    from playerid.clock import chosen_passages
    from playerid.detect.choice import DetectorChoice
    from playerid.observe.models import Recipe
    from playerid.observe.watcher import Watcher

    option = vars(args).get  # the demo has none of them
    models = DetectorChoice.of(option("detector")), _reader_choice(args)
    recipe = Recipe(*models, option("device", "cpu"), option("every_frame", False))
    passages = chosen_passages(option("start"), option("end"), option("exclude", ()))
    return Watcher(recipe, passages, option("workers"), option("ray"), not args.quiet)


def _reader_choice(args: Namespace) -> "ReaderChoice":
    from playerid.jersey.reader import ReaderChoice
    from playerid.jersey.settings import reader_folder

    option = vars(args).get
    pose = option("pose") and args.pose.absolute()
    return ReaderChoice(reader_folder(option("reader")).absolute(), option("head", "ensemble"), pose)


def _reader(args: Namespace) -> "JerseyReader":
    from playerid.runtime import Runtime

    return _reader_choice(args).load(Runtime(vars(args).get("device", "cpu")))


def _report(args: Namespace, folder: Path, result: "Result", drawn: bool) -> None:
    from playerid.files import annotated_name
    from playerid.store import DETECTIONS, PLAYERS, REPORT

    if args.quiet:
        return
    videos = [annotated_name(name) for name in result.videos]
    print(result.summary())
    print(printable(f"Written to {folder}: {', '.join([DETECTIONS, PLAYERS, REPORT, *(videos if drawn else [])])}"))
    if not drawn and any((folder / name).exists() for name in videos):
        print("The annotated video there shows the earlier identities; `playerid resolve DIR --video` draws it again.")
