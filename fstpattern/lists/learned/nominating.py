"""The first half of the method, for classes that share their boundaries: from seeds to names worth a closer look."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from fstpattern.automata.scanner import Scanner
from fstpattern.corpus.corpus import Corpus
from fstpattern.corpus.phrases import stacked
from fstpattern.kernels import Array
from fstpattern.lists.learned.boundaries import Boundaries
from fstpattern.lists.learned.boundary_learning import find_openers, find_titles, with_neighbours
from fstpattern.lists.learned.known import Known
from fstpattern.lists.learned.matches import merge_matches
from fstpattern.lists.learned.mentions import Sample, sample_each
from fstpattern.lists.learned.proposing import Proposals, match_contexts, propose, seed_contexts
from fstpattern.lists.learned.voting import Ballot, count_votes
from fstpattern.lists.learned.written import with_written
from fstpattern.lists.request import Request

SEED_MENTIONS, MENTIONS = 600, 120
"""How many mentions are read: of each of ten seeds for its contexts, and of any name for its profile."""
MOST_WRITTEN = 40_000


@dataclass(frozen=True)
class Nominated:
    """One class, with the names that its automata proposed. The arrays are by word."""

    known: Known
    boundaries: Boundaries
    roles: Array
    is_title: Array
    proposals: Proposals
    ballot: Ballot


def nominate(corpus: Corpus, request: Request, classes: Sequence[Known], boundaries: Boundaries) -> list[Nominated]:
    vocabulary = corpus.vocabulary
    fewest_seeds = min(len(known.seeds.names) for known in classes)
    mentions = max(SEED_MENTIONS * 10 // max(fewest_seeds, 10), 20)
    seeds = [sample() for sample in sample_each(corpus, [known.seeds.names for known in classes], mentions)]
    boundaries = replace(with_neighbours(boundaries, seeds, vocabulary), openers=find_openers(vocabulary))
    roles = boundaries.roles_in(vocabulary)
    contexts = [seed_contexts(own, known.seeds.entities, vocabulary) for own, known in zip(seeds, classes, strict=True)]
    names, matches, own_contexts = match_contexts(corpus, contexts, roles, boundaries.longest)
    is_title = find_titles(names, roles)

    def induce(number: int) -> Proposals:
        return propose(contexts[number], names, merge_matches(matches.renumbered(own_contexts[number])), vocabulary)

    nominated = []
    for known, proposals in zip(classes, corpus.each("Inducing automata", induce, len(classes)), strict=True):
        if acceptor := request.written.get(known.label):
            proposals = with_written(proposals, Scanner(acceptor, boundaries), corpus)
        nominated.append(
            Nominated(known, boundaries, roles, is_title, proposals, count_votes(proposals, known, vocabulary))
        )
    return nominated


def sample_candidates(corpus: Corpus, classes: Sequence[Nominated], most: int) -> list[Callable[[], Sample]]:
    """The mentions of each class's known names, its `most` best-voted ones, and those of its written patterns."""

    def pool(each: Nominated) -> Array:
        chosen = each.ballot.names[: most + min(each.ballot.written, MOST_WRITTEN)]
        return stacked([corpus.vocabulary.rows(each.known.examples), each.proposals.names[chosen]])

    return sample_each(corpus, list(map(pool, classes)), MENTIONS, classes[0].roles) if classes else []
