"""Choose the grammar for a text, and the shape for each class."""

from collections.abc import Sequence

from fstpattern.automata.grammar_files import NEUTRAL_GRAMMAR, Grammar, built_in_sources, load_grammar
from fstpattern.automata.shapes import Shape
from fstpattern.corpus.corpus import Corpus
from fstpattern.text.words import Phrase

_COMMON_WORDS = 500
_LEAST_FUNCTION_WORD_SHARE, _CERTAIN_SHARE = 0.08, 0.2


def choose_grammar(corpus: Corpus) -> Grammar:
    """The built-in grammar whose function words are commonest in the text. If all are rare, the neutral one."""
    vocabulary = corpus.vocabulary
    ids = vocabulary.commonest_first[:_COMMON_WORDS].tolist()
    common = [(vocabulary.words[word], vocabulary.sentences[word]) for word in ids if vocabulary.words[word].isalpha()]

    def ruled_out(grammar: Grammar) -> int:
        is_name = grammar.fits([(word,) for word, _ in common])
        return sum(count for (_, count), fits in zip(common, is_name, strict=True) if not fits)

    shares = {NEUTRAL_GRAMMAR: _LEAST_FUNCTION_WORD_SHARE}
    for name in built_in_sources():
        if name != NEUTRAL_GRAMMAR:
            shares[name] = ruled_out(load_grammar(name)) / corpus.index.tokens
        if shares[name] > _CERTAIN_SHARE:  # Compiling the rest would take longer than a small run.
            break
    return load_grammar(max(shares, key=shares.__getitem__))


def choose_shape(grammar: Grammar, seeds: Sequence[Phrase]) -> Shape:
    """The first shape that fits at least four in five of the seeds, or else the one that fits most."""
    enough = 0.8 * len(seeds)
    return max(grammar.shapes.values(), key=lambda shape: min(sum(shape.fits(seeds)), enough))
