"""The benchmark command writes its tables into the docs. The benchmarks themselves need data that the tests lack."""

import pytest

from benchmarks.__main__ import PARTS
from benchmarks.page import Table, regions, write_tables

PAGE = """Before.
<!-- figures: size -->
stale
<!-- end of figures -->
Between.
<!-- figures: size-2 -->
another part's
<!-- end of figures -->
"""
OTHER_PAGE = "<!-- figures: size/more -->\n<!-- end of figures -->\n"
TABLES = [
    Table(("Name", "Count", "Share"), [(r"a|\1", 12345, 0.5), ("Mean", None, 2 / 3)]),
    Table(("Same",), [(True,)], "more"),
    Table(("Time",), [("1.5 s",)]),
]


@pytest.fixture
def pages(tmp_path):
    (first := tmp_path / "first.md").write_text(PAGE)
    (second := tmp_path / "second.md").write_text(OTHER_PAGE)
    return first, second


def test_a_part_renews_its_own_regions_and_nothing_else(pages):
    for _ in range(2):
        write_tables("size", TABLES, pages)
    tables = r"""
| Name | Count | Share |
|---|--:|--:|
| a\|\1 | 12,345 | 0.500 |
| Mean |  | 0.667 |

| Time |
|--:|
| 1.5 s |
"""
    assert pages[0].read_text() == PAGE.replace("stale", tables)
    assert pages[1].read_text() == OTHER_PAGE.replace("\n", "\n\n| Same |\n|---|\n| yes |\n\n", 1)


@pytest.mark.parametrize("tables", [TABLES[:1], [*TABLES, TABLES[0]._replace(region="unmarked")]])
def test_tables_that_do_not_fit_the_regions_change_no_page(pages, tables):
    with pytest.raises(ValueError, match="size/more"):
        write_tables("size", tables, pages)
    assert [page.read_text() for page in pages] == [PAGE, OTHER_PAGE]


def test_every_part_has_a_region_and_every_region_a_part():
    assert len(set(regions())) == len(regions())
    assert {name.partition("/")[0] for name in regions()} == set(PARTS)
