import pytest

import patterngraph
from tests.examples import random_case


@pytest.fixture
def read(load):
    return lambda text, name="data.spmf", **options: load(name, text, **options)


CLEAN = [(("1", "2"), ("3",)), (("0",), ("10",))]


@pytest.mark.parametrize(
    "text",
    [
        "1 2 -1 3 -1 -2\n0 -1 10 -1 -2\n",
        "2  1 1 -1 3 -1\r\n\t0 -1 -1 10 -2",
        "# note\n\n% note\n1 2 -1 3 -1 -2\n@CONVERTED_FROM_TEXT\n0 -1 10 -1 -2\n\n",
        "\ufeff1 2 -1 3 -1 -2\r0 -1 10 -1 -2\r",
        "1 2 -1 3 -1 -2\n0 -1 10 -1 -2\n".encode("utf-16"),
        "<9> 3 -1 <5> 2 -1 <5> 1 -1 -2\n<0> 0 -1 <1> 10 -1 -2\n",
    ],
)
@pytest.mark.parametrize("name", ["data.spmf", "data.txt"])
def test_ways_to_write_one_file(read, text, name):
    database = read(text, name)
    assert (list(database), list(database.cases)) == (CLEAN, ["0", "1"])


def test_random_databases_read_back(read):
    for seed in range(100):
        database = [
            tuple(tuple(str(ord(item) ** 7) for item in event) for event in sequence)
            for sequence in random_case(seed)[0]
        ]
        lines = ("".join(" ".join(event) + " -1 " for event in s) + "-2\n" for s in database)
        assert list(read("".join(lines))) == database


def test_names_may_stand_anywhere_and_hold_equals_signs(read):
    database = read("@ITEM=1=z=1\n@ITEM=-1=|\n1 2 -1 3 -1 -2\n@ITEM=2=two words\n")
    assert list(database) == [(("two words", "z=1"), ("3",))]


def test_times_are_kept(read):
    assert read("<7> 1 -1 <3> 2 -1 -2\n").times.tolist() == [3, 7]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        (" \n\n", "empty"),
        ("# only a note\n", "no sequences"),
        ("1 -1 -2\n1 x -1 -2\n", "line 2, 'x' is not an item"),
        ("1 -3 -2\n", "'-3' is not an item"),
        ("1.5 -1 -2\n", "'1.5' is not an item"),
        ("1" * 19 + " -1 -2\n", "not an item"),
        ("1 -1 -2 2 -1 -2\n", "after the -2"),
        ("1 2 3\n", "line 1, there is no -1"),
        ("1 -1 #SUP: 2\n", "'#SUP:' is not an item"),
        ("1 <2> -1 -2\n", "not at the start"),
        ("<1> 1 -1 2 -1 -2\n", "without a <time>"),
        ("@ITEM=1=a\n@ITEM=2=a\n1 -1 2 -1 -2\n", "both named 'a'"),
        ("@ITEM=1=a\n@ITEM=1=b\n1 -1 -2\n", "named both"),
        (bytes(range(256)) * 4, "not a text file"),
    ],
)
def test_faults_are_named(read, text, message):
    with pytest.raises(patterngraph.InputError, match=message):
        read(text)


def test_options_for_tables_are_not_ignored(read):
    with pytest.raises(patterngraph.InputError, match="`case` does not apply"):
        read("1 -1 -2\n", case="id")
