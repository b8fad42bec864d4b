import pytest

from tests.formats.surface import EXTEND, LISTING, compare, current

BEFORE = """\
command itogi read
    FILE: Path; required; position 1
    --format: 'text' | 'json'
command itogi doctor
"""


@pytest.fixture(scope="module")
def changes():
    return compare(LISTING.read_text("utf-8"), current())


def test_nothing_released_is_removed_renamed_or_newly_required(changes):
    assert not changes[0], "Users rely on these, so keep them working:\n" + "\n".join(changes[0])


def test_what_is_new_is_in_the_listing(changes):
    assert not changes[1], f"Nothing broke, but these are new. {EXTEND}:\n" + "\n".join(changes[1])


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("command itogi doctor\n", "", "command itogi doctor is gone"),
        ("itogi read", "itogi show", "command itogi read is gone"),
        ("--format", "--as", "command itogi read --format is gone"),
        (" | 'json'", "", "command itogi read --format has lost `'json'`"),
        ("position 1", "position 2", "command itogi read FILE has lost `position 1`"),
        ("'json'", "'json'; required", "command itogi read --format is now required"),
        (
            "doctor\n",
            "doctor\n    --x: str; required\n",
            "command itogi doctor --x is now required",
        ),
    ],
)
def test_a_break_is_named(old, new, fault):
    assert compare(BEFORE, BEFORE.replace(old, new))[0] == [fault]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("'json'", "'json' | 'csv'"),
        ("; required", ""),
        ("doctor\n", "doctor\n    --x: str\n"),
        ("doctor\n", "doctor\ncommand itogi new\n    NAME: str; required\n"),
    ],
)
def test_an_addition_is_no_break(old, new):
    assert compare(BEFORE, BEFORE.replace(old, new))[0] == []
