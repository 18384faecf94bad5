#!/usr/bin/env python3
"""Writes the game's sounds beside this script. It needs only Python, and gives the same files each time."""

import math
import random
import struct
import wave
from pathlib import Path

RATE = 22050
# Each part fades in and out over this many seconds, so that it does not click.
FADE = 0.004

# The strength of each harmonic.
WOOD = [1, 0, 0, 0.25]
BELL = [1, 0.4, 0.2, 0.1]
HORN = [1, 0.6, 0.4, 0.2, 0.1]


def shaped(samples, decay):
    count = len(samples)
    return [
        sample * math.exp(-decay * n / count) * min(1, n / (FADE * RATE), (count - 1 - n) / (4 * FADE * RATE))
        for n, sample in enumerate(samples)
    ]


def note(semitones, seconds, harmonics, decay=5):
    """A note so many semitones above middle C."""
    step = 2 * math.pi * 261.63 * 2 ** (semitones / 12) / RATE
    samples = [
        sum(strength * math.sin(step * n * rank) for rank, strength in enumerate(harmonics, 1))
        for n in range(int(seconds * RATE))
    ]
    return shaped(samples, decay)


def rustle(seconds, low, high, decay):
    """Noise between two frequencies."""
    noise = random.Random(low)
    below = above = 0
    samples = []
    for _ in range(int(seconds * RATE)):
        above += (noise.uniform(-1, 1) - above) * (1 - math.exp(-2 * math.pi * high / RATE))
        below += (above - below) * (1 - math.exp(-2 * math.pi * low / RATE))
        samples.append(3 * (above - below))
    return shaped(samples, decay)


# For each sound: its peak, as a share of full scale, and its parts with their starts in seconds.
SOUNDS = {
    "select": (0.2, [(0, note(12, 0.08, WOOD))]),
    "order": (0.25, [(0, note(7, 0.08, WOOD)), (0.06, note(14, 0.12, WOOD))]),
    "refusal": (0.25, [(0, note(-10, 0.1, HORN)), (0.11, note(-13, 0.16, HORN))]),
    "step": (0.12, [(0, rustle(0.08, 200, 900, 5))]),
    "road-step": (0.14, [(0, note(5, 0.04, WOOD, 7)), (0, rustle(0.03, 900, 2500, 7))]),
    "rough-step": (0.14, [(0, rustle(0.14, 60, 300, 3)), (0.04, rustle(0.09, 700, 1800, 5))]),
    "water-step": (0.11, [(0, rustle(0.22, 500, 1500, 2)), (0.05, note(17, 0.05, [0.3]))]),
    "flag": (0.28, [(0, note(12, 0.3, BELL)), (0.09, note(16, 0.3, BELL)), (0.18, note(19, 0.45, BELL))]),
    "rival-flag": (0.22, [(0, note(-2, 0.2, HORN)), (0.15, note(-6, 0.4, HORN))]),
    "ambush": (0.28, [(0, rustle(0.18, 300, 3000, 2))] + [(0.12, note(pitch, 0.55, HORN, 4)) for pitch in [-12, -6, 1]]),
    "win": (0.3, [(0.13 * n, note(pitch, 0.16, HORN, 2)) for n, pitch in enumerate([-5, 0, 4])]
        + [(0.39, note(pitch, 0.9, HORN, 3)) for pitch in [0, 7, 12]]),
    "loss": (0.28, [(0.28 * n, note(pitch, 0.32, HORN, 2)) for n, pitch in enumerate([-2, -4, -7])]
        + [(0.84, note(pitch, 0.8, HORN, 3)) for pitch in [-9, -14]]),
    # It begins when the star on the result panel first touches down.
    "star": (0.2, [(0.65 + 0.05 * n, note(pitch, 0.5, BELL)) for n, pitch in enumerate([24, 28, 31, 36])]),
}

for name, (peak, parts) in SOUNDS.items():
    mix = [0.0] * max(int(start * RATE) + len(samples) for start, samples in parts)
    for start, samples in parts:
        for n, sample in enumerate(samples, int(start * RATE)):
            mix[n] += sample
    scale = peak * 32767 / max(map(abs, mix))
    with wave.open(str(Path(__file__).with_name(f"{name}.wav")), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(struct.pack(f"<{len(mix)}h", *(round(sample * scale) for sample in mix)))
