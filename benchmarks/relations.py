"""The accuracy of entity types and relations, with boundaries given."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import permutations, zip_longest
from pathlib import Path
from statistics import fmean, stdev

import er
import fstpattern
from benchmarks.bench import Bench, own_data
from benchmarks.models import relation_model
from benchmarks.page import Table, percent
from benchmarks.relation_data import report_sentences, small_gazetteers, train_and_test
from er.annotations import Relation, Sentence
from er.evaluation import BY_LABEL, MEAN_F1, RELATION_F1, WHOLE_SENTENCES, Crossvalidation, Measure, crossvalidate
from er.scores import score_entities, score_relations
from er.settings import METHODS, WITH_OBJECTIVE, Folding
from fstpattern.api.tagger_inputs import word_classes_of
from fstpattern.api.word_features import CorpusFeatures
from fstpattern.progress import silent

PUBLISHED = own_data("wieting.toml")
HEADLINE = (MEAN_F1, WHOLE_SENTENCES)
SEEDS = 3


def report_task(bench: Bench) -> Iterator[Table]:
    """The report's 926 sentences, beside its published figures."""
    sentences, schema = report_sentences(bench), fstpattern.load_schema("report")
    crossval = partial(fstpattern.crossval, sentences, schema=schema, lists=small_gazetteers(bench))
    methods = [method for method in METHODS if method != "default"]

    def with_corpus(folding: Folding) -> Mapping[str, Crossvalidation]:
        knowledge = _knowledge(relation_model(bench))
        return crossvalidate(sentences, schema, {"default, corpus": er.Settings()}, knowledge, folding)

    results = crossval(methods=methods)
    for method in WITH_OBJECTIVE:
        results[f"{method}, log-softmax"] = crossval(methods=method, objective="log-softmax")[method]
    results |= {"default, gazetteers": crossval(methods="default")["default"], **with_corpus(Folding())}
    together = {**crossval(methods=methods, copies_together=True), **with_corpus(Folding(copies_together=True))}

    rows = [
        (
            name,
            *(f"{result[each].mean:.3f} ± {result[each].over_folds:.3f}" for each in HEADLINE),
            ", ".join(f"{figure:.3f}" for figure in PUBLISHED["summary"].get(name, ())),
            ", ".join(_beside(together[name], HEADLINE)) if name in together else None,
        )
        for name, result in results.items()
    ]
    yield Table(("Method", "Mean F1", "Whole sentences", "Published", "Copies together"), rows)

    kinds = dict.fromkeys(schema.entities, "entity") | dict.fromkeys(schema.relation_labels, "relation")
    rows = [
        (label, name, *_beside(results[name], [(kinds[label], label, each) for each in BY_LABEL], known.get(name, ())))
        for label, known in PUBLISHED["labels"].items()
        for name in ("local", "inference", "joint", "default, corpus")
    ]
    yield Table(("Label", "Method", "Accuracy", "Precision", "Recall", "F1"), rows, "labels")

    labels = ("person", "location", "kill", "birthplace")
    rows = [
        (name, *_beside(results[name], [(kinds[label], label, "F1") for label in labels], known))
        for name, known in PUBLISHED["roth_and_yih"].items()
    ]
    yield Table(("Method", *map(str.capitalize, labels)), rows, "roth-and-yih")

    rivals = [("inference", "local"), ("joint", "local"), ("joint", "inference"), ("joint, log-softmax", "joint")]
    rows = [
        (one, other, *(_lead(results[one], results[other], each) for each in (MEAN_F1, RELATION_F1)))
        for one, other in rivals
    ]
    yield Table(("The lead of", "Over", "Mean F1", "Strict relation F1"), rows, "leads")


def report_ablation(bench: Bench) -> Iterator[Table]:
    """The report's features, with one group left out at a time."""
    results = fstpattern.ablate(
        report_sentences(bench), method="inference", schema="report", lists=small_gazetteers(bench), shuffles=3
    )
    whole, rows = results["all features"], []
    for name, (its_name, *known) in PUBLISHED["ablation"].items():
        change = None if results[name] is whole else _lead(results[name], whole, MEAN_F1)
        rows.append((name, its_name, *_beside(results[name], HEADLINE, known), change))
    yield Table(("Features", "The report's name", "Mean F1", "Whole sentences", "Change in mean F1"), rows)


def _beside(result: Crossvalidation, measures: Sequence[Measure], published: Sequence[float] = ()) -> list[str]:
    return [
        f"{result[measure].mean:.3f}" + (f" ({figure:.3f})" if figure else "")
        for measure, figure in zip_longest(measures, published)
    ]


def _lead(one: Crossvalidation, other: Crossvalidation, measure: str) -> str:
    return "{:+.3f} ± {:.3f}".format(*one.lead_over(other, measure))


def relations(bench: Bench) -> Iterator[Table]:
    """The default method on the test sets of CoNLL04, SciERC and ADE."""
    rows = []
    english = relation_model(bench)
    for name, corpus in (("CoNLL04", english), ("SciERC", english), ("ADE", bench.index("biomed"))):
        train, test = train_and_test(bench, name)
        for title, knowledge in (("with", _knowledge(corpus)), ("without", er.Knowledge())):
            models = (er.fit(train, None, er.Settings(seed=seed), knowledge) for seed in range(SEEDS))
            scores = zip(*(_scores(train, test, model.predict(test)) for model in models), strict=True)
            rows.append((name, title, *(f"{percent(fmean(each))} ± {percent(stdev(each))}" for each in scores)))
    everything = _scores(train, test, _all_related(train, test))
    rows.append(("ADE, relating every effect to every drug", None, None, *map(percent, everything[1:])))
    yield Table(("Data", "Corpus", "Entity F1", "Strict relation F1", "Types aside", "Strict, unseen only"), rows)


def _scores(train: Sequence[Sentence], test: Sequence[Sentence], predicted: Sequence[Sentence]) -> list[float]:
    seen = {tuple(sentence.tokens) for sentence in train}
    unseen = ([each for each in side if tuple(each.tokens) not in seen] for side in (test, predicted))
    scores = [score_entities(test, predicted), score_relations(test, predicted)]
    scores += [score_relations(test, predicted, strict=False), score_relations(*unseen)]
    return [each.micro.f1 for each in scores]


def _all_related(train: Sequence[Sentence], test: Sequence[Sentence]) -> list[Sentence]:
    """Two gold entities have whichever relation their types have in training."""
    labels = {
        (each.entities[relation.head].label, each.entities[relation.tail].label): relation.label
        for each in train
        for relation in each.relations
    }

    def relations_in(sentence: Sentence) -> Iterator[Relation]:
        for (head, first), (tail, second) in permutations(enumerate(sentence.entities), 2):
            if label := labels.get((first.label, second.label)):
                yield Relation(head, tail, label)

    return [replace(each, relations=list(relations_in(each))) for each in test]


def _knowledge(corpus: Path) -> er.Knowledge:
    """From an index, or from a model that has already learned the word classes of one."""
    return er.Knowledge(CorpusFeatures(word_classes_of(corpus, "utf-8", None, silent)))
