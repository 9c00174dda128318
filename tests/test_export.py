import math
import os
import random
import shutil
import subprocess

import pynini
import pytest
import pywrapfst
from hypothesis import given
from hypothesis import strategies as st

import fstpattern
from fstpattern import InputError
from fstpattern.automata.arcs import Arc, Listing, build_fst, list_arcs
from fstpattern.automata.export import write_att, write_symbols
from fstpattern.automata.induction import induce
from fstpattern.automata.symbols import EPSILON, SLOT, symbol_table
from fstpattern.text.words import to_word
from tests.conftest import turned
from tests.strategies import contexts

AWKWARD = ["<eps>", "<ENT>", "<s>", '"', "'", "\\", "\\x20", "a b", "\t.", "\0", "#", "[", "0", "é", "../x", "😀"]

needs_openfst = pytest.mark.skipif(
    not shutil.which("fstinfo") and not os.environ.get("CI"), reason="needs OpenFst's tools (Debian: libfst-tools)"
)


def tool(*words, **options):
    return subprocess.run(words, check=True, capture_output=True, **options).stdout


@given(st.lists(st.sampled_from(AWKWARD) | st.text(), min_size=1, max_size=5), st.booleans(), st.data())
def test_att_text_round_trips_without_loss(tmp_path_factory, tokens, is_right, data):
    words, folder = [to_word(token) for token in tokens], tmp_path_factory.mktemp("att")
    fst = induce(data.draw(contexts(words)), symbol_table(words))
    fst = turned(fst) if is_right else fst
    write_att(fst, folder / "a.att")
    write_symbols(fst.input_symbols(), folder / "symbols.txt")
    symbols = pynini.SymbolTable.read_text(folder / "symbols.txt")
    compiler = pywrapfst.Compiler(
        isymbols=symbols, osymbols=symbols, keep_isymbols=True, keep_osymbols=True, keep_state_numbering=True
    )
    compiler.write((folder / "a.att").read_bytes().decode())
    assert list_arcs(compiler.compile()) == list_arcs(fst)


@pytest.fixture(scope="module")
def awkward_text():
    return [[token, name, token] for token in AWKWARD for name in ("Peru", "Chad", "Kenya")]


@pytest.fixture(scope="module")
def exported(awkward_text, tmp_path_factory):
    folder = tmp_path_factory.mktemp("export") / "out"
    run = fstpattern.expand(awkward_text, {"c": ["Peru", "Chad"]})
    paths = {format: fstpattern.export(run, folder, format=format) for format in ("fst", "att", "far", "brackets")}
    return run, folder, paths


def test_awkward_words_survive_a_saved_run(exported, awkward_text, tmp_path):
    exported[0].save(tmp_path / "run")
    assert len(fstpattern.apply(tmp_path / "run", awkward_text)) == len(awkward_text)


def test_a_far_holds_every_automaton(exported):
    run, _, paths = exported
    stored = {key: list_arcs(fst) for key, fst in pynini.Far(paths["far"][0])}
    assert stored == {trigger: list_arcs(automaton.fst) for trigger, automaton in run["c"].automata.items()}
    assert len(stored) == len(paths["fst"]) == len(paths["att"]) == len(AWKWARD)


def test_exports_of_all_classes_union_and_compose_in_plain_pynini(run, tmp_path):
    fsts = [pynini.Fst.read(path) for path in fstpattern.export(run, tmp_path / "out")]
    assert all(fst.arc_type() == "standard" and pynini.equal(fst, pynini.arcsort(fst)) for fst in fsts)
    union = pynini.union(*fsts)
    for pattern, accepted in (
        ("mayor of <ENT> opened", True),
        ("dose of <ENT> was", True),
        ("dose of <ENT> said", False),
    ):
        sentence = pynini.accep(pattern, token_type=union.input_symbols())
        assert bool(pynini.compose(sentence, union).num_states()) == accepted


@needs_openfst
def test_openfst_tools_accept_the_exports(exported):
    _, folder, paths = exported
    tables = [f"--{side}symbols={folder / 'symbols.txt'}" for side in "io"]
    for binary, text in zip(paths["fst"], paths["att"], strict=True):
        compiled = tool("fstcompile", *tables, "--keep_state_numbering", text)
        assert tool("fstprint", *tables, input=compiled) == tool("fstprint", binary)
    for path in (paths["fst"][0], paths["brackets"][0]):
        assert ["input", "label", "sorted", "y"] in [
            line.split() for line in tool("fstinfo", path, text=True).splitlines()
        ]
    assert f" {len(AWKWARD)}\n" in tool("farinfo", paths["far"][0], text=True)


@needs_openfst
def test_print_edit_compile_apply(run, tmp_path):
    fstpattern.export(run, tmp_path / "out")
    text = tool("fstprint", tmp_path / "out/country/government.fst").replace(b"government", b"king")
    with (tmp_path / "out/symbols.txt").open("a") as symbols:
        symbols.write("king\t9999\n")
    compile = ["fstcompile", *(f"--{side}symbols={tmp_path / 'out/symbols.txt'}" for side in "io")]
    (tmp_path / "realm.fst").write_bytes(tool(*compile, "--keep_isymbols", "--keep_osymbols", input=text))
    (mention,) = fstpattern.apply(tmp_path / "realm.fst", ["The king of Tonga said what the government of Fiji said."])
    assert mention[3:] == ("Tonga", "Tonga", "realm", 1.0, "king of <ENT> said")
    (tmp_path / "realm.fst").write_bytes(tool(*compile, input=text))
    with pytest.raises(InputError, match="--keep_isymbols"):
        fstpattern.apply(tmp_path / "realm.fst", ["text"])


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([(0, 1, "a")], "exactly once"),
        ([(0, 1, SLOT), (1, 1, SLOT)], "exactly once"),
        ([(0, 1, SLOT), (0, 1, "a")], "exactly once"),
        ([(0, 1, SLOT), (0, 0, EPSILON)], "cycle of epsilons"),
    ],
)
def test_an_automaton_that_cannot_be_scanned_is_refused(steps, message):
    arcs = [Arc(source, target, symbol, symbol, -1.0) for source, target, symbol in steps]
    with pytest.raises(InputError, match=message):
        fstpattern.apply(build_fst(Listing(0, arcs, [math.inf, 0.0]), symbol_table("a")), ["text"])


def test_a_corrupted_fst_gives_mentions_or_a_clear_error_and_never_a_crash(run, tmp_path):
    whole, generator, refused = run["drug"].fst.write_to_string(), random.Random(0), 0
    for _ in range(30):
        damaged = bytearray(whole)
        for _ in range(3):
            damaged[generator.randrange(len(whole))] = generator.randrange(256)
        (tmp_path / "a.fst").write_bytes(damaged)
        try:
            fstpattern.apply(tmp_path / "a.fst", ["A dose of heparin was given."])
        except InputError:
            refused += 1
    assert refused > 10
