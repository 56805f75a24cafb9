"""Prints each player when they are first named, using only past frames: `python frame_by_frame.py VIDEO ROSTER`."""

import sys

import cv2

import playerid

video, roster = sys.argv[1:]
capture = cv2.VideoCapture(video)
live = playerid.Identifier(roster=roster, fps=capture.get(cv2.CAP_PROP_FPS))
named = {""}
while (read := capture.read())[0]:
    for name in set(map(str, live.update(read[1]).data["name"])) - named:
        named.add(name)
        print(f"{capture.get(cv2.CAP_PROP_POS_MSEC) / 1000:.1f} s: {name}")
