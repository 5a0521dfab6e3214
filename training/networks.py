"""The two networks. crates/vision/src/dice runs the same layers on the same inputs."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

# Each layer's output channels, kernel and stride. A kernel of 3 is padded.
FINDER = [(12, 3, 2), (24, 3, 2), (24, 3, 1), (24, 3, 1), (1, 1, 1)]
READER = [(16, 3, 1), (32, 3, 2), (32, 3, 1), (48, 3, 2), (48, 3, 1), (64, 3, 2), (64, 5, 1), (10, 1, 1)]


def network(layers: list[tuple[int, int, int]]) -> nn.Sequential:
    parts: list[nn.Module] = []
    inputs = 3
    for outputs, kernel, stride in layers:
        parts += [nn.Conv2d(inputs, outputs, kernel, stride, int(kernel == 3)), nn.BatchNorm2d(outputs), nn.ReLU()]
        inputs = outputs
    built = nn.Sequential(*parts[:-2])
    return built.to(memory_format=torch.channels_last)  # type: ignore[call-overload,no-any-return,unused-ignore]


def finder_input(pixels: Tensor) -> Tensor:
    """Light adds to the first channel, and leaves the others alone."""
    level = pixels[..., :1].float() + 16
    return torch.cat([level.log() - 4.5, 2 * (pixels[..., 1:].float() - 128) / level], -1).permute(0, 3, 1, 2)


def reader_input(pixels: Tensor) -> Tensor:
    centred = pixels.float() - pixels.float().mean((1, 2), keepdim=True)
    spread = centred.square().mean((1, 2, 3), keepdim=True).sqrt()
    return (centred / (spread + 4)).permute(0, 3, 1, 2)


def save(trained: nn.Sequential, path: Path) -> None:
    """Little-endian floats: each layer's weights by output, row, column and input, and then its biases."""
    parts = list(trained.eval())
    with path.open("wb") as file:
        for layer, after in zip(parts, [*parts[1:], None], strict=True):
            if isinstance(layer, nn.Conv2d):
                fused = nn.utils.fuse_conv_bn_eval(layer, after) if isinstance(after, nn.BatchNorm2d) else layer
                assert fused.bias is not None
                for numbers in (fused.weight.permute(0, 2, 3, 1), fused.bias):
                    file.write(numbers.detach().numpy().astype("<f4").tobytes())


def load(layers: list[tuple[int, int, int]], path: Path) -> nn.Sequential:
    """What `save` wrote, with its normalisation still folded in."""
    loaded = nn.Sequential(*(part for part in network(layers) if not isinstance(part, nn.BatchNorm2d)))
    numbers = torch.from_numpy(np.fromfile(path, "<f4"))
    for parameter in loaded.parameters():
        as_saved = parameter.data.permute(0, 2, 3, 1) if parameter.dim() == 4 else parameter.data
        as_saved.copy_(numbers[: parameter.numel()].reshape(as_saved.shape))
        numbers = numbers[parameter.numel() :]
    return loaded
