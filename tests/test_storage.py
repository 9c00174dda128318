"""Runs and indexes on disk: edits, damage, and the user's own files."""

import json
import math
import stat
from dataclasses import replace

import pytest

import fstpattern
from fstpattern import InputError, InputWarning
from fstpattern.automata.arcs import list_arcs, paths_fst, unite
from fstpattern.automata.symbols import symbol_table
from fstpattern.storage.filenames import file_stems
from fstpattern.storage.manifest import INDEX, Manifest
from fstpattern.storage.tables import read_names_table, write_table
from tests.conftest import FIXTURES, NEWS, SEEDS, files_of, names_of

NEW_TEXT = ["Exports to Chad rose. The government of Kenya said so. Rain hit Nepal hard."]


def found(run):
    return [mention.name for mention in fstpattern.apply(run, NEW_TEXT)]


def edit(path, old, new):
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def test_a_run_loads_as_it_was_saved(run, saved, tmp_path):
    loaded = fstpattern.load(saved)
    for label, each in run.items():
        assert (loaded[label].names, loaded[label].patterns, loaded[label].seeds) == (
            each.names,
            each.patterns,
            each.seeds,
        )
    loaded.save(tmp_path / "again")
    assert files_of(tmp_path / "again") == files_of(saved)


def test_format_version_1_opens_whole():
    run = fstpattern.load(FIXTURES / "format-1/run")
    index = fstpattern.Index.open(FIXTURES / "format-1/index")
    assert fstpattern.explain(run, "New Zealand")[0].name.examples[0].text == "New Zealand"
    assert list_arcs(run["country"].automata["government"].fst).symbols == {"government", "of", "<ENT>", "said"}
    assert [mention.start for mention in fstpattern.apply(run, index)] == [
        mention.start for mention in fstpattern.apply(run, NEWS)
    ]


def sentences_of(index):
    shards = map(index.shard, range(index.shards))
    return [" ".join(shard.words[token] for token in shard.tokens) for shard in shards]


def test_an_index_of_format_1_has_todays_tokens_and_is_left_as_it_is(tmp_path):
    text = ["She writes C++ and C# at work.", "He writes PL/I at home.", "Am 3. Oktober fuhr er nach Ger-\nmany."]
    fresh = fstpattern.index([*text, ["given", "C", "+", "+", "."]], tmp_path / "fresh")
    before = files_of(folder := FIXTURES / "format-1/index-of-signs")
    assert b"C++" not in before["shards/000000/words.txt"]
    for index in (fstpattern.Index.open(folder), fstpattern.index(folder, tmp_path / "new")):
        assert sentences_of(index) == sentences_of(fresh)
        assert (index.documents, index.sentences, index.tokens) == (fresh.documents, fresh.sentences, fresh.tokens)
        assert fstpattern.expand(index, {"language": ["C++", "C#"]})["language"].seeds[0].count == 1
    assert files_of(folder) == before and not fstpattern.Index.open(tmp_path / "new").is_outdated


def test_an_index_of_format_1_passes_on_no_absolute_path(tmp_path):
    old = fstpattern.index({f"/home/ada/{name}:1": "Peru won." for name in ("a.txt", "b/c.txt")}, tmp_path / "old")
    manifest = Manifest.read(old.path, INDEX)
    replace(manifest, format=replace(INDEX, version=1)).write()
    assert fstpattern.index(old.path, tmp_path / "new").shard(0).documents == ["a.txt:1", "b/c.txt:1"]


def test_format_version_2_opens_whole():
    run = fstpattern.load(FIXTURES / "format-2/run")
    found = [fstpattern.apply(run, text) for text in (FIXTURES / "format-2/index", NEWS)]
    assert [each[1:] for each in found[0]] == [each[1:] for each in found[1]] != []
    (explanation,) = fstpattern.explain(run, "New Zealand")
    assert (explanation.name.examples[0].text, len(explanation.name.grounds.nearest_seeds)) == ("New Zealand", 3)
    assert (run["country"].rejected, run["country"].boundaries.longest) == ({"Korea"}, 8)
    assert [mention.name for mention in fstpattern.apply(run, ["The government of Chad said no."])] == ["Chad"]
    with pytest.raises(fstpattern.NotListed, match="does not have the word"):
        fstpattern.explain(run, "Chad")


def test_a_deleted_name_is_no_longer_found(saved, tmp_path):
    edit(saved / "lists/country.tsv", "Kenya\t", "Atlantis\t")
    fstpattern.load(saved).save(tmp_path / "copy")
    assert names_of(fstpattern.load(saved)["country"])[:2] == ["Atlantis", "New Zealand"]
    assert found(saved) == found(tmp_path / "copy") == ["Chad"]


def test_rows_of_the_pattern_table_can_be_deleted_and_added(saved):
    assert found(saved) == ["Chad", "Kenya"]
    edit(saved / "patterns/country.tsv", "Exports to <ENT> rose\t", "hit <ENT> hard\t")
    assert found(saved) == ["Kenya", "Nepal"]
    edit(saved / "patterns/country.tsv", "hit <ENT> hard", "hit hard")
    with pytest.raises(InputError, match=r"country.tsv, line 4: a pattern is words and one <ENT>"):
        found(saved)


def test_paths_of_the_fst_can_be_cut_and_added(run, saved, tmp_path):
    kept = run["country"].automata["government"].pruned
    symbols = symbol_table({*kept.symbols, "hit", "hard"})
    paths = [(("government", "of", "<ENT>", "said"), 0.0), (("hit", "<ENT>", "hard"), 1.0)]
    unite([paths_fst(paths, symbols)], symbols).write(saved / "automata/country.fst")
    fstpattern.load(saved).save(tmp_path / "copy")
    assert found(saved) == found(tmp_path / "copy") == ["Kenya", "Nepal"]
    assert [mention.score for mention in fstpattern.apply(saved, NEW_TEXT)] == pytest.approx([3, math.exp(-1)])
    assert list(fstpattern.load(saved)["country"].automata) == ["edited"]


@pytest.mark.parametrize("name", ["run.json", "learned/city.json", "learned/names.grammar", "automata/city.fst"])
def test_a_damaged_run_is_refused(saved, name):
    (saved / name).write_bytes((saved / name).read_bytes()[:-9])
    with pytest.raises(InputError, match=f"{name}: damaged"):
        fstpattern.load(saved)


def test_every_damaged_file_of_an_index_is_noticed(tmp_path):
    index = fstpattern.index(NEWS, tmp_path / "index").path
    for name, content in files_of(index).items():
        if name == "sources.json":  # Only a later `index` reads it.
            continue
        middle = len(content) // 2
        (index / name).write_bytes(content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :])
        with pytest.raises(InputError, match=f"{name}: damaged"):
            fstpattern.expand(index, SEEDS)
        (index / name).write_bytes(content)


def test_a_newer_format_says_so(saved):
    (saved / "run.json").write_text(json.dumps({"version": 99}))
    with pytest.raises(InputError, match="newer fstpattern"):
        fstpattern.load(saved)


def test_saving_again_keeps_added_and_edited_files_and_drops_only_its_own(saved):
    (saved / "lists/notes.txt").write_text("mine")
    edit(saved / "lists/country.tsv", "Kenya", "Atlantis")
    saved.chmod(0o700)
    with pytest.warns(InputWarning, match="edited-1: lists/country.tsv"):
        fstpattern.expand(NEWS, SEEDS / "country.txt").save(saved)
    assert sorted(path.name for path in (saved / "lists").iterdir()) == ["country.tsv", "notes.txt"]
    assert "Atlantis" in (saved / "edited-1/lists/country.tsv").read_text("utf-8")
    assert stat.S_IMODE(saved.stat().st_mode) == 0o700
    assert [path.name for path in saved.parent.iterdir()] == ["run"]


def test_saving_again_leaves_what_a_link_points_to_alone(run, saved, tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/thesis.txt").write_text("mine")
    (saved / "link").symlink_to(tmp_path / "outside")
    run.save(saved)
    assert (saved / "link").is_symlink() and files_of(tmp_path / "outside") == {"thesis.txt": b"mine"}


def test_someone_elses_folder_is_left_alone(run, tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    with pytest.raises(InputError, match="not empty"):
        run.save(tmp_path)
    assert files_of(tmp_path) == {"thesis.txt": b"mine"}


def test_a_failure_part_way_leaves_the_earlier_index_whole(tmp_path, small_shards):
    before = files_of(fstpattern.index(NEWS, tmp_path / "index").path)
    with pytest.raises(InputError, match="Document 500"):
        fstpattern.index([*["Some text."] * 500, object()], tmp_path / "index")
    assert files_of(tmp_path) == {f"index/{name}": content for name, content in before.items()}


@pytest.mark.parametrize("label", ["../up", "a/b", "città e paese", ".", "=1+1", "x" * 400])
def test_any_class_name_stays_inside_the_run(tmp_path, label):
    fstpattern.expand(NEWS, {label: ["France", "Japan"]}).save(tmp_path / "run")
    assert len(list((tmp_path / "run/lists").iterdir())) == len(list(tmp_path.iterdir())) == 1
    assert "Kenya" in names_of(fstpattern.load(tmp_path / "run")[label])


def test_file_names_differ_in_more_than_case():
    assert list(file_stems(["In", "in", "in~2"]).values()) == ["In", "in~2", "in%7E2"]


def test_a_cell_never_becomes_a_formula_and_reads_back_as_it_was(tmp_path):
    cells = ["=SUM(A1)", "+1", "- based <ENT>", "@x", "'=x", "# 1", "#x", "'s <ENT>", '" <ENT> "']
    with (tmp_path / "t.tsv").open("w") as file:
        write_table(file, ["cell", "number"], [(cell, -1) for cell in cells])
    assert not any(line[0] in "=+-@" for line in (tmp_path / "t.tsv").read_text().splitlines())
    rows = read_names_table((tmp_path / "t.tsv").read_text().splitlines(True), "t.tsv", ["cell", "number"])
    assert [row for _, row in rows] == [{"cell": cell, "number": "-1"} for cell in cells]
