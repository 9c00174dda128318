"""How time and memory grow when one thing is ten times its usual size. The text is generated, with planted classes."""

import multiprocessing
import os
import random
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import fstpattern
from benchmarks.bench import Bench
from benchmarks.generating import invented_word
from benchmarks.measuring import megabytes
from benchmarks.page import Table
from er.annotations import Entity, Relation, Sentence
from fstpattern.automata.arcs import paths_fst
from fstpattern.automata.symbols import SLOT, symbol_table

Work = Callable[[], object]

_NAMES, _SEEDS = 1_000, 10
_FRAMES = ("The {word} of {0} rose.", "They saw {0} in {word}.", "{0} took {word} from {1}.", "{0} and {1} met.")


class World(NamedTuple):
    """Each class has its own names, and a word that stands beside them. Its nth name is tied to the next class's."""

    classes: int = 3

    def names(self, count: int = _NAMES) -> dict[str, list[str]]:
        return {f"c{label}": [_name(label, n) for n in range(count)] for label in range(self.classes)}

    def text(self, sentences: int) -> list[str]:
        draw = random.Random(0)

        def sentence() -> str:
            label, n = draw.randrange(self.classes), int(_NAMES * draw.random() ** 2)
            return draw.choice(_FRAMES).format(_name(label, n), _name(label + 1, n), word=invented_word(label))

        return [" ".join(sentence() for _ in range(10)) for _ in range(sentences // 10)]


def _name(label: int, number: int) -> str:
    return invented_word((label + 1) * _NAMES + number).capitalize()


def _labelled(sentences: int, entities: int, relations: int) -> list[Sentence]:
    def sentence(n: int) -> Sentence:
        tokens = [word for place in range(entities) for word in (_name(place % 2, n), invented_word(n % relations))]
        spans = [Entity(2 * place, 2 * place + 1, f"c{place % 2}") for place in range(entities)]
        return Sentence(tokens, spans, [Relation(0, 1, f"r{n % relations}")])

    return list(map(sentence, range(sentences)))


def _cases(folder: Path) -> dict[tuple[str, str, int], Callable[[int], Work]]:
    """By what grows, the job and the usual size: a function that prepares the job for a size."""
    world, usual = World(), World().text(2_000)
    seeds, lists = world.names(_SEEDS), world.names()
    expand, apply = partial(fstpattern.expand, jobs=1), partial(fstpattern.apply, jobs=1)
    pairs = {"takes": list(zip(seeds["c0"], seeds["c1"], strict=True))}
    bootstrap = partial(fstpattern.RelationModel.bootstrap, lists=lists, pairs=pairs, jobs=1)
    run, model = expand(usual, seeds), bootstrap(usual)
    tagger = fstpattern.Tagger.bootstrap(usual[:50], lists=lists, jobs=1)
    labelled_model = fstpattern.RelationModel.fit(_labelled(50, 4, 5))
    tag = partial(tagger.tag, output=folder / "tagged.jsonl", jobs=1)
    extract = partial(fstpattern.extract, lists=lists, relations=model, jobs=1)

    def saved(name: str, text: str) -> Path:
        (folder / name).write_text(text, "utf-8")
        return folder / name

    def words(count: int) -> list[str]:
        return list(map(invented_word, range(count)))

    def one_sentence(tokens: int) -> list[str]:
        return [" ".join(world.text(tokens // 5)).replace(".", ",")]

    def with_list(entries: int) -> Work:
        saved("list.txt", "\n".join(words(entries)))
        return partial(apply, saved("list.patterns", f"@word = list.txt\n@word of {SLOT}"), usual)

    def with_grammar(count: int) -> Work:
        rules = f"K = upper any* - ~{{{' '.join(words(count))}}}\nname = K+"
        return partial(apply, "people", usual, grammar=saved("own.grammar", rules))

    def drawing(arcs: int, shown: int) -> Work:
        paths = [((word, SLOT), number / arcs) for number, word in enumerate(words(arcs // 2))]
        fst = paths_fst(paths, symbol_table(words(arcs // 2)))
        return partial(fstpattern.draw, fst, folder / "picture.svg", max_arcs=shown)

    def with_lines(lines: int) -> Work:
        return partial(apply, saved("own.patterns", "\n".join(f"{word} of {SLOT}" for word in words(lines))), usual)

    return {
        ("Sentences", "`expand`", 20_000): lambda n: partial(expand, world.text(n), seeds),
        ("Sentences", "`apply`", 20_000): lambda n: partial(apply, run, world.text(n)),
        ("Sentences", "`tagger tag`", 20_000): lambda n: partial(tag, world.text(n)),
        ("Sentences", "`relations bootstrap`", 10_000): lambda n: partial(bootstrap, world.text(n)),
        ("Sentences", "`extract`", 10_000): lambda n: partial(extract, world.text(n)),
        ("Tokens in one sentence", "`expand`", 10_000): lambda n: partial(expand, one_sentence(n), seeds),
        ("Tokens in one sentence", "`tagger tag`", 10_000): lambda n: partial(tag, one_sentence(n)),
        ("Tokens in one sentence", "`extract`", 10_000): lambda n: partial(extract, one_sentence(n)),
        ("Entities in each sentence", "`relations predict`", 30): lambda n: partial(
            labelled_model.predict, _labelled(2, n, 5)
        ),
        ("Relations", "`relations train`", 5): lambda n: partial(fstpattern.RelationModel.fit, _labelled(200, 3, n)),
        ("Seeds in each class", "`expand`", 20): lambda n: partial(expand, world.text(20_000), world.names(n)),
        ("Classes", "`expand`", 5): lambda n: partial(expand, World(n).text(2_000 * n), World(n).names(_SEEDS)),
        ("Lines of patterns", "`apply`", 300): with_lines,
        ("Entries in a word list", "`apply`", 10_000): with_list,
        ("Words in a grammar", "`apply`", 300): with_grammar,
        ("Arcs in an automaton", "`draw`", 3_000): lambda n: drawing(n, 30),
        ("Arcs drawn", "`draw`", 50): lambda n: drawing(1_000, n),
    }


def _cost(work: Work) -> tuple[float, float]:
    """Processor seconds, and the megabytes that it adds. A child does it, so that each peak is its own."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)

    def measure() -> None:
        held, started = megabytes(os.getpid(), "VmRSS"), time.process_time()
        work()
        sender.send((time.process_time() - started, megabytes(os.getpid(), "VmHWM") - held))

    (child := context.Process(target=measure)).start()
    sender.close()
    cost: tuple[float, float] = receiver.recv()
    child.join()
    return cost


def growth(bench: Bench) -> Iterator[Table]:
    """Time and memory at a usual size, and at ten times that."""
    rows = []
    with warnings.catch_warnings(action="ignore", category=fstpattern.InputWarning):
        for (thing, job, size), prepare in _cases(bench.scratch).items():
            prepare(size // 2)()  # Imports and kernels load here.
            (seconds, memory), (more_seconds, more_memory) = (_cost(prepare(n)) for n in (size, 10 * size))
            times = f"{seconds:.2f}", f"{more_seconds:.2f}", f"{more_seconds / seconds:.1f}"
            rows.append((thing, job, size, *times, round(memory), round(more_memory)))
    yield Table(("What grows", "Job", "Usual size", "Seconds", "At ten times", "Ratio", "MB", "At ten times"), rows)
