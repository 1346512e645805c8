import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import patterngraph
from patterngraph.sequences.notation import clean, events_of, visible, write

names = st.text(st.sampled_from("a1 ,()\"'\\“”u\n\x1b") | st.characters(codec="utf-8")).filter(
    clean
)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(st.lists(names, min_size=1, max_size=3), max_size=4))
def test_whatever_is_written_reads_back_and_is_safe_to_print(events):
    text = write(events_of(events))
    assert events_of(text) == events_of(events)
    assert visible(text) == text


@pytest.mark.parametrize(
    "text",
    ['a (c b) "it\'s d"', "a,(b,c),'it\\'s d'", " a(b c b)“it's d” ", '(a) (b c) ("it\'s d")'],
)
def test_ways_to_type_a_sequence(text):
    assert events_of(text) == (("a",), ("b", "c"), ("it's d",))


@pytest.mark.parametrize(
    "sequence",
    ["a (b", "a b)", "((a))", "a () b", '"a b', 'a"b"', '""', [1.5], [None], 3, ["\ud800"]],
)
def test_malformed_sequences_are_refused(sequence):
    with pytest.raises(patterngraph.InputError):
        events_of(sequence)
