"""Each file of each stored folder, damaged by accident, and changed by someone who mends the checksums too."""

import io
import json
import math
import pickle
import re
import shutil
import zlib
from pathlib import Path

import numpy as np
import pytest

import fstpattern
from fstpattern import InputError, RelationModel, Tagger
from tests.conftest import FIXTURES, NEWS, SEEDS
from tests.mutations import draws, mutated_bytes, mutated_file, refused_or_accepted

STAFF = FIXTURES / "relations/staff.txt"
TEXT = [STAFF.read_text("utf-8"), "Exports to Kenya rose. The government of Côte d'Ivoire said no."]
LISTS = {"person": ["Ada Marsh", "Greta Holm"], "company": ["Norvik Steel", "Lumen Paper"], "city": ["Riga"]}
MANIFESTS = ("run.json", "index.json", "tagger-model.json", "relation-model.json", "graph-files.json")
USERS_OWN = re.compile(r"(lists|patterns)/.*\.tsv|.*\.fst|documents.jsonl")


def mentions_of(patterns):
    mentions = fstpattern.apply(patterns, TEXT, jobs=1)
    assert all(each.text == TEXT[each.document][each.start : each.end] for each in mentions)
    assert all(math.isfinite(each.score) for each in mentions)
    return mentions


def show(lists, scratch):
    fstpattern.export(lists, scratch / "export", format="att")
    fstpattern.export(lists, scratch / "export", format="far")
    fstpattern.draw(lists, scratch / "picture.dot", show_pruned=False)
    return [(own._repr_html_(), own.fst.num_states()) for own in lists.values()]


def use_run(folder, scratch):
    run = fstpattern.load(folder)
    run.save(scratch / "copy")
    brackets = [run.bracketer(label).bracket("Exports to Kenya rose") for label in run]
    return mentions_of(run), brackets, show(run, scratch), fstpattern.explain(run, "Kenya")[0].name


def use_fst(folder, scratch):
    fstpattern.draw(folder / "country.fst", scratch / "picture.dot")
    return mentions_of(folder / "country.fst")


def use_index(folder, scratch):
    run = fstpattern.expand(folder, SEEDS, method="paper", jobs=1)
    return fstpattern.apply(run, folder, jobs=1), [own.names for own in run.values()]


def use_tagger(folder, scratch):
    tagger = Tagger.load(folder)
    tagger.tag(TEXT, scratch / "tagged.jsonl", jobs=1)
    spans = list(tagger(TEXT[0]))
    assert all(0 <= span.confidence <= 1 for span in spans)
    return spans, tagger.explain("Ada Marsh lives in Riga.")


def use_relations(folder, scratch):
    model = RelationModel.load(folder)
    model.save(scratch / "copy")
    documents = list(model.annotate(FIXTURES / "labelled/spert.json"))
    assert all(0 <= span.confidence <= 1 for document in documents for span in document.spans)
    edges = fstpattern.extract(TEXT, relations=model, lists=LISTS, jobs=1).edges
    if not model.pair_lists:
        return documents, edges
    return documents, edges, show(model.pair_lists, scratch), len(fstpattern.explain_pairs(folder, "Ada Marsh"))


def use_graph(folder, scratch):
    graph = fstpattern.Graph.of(folder / "documents.jsonl")
    graph.save(folder)
    return graph.edges


def make_written_run(folder):
    (patterns := folder.with_name("own.patterns")).write_text("@seat = seats.txt\n@seat of the? <ENT>")
    folder.with_name("seats.txt").write_text("government\nhigh court\n")
    fstpattern.expand(NEWS, SEEDS / "country.txt", method="paper", patterns=patterns, jobs=1).save(folder)


def make_graph(folder):
    fstpattern.extract(STAFF, relations=FIXTURES / "format-1/relations/default", lists=LISTS, output=folder, jobs=1)


FOLDERS = {
    "run": (FIXTURES / "format-2/run", use_run, 40),
    "written run": (make_written_run, use_run, 30),
    "fst": (FIXTURES / "format-2/run/automata", use_fst, 5),
    "index": (FIXTURES / "format-2/index", use_index, 50),
    "older index": (FIXTURES / "format-1/index", use_index, 15),
    "tagger": (FIXTURES / "format-1/tagger", use_tagger, 100),
    "default": (FIXTURES / "format-1/relations/default", use_relations, 40),
    "joint": (FIXTURES / "format-1/relations/joint", use_relations, 20),
    "bootstrapped": (FIXTURES / "format-1/relations/bootstrapped", use_relations, 30),
    "graph": (make_graph, use_graph, 20),
}


def copy_of(kind, scratch):
    source, folder = FOLDERS[kind][0], scratch / "stored"
    shutil.copytree(source, folder) if isinstance(source, Path) else source(folder)
    return folder


def files_in(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def forge(folder, name, data):
    """Write the file, and then checksums that fit it."""
    (folder / name).write_bytes(data)
    for path in filter(Path.exists, map(folder.joinpath, MANIFESTS)):
        try:
            fields = {**json.loads(path.read_bytes())}
        except (ValueError, TypeError, RecursionError):
            return
        if name != path.name:
            fields["files"][name] = f"{zlib.crc32(data):08x}:{len(data)}"
        fields.pop("checksum", None)
        fields["checksum"] = f"{zlib.crc32(json.dumps(fields, sort_keys=True).encode()):08x}"
        path.write_text(json.dumps(fields))


def try_forgery(kind, draw, scratch):
    folder, name, data = copy_of(kind, scratch), None, None
    if draw:
        names = files_in(folder)
        name = draw.choices(names, [8 if name.endswith(".json") and "lists" not in name else 1 for name in names])[0]
        data = mutated_file(name, (folder / name).read_bytes(), draw)
        # An edited file of the user's is read only if its checksum has changed.
        (folder / name).write_bytes(data) if USERS_OWN.fullmatch(name) else forge(folder, name, data)
    with refused_or_accepted((name, data), may_refuse=bool(draw)):
        FOLDERS[kind][1](folder, scratch)


def try_accidents(kind, draw, scratch):
    """The folder is refused, or else the file played no part in the result."""
    folder, use = copy_of(kind, scratch), FOLDERS[kind][1]
    with refused_or_accepted(kind, may_refuse=False):
        expected = use(folder, scratch)
    for name in files_in(folder) if draw else ():
        if USERS_OWN.fullmatch(name):
            continue
        data, path = (folder / name).read_bytes(), folder / name
        at = draw.randrange(len(data))
        flipped = data[:at] + bytes([data[at] ^ 1 << draw.randrange(8)]) + data[at + 1 :]
        for damaged in (b"", data[:at], flipped, mutated_bytes(data[:1000], draw) + data[1000:], None):
            path.unlink() if damaged is None else path.write_bytes(damaged)
            with refused_or_accepted((name, damaged)):
                assert use(folder, scratch) == expected
        path.write_bytes(data)


@pytest.mark.parametrize("kind", [kind for kind in FOLDERS if kind != "fst"])
def test_an_accident_changes_no_result(kind, tmp_path):
    for number, draw in enumerate(draws(kind, 1)):
        (tmp_path / str(number)).mkdir()
        try_accidents(kind, draw, tmp_path / str(number))


@pytest.mark.parametrize("kind", FOLDERS)
def test_a_forgery_is_refused_or_harmless(kind, tmp_path):
    for number, draw in enumerate([None, *draws(kind, FOLDERS[kind][2])]):
        (tmp_path / str(number)).mkdir()
        try_forgery(kind, draw, tmp_path / str(number))


class Trap:
    """Unpickling it makes a folder."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.mkdir, (self.path,)


@pytest.mark.parametrize(
    ("kind", "name"),
    [("tagger", "weights/keys.npy"), ("default", "weights/pair_keys.npy"), ("index", "shards/000000/tokens.npy")],
)
def test_loading_runs_no_code(kind, name, tmp_path):
    folder, trap = copy_of(kind, tmp_path), Trap(tmp_path / "sprung")
    np.save(as_array := io.BytesIO(), np.array([trap]))
    np.savez(as_archive := io.BytesIO(), np.array([trap]))
    for data in (pickle.dumps(trap), as_array.getvalue(), as_archive.getvalue()):
        forge(folder, name, data)
        with pytest.raises(InputError, match="damaged"):
            FOLDERS[kind][1](folder, tmp_path)
    assert not trap.path.exists()
    np.load(io.BytesIO(as_array.getvalue()), allow_pickle=True)
    assert trap.path.exists()


@pytest.mark.parametrize("name", ["../outside.json", "learned/../../outside.json", "{}/outside.json"])
def test_a_manifest_names_no_file_outside_its_folder(name, tmp_path):
    folder = copy_of("run", tmp_path)
    forge(folder, name.format(tmp_path), (folder / "learned/country.json").read_bytes())
    with pytest.raises(InputError, match=r"run\.json: damaged"):
        fstpattern.load(folder)


def test_a_class_names_no_file_outside_its_run(tmp_path):
    folder = copy_of("run", tmp_path)
    shutil.copy(folder / "learned/country.json", tmp_path / "outside.json")
    forge(
        folder, "run.json", (folder / "run.json").read_bytes().replace(b'"file": "country"', b'"file": "../../outside"')
    )
    with pytest.raises(InputError, match="damaged"):
        fstpattern.load(folder)


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        *(("tagger", name) for name in ("weights/tags", "weights/bounds", "lists/names", "word-classes/names")),
        *(("index", f"shards/000000/{name}") for name in ("tokens", "starts", "passage_starts")),
    ],
)
def test_an_index_past_the_end_of_an_array_is_refused(kind, name, tmp_path):
    folder = copy_of(kind, tmp_path)
    array = np.load(folder / f"{name}.npy")
    array[len(array) // 2] = 60_000
    np.save(file := io.BytesIO(), array)
    forge(folder, f"{name}.npy", file.getvalue())
    with pytest.raises(InputError, match="damaged"):
        FOLDERS[kind][1](folder, tmp_path)
