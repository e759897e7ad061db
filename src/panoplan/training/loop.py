"""The one training loop: steps, validation, checkpoints, resuming and export."""

import math
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator, InitProcessGroupKwargs
from accelerate.state import AcceleratorState
from accelerate.utils import broadcast, gather_object, send_to_device
from torch import Tensor, nn
from torch.utils.tensorboard import SummaryWriter

from panoplan.errors import DatasetError, SettingsError
from panoplan.system.cpus import available_cpus
from panoplan.training.batches import (
    Stream,
    TrainingBatches,
    ValidationBatches,
    derived_seed,
    load_batches,
)
from panoplan.training.checkpoints import load_weights, read_facts, save_weights
from panoplan.training.optimisation import Optimisation
from panoplan.training.recipe import Batch, Recipe, Reporter, TrainingData
from panoplan.training.run_folder import RunFolder
from panoplan.training.settings import LoopSettings

# The other processes wait this long while the main one renders rooms or caches features.
_PATIENCE = timedelta(hours=24)


@dataclass(frozen=True)
class TrainingResult:
    steps: int
    best_step: int
    best_score: float
    budget: str
    seconds: float
    """Wall-clock time in steps and validation, over all the starts that counted."""
    cpu_seconds: float
    """The same in the main process's CPU time."""


def train(
    recipe: Recipe[Any], run: Path, dataset: Path | None = None, reporter: Reporter | None = None
) -> TrainingResult:
    """Train into the folder `run`, or resume what it holds, and export the best weights."""
    folder = RunFolder(Path(run))
    with ExitStack() as stack:
        accelerator = stack.enter_context(_accelerator(recipe.settings))
        if reporter is None or not accelerator.is_main_process:
            reporter = Reporter()
        with accelerator.main_process_first():
            if accelerator.is_main_process:
                stack.enter_context(folder.claimed(recipe.settings))
            data = recipe.prepare(dataset, folder.path, reporter)
        if not (len(data.train) and len(data.validation)):
            message = "training needs at least one room to learn from and one to validate on"
            raise DatasetError("too_few_rooms", message, dataset)
        return _Training(recipe, data, folder, accelerator, reporter).run()


def _has_gpu() -> bool:
    """Processes can't share gradients on an Apple GPU, so a launcher's stay on the CPU."""
    alone = int(os.environ.get("WORLD_SIZE", 1)) == 1
    return torch.cuda.is_available() or (alone and torch.backends.mps.is_available())


@contextmanager
def _accelerator(settings: LoopSettings) -> Iterator[Accelerator]:
    threads_before = torch.get_num_threads()
    accelerator = Accelerator(
        cpu=settings.device == "cpu" or not _has_gpu(),
        mixed_precision="bf16" if settings.precision == "bf16" else "no",
        kwargs_handlers=[InitProcessGroupKwargs(timeout=_PATIENCE)],
    )
    try:
        processes = accelerator.num_processes
        if settings.batch_size % processes:
            message = (
                f"batch_size = {settings.batch_size} can't be split over {processes} processes"
            )
            raise SettingsError("bad_setting", message)
        torch.set_num_threads(settings.threads or max(1, available_cpus() // processes))
        yield accelerator
        accelerator.end_training()
    finally:
        torch.set_num_threads(threads_before)
        # Accelerate keeps its precision in a global, which would bind the next run.
        AcceleratorState._reset_state(reset_partial_state=True)


class _Objective(nn.Module):
    """The whole loss as one forward pass, which is what gradient sharing and autocast wrap."""

    def __init__(self, recipe: Recipe[Any], network: nn.Module) -> None:
        super().__init__()
        self.recipe = recipe
        self.network = network

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        return self.recipe.losses(self.network, batch)


class _Training:
    def __init__(
        self,
        recipe: Recipe[Any],
        data: TrainingData,
        folder: RunFolder,
        accelerator: Accelerator,
        reporter: Reporter,
    ) -> None:
        self.recipe, self.data, self.folder = recipe, data, folder
        self.accelerator, self.reporter = accelerator, reporter
        self.settings: LoopSettings = recipe.settings
        epoch = len(data.train) / self.settings.batch_size
        self.steps = self.settings.steps or math.ceil(self.settings.epochs * epoch)
        self.validate_every = self.settings.validate_every or math.ceil(epoch)
        self.fingerprint = f"{len(data.train)}+{len(data.validation)} {data.fingerprint}"

        torch.manual_seed(derived_seed(self.settings.seed, Stream.WEIGHTS))
        self.network = recipe.build_network().to(accelerator.device)
        groups = recipe.parameter_groups(self.network)
        self.optimisation = Optimisation(groups, self.settings, self.steps)
        self.step = 0
        self.best_score = -math.inf
        self.spent = {"seconds": 0.0, "cpu_seconds": 0.0}
        self._restore()
        self.objective = accelerator.prepare(_Objective(recipe, self.network))
        self.log: SummaryWriter | None = None
        self.clocks = time.monotonic(), time.process_time()

    def run(self) -> TrainingResult:
        self.accelerator.wait_for_everyone()
        if self.step < self.steps:
            with ExitStack() as stack:
                if self.accelerator.is_main_process:
                    # Purging hides what a killed run logged after its last checkpoint.
                    writer = SummaryWriter(self.folder.logs, purge_step=self.step + 1)
                    self.log = stack.enter_context(writer)
                self._take_steps()
        self.accelerator.wait_for_everyone()
        return self._finish()

    def _restore(self) -> None:
        if self.folder.checkpoint.exists():
            if read_facts(self.folder.checkpoint)["data"] != self.fingerprint:
                message = "was started on other rooms; repeat its command, or choose another folder"
                raise SettingsError("run_differs", message, self.folder.path)
            facts = load_weights(self.network, self.folder.checkpoint, self.optimisation.optimiser)
            self.step, self.spent = facts["step"], facts["spent"]
            if self.folder.best.exists():
                self.best_score = read_facts(self.folder.best)["score"]
            self.reporter.note(f"resuming after step {self.step} of {self.steps}")
        elif self.settings.init is not None:
            self.recipe.load_initial(self.network, self.settings.init)

    def _take_steps(self) -> None:
        settings, accelerator = self.settings, self.accelerator
        if self.step == 0 and settings.init is not None and settings.validate_start:
            self._validate()  # So that fine-tuning never ends worse than it began.
        share = accelerator.process_index, accelerator.num_processes
        batches = TrainingBatches(self.data.train, settings.batch_size, settings.seed, *share)
        self.network.train()
        for batch in load_batches(batches, range(self.step, self.steps), settings.workers):
            self._learn(batch)
            if self.step % self.validate_every == 0 or self.step == self.steps:
                self._validate()
            overdue = time.monotonic() - self.clocks[0] >= settings.checkpoint_seconds
            if overdue or self.step == self.steps:
                self._save_checkpoint()
            self.reporter.progress("training", self.step, self.steps)

    def _learn(self, batch: Batch) -> None:
        place = self.step, self.accelerator.process_index
        torch.manual_seed(derived_seed(self.settings.seed, Stream.STEP, *place))
        losses = self.objective(send_to_device(batch, self.accelerator.device))
        total = torch.stack(list(losses.values())).sum()
        if not total.isfinite():
            message = f"the loss is {total.item()} at step {self.step + 1}; lower learning_rate"
            raise SettingsError("training_diverged", message, self.folder.path)
        self.accelerator.backward(total)
        learning_rate = self.optimisation.apply_gradients(self.step)
        self.step += 1
        if self.log and (self.step % self.settings.log_every == 0 or self.step == self.steps):
            self.log.add_scalar("learning_rate", learning_rate, self.step)
            for name, value in (losses | {"total": total}).items():
                self.log.add_scalar(f"loss/{name}", value.item(), self.step)

    @torch.no_grad()
    def _validate(self) -> None:
        accelerator = self.accelerator
        # Each process has its own batch-norm statistics; score those that get saved.
        broadcast(list(self.network.buffers()))
        size = self.settings.batch_size // accelerator.num_processes
        batches = ValidationBatches(self.data.validation, size)
        mine = range(accelerator.process_index, len(batches), accelerator.num_processes)
        scores: list[float] = []
        self.network.eval()
        for batch in load_batches(batches, mine, self.settings.workers):
            with accelerator.autocast():
                found = self.recipe.scores(self.network, send_to_device(batch, accelerator.device))
                scores.extend(map(float, found))
        self.network.train()
        scores = gather_object(scores)
        score = math.fsum(scores) / len(scores)
        if not math.isfinite(score):
            message = f"the validation score is {score} at step {self.step}; lower learning_rate"
            raise SettingsError("training_diverged", message, self.folder.path)
        improved = score > self.best_score
        if improved:
            self.best_score = score
            if accelerator.is_main_process:
                save_weights(self.network, self.folder.best, {"step": self.step, "score": score})
        if self.log:
            self.log.add_scalar("validation/score", score, self.step)
        self.reporter.note(f"step {self.step}: validation {score:.4g}" + " (best)" * improved)

    def _save_checkpoint(self) -> None:
        before, self.clocks = self.clocks, (time.monotonic(), time.process_time())
        self.spent["seconds"] += self.clocks[0] - before[0]
        self.spent["cpu_seconds"] += self.clocks[1] - before[1]
        if self.log:
            self.log.flush()
        if self.accelerator.is_main_process:
            facts = {"step": self.step, "spent": self.spent, "data": self.fingerprint}
            save_weights(self.network, self.folder.checkpoint, facts, self.optimisation.optimiser)

    def _finish(self) -> TrainingResult:
        rooms = len(self.data.train) // self.data.examples_per_room
        budget = f"{self.steps:,} steps of {self.settings.batch_size} on {rooms:,} rooms"
        if self.settings.init is not None:
            budget += f", from {Path(self.settings.init).name}"
        best = load_weights(self.network, self.folder.best)
        result = TrainingResult(self.steps, best["step"], best["score"], budget, **self.spent)
        if self.accelerator.is_main_process:
            self.reporter.note(f"exporting the weights of step {result.best_step}")
            self.recipe.export(self.network.cpu().eval(), self.folder.path, budget)
            self.folder.write(self.settings, result=asdict(result))
            self.reporter.note(f"done ({budget}); use it with --model {self.folder.path}")
        return result
