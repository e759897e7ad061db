from pathlib import PurePosixPath

from panoplan.system.folders import files_under, place_order


def test_names_sort_as_people_count():
    names = ["Attic.jpg", "room.jpg", "room2.jpg", "Room10.jpg", "up 2/a.jpg", "up 10/a.jpg"]
    assert sorted(set(names), key=lambda name: place_order(PurePosixPath(name))) == names


def test_a_walk_leaves_out_hidden_files_and_follows_a_link_once(tmp_path):
    for name in ("in/a.JSON", "in/._a.json", "in/.git/b.json", "in/out/c.json", "far/d.json"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "in/linked").symlink_to(tmp_path / "far")
    (tmp_path / "in/circle").symlink_to(tmp_path / "in")
    found = files_under(tmp_path / "in", ".json", apart_from=tmp_path / "in/out")
    assert [path.name for path in found] == ["a.JSON", "d.json"]
