from threading import Barrier

from panoplan import Predictor, predict_batch


def test_two_photos_are_in_the_network_at_once(tmp_path, make_photo, make_model, monkeypatch):
    both, analyse = Barrier(2, timeout=30), Predictor.analyse

    def analyse_together(*arguments, **options):
        both.wait()
        return analyse(*arguments, **options)

    monkeypatch.setattr(Predictor, "analyse", analyse_together)
    photos = [make_photo(tmp_path / f"{number}.jpg", number) for number in range(2)]
    outcomes = predict_batch(
        photos, tmp_path / "out", model=make_model(), threads=2, formats="json"
    )
    assert [outcome.status for outcome in outcomes] == ["done", "done"]
