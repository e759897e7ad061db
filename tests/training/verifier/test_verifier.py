import numpy as np
import pytest
from typer.testing import CliRunner

from panoplan.cli.main import app
from panoplan.errors import SettingsError
from panoplan.joining.verifier import Verifier, as_records
from panoplan.training.verifier.examples import PAIR_SENSES
from panoplan.training.verifier.judges import Choice, fit_judge
from panoplan.training.verifier.rebuilding import rebuild
from panoplan.training.verifier.settings import VerifierSettings


def test_a_judge_learns_only_what_a_feature_may_mean(rng):
    good, bad = rng.normal(size=(2, 2000))
    right = good + bad > 0.5
    records = as_records({"good": good, "bad": bad})
    choices = list(map(Choice, np.split(records, 500), np.split(right, 500)))
    judge = fit_judge(choices, {"good": 1, "bad": -1}, 3, 1, 0)
    steps, still = np.linspace(-3, 3, 20), np.zeros(20)
    assert np.diff(judge.odds(as_records({"good": steps, "bad": still}))).min() > 0
    assert np.diff(judge.odds(as_records({"good": still, "bad": steps}))).max() <= 1e-9


def test_the_command_rebuilds_a_verifier_and_resumes(tmp_path):
    options = {"homes": 1, "most_photos": 3, "widths": [512], "model": "fast", "threads": 1}
    sets = [f"--set={key}={value}" for key, value in options.items()]
    result = CliRunner().invoke(app, ["train", "--preset", "verifier", "-o", str(tmp_path), *sets])
    assert result.exit_code == 0, result.output
    first = Verifier.load(tmp_path / "verifier.npz")
    assert first.pairs.names.tolist() == list(PAIR_SENSES)

    made = {path: path.stat().st_mtime_ns for path in (tmp_path / "homes").rglob("*.*")}
    again = Verifier.load(rebuild(VerifierSettings(**options), tmp_path, lambda *_: None))
    assert made == {path: path.stat().st_mtime_ns for path in made}
    assert np.array_equal(again.pairs.weights, first.pairs.weights)
    with pytest.raises(SettingsError, match="seed"):
        rebuild(VerifierSettings(seed=1, **options), tmp_path, lambda *_: None)
