"""Every labelling of a small sentence, by name and with no cleverness: the oracle for inference."""

from collections import Counter
from itertools import permutations, product

import numpy as np

from er.schema import RelationType, Schema


def random_schema(random, limits=True):
    types = list("ABC")[: random.integers(1, 4)]
    pairs = list(product(types, types))

    def relation(name):
        allowed = [pairs[n] for n in random.choice(len(pairs), random.integers(1, 4))]
        most = [1 if limits and random.random() < 0.3 else None for _ in range(2)]
        return RelationType(name, allowed, bool(random.random() < 0.3), *most)

    return Schema(types, [relation(name) for name in list("rs")[: random.choice([0, 1, 1, 2, 2, 2])]])


def random_scores(random, schema, count):
    """With or without "not an entity", by relation or by signature, and sometimes full of ties."""
    columns = random.choice([len(schema.relations), len(schema.signatures.relation)]) + 1
    shapes = (count, len(schema.entities) + random.integers(2)), (count, count, columns)
    decimals = random.choice([0, 6, 6])
    return [(random.normal(size=shape) * random.choice([0.3, 1, 3])).round(decimals) for shape in shapes]


def keeps_to(schema, types, related):
    """`related` maps each related head and tail to the relation's name."""
    by_name = {relation.name: relation for relation in schema.relations}
    tails, heads = (Counter((name, pair[side]) for pair, name in related.items()) for side in (0, 1))
    for (head, tail), name in related.items():
        relation, arguments = by_name[name], (types[head], types[tail])
        if arguments not in relation.arguments and not (relation.symmetric and arguments[::-1] in relation.arguments):
            return False
        if relation.symmetric and related.get((tail, head)) != name:
            return False
        if tails[name, head] > (relation.tails_per_head or np.inf):
            return False
        if heads[name, tail] > (relation.heads_per_tail or np.inf):
            return False
    return True


def total_score(schema, scores, types, related):
    entity_scores, relation_scores = scores
    signatures = [(relation.name, *pair) for relation in schema.relations for pair in relation.allowed]
    total = sum(row[schema.entity_labels.index(name)] for row, name in zip(entity_scores, types, strict=True))
    for head, tail in permutations(range(len(types)), 2):
        name, row = related.get((head, tail)), relation_scores[head, tail]
        if name and len(row) != len(schema.relation_labels):
            total += row[signatures.index((name, types[head], types[tail]))]
        else:
            total += row[schema.relation_labels.index(name) if name else -1]
    return total


def valid_labellings(schema, count, width):
    pairs = list(permutations(range(count), 2))
    for types in product(schema.entity_labels[:width], repeat=count):
        options = [[None, *(r.name for r in schema.relations if (types[a], types[b]) in r.allowed)] for a, b in pairs]
        for names in product(*options):
            related = {pair: name for pair, name in zip(pairs, names, strict=True) if name}
            if keeps_to(schema, types, related):
                yield types, related


def both_ways(schema, relations):
    symmetric = {relation.name for relation in schema.relations if relation.symmetric}
    turned = {(tail, head): label for head, tail, label, _ in relations if label in symmetric}
    related = {(head, tail): label for head, tail, label, _ in relations}
    assert len(related | turned) == len(relations) + len(turned), "A pair has two labels."
    return related | turned
