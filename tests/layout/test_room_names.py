import pytest

from panoplan.layout.room_names import name_from_file
from panoplan.layout.room_types import type_named


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("clients/Smith/Kitchen.JPG", "Kitchen"),
        ("living-room.jpg", "Living room"),
        ("02_Master_Bedroom.jpg", "Master Bedroom"),
        ("Bedroom 2.jpg", "Bedroom 2"),
        ("bedroom2.jpg", "Bedroom2"),
        ("Room 101.jpg", "Room 101"),
        ("Walk-in closet (1).jpg", "Walk-in closet"),
        ("IMG_1234 hall.jpg", "Hall"),
        ("Sam's room.jpg", "Sam's room"),
        ("2nd floor landing.jpg", "2nd floor landing"),
        ("Ku\u0308che_HDR_8k.tif", "Küche"),
        ("客厅.heic", "客厅"),
        ("WC.png", "WC"),
    ],
)
def test_a_file_that_a_person_named_names_its_room(file, name):
    assert name_from_file(file) == name


@pytest.mark.parametrize(
    "stem",
    [
        *("R0010011", "IMG_1234", "pano 3", "DSC01234", "GS__0042", "360_0123", "SAM_100_0007"),
        *("IMG_20240501_101500_00_012", "PXL_20240501_101500123.PHOTOSPHERE", "DJI_0001"),
        *("3f2b8c1e-9a4d-4e6f-8b7a-abcdefabcdef", "d41d8cd98f00b204e9800998ecf8427e", "0007"),
        *("2024-05-01 10.15.00", "WhatsApp Image 2024-05-01 at 10.15.00", "pano_12"),
        *("photo (2)", "Untitled", "a", "room", "panorama-copy", "\x1b[31mKitchen", "x" * 200),
    ],
)
def test_a_file_that_a_machine_named_does_not(stem):
    assert name_from_file(f"{stem}.jpg") is None


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("Master bath", "bathroom"),
        ("Walk-in closet", "closet"),
        ("Bedroom with en-suite", "bedroom"),
        ("Living room to patio", "living"),
        ("Room over garage", None),
        ("Deck lounge", "living"),
        ("Park Terrace", None),
        ("Bedroom balcony", "balcony"),
        ("Roof terrace 2b", "balcony"),
        ("Double garage", "garage"),
    ],
)
def test_a_name_gives_the_type_of_the_room_itself(name, kind):
    assert type_named(name) == kind
