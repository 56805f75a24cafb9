import warnings
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

import playerid
from playerid.video.frames import Cursor
from playerid.video.reader import Video
from playerid.video.writer import Clip, write_clips

TIMES = [0, 40, 80, 200, 240, 500, 533, 566, 900, 940]  # milliseconds: a variable rate


def write_clip(path, size=(96, 64), sound=None, codec="libx264", rotation=0, start=0, layout="mono", seconds=1):
    """Blue on the left and red on the right, with a second of a tone."""
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, 25)
        stream.width, stream.height, stream.pix_fmt = *size, "yuv444p" if size[0] % 2 else "yuv420p"
        stream.time_base = stream.codec_context.time_base = Fraction(1, 1000)
        if rotation:
            stream.set_display_rotation(rotation)
        if sound:
            track = container.add_stream(sound, 48_000, layout=layout)
            tone = (9000 * np.sin(np.arange(48_000 * seconds) / 10)).astype(np.int16)[None]
            samples = av.AudioFrame.from_ndarray(tone, "s16", "mono")
            samples.sample_rate, samples.pts, samples.time_base = 48_000, start * 48, Fraction(1, 48_000)
            container.mux(track.encode(samples) + track.encode())
        image = np.full((*size[::-1], 3), (200, 60, 30), np.uint8)
        image[:, size[0] // 2 :] = (30, 60, 200)
        for time in TIMES:
            frame = av.VideoFrame.from_ndarray(image, "bgr24")
            frame.pts, frame.time_base = start + time, Fraction(1, 1000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def copy_of(path):
    write_clips([Clip(Video(path), lambda frame: frame.image)], path.with_name("copy.mp4"))
    return path.with_name("copy.mp4")


@pytest.mark.parametrize(
    ("name", "sound", "start"),
    [("a.mp4", "aac", 0), ("a.mkv", "flac", 5000), ("a.mov", "pcm_s16le", 0), ("a.ts", "aac", 5000)],
)
def test_the_copy_is_browser_h264_with_the_sources_sound_and_timing(tmp_path, name, sound, start):
    copy = copy_of(write_clip(tmp_path / name, sound=sound, start=start))
    assert [frame.time * 1000 for frame in Video(copy).frames()] == pytest.approx(TIMES, abs=1)
    with av.open(str(copy)) as container:
        picture = container.streams.video[0].codec_context
        assert (picture.name, picture.pix_fmt, container.streams.audio[0].codec_context.name) == (
            "h264",
            "yuv420p",
            "aac",
        )
        heard = list(container.decode(audio=0))
    assert heard[0].time == pytest.approx(0, abs=0.05)
    assert sum(part.samples for part in heard) == pytest.approx(48_000, rel=0.06)
    assert np.abs(heard[10].to_ndarray()).max() == pytest.approx(9000 / 32768, rel=0.2)
    data = copy.read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")


def test_odd_sizes_and_colours_survive(tmp_path):
    image = next(Video(copy_of(write_clip(tmp_path / "odd é:x.mkv", size=(97, 65)))).frames()).image
    assert image.shape == (66, 98, 3)
    assert image[30, [10, 80]].astype(int) == pytest.approx(np.array([(200, 60, 30), (30, 60, 200)]), abs=5)


def test_a_phones_rotation_is_applied(tmp_path):
    video = Video(write_clip(tmp_path / "phone.mp4", rotation=90))  # anticlockwise: the right side goes to the top
    image = next(video.frames()).image
    assert video.size == (64, 96)
    assert image[5, 30, 2] > 150 > image[90, 30, 2]


def test_a_truncated_file_gives_what_is_readable_and_says_so(short, tmp_path):
    whole = tmp_path / "whole.mp4"
    write_clips([Clip(Video(short.video), lambda frame: frame.image)], whole)
    whole.with_name("cut.mp4").write_bytes(whole.read_bytes()[: -whole.stat().st_size // 6])
    with pytest.warns(playerid.InputWarning, match=r"cut\.mp4: damaged near"):
        assert 0 < sum(1 for _ in Video(whole.with_name("cut.mp4")).frames()) < 30


def test_a_video_with_no_people_gives_empty_tables(tmp_path, cli):
    status, out, _ = cli("run", write_clip(tmp_path / "empty.mp4"), "--out", tmp_path / "out")
    assert (status, out.splitlines()[0]) == (0, "Nobody was seen.")
    assert [len((tmp_path / "out" / name).read_text().splitlines()) for name in ("detections.csv", "players.csv")] == [
        1,
        1,
    ]
    assert sum(1 for _ in Video(tmp_path / "out" / "empty.named.mp4").frames()) == len(TIMES)
    assert cli("resolve", tmp_path / "out")[0] == 0


def test_labels_are_drawn_above_named_players_in_their_teams_colour(sample, result, tmp_path):
    result.annotate(tmp_path / "named.mp4")
    image, found = next(f.image for f in Video(tmp_path / "named.mp4").frames() if f.index == 50), result.at(50)
    reds = found.xyxy[(found.data["team"] == "Sample Reds") & (found.data["name"] != "")].astype(int)
    assert len(reds)
    for x1, y1, x2, _ in reds:
        above = image[y1 - 18 : y1 - 4, max(0, (x1 + x2) // 2 - 20) : (x1 + x2) // 2 + 20].astype(int)
        assert np.mean(np.abs(above - (45, 40, 205)).max(2) < 60) > 0.25
    with pytest.raises(playerid.InputError, match="would be lost"):
        result.annotate(sample.video)


def test_joined_recordings_keep_all_their_sound_though_its_layout_changes(tmp_path):
    parts = [
        write_clip(tmp_path / f"{layout}.ts", sound="ac3", layout=layout, seconds=2) for layout in ("stereo", "5.1")
    ]
    (tmp_path / "joined.ts").write_bytes(b"".join(part.read_bytes() for part in parts))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", playerid.InputWarning)  # the join breaks the stream's packet count
        copy = copy_of(tmp_path / "joined.ts")
    with av.open(str(copy)) as container:
        assert sum(part.samples for part in container.decode(audio=0)) == pytest.approx(4 * 48_000, rel=0.06)


def test_a_file_that_ends_early_says_so(sample, tmp_path):
    with av.open(str(sample.video)) as source, av.open(str(tmp_path / "whole.mkv"), "w") as target:
        stream = target.add_stream_from_template(source.streams.video[0])
        for packet in source.demux(video=0):
            packet.stream = stream
            target.mux([packet] if packet.size else [])
    data = (tmp_path / "whole.mkv").read_bytes()
    (tmp_path / "half.mkv").write_bytes(data[: len(data) // 2])
    with pytest.warns(playerid.InputWarning, match=r"half\.mkv: damaged near"):
        assert sum(1 for _ in Video(tmp_path / "half.mkv").frames()) < 150


def encoded(path, images, codec, pixels="yuv420p", options=None, shape=None):
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, 25, options or {})
        stream.height, stream.width, stream.pix_fmt = *images[0].shape[:2], pixels
        if shape:
            stream.codec_context.sample_aspect_ratio = shape
        for image in images:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(image, "bgr24")))
        container.mux(stream.encode())
    return path


@pytest.mark.parametrize(
    ("name", "codec", "pixels"),
    [("é 漢.mp4", "libx265", "yuv420p10le"), ("a.webm", "libvpx-vp9", "yuv420p"), ("a.avi", "mjpeg", "yuvj422p")],
)
def test_other_codecs_give_the_same_pictures(short, tmp_path, name, codec, pixels):
    images = [short.match.frame(index)[0] for index in range(4)]
    options = {"x265-params": "log-level=none"} if codec == "libx265" else {}
    frames = list(Video(encoded(tmp_path / name, images, codec, pixels, options)).frames())
    assert [frame.time for frame in frames] == pytest.approx([0, 0.04, 0.08, 0.12])
    assert np.abs(frames[3].image.astype(int) - images[3]).mean() < 8


def test_a_camcorders_file_loses_its_combs_and_gets_square_pixels(tmp_path):
    images = [np.zeros((96, 128, 3), np.uint8) for _ in range(6)]
    for index, image in enumerate(images):
        for field in (0, 1):
            image[field::2, 16 * index + 8 * field :][:, :24] = 255
    options = {"flags": "+ildct+ilme", "crf": "5"}
    video = Video(encoded(tmp_path / "a.mts", images, "libx264", options=options, shape=Fraction(3, 2)))
    frames = list(video.frames())
    assert (video.size, frames[3].image.shape) == ((192, 96), (96, 192, 3))
    assert [frame.time for frame in frames] == pytest.approx(np.arange(6) / 25)
    combed, clean = (np.abs(np.diff(image.astype(int), axis=0)).mean() for image in (images[3], frames[3].image))
    assert clean < 0.1 * combed


def test_absurd_dimensions_are_refused_at_once(tmp_path):
    (tmp_path / "huge.y4m").write_bytes(b"YUV4MPEG2 W16000 H9000 F25:1 C420\nFRAME\n" + bytes(999))
    with pytest.raises(playerid.InputError, match=r"huge\.y4m: 16000x9000 is beyond the limit"):
        Video(tmp_path / "huge.y4m")


def test_a_folder_of_frames_is_a_video(cli, short, tmp_path):
    (tmp_path / "frames").mkdir()
    for index in range(12):
        cv2.imwrite(str(tmp_path / "frames" / f"f{index}.png"), short.match.frame(index)[0])
    assert "give their frame rate with --fps" in cli("run", tmp_path / "frames", "--out", tmp_path / "out")[2]
    assert cli("run", tmp_path / "frames", "--fps", 25, "--out", tmp_path / "out")[0] == 0
    result = playerid.resolve(tmp_path / "out")
    assert len(result.at(11)) >= len(short.match.frame(11)[1]) - 1
    last = list(Video(tmp_path / "out" / "frames-video.named.mp4").frames())[-1]
    assert np.median(np.abs(last.image.astype(int) - short.match.frame(11)[0])) < 5


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts"])
def test_a_passage_has_the_same_frames_as_the_whole(tmp_path, name):
    images = [np.full((32, 32, 3), index, np.uint8) for index in range(200)]
    video = Video(encoded(tmp_path / name, images, "libx264", options={"x264-params": "keyint=30:open-gop=1"}))
    whole, cursor = [(frame.index, frame.time, frame.image.sum()) for frame in video.frames()], Cursor(video)
    for start, end, first, stop in ((2.39, 3.01, 59, 76), (3.01, 3.21, 75, 81), (6.01, 99, 150, 200)):
        part = cursor.passage(start, end, with_previous=True)
        assert [(frame.index, frame.time, frame.image.sum()) for frame in part] == whole[first:stop]


def test_passages_are_joined_with_their_own_sound(tmp_path):
    video = Video(write_clip(tmp_path / "a.mp4", sound="aac"))
    write_clips([Clip(video, lambda frame: frame.image, *span) for span in ((0, 0.3), (0.5, 1))], tmp_path / "cut.mp4")
    times = [frame.time * 1000 for frame in Video(tmp_path / "cut.mp4").frames()]
    assert times == pytest.approx([0, 40, 80, 200, 240, 300, 333, 366, 700, 740], abs=1)
    with av.open(str(tmp_path / "cut.mp4")) as container:
        assert sum(part.samples for part in container.decode(audio=0)) == pytest.approx(0.8 * 48_000, rel=0.12)
