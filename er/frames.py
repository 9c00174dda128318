"""Results as pandas tables. pandas is no requirement, so it is imported only here, and only when it is wanted."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from er.errors import InputError, some_of

if TYPE_CHECKING:
    import pandas

_Result = TypeVar("_Result")


class Table(NamedTuple):
    columns: Sequence[str]
    rows: Iterable[Sequence[object]]

    def to_pandas(self) -> "pandas.DataFrame":
        try:
            import pandas
        except ModuleNotFoundError as error:
            if error.name != "pandas":
                raise
            raise ModuleNotFoundError("to_pandas() needs pandas. Run: pip install pandas", name="pandas") from None
        return pandas.DataFrame(list(self.rows), columns=list(self.columns))


def chosen_table(tables: Mapping[str, Callable[[_Result], Table]], name: str, result: _Result) -> Table:
    if name not in tables:
        raise InputError(f'No table is called "{name}". Known: {some_of(tables)}.')
    return tables[name](result)


def stacked(column: str, tables: Mapping[str, Table]) -> Table:
    """Tables with the same columns, one under another, with a first column that tells them apart."""
    columns = next((table.columns for table in tables.values()), ())
    return Table([column, *columns], ((key, *row) for key, table in tables.items() for row in table.rows))
