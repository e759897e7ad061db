import json
from dataclasses import replace

import pytest

from panoplan.evaluation.home_job import HomeJob, summarise
from panoplan.evaluation.home_scoring import score_home
from panoplan.layout.home_file import home_bytes


@pytest.fixture
def truth(small_home):
    return replace(small_home, loose=())


def figures(truth, answer):
    return summarise([score_home("a", truth, answer)])


def test_the_truth_scores_in_full_in_any_frame(truth):
    # The balcony has no photo, so nobody could have drawn it.
    storeys = (replace(truth.storeys[0], rooms=truth.storeys[0].rooms[:2]), truth.storeys[1])
    answer = replace(truth, storeys=tuple(storey.moved(70, (3, -9)) for storey in storeys))
    perfect = dict.fromkeys(["wrong", "position_error", "length_error", "area_error"], 0)
    found = figures(truth, answer)
    assert found == pytest.approx(dict.fromkeys(found, 100) | perfect, abs=1e-6)


def test_a_wrong_size_order_and_place_each_cost(truth):
    ground, upstairs = truth.storeys
    large = figures(truth, replace(truth, storeys=(ground.scaled(1.1), upstairs.scaled(1.1))))
    assert (large["length_error"], large["area_error"]) == pytest.approx((10, 21))
    assert figures(truth, replace(truth, storeys=(upstairs, ground)))["storeys_right"] == 0
    turned = (ground.photos[0], replace(ground.photos[1], heading=290))
    astray = figures(truth, replace(truth, storeys=(replace(ground, photos=turned), upstairs)))
    assert (astray["placed"], astray["wrong"]) == pytest.approx((200 / 3, 100 / 3))


def test_saved_homes_are_scored_and_a_missing_one_scores_nothing(truth, tmp_path):
    for name in ("set/a", "set/b", "answers/a"):
        (tmp_path / name).mkdir(parents=True)
        (tmp_path / name / "home.json").write_bytes(home_bytes(truth))
    report = HomeJob(tmp_path / "set", predictions=tmp_path / "answers").run()
    assert json.loads(report.to_json())["figures"]["placed"] == 50
    assert [(home.name, home.code) for home in report.failed] == [("b", "file_not_found")]
