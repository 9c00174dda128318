"""Every parser takes damaged input, and either refuses it with a message or gives something that can be used."""

import bz2
import gzip
import lzma
import shutil
from functools import partial
from pathlib import Path

import pytest

import fstpattern
from fstpattern.automata.pattern_files import load_patterns
from fstpattern.graph.aliases import read_aliases
from fstpattern.graph.pairs.examples import read_pairs
from tests.conftest import FIXTURES
from tests.mutations import draws, mutated_file, refused_or_accepted

GRAMMARS = Path(__file__).parent.parent / "grammars"
TEXT = ["Exports to Peru rose. The government of New Zealand said so. Exports to Chad rose, said Ada Marsh of Acme."]
SEEDS = {"country": ["Peru", "New Zealand"]}
PATTERNS = b"""# Places
@verb = rose | fell | "held up"
@title = job-titles.txt
[country]
(Exports | @title) to the? <ENT> @verb weight=2
<s> \\( <ENT> "?"
of <ENT> said\t3\t2\t0\t5
"""
GRAMMAR = b"""part = upper (letter | digit)*
D = {of -} | "&"
[name]
K = part+ - ~{the a}
name = K | K (K | D)* K
"""
TABLE = b'class,name,id\ncountry,Peru,1\ncountry,"New Zealand",2\ncity,Oslo,\n'
RECORDS = b'{"id": 1, "text": "Exports to Peru rose."}\n{"id": "b", "text": [["Exports", "to", "Chad"], ["No"]]}\n'


def use_patterns(path):
    shutil.copy(GRAMMARS / "job-titles.txt", path.parent)
    if not (patterns := load_patterns(path)).has_two_slots:
        check_mentions(fstpattern.apply(path, TEXT, jobs=1))
    assert patterns.classes()


def use_list(path):
    path.with_name("list.patterns").write_text(f"@word = {path.name}\n@word to <ENT>")
    check_mentions(fstpattern.apply(path.with_name("list.patterns"), TEXT, jobs=1))


def use_grammar(path):
    check_mentions(fstpattern.apply("people", TEXT, grammar=path, jobs=1))


def use_schema(path):
    schema = fstpattern.load_schema(path)
    assert all(isinstance(label, str) for label in (*schema.entity_labels, *schema.relation_labels))
    assert set(schema.signatures.relation) == set(range(len(schema.relations)))


def use_seeds(path):
    fstpattern.expand(TEXT, path, method="paper", jobs=1).save(path.with_name("run"))


def use_rejections(path):
    fstpattern.expand(TEXT, SEEDS, method="paper", reject=path, jobs=1).save(path.with_name("run"))


def use_text(path, **options):
    fstpattern.write_mentions(fstpattern.apply("people", path, jobs=1, **options), path.with_name("found.jsonl"))


def use_labelled(path):
    if path.suffix == ".ann":
        shutil.copy(FIXTURES / "labelled/brat/moves.txt", path.parent)
    for document in fstpattern.read_labelled(path):
        assert all(span.text and span.text == document.text[span.start : span.end] for span in document.spans)
        assert all({each.head, each.tail} <= set(range(len(document.spans))) for each in document.relations)
    for output in ("out.jsonl", "out.json", "out.conll", "out.csv", "out"):
        fstpattern.convert(path, path.with_name(output))
    fstpattern.score(path, path)
    fstpattern.Graph.of(path)


def check_mentions(mentions):
    assert all(mention.text == TEXT[0][mention.start : mention.end] for mention in mentions)


PARSERS = {
    "own.patterns": (PATTERNS, use_patterns),
    "works-for.patterns": (GRAMMARS / "works-for.patterns", use_patterns),
    "words.txt": (b"# Goods\nExports\npalm oil\n", use_list),
    "words.csv": (TABLE, use_list),
    "own.grammar": (GRAMMAR, use_grammar),
    "staff.schema": (FIXTURES / "relations/staff.schema", use_schema),
    "report.schema": (GRAMMARS / "report.schema", use_schema),
    "country.txt": (b"# Seeds\nPeru\nNew Zealand\n", use_seeds),
    "seeds.csv": (TABLE, use_seeds),
    "decisions.tsv": (b"class\tname\tdecision\ncountry\tChad\treject\ncountry\tPeru\tseed\n", use_rejections),
    "pairs.csv": (FIXTURES / "tutorial/pairs.csv", read_pairs),
    "aliases.csv": (b"alias,name,type\nAcme,Acme Corp,company\nAda,Ada Marsh,\n", read_aliases),
    "text.txt": (FIXTURES / "relations/staff.txt", use_text),
    "text.jsonl": (RECORDS, partial(use_text, id_field="id")),
    "text.csv": (TABLE, partial(use_text, text_field="name", id_field="class")),
    "text.conll": (FIXTURES / "labelled/moves.conll", use_text),
    "text.txt.gz": (gzip.compress(TEXT[0].encode(), mtime=0), use_text),
    "text.txt.bz2": (bz2.compress(TEXT[0].encode()), use_text),
    "text.txt.xz": (lzma.compress(TEXT[0].encode()), use_text),
    "moves.ann": (FIXTURES / "labelled/brat/moves.ann", use_labelled),
    **{path.name: (path, use_labelled) for path in sorted(FIXTURES.glob("labelled/*.*"))},
}


def try_parser(name, draw, folder):
    sample, use = PARSERS[name]
    data = sample if isinstance(sample, bytes) else sample.read_bytes()
    (folder / name).write_bytes(data := mutated_file(name, data, draw) if draw else data)
    with refused_or_accepted(data, may_refuse=bool(draw)):
        use(folder / name)


@pytest.mark.parametrize("name", PARSERS)
def test_a_parser_refuses_or_copes(name, tmp_path):
    try_parser(name, None, tmp_path)
    for draw in draws(name, 20):
        try_parser(name, draw, tmp_path)
