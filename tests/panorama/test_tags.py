import pytest

from panoplan.panorama.tags import Crop, SphereTags, parse_tags

TAGS = {"ProjectionType": "equirectangular", "PosePitchDegrees": 17.5, "PoseRollDegrees": -121}
CROP = (4000, 2000, 4000, 1000, 500)


@pytest.mark.parametrize("as_elements", [False, True])
@pytest.mark.parametrize(
    "rewrite",
    [
        lambda packet: packet,
        lambda packet: packet.decode(),
        lambda packet: packet.decode().encode("utf-16"),
        lambda packet: b"\xef\xbb\xbf" + packet.replace(b"\n", b"\r\n") + b" " * 2000 + b"\0",
        lambda packet: packet.replace(b'"', b"'"),
        lambda packet: packet.replace(b"GPano", b"ns1"),
        lambda packet: packet.replace(b"17.5", b"\n  +17,5 "),
        lambda packet: packet.replace(b"</rdf:RDF>", b"Tom & Ann's \xe9tage"),
        lambda packet: b"<!-- <GPano:PoseRollDegrees>3</GPano:PoseRollDegrees> -->" + packet,
    ],
)
def test_packets_as_editors_leave_them(xmp, as_elements, rewrite):
    packet = rewrite(xmp(as_elements, CROP, **TAGS))
    assert parse_tags(packet) == SphereTags("equirectangular", (17.5, -121), Crop(*CROP))


def test_packets_that_say_nothing_of_use(xmp):
    for packet in (b"", xmp(), xmp(PoseHeadingDegrees=212), xmp(InitialViewPitchDegrees=40)):
        assert parse_tags(packet) == SphereTags()


def test_a_missing_angle_is_zero(xmp):
    assert parse_tags(xmp(PoseRollDegrees=4)).pose == (0, 4)


@pytest.mark.parametrize("as_elements", [False, True])
@pytest.mark.parametrize("value", ["", " ", "nan", "-inf", "1e999", "1e30", "level", "9" * 5000])
def test_absurd_numbers_are_left_out(xmp, as_elements, value):
    packet = xmp(as_elements, (4000, 2000, value, 1000, 500), PosePitchDegrees=value)
    assert parse_tags(packet) == SphereTags()


@pytest.mark.parametrize(
    "crop",
    [(0, 0, 0, 0, 0), (4000, 2000, 8000, 1000, 0), (4000, 2000, 4000, 1000, 1500), (*CROP[:4], -5)],
)
def test_impossible_crops_are_left_out(xmp, crop):
    assert parse_tags(xmp(crop=crop)).crop is None
