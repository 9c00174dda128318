// A table under a search field and a filter.

/** Text as it is searched: without case or accents. */
const searchable = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase()
    .replaceAll("ς", "σ");

/**
 * `text(row)` is what a search looks in. `filter` has a `label`, and `choices`: pairs of a title and a test of a row.
 * The other options are the table's.
 */
class Listing {
  constructor({ label, text, filter, ...options }) {
    Object.assign(this, { text, filter, all: [] });
    this.table = new Table({ label, ...options });
    const prompt = `Search ${label.toLowerCase()}`;
    const oninput = () => this.refresh();
    const onkeydown = (event) => {
      if (event.isComposing || !["Enter", "ArrowDown"].includes(event.key)) return;
      event.preventDefault();
      this.focus();
    };
    const field = { type: "search", dir: "auto", spellcheck: false, placeholder: prompt, "aria-label": prompt };
    this.search = html("input", { ...field, oninput, onkeydown });
    const choices = filter?.choices.map(([title]) => html("option", {}, title));
    this.choice = filter && html("select", { "aria-label": filter.label, onchange: oninput }, choices);
    this.count = html("span", { class: "quiet count", role: "status" });
    this.nothing = html("p", { class: "quiet nothing" });
    const tools = html("div", { class: "tools" }, this.search, this.choice, this.count);
    this.element = html("div", { class: "listing" }, tools, this.table.element, this.nothing);
  }

  /** The search and the filter stay as they are. */
  show(rows, wanted = this.table.selected) {
    this.all = rows;
    this.refresh(wanted);
  }

  /** Select a row, and drop the search and the filter if they hide it. */
  reveal(row) {
    if (this.table.rows.includes(row)) return this.table.select(this.table.rows.indexOf(row));
    if (!this.matching([row]).length) this.reset();
    this.refresh(row);
  }

  reset() {
    this.search.value = "";
    if (this.choice) this.choice.selectedIndex = 0;
  }

  refresh(wanted) {
    const rows = this.matching(this.all);
    this.count.textContent =
      rows.length < this.all.length ? `${grouped(rows.length)} of ${grouped(this.all.length)}` : "";
    this.nothing.textContent = rows.length ? "" : this.all.length ? "Nothing matches." : "There are none.";
    this.table.show(rows, wanted);
  }

  /** The rows that pass the filter and hold every word of the search. */
  matching(rows) {
    const words = searchable(this.search.value).split(/\s+/).filter(Boolean);
    const holds = (row) => (word) => (row.searched ??= searchable(this.text(row))).includes(word);
    const { passes } = this;
    return rows.filter((row) => passes(row) && words.every(holds(row)));
  }

  get passes() {
    return this.filter ? this.filter.choices[this.choice.selectedIndex][1] : () => true;
  }

  focus() {
    this.table.element.focus({ preventScroll: true });
  }
}

/** The keys that every page has. `current()` gives the listing in sight. */
function listingKeys(current) {
  const move = (by) => () => {
    current().focus();
    current().table.move(by);
  };
  const search = () => {
    current().search.focus();
    current().search.select();
  };
  return { j: move(1), k: move(-1), "/": search };
}
