"""Your own YOLO and tracker, with playerid naming their tracks: `python own_detector.py VIDEO ROSTER WEIGHTS`.

Needs ultralytics and trackers.
"""

import os
import sys

os.environ.update(YOLO_OFFLINE="1", YOLO_AUTOINSTALL="0")  # before the import: no analytics, and no installing

import supervision as sv
from trackers import BoTSORTTracker
from ultralytics import YOLO

import playerid

video, roster, weights = sys.argv[1:]
model, tracker = YOLO(weights), BoTSORTTracker(frame_rate=sv.VideoInfo.from_video_path(video).fps)
tracked = [
    tracker.update(sv.Detections.from_ultralytics(model.predict(frame, verbose=False)[0]), frame=frame)
    for frame in sv.get_video_frames_generator(video)
]
print(playerid.identify(video, roster=roster, detections=tracked).summary())
