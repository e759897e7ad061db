import pytest
from hypothesis import given
from hypothesis import strategies as st

from panoplan.errors import LengthError, SettingsError
from panoplan.geometry.units import format_area, format_length, format_volume, parse_length


@pytest.mark.parametrize(
    ("metres", "spellings"),
    [
        (2.5, [2.5, "2.5", " 2,5 m ", "250cm", "2500 mm", "2,500 mm", "2.500", "2m50", "２.５Ｍ"]),
        (2.5, ["2 m 50 cm", "2.5\u00a0metres"]),
        (2.4892, ["8'2\"", "8 ft 2 in", "8' 2", "8'-2\"", "8′2″", "8’2”", "8'2''", "98 inches"]),
        (2.5019, ["8' 2 1/2\"", "8'2½\"", "8 feet, 2.5 in", '98-1/2"']),
        (2.5908, ["8.5 ft", "8,5'"]),
    ],
)
def test_lengths_as_people_type_them(metres, spellings):
    for typed in spellings:
        assert parse_length(typed, "room_height") == pytest.approx(metres), typed


def test_bare_text_is_feet_in_imperial_but_a_number_is_always_metres():
    assert parse_length("12", units="imperial") == pytest.approx(3.6576)
    assert parse_length(12, units="imperial") == 12
    assert parse_length("5", "camera_height", "imperial") == pytest.approx(1.524)


@pytest.mark.parametrize(
    ("typed", "role", "units", "code", "cause"),
    [
        ("160", "camera_height", "metric", "absurd_length", "160 cm"),
        (160, "camera_height", "metric", "absurd_length", "160 cm"),
        ("1.6", "camera_height", "imperial", "ambiguous_length", "or 5' 3"),
        ("2,500 cm", "wall", "metric", "ambiguous_length", "25 m"),
        ("-2", "wall", "metric", "absurd_length", "negative"),
        ("0", "wall", "metric", "absurd_length", "0 m"),
        (float("nan"), "wall", "metric", "absurd_length", "nan"),
        ("8' 14\"", "wall", "metric", "unreadable_length", "try"),
        ("2 5", "wall", "metric", "unreadable_length", "try"),
        ("", "wall", "metric", "unreadable_length", "try"),
        ("9" * 5000, "wall", "metric", "unreadable_length", "try"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_ambiguous_and_absurd_lengths_name_the_cause(typed, role, units, code, cause):
    with pytest.raises(LengthError, match=cause) as caught:
        parse_length(typed, role, units)
    assert caught.value.code == code


@given(st.floats(0.1, 90), st.sampled_from(["metric", "imperial"]))
def test_what_is_shown_can_be_typed_back(metres, units):
    assert parse_length(format_length(metres, units)) == pytest.approx(metres, abs=0.013)


def test_digits_follow_the_precision():
    assert [format_length(3.474), format_length(3.474, precise=False)] == ["3.47 m", "3.5 m"]
    assert format_length(23.46, precise=False) == "23 m"
    assert format_length(3.655, "imperial") == "12' 0\""
    assert format_length(3.474, "imperial", precise=False) == "11' 6\""
    assert [format_area(12.93), format_area(12.93, precise=False)] == ["12.9 m²", "13 m²"]
    assert format_area(100, "imperial") == "1,076 ft²"
    assert format_volume(44.2, "imperial", precise=False) == "1,600 ft³"
    with pytest.raises(SettingsError):
        format_length(1, "nautical")


@pytest.mark.parametrize("typed", ["11 4", "11-4", "11 - 4", '11 4"', "11-3 8/8"])
def test_feet_and_inches_need_no_marks_where_the_units_are_feet(typed):
    assert parse_length(typed, "wall", "imperial") == pytest.approx(3.4544)
    with pytest.raises(LengthError):
        parse_length(typed, "wall", "metric")


def test_in_feet_a_refusal_speaks_feet():
    with pytest.raises(LengthError, match=r"read as 57' 0.* 57 in"):
        parse_length("57", "camera_height", "imperial")
