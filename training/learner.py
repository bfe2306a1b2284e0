"""Fits the network to samples, and keeps a running average of it for the players."""

from pathlib import Path
from typing import IO, Any

import numpy as np
import torch
from torch.nn import functional

from t3hex_zen.kernels.prover.appraisal import MIRRORED_PLANES, MOVES_PLANE
from t3hex_zen.kernels.prover.network import PLANES
from training.model import arrays_of, forward, model_of
from training.samples import Samples

BATCH = 256
_AVERAGING = 0.02
_LOSS_WEIGHTS = (1.0, 2.0, 0.15)


class Learner:
    def __init__(self, weights: Path) -> None:
        torch.set_num_threads(1)
        torch.set_flush_denormal(True)
        with np.load(weights) as arrays:
            self._model, self._average = model_of(dict(arrays)), model_of(dict(arrays))
        matrices = [part.requires_grad_() for name, part in self._model.items() if name.startswith("layer")]
        rest = [part.requires_grad_() for name, part in self._model.items() if not name.startswith("layer")]
        self._optimisers = [
            torch.optim.Muon(matrices, weight_decay=0.02, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(rest, weight_decay=0.0),
        ]
        self.rounds = 0

    def save(self, file: IO[bytes]) -> None:
        states = [optimiser.state_dict() for optimiser in self._optimisers]
        torch.save((self.rounds, self._model, self._average, states), file)

    def load(self, path: Path) -> None:
        self.rounds, model, self._average, states = torch.load(path)
        for name, part in self._model.items():
            part.data = model[name].data
        for optimiser, state in zip(self._optimisers, states, strict=True):
            optimiser.load_state_dict(state)

    def export(self, file: IO[bytes]) -> None:
        np.savez_compressed(file, **arrays_of(self._average))

    def study(self, samples: Samples, batches: int, rate: float, random: np.random.Generator) -> list[float]:
        """Trains for one round, and returns the mean policy, value and cost losses."""
        for optimiser in self._optimisers:
            optimiser.param_groups[0]["lr"] = rate
        totals = np.zeros(len(_LOSS_WEIGHTS))
        for _ in range(batches):
            losses = self._losses(samples[random.integers(len(samples), size=BATCH)])
            (losses @ torch.tensor(_LOSS_WEIGHTS)).backward()
            for optimiser in self._optimisers:
                optimiser.step()
                optimiser.zero_grad()
            for name, mean in self._average.items():
                mean.lerp_(self._model[name].detach(), _AVERAGING)
            totals += losses.detach().numpy()
        self.rounds += 1
        return list(totals / batches)

    def _losses(self, samples: Samples) -> Any:
        """Returns the losses above a perfect fit. Half of the positions are rotated by 180°."""
        words = np.ascontiguousarray(samples["planes"]).view(np.uint8)
        planes = np.unpackbits(words, axis=1, bitorder="little").reshape(-1, PLANES, 64)
        policy = samples["policy"].astype(np.float32)
        planes[::2], policy[::2] = planes[::2, MIRRORED_PLANES, ::-1], policy[::2, ::-1].copy()
        cells = torch.from_numpy(planes.transpose(0, 2, 1).astype(np.float32, order="C"))
        scores, value, cost = forward(self._model, cells.view(-1, 8, 8, PLANES))

        target = torch.from_numpy(policy) * cells[..., MOVES_PLANE]
        weight = target.sum(1, keepdim=True).clamp(min=1e-3)
        predicted = scores.masked_fill(cells[..., MOVES_PLANE] == 0, -1e4).log_softmax(1)
        policy_loss = (target.xlogy(target / weight) - target * predicted).sum(1).mean()
        chance = torch.from_numpy(samples["value"].astype(np.float32) + 1).div(2).clamp(0, 1)
        floor = -(chance.xlogy(chance) + (1 - chance).xlogy(1 - chance)).mean()
        value_loss = functional.binary_cross_entropy_with_logits(2 * value, chance) - floor
        cost_loss = functional.huber_loss(cost, torch.from_numpy(samples["cost"].astype(np.float32)), delta=2)
        return torch.stack([policy_loss, value_loss, cost_loss])
