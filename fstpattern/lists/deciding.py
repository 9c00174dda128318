"""Bring a finished list in line with the user's decisions, without growing it again."""

from dataclasses import replace

from fstpattern.lists.decisions import ACCEPT, REJECT, Decisions
from fstpattern.lists.results import Name, NameList


def with_decisions(names: NameList, decisions: Decisions) -> NameList:
    """Rejected names leave. Accepted ones keep their place and score, or else join at the end.

    An earlier decision that `decisions` lacks has been taken back. A name that was deleted from the list stays out.
    """
    rows = [row for row in decisions.of_class(names.label) if row.verdict in (ACCEPT, REJECT)]
    if not (rows or names.decided):
        return names
    decided = {row.name: names.decided.get(row.name, [row.name]) for row in rows}
    verdicts = {form: row.verdict for row in rows for form in decided[row.name]}
    verdicts |= {row.name: row.verdict for row in rows if row.name in verdicts}  # A name's own row comes first.
    taken_in = {form for forms in names.decided.values() for form in forms}
    rejected = (names.rejected - taken_in - set(verdicts)) | {name for name in verdicts if verdicts[name] == REJECT}
    seeds = [seed for seed in names.seeds if verdicts.get(seed.name) != REJECT]
    accepted = set(verdicts) - rejected - names.deleted - {seed.name for seed in seeds}
    kept = [name for name in names.names if name.name not in rejected]
    joining = sorted(accepted - {name.name for name in kept})
    kept += (Name(name, names.passed_over.get(name, (0, ""))[0], 0, {}, []) for name in joining)
    return replace(
        names,
        names=[replace(name, variant_of="") if name.variant_of in rejected else name for name in kept],
        seeds=seeds,
        accepted=frozenset(accepted),
        rejected=rejected,
        decided=decided,
        passed_over={name: why for name, why in names.passed_over.items() if name not in verdicts},
    )
