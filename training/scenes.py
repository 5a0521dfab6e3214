"""The rendered scenes, as a camera would spoil them."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

SIDE = 128
MOST_LABELS = 32
USUAL_EDGE = 21.0
NOT_A_DIE = 0
HIDDEN_DIE = 7

Array = NDArray[Any]
RECORD = np.dtype([("pixels", np.uint8, (SIDE, SIDE, 3)), ("labels", "<f4", (MOST_LABELS, 4))])


@dataclass
class Scene:
    """`pixels` are YCbCr. Each label is x, y, edge and class."""

    pixels: Array
    labels: Array

    def dice(self) -> Array:
        return np.asarray(self.labels[self.labels[:, 3] > NOT_A_DIE])

    def clutter(self) -> Array:
        return np.asarray(self.labels[self.labels[:, 3] == NOT_A_DIE])


class Scenes:
    def __init__(self, path: Path, chance: np.random.Generator) -> None:
        self.records = np.memmap(path, RECORD, "r")
        self.chance = chance
        self.noise = chance.standard_normal((1024, 1024, 3), np.float32)

    def __len__(self) -> int:
        return len(self.records)

    def photographed(self, index: int) -> Scene:
        """Differently each time."""
        record = self.records[index]
        pixels: Array = record["pixels"]
        labels: Array = record["labels"].copy()
        if self.chance.random() < 0.5:
            pixels = pixels[:, ::-1]
            labels[:, 0] = SIDE - labels[:, 0]
        if self.chance.random() < 0.4:
            pixels = pixels[..., self.chance.permutation(3)]
        return Scene(self.through_camera(np.ascontiguousarray(pixels)), labels)

    def through_camera(self, pixels: Array) -> Array:
        between = self.chance.uniform
        side = min(SIDE, round(SIDE * between(0.6, 1.2)))
        levels = (np.arange(256) / 255) ** between(0.8, 1.5) * 255 * between(0.45, 1.25) + between(0, 12)
        picture = cv2.LUT(pixels, levels.astype(np.float32))
        picture = cv2.GaussianBlur(picture, (5, 5), 0.2 + 0.8 * between(0, 1) ** 2)
        picture = cv2.resize(picture, (side, side), interpolation=cv2.INTER_AREA)
        x, y = self.chance.integers(0, len(self.noise) - side, 2)
        picture = picture + self.noise[y : y + side, x : x + side] * np.float32(8 * between(0, 1) ** 2)
        if self.chance.random() < 0.3:
            amount = between(0.2, 1.0)
            picture = cv2.addWeighted(picture, 1 + amount, cv2.GaussianBlur(picture, (5, 5), 1.0), -amount, 0)
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(between(45, 98))]
        _, jpeg = cv2.imencode(".jpg", picture.clip(0, 255).astype(np.uint8), quality)
        decoded = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR_RGB))
        ycrcb = cv2.cvtColor(cv2.resize(decoded, (SIDE, SIDE)), cv2.COLOR_BGR2YCrCb)
        return ycrcb[..., [0, 2, 1]]
