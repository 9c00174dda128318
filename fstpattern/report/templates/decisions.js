// What the user has accepted and rejected: the run's earlier decisions, and the changes made on this page.

class Decisions {
  constructor(classes, onChange) {
    Object.assign(this, { classes, onChange, history: [], isSafe: true });
    // All local files may share one storage, so the key tells both what this run is and where it is.
    this.key = `fstpattern ${summaryElement.dataset.fingerprint} ${location.pathname}`;
    this.earlier = classes.map(
      ({ accepted, rejected }) =>
        new Map([...accepted.map((name) => [name, "accept"]), ...rejected.map((name) => [name, "reject"])]),
    );
    this.restore();
    addEventListener("storage", (event) => {
      if (event.key !== this.key) return;
      this.restore();
      onChange();
    });
    addEventListener("beforeunload", (event) => this.isSafe || event.preventDefault());
  }

  /** "accept", "reject" or "". */
  of({ owner, name }) {
    return this.changes[owner].get(name) ?? this.earlier[owner].get(name) ?? "";
  }

  set(row, decision) {
    this.history.push([row, this.of(row)]);
    this.change(row, decision);
  }

  /** Take back the last change, and return its row. */
  undo() {
    const last = this.history.pop();
    if (last) this.change(...last);
    return last?.[0];
  }

  /** One class's names that have a decision, each with it. */
  made(owner) {
    return [...new Map([...this.earlier[owner], ...this.changes[owner]])].filter(([, decision]) => decision);
  }

  change({ owner, name }, decision) {
    if (decision === (this.earlier[owner].get(name) ?? "")) this.changes[owner].delete(name);
    else this.changes[owner].set(name, decision);
    try {
      localStorage.setItem(this.key, JSON.stringify(this.changes.map((own) => [...own])));
      this.isSafe = true;
    } catch {
      this.isSafe = false; // Storage is forbidden or full, so closing the page would lose this.
    }
    this.onChange();
  }

  restore() {
    try {
      const stored = JSON.parse(localStorage.getItem(this.key));
      this.changes = this.classes.map((_, owner) => new Map(stored?.[owner]));
    } catch {
      this.changes = this.classes.map(() => new Map());
    }
  }

  /** The names whose earlier decision must go, also as they were typed then. The run would otherwise keep it. */
  takenBack(owner) {
    const changes = this.changes[owner];
    const typed = this.classes[owner].typed.filter(([, forms]) => forms.some((form) => changes.has(form)));
    return [...new Set([...changes.keys(), ...typed.map(([name]) => name)])].filter(
      (name) => !this.of({ owner, name }),
    );
  }

  download() {
    const rows = this.classes.flatMap(({ label, seeds, ids }, owner) => {
      const idOf = new Map(ids);
      const own = [
        ...seeds.map(({ name }) => [name, "seed"]),
        ...this.made(owner),
        ...this.takenBack(owner).map((name) => [name, ""]),
      ];
      return own.map(([name, decision]) => [label, name, decision, idOf.get(name) ?? ""]);
    });
    const width = rows.some(([, , , id]) => id) ? 4 : 3;
    const line = (row) => `${row.slice(0, width).map(tableCell).join("\t")}\n`;
    const lines = [["class", "name", "decision", "id"], ...rows].map(line);
    const href = URL.createObjectURL(new Blob(lines, { type: "text/tab-separated-values;charset=utf-8" }));
    html("a", { href, download: "decisions.tsv" }).click();
    this.isSafe = true;
  }
}

/** As `write_table` in storage/tables.py writes it: never a formula, and quoted if it has to be. */
function tableCell(text) {
  const guarded = /^'*[-=+@\t\r]/.test(text) ? `'${text}` : text;
  return /["\t\r\n]/.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}
