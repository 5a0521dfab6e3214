"""train.py SCENES FOLDER learns to find dice and to read them, and writes both networks into FOLDER.

If FOLDER holds them already, it goes on from there, more gently.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from networks import FINDER, READER, finder_input, load, network, reader_input, save
from scenes import HIDDEN_DIE, NOT_A_DIE, SIDE, USUAL_EDGE, Array, Scene, Scenes

SCENES_A_STEP = 28
FINDER_STEPS = 3500
READER_STEPS = 9000
# The finder sees a scene at this size, and answers for every fourth pixel.
FINDER_SIDE = 80
CELL = 4 * SIDE / FINDER_SIDE
PATCH = 40
PATCHES_A_STEP = 144


def fit(
    learner: nn.Sequential, steps: int, rate: float, scenes: Scenes, loss_of: Callable[[list[Scene]], Tensor]
) -> None:
    optimiser = torch.optim.AdamW(learner.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps, pct_start=0.1)
    recent = 0.0
    for step in range(steps):
        batch = [scenes.photographed(int(index)) for index in scenes.chance.integers(0, len(scenes), SCENES_A_STEP)]
        with torch.autocast("cpu", torch.bfloat16):
            loss = loss_of(batch)
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        schedule.step()
        recent += (loss.item() - recent) / min(step + 1, 200)
        if step % 500 == 499:
            print(f"step {step + 1} of {steps}: loss {recent:.4f}", flush=True)
    learner.eval()


def heat_of(finder: nn.Sequential, batch: list[Scene]) -> Tensor:
    small = [cv2.resize(scene.pixels, (FINDER_SIDE, FINDER_SIDE)) for scene in batch]
    heat: Tensor = finder(finder_input(torch.from_numpy(np.stack(small))))
    return heat[:, 0].float()


def finder_loss(finder: nn.Sequential, batch: list[Scene]) -> Tensor:
    labels = torch.from_numpy(np.stack([scene.labels for scene in batch]))[..., None, None]
    cells = (torch.arange(FINDER_SIDE // 4) + 0.125) * CELL
    distances = (cells[None, :] - labels[:, :, 0]).square() + (cells[:, None] - labels[:, :, 1]).square()
    wanted = ((-distances / (2 * (0.65 * CELL) ** 2)).exp() * (labels[:, :, 3] > NOT_A_DIE)).amax(1)
    return functional.binary_cross_entropy_with_logits(heat_of(finder, batch), wanted)


def examples(scene: Scene, peaks: Array, chance: np.random.Generator) -> list[tuple[Array, list[float]]]:
    """Each die, and what the finder or its shape makes a likely mistake: a patch, its class, offset and size."""
    padded = cv2.copyMakeBorder(scene.pixels, PATCH, PATCH, PATCH, PATCH, cv2.BORDER_REPLICATE)
    dice = scene.dice()
    found: list[tuple[Array, list[float]]] = []

    def patch(x: int, y: int) -> Array:
        return padded[y + PATCH // 2 : y + 3 * PATCH // 2, x + PATCH // 2 : x + 3 * PATCH // 2]

    for x, y, edge, value in dice:
        column, row = np.rint([x, y] + chance.normal(0, 0.09 * edge, 2).clip(-6, 6)).astype(int)
        found.append((patch(column, row), [value, (x - column) / 4, (y - row) / 4, 4 * np.log(edge / USUAL_EDGE)]))
    others = np.concatenate([peaks, chance.permutation(scene.clutter())[:1, :2], chance.uniform(0, SIDE, (1, 2))])
    for place in np.rint(others + chance.normal(0, 1.5, others.shape)).astype(int):
        is_clear = (np.hypot(*(dice[:, :2] - place).T) > 0.5 * dice[:, 2]).all()
        if is_clear and place.min() >= 0 and place.max() <= SIDE:
            found.append((patch(*place), [NOT_A_DIE, 0, 0, 0]))
    return found


def reader_loss(
    reader: nn.Sequential, finder: nn.Sequential, batch: list[Scene], chance: np.random.Generator
) -> Tensor:
    with torch.no_grad():
        heat = heat_of(finder, batch).sigmoid()
    is_peak = (heat == functional.max_pool2d(heat, 3, 1, 1)) & (heat > 0.03)
    found: list[tuple[Array, list[float]]] = []
    for scene, peaks in zip(batch, is_peak.numpy(), strict=True):
        found += examples(scene, (np.argwhere(peaks)[:, ::-1] + 0.125) * CELL, chance)
    # Steps of one size reuse their compiled kernels.
    found = (found * 2)[:PATCHES_A_STEP]
    answers = reader(reader_input(torch.from_numpy(np.stack([patch for patch, _ in found]))))[:, :, 0, 0].float()
    truth = torch.tensor([label for _, label in found], dtype=torch.float32)
    # A die whose top is partly hidden could show anything.
    shares = torch.cat([torch.eye(HIDDEN_DIE), torch.tensor([[0.1] + [0.15] * 6])])[truth[:, 0].long()]
    misplaced = functional.smooth_l1_loss(answers[:, 7:], truth[:, 1:], reduction="none", beta=0.2).sum(1)
    return functional.cross_entropy(answers[:, :7], shares) + 0.15 * (misplaced * (truth[:, 0] > NOT_A_DIE)).mean()


def main(scenes_file: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    goes_on = (folder / "reader.f32").exists()
    rate = 6e-4 if goes_on else 4e-3
    torch.manual_seed(0)
    scenes = Scenes(scenes_file, np.random.default_rng(int(goes_on)))
    finder = load(FINDER, folder / "finder.f32") if goes_on else network(FINDER)
    fit(finder, FINDER_STEPS, 3 * rate if goes_on else rate, scenes, lambda batch: finder_loss(finder, batch))
    save(finder, folder / "finder.f32")
    reader = load(READER, folder / "reader.f32") if goes_on else network(READER)
    fit(reader, READER_STEPS, rate, scenes, lambda batch: reader_loss(reader, finder, batch, scenes.chance))
    save(reader, folder / "reader.f32")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
