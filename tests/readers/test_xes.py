import gzip
import random
from xml.etree import ElementTree

import pytest

import patterngraph
from patterngraph import InputError
from patterngraph.readers import streams
from tests.examples import DATA, needs_data
from tests.readers.conftest import written

ASIDES = [
    "<!-- <event> > -->",
    "<?note <trace> ?>",
    "<![CDATA[ </log> ]] > ]]>",
    "\n\t",
    '<list key="l"><values><string key="concept:name" value="nested"/></values></list>',
    '<string key="x" value="a > b"><string key="concept:name" value="nested"/></string>',
]
VALUES = ["a", "b", "&amp;lt; &#233;&#x1F642;", "x/>y", "a\tb", "&quot;&apos;"]


def random_xes(seed):
    chance = random.Random(seed)
    prefix, space = chance.choice([("", ""), ("", ' xmlns="urn:x"'), ("x:", ' xmlns:x="urn:x"')])

    def element(name, *children):
        parts = [part for child in children for part in (child, chance.choice(ASIDES))]
        return f"<{prefix}{name}>{''.join(parts)}</{prefix}{name.split()[0]} >"

    def name(value):
        pairs = ['key="concept:name"', chance.choice(['value="{}"', "value = '{}'"]).format(value)]
        start = f"string {chance.choice([' ', chr(10)]).join(chance.sample(pairs, 2))}"
        return chance.choice([f"<{prefix}{start}/>", element(start)])

    def trace(number):
        children = [
            element("event", name(chance.choice(VALUES))) for _ in range(chance.randint(1, 4))
        ]
        children.insert(chance.randint(0, len(children)), name(f"case {number}"))
        return element("trace", *children)

    defaults = element('global scope="event"', name("UNKNOWN"), element("event", name("no")))
    traces = map(trace, range(chance.randint(1, 4)))
    return '<?xml version="1.0"?>\n<!DOCTYPE log>' + element(f"log{space}", defaults, *traces)


def by_element_tree(text):
    def name(element):
        return next(each.get("value") for each in element if each.get("key") == "concept:name")

    traces = ElementTree.fromstring(text).findall("{*}trace")
    return {name(t): tuple((name(event),) for event in t.findall("{*}event")) for t in traces}


@pytest.mark.parametrize("piece", [1, 7, 100, 10**6])
def test_it_reads_what_an_xml_parser_reads_wherever_the_stream_is_cut(load, monkeypatch, piece):
    monkeypatch.setattr(streams, "PIECE", piece)
    for seed in range(2 if piece == 1 else 15):
        database = load("a.xes", text := random_xes(seed))
        assert dict(zip(database.cases, database, strict=True)) == by_element_tree(text)


def test_a_log_that_is_cut_short_is_refused(load):
    text = random_xes(1)
    for stop in range(1, len(text), 23):
        with pytest.raises(InputError):
            load("a.xes", text[:stop])


def log(*traces):
    return "<log>\n" + "".join(f"<trace>{trace}</trace>\n" for trace in traces) + "</log>"


def text(key, value):
    return f'<string key="{key}" value="{value}"/>'


def event(name, more=""):
    return f"<event>{text('concept:name', name)}{more}</event>"


def test_other_attributes_can_be_chosen(load):
    began = '<date key="began" value="2024-01-0{}T00:00:00Z"/>'
    trace = text("concept:name", "1") + text("kind", "gold") + began.format(9)
    trace += event("a", text("org:resource", "r") + began.format(2)) + event("b", began.format(1))
    database = load("a.xes", log(trace), activity=["concept:name", "org:resource"], label="kind")
    assert written(database) == {"1": "(concept:name=a org:resource=r) concept:name=b"}
    assert written(load("a.xes", log(trace), time="began")) == {"1": "b a"}
    assert database.labels == ["gold"]


def test_traces_without_names_or_events(load, notes):
    assert load("a.xes", log(event("a"), event("b"))).case_ids is None
    named = text("concept:name", "x")
    database = load("a.xes", log(named + event("a"), event("b"), "", named + event("c")))
    assert written(database) == {"x": "a c", "#1": "b"}
    assert {"Left out 1 trace with no events."} < {*notes}


def test_the_declared_encoding_is_used(load):
    declared = '<?xml version="1.0" encoding="ISO-8859-1"?>' + log(event("è"))
    assert load("a.xes", declared.encode("latin-1")).names == ("è",)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('<!DOCTYPE log [<!ENTITY e "x">]>' + log(event("&e;")), "line 1, .* never resolved"),
        (log(event("a"), event("&e;")), "line 3, '&e;' .* not resolved"),
        (log(event("R&D")), "Write & as &amp;"),
        (log(event("&#0;")), "no character of XML"),
        (log(event("a"), "<event>"), "line 3, a closing tag"),
        (log(event("a<b")), "line 2, a tag is not well formed"),
        (log("<event><string key=a/></event>"), "not well formed"),
        ("<html></html>", "no XES file"),
        ("<log>" + "<a>" * 2000, "deeper than the limit"),
        ("<log/>", "no events"),
        (log(event("a", text("time:timestamp", "2024-01-01")), event("b")), "line 3, the event"),
        (log(event("é")).encode("cp1252"), "Name its `encoding`"),
    ],
    ids=lambda value: value[:20],
)
def test_faults_are_named(load, content, message):
    with pytest.raises(InputError, match=message):
        load("a.xes", content)


@needs_data
def test_the_loan_log_has_every_record():
    path = DATA / "logs/bpi2012.xes.gz"
    database = patterngraph.read(path, lifecycle="all", ties="row-order")
    assert database.n_itemsets == gzip.decompress(path.read_bytes()).count(b"<event>") == 262_200
    assert (len(database), len(database.names)) == (13_087, 36)
    assert len(patterngraph.read(path).names) == 24


def test_legal_xml_that_is_rare(load):
    declared = '<?xml version="1.0" encoding="Windows-31J"?>' + log(event("①注文"))
    assert load("a.xes", declared.encode("cp932")).names == ("①注文",)
    assert load("a.xes", log(event("&#0000000233;&#x00000041;"))).names == ("éA",)


def test_traces_are_joined_only_if_their_names_are_written_the_same(load):
    names = ["x ", "x", None, "#2", " x", "x#0", " ", "x "]
    traces = [
        (text("concept:name", n) if n else "") + event(f"e{at}") for at, n in enumerate(names)
    ]
    sequences = written(load("a.xes", log(*traces)))
    assert sorted(sequences.values()) == ["e0 e7", "e1", "e2", "e3", "e4", "e5", "e6"]
    assert (sequences["x"], sequences["#2"], sequences["x#0"]) == ("e1", "e3", "e5")


def test_a_float_that_is_no_number_is_no_value(load):
    gap = '<float key="org:resource" value="nan"/>'
    trace = event("a", text("org:resource", "nan")) + event("b", gap)
    assert written(load("a.xes", log(trace), activity="org:resource")) == {"0": "nan"}


def test_what_the_classifier_would_give_is_said(load, notes):
    trace = "".join(event("Accepted", text("sub status", status)) for status in "xyz")
    classifier = """<log><classifier name="c" keys="concept:name 'sub status'"/>"""
    load("a.xes", log(trace).replace("<log>", classifier))
    way = "`activity='concept:name'` `activity='sub status'`"
    assert f"The log has 1 name. Its classifier, {way}, would give 3." in notes
