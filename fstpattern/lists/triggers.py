"""Step 2: the words that dominate the most contexts, and the contexts cut at each."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from fstpattern.text.words import Phrase

_WINDOW = slice(-2)  # A context ends with <ENT> and the word past it.


def dominating_words(contexts: Mapping[Phrase, int], weight: Callable[[str], float]) -> Counter[str]:
    """How many contexts each word is the heaviest word of. On a tie, the word nearer the slot dominates."""
    dominated: Counter[str] = Counter()
    for context, count in contexts.items():
        dominated[max(reversed(context[_WINDOW]), key=weight)] += count
    return dominated


def choose_triggers(contexts: Mapping[Phrase, int], weight: Callable[[str], float], count: int) -> list[str]:
    """Those that dominate most often; on a tie, the lighter word, which will match more text."""
    dominated = dominating_words(contexts, weight)
    return sorted(dominated, key=lambda word: (-dominated[word], weight(word), word))[:count]


def cut_contexts(contexts: Mapping[Phrase, int], triggers: Sequence[str]) -> dict[str, Counter[Phrase]]:
    """For each trigger, every context that holds it, from its occurrence nearest the slot."""
    cut: dict[str, Counter[Phrase]] = {trigger: Counter() for trigger in triggers}
    for context, count in contexts.items():
        window = context[_WINDOW]
        for trigger in cut.keys() & window:
            cut[trigger][context[len(window) - 1 - window[::-1].index(trigger) :]] += count
    return cut
