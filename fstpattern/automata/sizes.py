"""How much of an automaton is drawn. It loads no heavy library, so that the command's help can quote it."""

DEFAULT_MAX_ARCS, MOST_DRAWN_ARCS = 30, 500
