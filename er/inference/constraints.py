"""What a user demands of one sentence's labels, beyond the schema."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from er.errors import InputError

Choice = tuple[int, str] | tuple[int, int, str]
"""`(entity, type)` or `(head, tail, relation)`. It counts 1 if inference makes that choice, and otherwise 0."""


@dataclass(frozen=True)
class Constraint:
    """Bounds on a weighted sum of choices: `Constraint("one city", {(0, "city"): 1, (1, "city"): 1}, at_most=1)`."""

    name: str
    weights: Mapping[Choice, float]
    at_least: float = -math.inf
    at_most: float = math.inf

    def __post_init__(self) -> None:
        if not self.weights or not all(map(math.isfinite, self.weights.values())):
            raise InputError(f'The constraint "{self.name}" needs at least one choice, and a finite weight for each.')
        if not self.at_least <= self.at_most or not (math.isfinite(self.at_least) or math.isfinite(self.at_most)):
            raise InputError(f'The constraint "{self.name}" needs at_least, at_most, or both in that order of size.')
        for choice in self.weights:
            if not isinstance(choice, tuple) or len(choice) not in (2, 3) or not isinstance(choice[-1], str):
                raise InputError(
                    f'The constraint "{self.name}" names {choice!r}. Give (entity, type) or (head, tail, relation).'
                )

    @property
    def pinned_type(self) -> tuple[int, str] | None:
        """The entity and its type, if fixing that is what the constraint does."""
        (choice, weight), *others = self.weights.items()
        return choice if len(choice) == 2 and not others and 0 < self.at_least <= weight else None

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Put the constraint's name in front of any complaint."""
        try:
            yield
        except InputError as error:
            raise InputError(f'The constraint "{self.name}": {error}') from None

    def entities(self, count: int) -> set[int]:
        """Those that it names, which must be among the sentence's `count`."""
        for choice in self.weights:
            if len(choice) == 3 and choice[0] == choice[1]:
                raise InputError(f'The constraint "{self.name}" relates entity {choice[0]} to itself.')
            for entity in (entity for entity in choice[:-1] if entity not in range(count)):
                raise InputError(
                    f'The constraint "{self.name}" names entity {entity!r}, but the sentence has {count}, from 0.'
                )
        return {int(entity) for choice in self.weights for entity in choice[:-1]}


def pin(*choice: int | str) -> Constraint:
    """`pin(0, "person")` fixes an entity's type, and `pin(0, 2, "birthplace")` a pair's relation."""
    name = f"{' -> '.join(map(str, choice[:-1]))} is {choice[-1]}"
    return Constraint(name, {choice: 1}, at_least=1)  # type: ignore[dict-item]  # The constraint checks its form.
