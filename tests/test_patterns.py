import json
import re
import shutil
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

import fstpattern
from fstpattern import InputError
from fstpattern.automata.built_in import built_in_files
from fstpattern.automata.pattern_files import load_patterns
from fstpattern.automata.scanner import Scanner
from fstpattern.cli.commands import app
from fstpattern.text.documents import token_passages
from fstpattern.text.tokenized import tokenize
from tests.conftest import CAPITALISED, TRAVEL_SEEDS, files_of, names_of, travel_text


def write(folder, source, **lists):
    folder.mkdir(exist_ok=True)
    for name, entries in lists.items():
        (folder / f"{name}.txt").write_text("\n".join(entries), "utf-8")
    (folder / "found.patterns").write_text(source, "utf-8")
    return folder / "found.patterns"


def found(patterns, *text, **options):
    return [mention.name for mention in fstpattern.apply(patterns, list(text), **options)]


# Each word is one letter, so a sentence is a string. An expression is its notation and the same for `re`.
def expressions(leaves):
    def combine(parts):
        pairs = st.tuples(parts, parts)
        return st.one_of(
            pairs.map(lambda pair: (f"{pair[0][0]} {pair[1][0]}", pair[0][1] + pair[1][1])),
            pairs.map(lambda pair: (f"({pair[0][0]} | {pair[1][0]})", f"(?:{pair[0][1]}|{pair[1][1]})")),
            st.tuples(parts, st.sampled_from("??*+")).map(lambda x: (f"({x[0][0]}){x[1]}", f"(?:{x[0][1]}){x[1]}")),
        )

    return st.recursive(st.sampled_from(leaves), combine, max_leaves=4) | st.just(("", ""))


SIDES = expressions([("a", "a"), ("b", "b"), ('"("', r"\("), ("@list", "{list}"), ("@inline", "(?:c|b{list})")])
LINES = st.lists(st.tuples(SIDES, SIDES, st.sampled_from([0.3, 1, 250])), min_size=1, max_size=3)
ENTRIES = st.lists(st.text("abc", min_size=1, max_size=3), min_size=1, max_size=4)
SENTENCES = st.lists(st.text("aabbcNNA(", min_size=1, max_size=8), min_size=4, max_size=8)


def matches_by_re(lines, entries, sentence):
    """N is the only word of a name. A is none in English, but is "a" where it opens the sentence."""
    sentence = re.sub(r"^(\(*)A", r"\1a", sentence)
    best = {}
    for (_, left), (_, right), weight in lines:
        left, right = (side.format(list=f"(?:{'|'.join(entries)})") for side in (left, right))
        for run in re.finditer("N+", sentence):
            starts = [at for at in range(run.start() + 1) if re.fullmatch(left, sentence[at : run.start()])]
            ends = [at for at in range(run.end(), len(sentence) + 1) if re.fullmatch(right, sentence[run.end() : at])]
            for key in ((start, *run.span(), end) for start in starts for end in ends):
                best[key] = max(weight, best.get(key, 0))
    return best


@settings(max_examples=200)
@given(LINES, ENTRIES, SENTENCES)
def test_a_file_matches_what_regular_expressions_match(tmp_path, lines, entries, sentences):
    source = "".join(f"{left} <ENT> {right} weight={weight}\n" for (left, _), (right, _), weight in lines)
    file = write(tmp_path, f"@list = some.txt\n@inline = c | b @list\n{source}", some=map(" ".join, entries))
    sentences = [*sentences, f"{entries[0]}N{entries[-1]}", f"A{entries[-1][1:]}NNab"]
    expected, offset = {}, 1
    for sentence in sentences:
        for match, weight in matches_by_re(lines, entries, sentence).items():
            expected[tuple(offset + at for at in match)] = weight
        offset += len(sentence) + 2
    scanner = Scanner(load_patterns(file).acceptor("any"), CAPITALISED)
    matches = scanner.scan(tokenize(list(token_passages(0, list(map(list, sentences))))))
    bounds = zip(*(column.tolist() for column in matches[:4]), strict=True)
    assert dict(zip(bounds, scanner.probabilities(matches.weight).tolist(), strict=True)) == expected


@pytest.mark.parametrize(
    ("line", "text", "names"),
    [
        ("Today's pick is <ENT>, again", "Today’s pick is Acme, again.", ["Acme"]),
        ("Today’s pick is <ENT>", "Today's pick is Acme", ["Acme"]),
        ("rivals <ENT> Inc.", "Its rivals Acme Inc. and Zed Ltd. fell.", ["Acme"]),
        ("called “<ENT>” by", 'It is called "Acme" by all, and called Zed by none.', ["Acme"]),
        ("John F. <ENT>", "They met John F. Kennedy there.", ["Kennedy"]),
        ("<ENT> sells vitamin C.", "Acme sells vitamin C. The rest do not.", ["Acme"]),
        ("<ENT>-based firm", "an Oslo-based firm", ["Oslo"]),
        ("<ENT> - based firm", "an Oslo-based firm", ["Oslo"]),
        ("de l'<ENT>", "le nord de l’Allemagne", ["Allemagne"]),
        ("AT&T and <ENT>", "AT&amp;T and Acme", ["Acme"]),
        ("venture with <ENT> (", "a venture with Acme (of Ohio) and a venture with Zed.", ["Acme"]),
        ("venture (with | of) <ENT> (", "a venture with Acme (of Ohio) and a venture with Zed.", ["Acme"]),
        ("( <ENT> )", "Zed (Acme) fell.", ["Acme"]),
        (r"\(<ENT>\)", "Zed (Acme) fell.", ["Acme"]),
        ('<ENT> ("|" | "?" | "#")', "Acme | and Zed # and Kay, or Bo?", ["Acme", "Zed", "Bo"]),
        ("(who | what) is <ENT> ?", "Who is Acme? It is what is Zed.", ["Acme"]),
        ("at (a big)? <ENT> plant  # a comment", "at a big Acme plant, at Zed plant, at a Kay plant", ["Acme", "Zed"]),
        ("<s> <ENT> won", "Acme won, and Zed won.", ["Acme"]),
        ('""" <ENT> said"\t3\t3\t0\t6', '"No," Acme said, and Zed said.', ["Acme"]),
        ("firms like <ENT>", 'Firms like Acme fell. "Firms like Zed too." Its Firms like Kay.', ["Acme", "Zed"]),
        ("Actor <ENT>", "the actor Jo Lee", []),
        ("<ENT> said", "The Bank of New Mexico said so.", ["Bank of New Mexico"]),
        ("visited <ENT>", "She visited the Isle of Man of the north.", ["Isle of Man"]),
    ],
)
def test_a_line_matches_the_text_that_it_looks_like(tmp_path, line, text, names):
    assert found(write(tmp_path, line), text) == names


def test_headings_and_weights_give_the_class_and_score(tmp_path):
    file = write(tmp_path, "in <ENT>\n[city]\nmayor of <ENT> weight=0.8\n[US state]\nof <ENT> , USA  weight = 3")
    mentions = fstpattern.apply(file, ["in Peru, the mayor of Lima met the mayor of Ohio, USA"])
    assert [(each.name, each.label, each.score, each.pattern) for each in mentions] == [
        ("Peru", "found", 1, "in <ENT>"),
        ("Lima", "city", 0.8, "mayor of <ENT>"),
        ("Ohio", "US state", 3, "of <ENT> , USA"),
    ]


def test_the_grammar_fills_the_slot(tmp_path):
    file = write(tmp_path, "dose of <ENT>")
    assert found(file, "a dose of aspirin, a dose of Acme", grammar="english:word") == ["aspirin"]


def test_a_list_is_read_as_seeds_are_or_from_a_runs_table(saved):
    source = "@a = towns.txt\n@b = lists/country.tsv\n(@a | @b) , <ENT>"
    file = write(saved, source, towns=["# Towns", "St. Louis", '"Paris, Texas"', "the Hague;"])
    text = ["in St. Louis, Al", "in Paris, Texas, Bo", "The Hague, Cy", "in Louis, Di", "in Kenya, Ed"]
    assert found(file, *text) == ["Al", "Bo", "Cy", "Ed"]


def test_a_name_with_marks_of_the_notation_needs_quotes(tmp_path):
    for line, name in (("C++ expert <ENT>", r"C\+\+"), ("<ENT> joined #OroToo", "#OroToo")):
        with pytest.raises(InputError, match=f"line 1: to match {name}, put it in quotes"):
            found(write(tmp_path, line), "a")
    file = write(tmp_path, '"C++" expert <ENT> joined "#OroToo"  # new')
    assert found(file, "a C++ expert Bo joined #OroToo", "a C expert Al joined #OroToo") == ["Bo"]


def test_a_file_from_windows_reads_as_a_clean_one(tmp_path):
    file = tmp_path / "messy.patterns"
    file.write_bytes("\ufeff [ firm ] \r\n\r\n@job=jobs.txt \r\n\t@job\u00a0 at  <ENT>\t\r\n".encode())
    (tmp_path / "jobs.txt").write_bytes("\ufeffchief  analyst \r\n\r\n".encode())
    (mention,) = fstpattern.apply(file, ["a chief analyst at Acme"])
    assert (mention.label, mention.pattern) == ("firm", "chief analyst at <ENT>")


def test_the_scanners_tables_do_not_grow_with_a_list(tmp_path):
    def arcs(size):
        entries = [f"w{number} x{number % 97} y{number}"[: 4 + number % 12] for number in range(size)]
        file = write(tmp_path, "@w = some.txt\n" + "".join(f"@w p{n} <ENT> @w\n" for n in range(30)), some=entries)
        fst = load_patterns(file).acceptor("any").word_by_word()
        return sum(map(fst.num_arcs, fst.states()))

    assert arcs(100) == arcs(5000)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("# note\nanalyst at", "line 2: the pattern has no <ENT>"),
        ("at | with <ENT>", "line 1: a match could have no <ENT>"),
        ("who is <ENT>?", "could have no <ENT>"),
        ("<ENT> and <ENT>", "<ENT> twice"),
        ("(<ENT> ,)+", "<ENT> twice"),
        ("<person> of <ENT>", "<person> is unknown"),
        ("@town = Oslo\n@twon <ENT>", "line 2: the word class @twon is unknown.*@town"),
        ("@a = x\n@a = y", "line 2: @a is already defined"),
        ("@a = at <ENT>", "cannot hold <ENT>"),
        ("@a =", "ends too early"),
        ("@a = absent.txt", "line 1: the list .*absent.txt does not exist"),
        ("@a = empty.txt", "empty.txt: the list is empty"),
        ("@a = prose.txt", "over 50 tokens"),
        ("@a = found.patterns", "must end in one of .txt"),
        ("(at | with <ENT>", r'a "\(" is not closed'),
        ("at) <ENT>", "closes nothing"),
        ("(at | ) <ENT>", "a word is missing"),
        ("firm (<ENT>)", "only group"),
        ("at [the] <ENT>", "optional part"),
        ("at <ENT> weight=0", "a weight is a number"),
        ("at <ENT> weight=0,5", 'not "0,5"'),
        ("[city]\n# nothing", "holds no patterns"),
        ("(" * 999 + "a <ENT>", "nest more than 50"),
        ("a " * 3000 + "<ENT>", "over 2,000 words"),
        ("@a0 = a b\n" + "".join(f"@a{n + 1} = @a{n} @a{n}\n" for n in range(60)), "line 11: over 2,000 words"),
        ("(a | b)* a" + " (a | b)" * 40 + " <ENT>", "over 5,000 states"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_is_reported_with_its_line(tmp_path, source, message):
    with pytest.raises(InputError, match=message):
        load_patterns(write(tmp_path, source, empty=[], prose=["word " * 51]))


def test_a_file_with_too_many_arcs_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("fstpattern.automata.pattern_files.MOST_ARCS", 5)
    with pytest.raises(InputError, match="line 3: the file needs over 5 arcs"):
        load_patterns(write(tmp_path, "a <ENT>\nb <ENT>\nc <ENT>"))


EXAMPLES = {
    "watch-brands": (
        "He stole a Patek Philippe watch. Fake Omega watches and Cartier and Piaget watches sell. Gold Street is shut.",
        ["Patek Philippe", "Omega", "Piaget"],
    ),
    "organisations": (
        "So says an analyst at Bank of Norway. Companies such as Acme, in a joint venture with Zed Corp (of Ohio), "
        "fear rivals Kay Inc. most. He missed Friday night’s game against the Red Sox. She met Jo Lee.",
        ["Bank of Norway", "Acme", "Zed Corp", "Kay", "Red Sox"],
    ),
    "people": (
        "She beat her compatriot Ana Ruiz in Rome. Actor Tom Berg is with Rep. Jo Lee, in a film starring Li Na.",
        ["Ana Ruiz", "Tom Berg", "Jo Lee", "Li Na"],
    ),
    "employers": (
        "Chief economist at Acme since May, she joined Zed as head of research. Kay's new editor-in-chief is at Oslo.",
        ["Acme", "Zed", "Kay"],
    ),
}


@pytest.mark.parametrize(
    "name", [name for name in built_in_files(".patterns") if not load_patterns(name).has_two_slots]
)
def test_a_built_in_example_finds_its_names(name, tmp_path, monkeypatch):
    text, names = EXAMPLES[name]
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).mkdir()
    assert [(each.name, each.label) for each in fstpattern.apply(name, [text])] == [(each, name) for each in names]


def test_a_runs_table_works_as_a_pattern_file(tmp_path):
    text = [*travel_text(1), *(f'Is it ({name})? "{name}" - yes, {name}-led * 2' for name in ("Peru", "Chad", "Mali"))]
    fstpattern.expand(text, {"country": ["Peru", "Chad"]}, method="paper").save(tmp_path / "run")
    assert fstpattern.apply(tmp_path / "run/patterns/country.tsv", text) == fstpattern.apply(tmp_path / "run", text)


TEXT = [
    *(f"Exports to {name} rose." for name in ("Peru", "Chad", "Mali")),
    "The king of Tonga spoke.",
    "The prime minister of New Peru spoke.",
    "The mayor of Oslo left.",
    "The mayor of Rome left.",
]
SEEDS = {"country": ["Peru", "Chad"], "city": ["Oslo"]}
RULERS = "@ruler = rulers.txt\n[country]\n@ruler of <ENT> weight=2.5\n<ENT> spoke"


@pytest.fixture
def ruled(tmp_path):
    file = write(tmp_path / "source", RULERS, rulers=["king", "prime minister", "grand duke"])
    run = fstpattern.expand(TEXT, SEEDS, method="paper", patterns=file)
    run.save(tmp_path / "run")
    shutil.rmtree(file.parent)
    return run


def test_written_patterns_rank_names_though_they_extract_no_seed(ruled, tmp_path):
    assert "Tonga" not in names_of(fstpattern.expand(TEXT, SEEDS, method="paper")["country"])
    assert [(each.name, each.score) for each in ruled["country"].names] == [
        ("New Peru", 3.5),
        ("Tonga", 3.5),
        ("Mali", 1),
    ]
    assert names_of(ruled["city"]) == ["Rome"]
    (explanation,) = fstpattern.explain(tmp_path / "run", "Tonga")
    assert explanation.name.patterns == {"king of <ENT>": 1, "<ENT> spoke": 1}
    table = (tmp_path / "run/patterns/country.tsv").read_text().splitlines()
    assert {"king of <ENT>\t2.5\t0\t0\t1\t2.5\t", "<ENT> spoke\t1\t0\t0\t2\t1\t"} <= set(table)


def test_a_saved_run_keeps_its_written_patterns_whole(ruled, tmp_path):
    (mention,) = fstpattern.apply(tmp_path / "run", ["Grand duke of Baden"])
    assert (mention.name, mention.label, mention.score) == ("Baden", "country", 2.5)
    fstpattern.load(tmp_path / "run").save(tmp_path / "copy")
    assert files_of(tmp_path / "copy") == files_of(tmp_path / "run")


def test_a_written_path_that_is_deleted_from_the_table_no_longer_matches(ruled, tmp_path):
    table = tmp_path / "run/patterns/country.tsv"
    table.write_text(re.sub(r"(?m)^king.*\n", "", table.read_text()))
    assert found(tmp_path / "run", "a king of Fiji", "a prime minister of Niue") == ["Niue"]


def test_patterns_under_no_heading_go_to_the_class_whose_seeds_they_extract(tmp_path):
    file = write(tmp_path, "to <ENT>\nmayor of <ENT>")
    run = fstpattern.expand([*TEXT, "Go to Fiji", "a mayor of Bonn"], SEEDS, method="paper", patterns=file)
    assert (set(names_of(run["country"])), set(names_of(run["city"]))) == ({"Mali", "Fiji"}, {"Rome", "Bonn"})


@pytest.mark.parametrize("seed", range(3))
def test_apply_gives_the_mentions_that_the_lists_count(seed, tmp_path, small_shards):
    source = "@c = c.txt\n<ENT> and\nexports to <ENT> rose\n[city]\n@c , <ENT> weight=9\nin <ENT> .?"
    file, text = write(tmp_path, source, c=["Rome", "New York", "São Paulo"]), travel_text(seed)
    run = fstpattern.expand(text, TRAVEL_SEEDS, method="paper", patterns=file)
    run.save(tmp_path / "run")
    counts = Counter((each.label, each.name) for each in fstpattern.apply(tmp_path / "run", text))
    names = {(label, name.name): name.count for label, each in run.items() for name in each.names}
    assert names and names == {key: counts[key] for key in names}


def test_a_heading_must_be_a_class_of_the_seeds(tmp_path):
    with pytest.raises(InputError, match=r'line 2: the class "town" has no seeds.*city, country'):
        fstpattern.expand(TEXT, SEEDS, method="paper", patterns=write(tmp_path, "\n[town]\nin <ENT>"))


def test_the_commands_take_a_pattern_file(tmp_path, monkeypatch):
    def command(line):
        result = CliRunner().invoke(app, line.split())
        assert result.exit_code == 0, result.exception
        return result.stdout

    monkeypatch.chdir(tmp_path)
    write(tmp_path, RULERS, rulers=["king"], text=TEXT, country=SEEDS["country"])
    command("apply found.patterns text.txt -o mentions.jsonl")
    assert json.loads((tmp_path / "mentions.jsonl").read_text().splitlines()[0])["name"] == "Tonga"
    command("expand text.txt --seeds country.txt --method paper --patterns found.patterns -o run")
    assert "king of <ENT>" in command("explain run Tonga")
    command("draw found.patterns --class country -o picture.dot")
    assert "<@ruler>" in (tmp_path / "picture.dot").read_text()
