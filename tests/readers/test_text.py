"""Plain lines, characters, FASTA, prose and baskets, and telling them apart."""

import gzip
import random
import subprocess
import sys

import pytest

import patterngraph
from patterngraph import InputError
from patterngraph.readers import streams
from patterngraph.sequences import limits
from patterngraph.sequences.notation import write
from tests.examples import AWKWARD, random_sequence
from tests.readers.conftest import written


def test_lines_read_back_what_was_written(load):
    for seed in range(30):
        chance = random.Random(seed)
        items = chance.sample([*AWKWARD, "a", "007", "7", "it's", "#1", "(", "'"], 4)
        database = [random_sequence(chance, items, 6, 3) for _ in range(5)]
        text = "\r\n\r\n".join(map(write, database))
        read = load("a.txt", text, input_format="lines", encoding="utf-8")
        assert [list(map(set, each)) for each in read] == [list(map(set, s)) for s in database]


@pytest.mark.parametrize(
    ("content", "sequences"),
    [
        ("a b  (c, d)\n\nb,a,\n", ["a b (c d)", "b a"]),
        ("a,b,c\na,c,b\n", ["a b c", "a c b"]),
        ("a\tb\tc\nb\ta\n", ["a b c", "b a"]),
        ("k\nk\nj", ["k", "k", "j"]),
        ("1 2 3\n3 2\n", ["1 2 3", "3 2"]),
        ("user,page,cart\npage,cart\nuser\n", ["user page cart", "page cart", "user"]),
        ("ACGT\nGGA\n", ["A C G T", "G G A"]),
        ("; old\n>x first\nAC\ngt\n\n>y\nN A\n>z\n", ["A C G T", "N A", ""]),
        ("1 20 1 A\n1 10 2 C D\n\n2 15 2 B A \n", ["(C D) A", "(A B)"]),
        ("sequenceID,eventID,SIZE,items\n1,1,2,a,b\n1,2,1,c\n", ["(a b) c"]),
        ("# a note\n1 2 -1 3 -1 -2\n", ["(1 2) 3"]),
        ('["a", ["b", "c"]]\n[1, 2]\n', ["a (b c)", "1 2"]),
    ],
)
def test_the_content_shows_the_format(load, content, sequences):
    assert list(map(write, load("a.txt", content))) == sequences
    assert list(map(write, load("a.gz", gzip.compress(content.encode("utf-16"))))) == sequences


@pytest.mark.parametrize(
    ("content", "format"),
    [
        ("xaby\nab\nzab\n", "characters"),
        ("It rains. We stay\nat home.\n", "prose"),
        ("who,what\n1,a\n2,b\n", "csv"),
        ("1,a,2024-01-01\n1,b,2024-01-02\n", "csv"),
        ("case activity\n1 a\n1 b\n", "csv"),
    ],
)
def test_where_it_does_not_the_user_is_asked(load, content, format):
    with pytest.raises(InputError, match=f"`input_format='{format}'`.*`input_format='lines'`"):
        load("a.txt", content)
    assert len(load("a.txt", content, input_format="lines")) == content.count("\n")


def test_formats_that_are_no_tables_are_read_without_polars(tmp_path):
    files = {"a.spmf": "1 -1 -2\n", "a.txt": "a b\nb\n", "a.fa": ">x\nAC\n"}
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    program = "import sys, patterngraph; [*map(patterngraph.read, sys.argv[1:])]; "
    program += "sys.exit('polars' in sys.modules)"
    assert subprocess.call([sys.executable, "-c", program, *tmp_path.iterdir()]) == 0


def test_characters(load):
    database = load("a.txt", "(pq)r\n\nAa e\u0301,\n", input_format="characters")
    assert list(database) == [(("p", "q"), ("r",)), (("A",), ("a",), ("é",), (",",))]


def test_fasta_ids(load):
    assert load("a.fa", ">x one\nA\n>y two\nC").cases == ["x", "y"]
    assert load("a.fa", ">seq 1\nA\n>seq 2\nC").cases == ["seq 1", "seq 2"]


def test_baskets_have_ids_and_times(load):
    database = load("a.txt", "7 20 1 a\n007 5 1 b\n7 3 1 c\n")
    assert (written(database), database.times.tolist()) == ({"7": "c a", "007": "b"}, [3, 20, 5])


def test_prose(load):
    text = "A Title\n\nDr. Who’s well-known, e.g. for 3.5\nthings! "
    text += "“Is it?” Yes… नमस्ते दुनिया। So am I. Go"
    sentences = load("a", text, input_format="prose")
    assert [" ".join(word for (word,) in each) for each in sentences] == [
        "a title",
        "dr who's well-known e.g for 3.5 things",
        "is it",
        "yes",
        "नमस्ते दुनिया",
        "so am i",
        "go",
    ]


@pytest.mark.parametrize(
    ("content", "format", "message"),
    [
        ("a b\n\n(a b\nc)\n", "lines", r"Line 3: .* \( without a \)"),
        ('a b\na "b\nc"\n', "lines", "Line 2: .* quote is not closed at character 3"),
        ("a ((b))\n", "lines", "Line 1: .* parentheses"),
        ('a ""\n', "lines", "Line 1: .* without a name"),
        (",,\n", "lines", "no items"),
        ("ab\na()\n", "characters", "Line 2: .* empty itemset"),
        ("ACGT\n", "fasta", "`input_format='characters'`"),
        (">x\nA\n>y\nC\n>x\nG\n", "fasta", "Records 1 and 3 are both named 'x'"),
        (">x\n", "fasta", "no letters"),
        ("1 1 1 a\n\n1 2 3 a b\n", "baskets", "Line 3 has the size 3 but 2 items"),
        ("1 1 1 a\n1\n", "baskets", "Line 2 has no size"),
        ("1 1 1 a\n1 2 1 a\n1 x 1 b\n", "baskets", "line 3, the time 'x' is not a number"),
        ("# nothing\n", "baskets", "no events"),
        ("?!\n", "prose", "no words"),
    ],
)
def test_faults_are_named(load, content, format, message):
    with pytest.raises(InputError, match=message):
        load("a.txt", content, input_format=format)


def test_the_limits(load, monkeypatch):
    long = ">x\n" + "A" * (limits.MAX_LENGTH + 1)
    with pytest.raises(InputError, match=r"'x' has 1,000,001 items.* `window`"):
        load("a.fa", long)
    assert len(load("a.fa", long, window=1000, window_step=1000)) == 1001
    with pytest.raises(InputError, match=r"limit of 200,000,000 items.* `window_step`"):
        load("a.fa", long, window=1000)
    monkeypatch.setattr(streams, "MAX_BYTES", 10**6)
    for content in (long, gzip.compress(long.encode())):
        with pytest.raises(InputError, match=r"larger than the limit of 0\.001 GB"):
            load("a.fa", content)


@pytest.mark.parametrize("source", [7, b"a b", [{"a", "b"}], [["a", {"b": 1}]], [["a"], [None]]])
def test_what_is_no_list_of_sequences_is_refused(source):
    with pytest.raises(InputError):
        patterngraph.read(source)
