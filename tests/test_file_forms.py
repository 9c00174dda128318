"""Files as people, Windows and spreadsheets save them: each form gives the right value, or names its fault."""

import gzip
import io
import unicodedata
import warnings
from pathlib import Path

import pytest

import fstpattern
from fstpattern import InputError, InputWarning
from fstpattern.automata.word_lists import read_word_list
from fstpattern.formats.columns import add_column
from fstpattern.graph.aliases import read_aliases
from fstpattern.graph.pairs.examples import read_pairs
from fstpattern.lists.rejections import read_rejections
from fstpattern.lists.seeds import read_seeds
from fstpattern.text.fields import ReadOptions
from fstpattern.text.sources import read_passages
from fstpattern.text.words import fold, spell
from tests.conftest import FIXTURES, files_of
from tests.saving import write

pytestmark = [
    pytest.mark.filterwarnings("ignore::fstpattern.InputWarning"),
    pytest.mark.usefixtures("in_scratch_folder"),
]

NAMES = ["Côte d'Ivoire", "Korea, South"]
TOKENS = ["Inés", "left", ",", "so", "Bo", "came"]
TAGGED = "Inés\tB-PER\nleft\tO\n,\tO\n\nso\tO\nBo\tB-PER\ncame\tO\n"
LIST = "Côte d'Ivoire\nKorea, South\n"
LONG = 'class,name\nland,Côte d\'Ivoire\nland,"Korea, South"\ncity,Oslo\n'
WIDE = 'land,city\nCôte d\'Ivoire,Oslo\n"Korea, South",\n'


def seeds(path, encoding="utf-8"):
    return {label: [seed.name for seed in own] for label, own in read_seeds(path, encoding).items()}


def rejected(path, encoding="utf-8"):
    names, _ = read_rejections(path, read_seeds({"land": ["Peru"], "city": ["Rome"]}), encoding)
    return {label: [seed.name for seed in own] for label, own in names.items()}


def words(path, encoding="utf-8"):
    return list(map(spell, read_word_list(Path(path), encoding).entries))


def aliases(path, encoding="utf-8"):
    return sorted(read_aliases(path, encoding).values())


def texts(path, encoding="utf-8"):
    return list(filter(None, (fold(each.text) for each in read_passages(path, ReadOptions(encoding=encoding)))))


def tokens(path):
    return [sentence for each in read_passages(path, ReadOptions()) for sentence in each.sentences]


def spans(path, encoding="utf-8"):
    documents = fstpattern.read_labelled(path, encoding)
    return [[(fold(span.text), span.label) for span in each.spans] for each in documents]


BOTH = {"city": ["Oslo"], "land": NAMES}
SAMPLES = [
    (seeds, "land.txt", LIST, {"land": NAMES}),
    (seeds, "s.csv", LONG, BOTH),
    (seeds, "s.csv", WIDE, BOTH),
    (seeds, "s.csv", "class,name,decision\nland,Côte d'Ivoire,seed\nland,Oslo,reject\n", {"land": NAMES[:1]}),
    (rejected, "r.csv", LONG, BOTH),
    (rejected, "r.csv", WIDE, BOTH),
    (words, "w.txt", LIST, NAMES),
    (words, "w.csv", 'name,note\nCôte d\'Ivoire,\n"Korea, South",new\n', NAMES),
    (aliases, "a.csv", "name,alias\nCôte d'Ivoire,Ivory Coast\n", NAMES[:1] * 2),
    (read_pairs, "p.csv", 'relation,first,second\nnear,Côte d\'Ivoire,"Korea, South"\n', {"near": [tuple(NAMES)]}),
    (texts, "t.csv", 'id,text\n1,Côte d\'Ivoire\n2,"Korea, South"\n', NAMES),
    (texts, "t.jsonl", '{"text": "Côte d\'Ivoire"}\n{"text": "Korea, South"}\n', NAMES),
    (texts, "t.txt", "Côte\nd'Ivoire\n\nKorea, South\n", NAMES),
    (spans, "l.conll", TAGGED, [[("Inés", "PER")], [("Bo", "PER")]]),
]
ANY_FILE = {
    "clean": lambda text: text,
    "from Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "blank lines and stray spaces": lambda text: "\n" + text.replace("\n", "  \n") + "\n \n",
    "from a word processor": lambda text: unicodedata.normalize("NFD", text.replace("'", "’").replace("e d", "e\xa0d")),
}
ANY_TABLE = {
    "semicolons and a title": lambda text: "My list;\n;\n" + text.replace(",", ";").replace("; S", ", S"),
    "a comment and a fence": lambda text: f"```csv\n# by me, in May\n{text}```\n",
    "joined": lambda text: f"\ufeff{text}\ufeff{text.splitlines()[0]}\n",
    "row numbers": lambda text: "".join(f"{n or ''},{line}\n" for n, line in enumerate(text.splitlines())),
}


@pytest.mark.parametrize(("read", "name", "content", "expected"), SAMPLES)
def test_every_reader_takes_every_form(read, name, content, expected):
    for form, save in (ANY_FILE | (ANY_TABLE if name.endswith(".csv") else {})).items():
        assert read(write(name, save(content))) == expected, form
    for encoding, place in (("cp1252", rf"{name}, line \d"), ("utf-16", name)):
        write(name, content.encode(encoding))
        assert read(name, encoding) == read(name, f"{name}={encoding}") == expected
        with pytest.raises(InputError, match=f"{place}: not UTF-8.*--encoding .{name}={encoding}.\\.$"):
            read(name)


@pytest.mark.parametrize(
    ("read", "name", "content", "expected"),
    [
        (seeds, "land.txt", "My lands:\n– Côte d'Ivoire\n•\tKorea, South\n", {"land": NAMES}),
        (seeds, "country.txt.txt", f'"Countries"\n{LIST}', {"country": NAMES}),
        (seeds, "land.csv", f"name\n{LIST}", {"land": NAMES}),
        (seeds, "land.csv", f"Peru\n{LIST}", {"land": ["Peru", *NAMES]}),
        (seeds, "land.tsv", "name\tscore\nPeru\t0.9\n", {"land": ["Peru"]}),
        (seeds, "s.txt", "class\tname\nland\tPeru\n", {"land": ["Peru"]}),
        (seeds, "s.csv", "| class | name |\n|---|---|\n| land | Peru |\n", {"land": ["Peru"]}),
        (seeds, "s.csv", "Seeds, May\n\na,b,c,notes\nX,,Y,ok\n,Z,,ok\n", {"a": ["X"], "b": ["Z"], "c": ["Y"]}),
        (seeds, "s.csv", "name,class\n#MeToo,tag\n", {"tag": ["#MeToo"]}),
        (texts, "t.json", '[\n {"text":\n "a"},\n {"text": "b"}\n]', ["a", "b"]),
        (texts, "t", '\n{ "text": "a" }\n', ["a"]),
        (texts, "t", "The B-52 flew\nand O so\nvery high up\n", ["The B-52 flew and O so very high up"]),
        (tokens, "t", TAGGED, [TOKENS[:3], TOKENS[3:]]),
        (tokens, "t.conllu", "# text = du\n1-2\tdu\t_\n1\tde\t_\n2\tle\t_\n" + "3\tx\t_\n" * 3, [["de", "le", *"xxx"]]),
        (spans, "l.csv", 'Labels\nword,tag\nBo,B-PER\n",",O\n,\nAl,B-PER\n', [[("Bo", "PER")], [("Al", "PER")]]),
        (spans, "l.tsv", "1\tBo\tB-P\n1\tis\tO\n1\tin\tO\n2\tAl\tB-P\n2\tis\tO\n", [[("Bo", "P")], [("Al", "P")]]),
        (spans, "l.conll", "Bo\xa0B-P\n1\xa0000 O\n", [[("Bo", "P")]]),
        (spans, "l.conll", "a B-Ó\nb I-O\u0301\n", [[("a b", "Ó")]]),
        (spans, "l.jsonl", '{"text": "Ine\u0301s met Bo", "label": [[9, 11, "O\u0301"]]}', [[("Bo", "Ó")]]),
    ],
)
def test_a_form_of_one_kind_of_file(read, name, content, expected):
    assert read(write(name, content)) == expected


@pytest.mark.parametrize(
    ("read", "name", "content", "message"),
    [
        (seeds, "s.csv", "Klasse;Wort\nLand;Peru\nLand;Chad\nStadt;Oslo\n", 'cells under "Klasse" repeat.*"class"'),
        (seeds, "s.csv", "land,Peru\nland,Chad\n", 'cells under "land" repeat'),
        (seeds, "s.csv", "land,Peru,Chad\ncity,Oslo,Rome\n", "may be classes, or a row of names"),
        (seeds, "s.csv", "type,example\nland,Peru\n", '"type" does not look like the name of a class'),
        (seeds, "s.csv", "label,name\nland,Peru\n", 'If one of label holds the classes, call it "class"'),
        (seeds, "s.csv", "land,,city\nPeru,x,Oslo\n", 'column 2 has "x" but no heading'),
        (seeds, "s.txt", "Peru, Chad, Mali\n", "a name on each line"),
        (seeds, "s.txt", "Burma\tMyanmar\n", "several columns"),
        (seeds, "s.txt", "{\\rtf1\\ansi Peru}", "Save it as plain text"),
        (seeds, "s.xlsx", b"PK\3\4\xff", "damaged, or not a spreadsheet"),
        (texts, "t.txt", gzip.compress(b"Peru", mtime=0), "binary or compressed"),
        (texts, "t.txt.gz", gzip.compress(b"Peru\n" * 9000 + b"\xfa"), "line 9001: not UTF-8"),
        (texts, "t.json", "[1]", "record 1: expected a JSON object"),
        (texts, "t.nbib", "TI  - A title\n", 'line 1: an article starts with "PMID- "'),
        (texts, "t.xml", "<PubmedArticleSet><PubmedArticle>", "not valid XML"),
        (tokens, "t.conll", "1\t\tB-PER\n2\t\tO\n", "column 2 is empty"),
        (spans, "l.conll", "1\t\tB-PER\n2\t\tO\n", "column 2 is empty"),
    ],
)
def test_a_doubtful_file_is_refused_with_the_cause(read, name, content, message):
    with pytest.raises(InputError, match=f"^{name}.*{message}"):
        read(write(name, content))


def test_each_file_can_have_its_own_encoding():
    text = write("t.txt", "We went to Perú today. We went to Chad today. We went to Türkiye today.")
    write("seeds/land.txt", "Perú\nChad\n".encode("cp1252"))
    for encoding in ("seeds=cp1252", "cp1252, t.txt=utf-8"):
        assert [each.name for each in fstpattern.expand(text, "seeds", encoding=encoding)["land"].names] == ["Türkiye"]


@pytest.mark.parametrize(("read", "expected"), [(texts, ["Bo ran"]), (spans, [[("Bo", "PER")]])])
def test_a_binary_file_in_a_folder_is_skipped_whatever_its_name(read, expected):
    write("d/a.conll", "Bo B-PER\nran O\n")
    write("d/b.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    with pytest.warns(InputWarning, match=r"Skipped.*d/b.txt"):
        assert read("d") == expected
    write("d/b.txt", "Al ran".encode("utf-16"))
    with pytest.raises(InputError, match=r"d/b.txt.*--encoding .b.txt=utf-16"):
        read("d")


def test_tiny_files_are_indexed_as_large_ones_are(monkeypatch):
    for number, content in enumerate(["a\nb\n", "a\n \nb", "a\n\xa0", "\ufeffa", "a\r\nb", " a", "PMID- 1\nTI  - a"]):
        write(f"d/{number}.txt", content)
    fstpattern.index("d", "quick")
    monkeypatch.setattr("fstpattern.text.text_file._SMALL_BYTES", 0)
    fstpattern.index("d", "slow")
    assert files_of(Path("quick/shards")) == files_of(Path("slow/shards")) != {}


def test_columns_on_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(TAGGED.encode())))
    assert tokens("-") == [TOKENS[:3], TOKENS[3:]]


def test_a_table_of_tokens_gains_a_column_with_its_own_delimiter():
    add_column(write("in.csv", 'word;tag\nBo;B-PER\n";";O\n'), "out.conll", iter)
    assert Path("out.conll").read_text() == 'word;tag;predicted\nBo;B-PER;O\n";";O;O\n'


def test_labels_that_differ_by_a_slip_are_reported():
    with pytest.warns(InputWarning, match='"PER" and "per" are read as different labels'):
        spans(write("l.conll", "Bo B-PER\nand O\nAl B-per\n"))


def test_an_endless_line_is_refused(monkeypatch):
    monkeypatch.setattr("fstpattern.storage.decoding.MOST_LINE_CHARACTERS", 20)
    with pytest.raises(InputError, match="a line has over 20 characters"):
        texts(write("t.csv", "text\n" + "a" * 21))


@pytest.mark.parametrize(("source", "name"), [("nbib", "a.nbib"), ("nbib", "pubmed-set.txt"), ("xml", "a.xml")])
def test_a_pubmed_export_gives_titles_and_abstracts(source, name):
    write(f"d/{name}", ANY_FILE["from Windows"]((FIXTURES / f"pubmed/export.{source}").read_text("utf-8")))
    with warnings.catch_warnings(action="error"):
        first, second = read_passages("d", ReadOptions())
    assert (first.document, second.document) == ("101", "102")
    assert "the form of an export.\n\n" in first.text and "their IL-6 was measured." in first.text
    assert first.text.endswith("did as well (p < 0.05).")
    assert second.text == (
        "Pain in rats.\n\nRats were treated with morphine for two days. Others were treated with codeine for five."
    )
