// A sortable table that keeps only the rows in sight in the document.

const ROW_HEIGHT = 36;
const SPARE_ROWS = 8;
const alphabetically = new Intl.Collator(undefined, { numeric: true }).compare;

/**
 * A column has a `title`, a `width`, a `cell(row)` to show and a `key(row)` to sort by. It may be `numeric`, which
 * sorts the greatest first, and `minor`, which hides it where there is little room.
 */
class Table {
  constructor({ label, columns, onSelect, onOpen, rowClass }) {
    Object.assign(this, { columns, onSelect, onOpen, rowClass, rows: [], place: -1, order: null, drawn: new Map() });
    this.headers = columns.map((column) => {
      const button = html("button", { onclick: () => this.sortBy(column) }, column.title);
      return html("div", { role: "columnheader", class: cellClass(column) }, button);
    });
    this.body = html("div", { role: "rowgroup", class: "rows" });
    const widths = (shown) => shown.map((column) => column.width).join(" ");
    const style = {
      "--row-height": `${ROW_HEIGHT}px`,
      "--all-columns": widths(columns),
      "--main-columns": widths(columns.filter((column) => !column.minor)),
    };
    const [onscroll, onkeydown] = [() => this.draw(), (event) => this.onKey(event)];
    this.element = html(
      "div",
      { role: "grid", class: "table", tabindex: 0, "aria-label": label, style, onscroll, onkeydown },
      html("div", { role: "row", class: "row head", "aria-rowindex": 1 }, this.headers),
      this.body,
    );
    new ResizeObserver(() => this.draw()).observe(this.element);
  }

  get selected() {
    return this.rows[this.place];
  }

  /** Show these rows, which come in their natural order. `wanted` is selected if it is among them, else the first. */
  show(rows, wanted) {
    this.given = rows;
    this.rows = this.order ? sortedRows(rows, this.order) : rows;
    this.element.setAttribute("aria-rowcount", rows.length + 1);
    this.body.style.height = `${rows.length * ROW_HEIGHT}px`;
    this.element.scrollTop = 0;
    this.forgetDrawn();
    this.select(this.rows.indexOf(wanted));
  }

  /** The first press sorts, the second reverses, and the third brings back the natural order. */
  sortBy(column) {
    const first = column.numeric ? -1 : 1;
    if (this.order?.column !== column) this.setOrder({ column, sign: first });
    else this.setOrder(this.order.sign === first ? { column, sign: -first } : null);
  }

  setOrder(order) {
    this.order = order;
    this.headers.forEach((header) => header.removeAttribute("aria-sort"));
    const header = this.headers[this.columns.indexOf(order?.column)];
    header?.setAttribute("aria-sort", order.sign > 0 ? "ascending" : "descending");
    this.show(this.given);
  }

  select(place) {
    this.place = Math.min(Math.max(place, 0), this.rows.length - 1);
    const top = this.place * ROW_HEIGHT;
    const lowest = top + 2 * ROW_HEIGHT - this.element.clientHeight;
    this.element.scrollTop = Math.min(Math.max(this.element.scrollTop, lowest), top);
    this.draw();
    this.onSelect(this.selected);
  }

  move(by) {
    this.select(this.place + by);
  }

  onKey(event) {
    const [page, all] = [Math.max(1, Math.floor(this.element.clientHeight / ROW_HEIGHT) - 2), this.rows.length];
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: all, Home: -all };
    if (event.key in steps) this.move(steps[event.key]);
    else if (event.key === "Enter" && event.target === this.element && this.selected) this.onOpen(this.selected);
    else return;
    event.preventDefault();
  }

  /** Call when what the rows show has changed. */
  redraw() {
    this.forgetDrawn();
    this.draw();
  }

  forgetDrawn() {
    this.drawn.clear();
    this.body.replaceChildren();
  }

  draw() {
    const { scrollTop, clientHeight } = this.element;
    const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const last = Math.min(this.rows.length, Math.ceil((scrollTop + clientHeight) / ROW_HEIGHT) + SPARE_ROWS);
    // The selected row stays even out of sight, because aria-activedescendant points at it.
    const places = new Set(this.selected ? [this.place] : []);
    for (let place = first; place < last; place++) places.add(place);
    for (const [place, element] of this.drawn) {
      if (places.has(place)) continue;
      element.remove();
      this.drawn.delete(place);
    }
    let following = null;
    for (const place of [...places].sort((a, b) => b - a)) {
      if (!this.drawn.has(place)) this.drawn.set(place, this.body.insertBefore(this.rowElement(place), following));
      following = this.drawn.get(place);
      following.setAttribute("aria-selected", place === this.place);
    }
    if (this.selected) this.element.setAttribute("aria-activedescendant", `row-${this.place}`);
    else this.element.removeAttribute("aria-activedescendant");
  }

  rowElement(place) {
    const row = this.rows[place];
    const attributes = {
      role: "row",
      id: `row-${place}`,
      class: `row ${this.rowClass?.(row) ?? ""}`,
      "aria-rowindex": place + 2,
      style: { top: `${place * ROW_HEIGHT}px` },
      onclick: (event) => event.target.closest("button") || this.select(place),
      ondblclick: (event) => event.target.closest("button") || this.onOpen(row),
    };
    const cell = (column) =>
      html("div", { role: "gridcell", class: cellClass(column), onmouseenter: titleIfCut }, column.cell(row));
    return html("div", attributes, this.columns.map(cell));
  }
}

function titleIfCut({ target: cell }) {
  cell.title = cell.scrollWidth > cell.clientWidth ? cell.textContent : "";
}

const cellClass = (column) => ["numeric", "minor"].filter((kind) => column[kind]).join(" ");

function sortedRows(rows, { column, sign }) {
  const keys = rows.map(column.key);
  const compare = column.numeric ? (a, b) => (a ?? -Number.MAX_VALUE) - (b ?? -Number.MAX_VALUE) : alphabetically;
  return [...keys.keys()].sort((a, b) => sign * compare(keys[a], keys[b])).map((place) => rows[place]);
}

function textColumn(title, key, more = {}) {
  return { title, key, width: "minmax(0, 1fr)", cell: (row) => isolated(key(row)), ...more };
}

function numberColumn(title, key, { format = grouped, ...more } = {}) {
  const cell = (row) => (key(row) == null ? "" : format(key(row)));
  return { title, key, width: "5.5rem", numeric: true, cell, ...more };
}
