import random
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import fstpattern
from fstpattern.automata.arcs import build_fst, list_arcs
from fstpattern.automata.grammar_files import load_grammar
from fstpattern.automata.induction import turn_back

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")

FIXTURES = Path(__file__).parent.parent / "fixtures"
NEWS, SEEDS = FIXTURES / "news.txt", FIXTURES / "seeds"
CAPITALISED = load_grammar("english").shapes["capitalised"]
TRAVEL_SEEDS = {"country": ["Peru", "Chad", "New Zealand"], "city": ["Oslo", "Lima", "St. Louis"]}


def travel_text(seed, documents=60):
    """Random sentences in which two classes share some contexts and some names, and matches overlap."""
    generator = random.Random(seed)
    countries = [*TRAVEL_SEEDS["country"], "Kenya", "Isle of Man", "Guinea-Bissau", "Georgia", "Türkiye"]
    cities = [*TRAVEL_SEEDS["city"], "Rome", "São Paulo", "Georgia", "New York"]
    templates = [
        "Exports to {country} rose.",
        "The government of the {country} and {country} agreed.",
        "Flights from {city}, {city} and {city} were late.",
        "The mayor of {city} visited {country} in {city}",
        "They met in {country}, then in {city}.",
        "“Trade with {country} and {city} grew,” she said.",
    ]

    def sentence():
        text = generator.choice(templates)
        while "{" in text:
            text = text.replace("{country}", generator.choice(countries), 1)
            text = text.replace("{city}", generator.choice(cities), 1)
        return text

    return [" ".join(sentence() for _ in range(generator.randrange(4))) for _ in range(documents)]


def turned(fst):
    return build_fst(turn_back(list_arcs(fst)), fst.input_symbols())


def names_of(name_list):
    return [name.name for name in name_list.names]


def files_of(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="session")
def run():
    return fstpattern.expand(NEWS, SEEDS, method="paper")


@pytest.fixture
def saved(run, tmp_path):
    run.save(tmp_path / "run")
    return tmp_path / "run"


@pytest.fixture
def small_shards(monkeypatch):
    monkeypatch.setattr("fstpattern.corpus.building.SHARD_CHARACTERS", 1000)


@pytest.fixture
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
