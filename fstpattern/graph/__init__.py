"""From text to entities and relations, and from those to a graph."""
