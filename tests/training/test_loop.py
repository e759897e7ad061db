"""The loop, on a recipe that trains in milliseconds. Also a script, for two processes."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
import torch
from safetensors.torch import load_file, save_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from torch import nn

from panoplan.errors import ExportError, ModelError, SettingsError
from panoplan.inference.model_spec import ModelSpec
from panoplan.training.batches import TrainingBatches
from panoplan.training.loop import train
from panoplan.training.onnx_export import export_onnx, to_onnx
from panoplan.training.optimisation import Optimisation, schedule_factor
from panoplan.training.recipe import ParameterGroup, Recipe, Reporter, TrainingData
from panoplan.training.run_folder import RunFolder
from panoplan.training.settings import LoopSettings


class ToySettings(LoopSettings):
    steps: int = 20
    batch_size: int = 4
    learning_rate: float = 0.03
    validate_every: int = 5
    threads: int = 1
    device: str = "cpu"
    noisy: bool = True


class Sums:
    def __init__(self, count):
        self.inputs = torch.randn(count, 2, 2, 2, generator=torch.Generator().manual_seed(count))

    def __len__(self):
        return len(self.inputs)

    def example(self, index, rng):
        x = self.inputs[index] * rng.uniform(0.9, 1.1)
        return {"x": x, "y": x.sum()[None], "index": torch.tensor(index)}


class Toy(nn.Module):
    def __init__(self, noisy):
        super().__init__()
        noise = [nn.BatchNorm2d(8), nn.Dropout(0.1)] if noisy else []
        self.layers = nn.Sequential(
            nn.Conv2d(2, 8, 2, bias=False), *noise, nn.Flatten(), nn.Linear(8, 1)
        )

    def forward(self, x):
        return {"y": self.layers(x)}


class ToyRecipe(Recipe):
    rooms = 18

    def prepare(self, dataset, run, reporter):
        return TrainingData(Sums(self.rooms), Sums(7))

    def build_network(self):
        return Toy(self.settings.noisy).to(memory_format=torch.channels_last)

    def parameter_groups(self, network):
        hidden, last = network.layers[:-1], network.layers[-1]
        return [
            ParameterGroup(hidden.parameters(), matrices=True),
            ParameterGroup(last.parameters()),
        ]

    def losses(self, network, batch):
        self.found = network(batch["x"])["y"]
        return {"square": (self.found.float() - batch["y"]).square().mean()}

    def scores(self, network, batch):
        return -(network(batch["x"])["y"] - batch["y"]).abs()

    def export(self, network, run, budget):
        spec = ModelSpec("toy", 2, 2, budget=budget)
        export_onnx(network, {"x": torch.ones(1, 2, 2, 2)}, run / "model.onnx", spec)


def toy(**settings):
    return ToyRecipe(ToySettings(**settings))


class Interrupt(Reporter):
    def __init__(self, step):
        self.step = step

    def progress(self, stage, done, total):
        if done == self.step:
            raise KeyboardInterrupt


def logged(run, tag):
    events = EventAccumulator(str(run / "tensorboard")).Reload()
    return {each.step: each.value for each in events.Scalars(tag)}


def test_a_run_learns_logs_and_exports_its_best_weights(tmp_path):
    result = train(toy(steps=60, noisy=False, schedule="one_cycle", learning_rate=0.1), tmp_path)
    scores = logged(tmp_path, "validation/score")
    assert list(scores) == list(range(5, 61, 5))
    assert result.best_score == pytest.approx(max(scores.values())) == scores[result.best_step]
    assert result.best_score > -0.2 > scores[5]
    session = onnxruntime.InferenceSession(tmp_path / "model.onnx")
    assert session.run(None, {"x": np.full((1, 2, 2, 2), 0.5, "f")})[0] == pytest.approx(4, abs=0.3)
    spec = ModelSpec.from_json(session.get_modelmeta().custom_metadata_map["panoplan"])
    assert spec.budget == "60 steps of 4 on 18 rooms"


def test_the_export_is_the_best_step_not_the_last(tmp_path):
    recipe, scores = toy(batch_size=8, steps=15), iter([1.0, 3.0, 2.0])
    recipe.scores = lambda network, batch: [next(scores)]
    assert train(recipe, tmp_path).best_step == 10
    best, last = (load_file(tmp_path / f"{name}.safetensors") for name in ("best", "checkpoint"))
    exported = (tmp_path / "model.onnx").read_bytes()
    assert best["layers.4.bias"].numpy().tobytes() in exported
    assert last["layers.4.bias"].numpy().tobytes() not in exported


@pytest.mark.parametrize(("precision", "optimiser"), [("fp32", "muon"), ("bf16", "adamw")])
def test_resuming_gives_the_same_bytes_as_an_unbroken_run(tmp_path, precision, optimiser):
    settings = {
        "schedule": "one_cycle",
        "optimiser": optimiser,
        "weight_decay": 0.1,
        "clip_norm": 1,
    }
    settings |= {"precision": precision}
    whole, broken = tmp_path / "whole", tmp_path / "broken"
    recipe = toy(**settings)
    train(recipe, whole)
    assert recipe.found.dtype == {"fp32": torch.float32, "bf16": torch.bfloat16}[precision]
    # The second start ends after a validation but with no checkpoint of its own.
    for step, seconds in [(7, 0), (12, 1e6), (13, 0)]:
        with pytest.raises(KeyboardInterrupt):
            train(toy(**settings, checkpoint_seconds=seconds), broken, reporter=Interrupt(step))
    (broken / ".panoplan-00.tmp").touch()
    train(toy(**settings), broken)
    assert not list(broken.glob("*.tmp"))
    for name in ("best.safetensors", "model.onnx"):
        assert (whole / name).read_bytes() == (broken / name).read_bytes()
    last = [load_file(run / "checkpoint.safetensors") for run in (whole, broken)]
    torch.testing.assert_close(*last, rtol=0, atol=0)


def test_fine_tuning_starts_from_the_run_and_never_ends_worse(tmp_path):
    first = train(toy(), tmp_path / "first")
    tuned = train(toy(init=str(tmp_path / "first"), learning_rate=50, steps=2), tmp_path / "tuned")
    assert (tuned.best_step, tuned.best_score) == (0, first.best_score)
    assert RunFolder(tmp_path / "tuned").read()["settings"]["init"] == "first"
    with pytest.raises(ModelError, match="another network"):
        train(toy(init=str(tmp_path / "first"), noisy=False), tmp_path / "other")


def test_a_run_is_not_resumed_with_other_settings_or_rooms(tmp_path):
    train(toy(steps=2), tmp_path)
    before = (tmp_path / "model.onnx").read_bytes()
    with pytest.raises(SettingsError, match=r"seed = 0 \(now 1\)"):
        train(toy(steps=2, seed=1), tmp_path)
    other = toy(steps=2)
    other.rooms = 19
    with pytest.raises(SettingsError, match="other rooms"):
        train(other, tmp_path)
    with RunFolder(tmp_path).claimed(other.settings), pytest.raises(SettingsError, match="using"):
        train(toy(steps=2), tmp_path)
    assert (tmp_path / "model.onnx").read_bytes() == before


def test_a_foreign_model_is_not_overwritten(tmp_path):
    (tmp_path / "model.onnx").write_bytes(b"theirs")
    with pytest.raises(SettingsError, match="already holds a model"):
        train(toy(), tmp_path)


def test_damaged_and_newer_checkpoints_are_named(tmp_path):
    train(toy(steps=2), tmp_path)
    path = tmp_path / "checkpoint.safetensors"
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(ModelError, match=r"checkpoint\.safetensors: can't be read"):
        train(toy(steps=2), tmp_path)
    save_file({}, path, {"panoplan": json.dumps({"format_version": 2})})
    with pytest.raises(ModelError, match="newer panoplan"):
        train(toy(steps=2), tmp_path)


@pytest.mark.parametrize(
    ("device", "apple", "processes", "on_cpu"),
    [
        ("auto", True, 1, False),
        ("auto", False, 1, True),
        ("auto", True, 2, True),
        ("cpu", True, 1, True),
    ],
)
def test_auto_takes_an_apple_gpu(tmp_path, monkeypatch, device, apple, processes, on_cpu):
    class Asked(Exception):
        pass

    def accelerator(cpu, **others):
        raise Asked(cpu)

    monkeypatch.setattr("panoplan.training.loop.Accelerator", accelerator)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: apple)
    monkeypatch.setenv("WORLD_SIZE", str(processes))
    with pytest.raises(Asked) as asked:
        train(toy(device=device), tmp_path)
    assert asked.value.args == (on_cpu,)


def test_a_diverging_run_stops(tmp_path):
    with pytest.raises(SettingsError, match="lower learning_rate"):
        train(toy(learning_rate=1e30, noisy=False), tmp_path)
    assert not (tmp_path / "model.onnx").exists()


def test_each_epoch_holds_every_example_once_in_a_new_order():
    batches = TrainingBatches(Sums(6), batch_size=4, seed=0)
    order = torch.cat([batches[step]["index"] for step in range(3)]).tolist()
    assert sorted(order[:6]) == sorted(order[6:]) == list(range(6))
    assert order[:6] != order[6:]


@pytest.mark.parametrize(
    ("schedule", "factors"),
    [("constant", [1, 1, 1]), ("poly", [1, 0.90953, 0.48741]), ("one_cycle", [0.04, 1, 0.5])],
)
def test_schedules(schedule, factors):
    found = [schedule_factor(schedule, step, 100) for step in (0, 10, 55)]
    assert found == pytest.approx(factors, abs=1e-5)


def test_muon_steps_equally_far_along_strong_and_weak_directions():
    weight = nn.Parameter(torch.zeros(4, 9, 1, 1))
    settings = ToySettings(optimiser="muon", learning_rate=1)
    optimisation = Optimisation([ParameterGroup([weight], matrices=True)], settings, steps=1)
    weight.grad = (torch.eye(4, 9) * torch.tensor([[8.0], [4], [-2], [1]]))[..., None, None]
    optimisation.apply_gradients(0)
    # 0.2 × √9 = 0.6 along each singular direction, within the iteration's ±32%.
    wanted = torch.eye(4, 9) * torch.tensor([[-0.6], [-0.6], [0.6], [-0.6]])
    torch.testing.assert_close(weight.detach()[..., 0, 0], wanted, rtol=0.32, atol=1e-6)


def test_half_weights_halve_the_file():
    network, inputs = Toy(noisy=False), {"x": torch.ones(1, 2, 2, 2)}
    network.layers.append(nn.Linear(1, 100)).append(nn.Linear(100, 500))
    whole, half = (len(to_onnx(network, inputs, half_weights=each)) for each in (False, True))
    assert whole - half == pytest.approx(2 * 100 * 500, abs=200)


def test_a_graph_that_differs_from_torch_is_not_written(tmp_path):
    class TwoFaced(nn.Module):
        def forward(self, x):
            return {"y": x + (1 if torch.jit.is_tracing() else 2)}

    with pytest.raises(ExportError, match="differs from torch by 1 in y"):
        export_onnx(TwoFaced(), {"x": torch.ones(1)}, tmp_path / "model.onnx")
    assert not list(tmp_path.iterdir())


def test_two_processes_learn_what_one_does(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    world = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": port, "WORLD_SIZE": "2"}
    processes = [
        subprocess.Popen(
            [sys.executable, __file__, tmp_path / "two"],
            env=os.environ | world | {"RANK": rank, "LOCAL_RANK": rank, "OMP_NUM_THREADS": "1"},
        )
        for rank in "01"
    ]
    try:
        alone = train(toy(noisy=False), tmp_path / "one")
        assert [each.wait(timeout=300) for each in processes] == [0, 0]
    finally:
        for each in processes:
            each.kill()
    weights = [load_file(tmp_path / run / "checkpoint.safetensors") for run in ("one", "two")]
    torch.testing.assert_close(*weights, rtol=1e-3, atol=1e-4)
    together = RunFolder(tmp_path / "two").read()["result"]
    assert together["best_score"] == pytest.approx(alone.best_score, abs=1e-4)


if __name__ == "__main__":
    halved = toy(noisy=False)
    train(halved, Path(sys.argv[1]))
    assert len(halved.found) == 2
