import pytest

from t3hex_account.names import checked_name, folded, look_alike, names_for
from tests.support.calls import refused

ORDINARY = [
    "José",
    "jo.smith",
    "al",
    "李伟",
    "Mary O'Neil",
    "Вова",
    "محمد",
    "प्रिया",
    "山田たろう",
    "김민준",
    "Nguyễn Văn An",
]
LIKE_RESERVED_ONES = [
    "Badminton",
    "Guestavo",
    "Zenith",
    "Stafford",
    "Modesty",
    "Player One",
    "alexandrajohnson",
    "9lives",
]


@pytest.mark.parametrize("name", ORDINARY + LIKE_RESERVED_ONES)
def test_an_ordinary_name_is_kept_as_it_is(name):
    assert checked_name(name) == name


def test_a_name_is_the_same_however_it_is_typed():
    assert checked_name("  Jose\u0301   O\u2019Neil ") == "José O'Neil"
    assert folded("JOSÉ") == folded("Jose\u0301") != folded("Jose")


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("a", "2 to 30"),
        ("x" * 31, "2 to 30"),
        ("ann@example.org", "'@' is not allowed"),
        ("An\u200bna", "u200b"),
        ("Anna\u202e", "u202e"),
        ("a\0b", "x00"),
        ("1234", "must have a letter"),
        ("-ann", "begin with"),
        ("M\u0430gnus", "mixes alphabets"),
    ],
)
def test_a_refusal_says_why(name, why):
    with refused("BAD_NAME", why):
        checked_name(name)


@pytest.mark.parametrize(
    "name",
    [
        *(
            "Admin",
            "Moderator",
            "t3hex_support",
            "adm1n",
            "Ádmin",
            "TheAdmin",
            "Hex Support",
            "support2",
            "staff",
        ),
        *(
            "Zen Master",
            "ZenCa1m2",
            "Gue5t",
            "Player s3mxmx",
            "Erased abcdef",
            "my.T3HEX",
            "siteadmin",
            "Mod Team",
            "guest42",
        ),
    ],
)
def test_a_name_that_could_pass_for_the_staff_zen_or_a_guest_is_reserved(name):
    with refused("BAD_NAME", "reserved"):
        checked_name(name)


@pytest.mark.parametrize(
    ("name", "other"),
    [
        ("BOB", "\u0412\u041e\u0412"),
        ("coco", "\u0441\u043e\u0441\u043e"),
        ("Bill Moore", "BiII.M00re"),
        ("カ一", "力ー"),
    ],
)
def test_look_alikes_are_found_across_alphabets(name, other):
    assert look_alike(name) == look_alike(other)


def test_a_name_that_release_1_stored_folds_as_it_did():
    assert folded("BiII-M00re_5rnvv") == look_alike("BiII-M00re_5rnvv") == "blllmooresmw"


def test_a_name_from_elsewhere_is_fitted_to_the_rules():
    assert list(names_for("🎲 Zoë!", "abcdefgh")) == ["Zoë", "Zoë #abcd"]
    assert next(names_for("Wolfeschlegelsteinhausenbergerdorff", "a")) == "Wolfeschlegelsteinhausenberger"
    assert next(names_for("jo@example.org", "a")) == "jo"
    assert list(names_for("Admin", "a")) == list(names_for("🎲", "a")) == []
