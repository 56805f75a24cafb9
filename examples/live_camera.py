"""Prints each player when they are first named: `python live_camera.py CAMERA_INDEX_OR_VIDEO ROSTER`."""

import sys
import time

import cv2

import playerid

source, roster = sys.argv[1:]
capture = cv2.VideoCapture(int(source) if source.isdecimal() else source)
live = playerid.Identifier(roster=roster, fps=capture.get(cv2.CAP_PROP_FPS) or 30)
named = {""}
while (read := capture.read())[0]:
    # A camera goes on while we work, so its frames are timed by the clock. A file's are evenly spaced.
    found = live.update(read[1], time=time.perf_counter() if source.isdecimal() else None)
    for name in set(map(str, found.data["name"])) - named:
        named.add(name)
        print(name)
