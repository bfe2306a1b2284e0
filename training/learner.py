"""Fits the network to the newest samples, and keeps a running average of it for the players."""

from copy import deepcopy
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from t3hex_zen.kernels.appraisal import MIRRORED_PLANES, MOVES_PLANE
from t3hex_zen.kernels.network import PLANES
from training.folder import SAMPLE, Folder, Samples, write_whole
from training.model import export, forward, new_model

BATCH = 256
_AVERAGING = 0.02
_VALUE_WEIGHT = 2.0


class Learner:
    def __init__(self, folder: Folder) -> None:
        torch.set_num_threads(1)
        torch.set_flush_denormal(True)
        self._folder, self._random = folder, np.random.default_rng()
        self._model = new_model()
        self._average = deepcopy(self._model)
        matrices = list(self._model["convolutions"].parameters())
        rest = [part for name, part in self._model.named_parameters() if not name.startswith("convolutions")]
        self._optimisers = [
            torch.optim.Muon(matrices, weight_decay=0.05, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(rest, weight_decay=0.01),
        ]
        self._samples, self._read = np.empty(0, SAMPLE), set[Path]()
        self.studied = 0
        if folder.learner.exists():
            self.studied, states = torch.load(folder.learner)
            for part, state in zip(self._parts(), states, strict=True):
                part.load_state_dict(state)

    def read_samples(self) -> int:
        """Loads any new samples, and returns the total."""
        if new := [path for path in self._folder.batches() if path not in self._read]:
            self._samples = np.concatenate([self._samples, *map(np.load, new)])
            self._read.update(new)
        return len(self._samples)

    def study(self, batches: int, rate: float) -> tuple[float, float]:
        """Trains, and returns the mean policy and value losses. It uses the newest 40% of samples, the strongest."""
        for optimiser in self._optimisers:
            optimiser.param_groups[0]["lr"] = rate
        known, losses = len(self._samples), []
        for _ in range(batches):
            chosen = self._random.integers(max(0, min(int(0.6 * known), known - 20_000)), known, BATCH)
            policy_loss, value_loss = self._losses(self._samples[chosen])
            self._model.zero_grad()
            (policy_loss + _VALUE_WEIGHT * value_loss).backward()
            for optimiser in self._optimisers:
                optimiser.step()
            self.studied += BATCH
            self._follow_with_average()
            losses.append((policy_loss.item(), value_loss.item()))
        policy_mean, value_mean = np.mean(losses, 0)
        return policy_mean, value_mean

    def save(self) -> None:
        states = [part.state_dict() for part in self._parts()]
        write_whole(self._folder.learner, lambda file: torch.save((self.studied, states), file))
        write_whole(self._folder.weights, lambda file: export(self._average, file))

    def _parts(self) -> list[Any]:
        return [self._model, self._average, *self._optimisers]

    def _follow_with_average(self) -> None:
        share = max(_AVERAGING, min(1, 10 * BATCH / self.studied))
        for mean, now in zip(
            self._average.state_dict().values(), self._model.state_dict().values(), strict=True
        ):
            if mean.is_floating_point():
                mean.lerp_(now, share)

    def _losses(self, samples: Samples) -> tuple[Any, Any]:
        """Returns the policy and value losses above a perfect fit. Half of the positions are rotated by 180°."""
        words = np.ascontiguousarray(samples["planes"]).view(np.uint8)
        planes = np.unpackbits(words, axis=1, bitorder="little").reshape(-1, PLANES, 64)
        policy = samples["policy"].astype(np.float32)
        planes[::2], policy[::2] = planes[::2, MIRRORED_PLANES, ::-1], policy[::2, ::-1].copy()
        cells = torch.from_numpy(planes.transpose(0, 2, 1).astype(np.float32, order="C"))
        scores, value = forward(self._model, cells.view(-1, 8, 8, PLANES))

        target = torch.from_numpy(policy)
        weight = target.sum(1, keepdim=True).clamp(min=1e-3)
        predicted = scores.masked_fill(cells[..., MOVES_PLANE] == 0, -1e4).log_softmax(1)
        policy_loss = (target.xlogy(target / weight) - target * predicted).sum(1).mean()
        chance = torch.from_numpy(samples["value"].astype(np.float32) + 1).div(2).clamp(0, 1)
        floor = -(chance.xlogy(chance) + (1 - chance).xlogy(1 - chance)).mean()
        return policy_loss, functional.binary_cross_entropy_with_logits(2 * value, chance) - floor
