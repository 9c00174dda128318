// The page of a run. run_page.py makes the rows that are named here.

const classes = summary.map((given, owner) => {
  const names = given.names.map(([detail, name, score, count, variantOf], place) => {
    return { owner, detail, name, score, count, variantOf, rank: place + 1 };
  });
  const decided = new Set([...given.accepted, ...given.rejected]);
  const seeds = given.seeds.map(([detail, name, count, spellings, ambiguousWith, closest]) => {
    return { owner, detail, name, count, spellings, ambiguousWith, closest };
  });
  // A name that an earlier decision took out of the list follows it, so that the decision can be changed.
  const unlisted = new Set(decided);
  for (const { name } of [...names, ...seeds]) unlisted.delete(name);
  return {
    ...given,
    chosen: {},
    listed: names.length,
    best: names.reduce((best, { score }) => Math.max(best, score), 1),
    names: [...names, ...[...unlisted].map((name) => ({ owner, name }))],
    seeds,
    patterns: given.patterns.map(([pattern, score, seeds, rivals, count, precision]) => {
      return { pattern, score, seeds, rivals, count, precision };
    }),
    automata: given.automata.map(([detail, trigger, states, arcs]) => ({ detail, trigger, states, arcs })),
  };
});

const decisions = new Decisions(classes, showDecisions);
const classTabs = new Tabs(byId("classes"), byId("class"), showClass);
const viewTabs = new Tabs(byId("views"), byId("listing"), showView);
const currentClass = () => classes[classTabs.chosen];
const currentView = () => views[viewTabs.chosen];

const VERDICTS = { accept: ["Accept", "accepted", "✓", "a"], reject: ["Reject", "rejected", "✕", "r"] };
const having = (decision) => (row) => decisions.of(row) === decision;
const seedNote = (seed) => (seed.count === 0 ? "not in the text" : seed.ambiguousWith.length ? "ambiguous" : "");
const seedBadge = (seed) => seedNote(seed) !== "" && badge(seedNote(seed), seed.count ? "doubt" : "reject");

const names = view("names", "Names", describeName, {
  text: (row) => row.name,
  rowClass: (row) => decisions.of(row),
  filter: {
    label: "Decision",
    choices: [
      ["All", () => true],
      ["Undecided", having("")],
      ["Accepted", having("accept")],
      ["Rejected", having("reject")],
    ],
  },
  columns: [
    numberColumn("#", (row) => row.rank, { width: "3.75rem", minor: true }),
    textColumn("Name", (row) => row.name, {
      cell: (row) => [
        html("bdi", { class: "name" }, row.name),
        !!row.variantOf && html("small", {}, "= ", isolated(row.variantOf)),
      ],
    }),
    numberColumn("Score", (row) => row.score, {
      width: "var(--score-width)",
      format: (score) => [meter(score / currentClass().best), scoreText(score)],
    }),
    numberColumn("Mentions", (row) => row.count, { minor: true }),
    textColumn("Decision", (row) => decisions.of(row) || "undecided", { width: "5.5rem", cell: rowButtons }),
  ],
});

const seeds = view("seeds", "Seeds", describeSeed, {
  text: (row) => row.name,
  columns: [
    textColumn("Seed", (row) => row.name),
    textColumn("Note", (row) => seedNote(row) || "sound", { width: "7.5rem", cell: seedBadge }),
    numberColumn("In text", (row) => row.count),
  ],
});

const patterns = view("patterns", "Patterns", describePattern, {
  text: (row) => row.pattern,
  columns: [
    textColumn("Pattern", (row) => row.pattern, { cell: (row) => patternText(row.pattern) }),
    numberColumn("Score", (row) => row.score, { width: "4.25rem", format: scoreText }),
    numberColumn("Seeds", (row) => row.seeds, { width: "4.25rem", minor: true }),
    numberColumn("Precision", (row) => row.precision, { format: percent, minor: true }),
    numberColumn("Matches", (row) => row.count),
  ],
});

const automata = view("automata", "Automata", describeAutomaton, {
  text: (row) => row.trigger,
  columns: [
    textColumn("Trigger", (row) => row.trigger),
    numberColumn("States", (row) => row.states, { width: "4.5rem" }),
    numberColumn("Arcs", (row) => row.arcs, { width: "4rem" }),
  ],
});

const views = [names, seeds, patterns, automata];

/** A tab: the class's rows under `field`, and `describe(row)` for the one that is chosen. */
function view(field, label, describe, options) {
  const detail = byId("detail");
  const onSelect = (row) => {
    currentClass().chosen[field] = row;
    if (detail.contains(document.activeElement)) listing.focus();
    fill(detail, row && describe(row)).scrollTop = 0;
  };
  const listing = new Listing({ label, onSelect, onOpen: () => detail.focus(), ...options });
  return Object.assign(listing, { field, label });
}

function showClass() {
  const own = currentClass();
  const size = ({ field }) => (field === "names" ? own.listed : own[field].length);
  const flag =
    own.seeds.some(seedNote) && html("span", { class: "flag", role: "img", "aria-label": "some need a look" });
  viewTabs.label(
    views.map((each) => [each.label, " ", html("small", {}, grouped(size(each))), each === seeds && flag]),
  );
  viewTabs.choose(viewTabs.chosen);
}

function showView() {
  const [listing, panel] = [currentView(), byId("listing")];
  const hadFocus = panel.contains(document.activeElement);
  byId("class").dataset.view = listing.field;
  fill(panel, listing.element);
  listing.show(currentClass()[listing.field], currentClass().chosen[listing.field]);
  if (hadFocus) listing.focus();
}

function goTo(listing, row) {
  viewTabs.choose(views.indexOf(listing));
  listing.reveal(row);
  listing.focus();
}

function evidence(row) {
  const patternRow = (pattern) => currentClass().patterns.find((each) => each.pattern === pattern);
  return evidenceParts(row, patternRow, (pattern) => goTo(patterns, pattern));
}

function describeName(row) {
  const facts = row.rank
    ? [`Number ${grouped(row.rank)}`, `score ${scoreText(row.score)}`, counted(row.count, "mention")]
    : ["Decided in an earlier round"];
  const buttons = Object.entries(VERDICTS).map(([decision, [verb, , sign, key]]) =>
    verdictButton(row, decision, { "aria-keyshortcuts": key }, html("span", { "aria-hidden": true }, sign), ` ${verb}`),
  );
  return [
    heading(isolated(row.name), facts, html("div", { class: "verdicts" }, buttons)),
    !!row.variantOf && html("p", {}, "Another spelling of ", isolated(row.variantOf), "."),
    evidence(row),
  ];
}

function describeSeed(row) {
  const notice = (...children) => html("p", { class: "notice" }, children);
  const others = row.spellings.some((spelling) => spelling !== row.name);
  return [
    heading(isolated(row.name), ["A seed", `${counted(row.count, "time")} in the text`]),
    row.count === 0 && notice("It is not in the text.", !!row.closest && [" Closest: ", isolated(row.closest), "."]),
    row.ambiguousWith.length > 0 &&
      notice("It looks ambiguous with ", joined(row.ambiguousWith.map(isolated), "; "), "."),
    others && html("p", {}, "Found as ", joined(row.spellings.map(isolated)), "."),
    evidence(row),
  ];
}

function describePattern(row) {
  const facts = [
    `Score ${scoreText(row.score)}`,
    counted(row.count, "match", "matches"),
    `${counted(row.seeds, "seed")} of this class and ${grouped(row.rivals)} of others`,
    row.precision != null && `precision ${percent(row.precision)}`,
  ];
  const found = extractedBy(currentClass()).get(row.pattern) ?? [];
  const line = ({ name, count }) => {
    const listing = name.spellings ? seeds : names;
    return [
      link(() => goTo(listing, name), isolated(name.name)),
      name.spellings ? "seed" : scoreText(name.score),
      grouped(count),
    ];
  };
  const commonestFirst = found.toSorted((a, b) => b.count - a.count);
  return [
    heading(patternText(row.pattern), facts),
    part(
      "What it extracts",
      found.length ? shortTable(["Name", "Score", "Mentions"], commonestFirst, line) : quiet("No listed name."),
    ),
  ];
}

/** Each pattern's seeds and names. It reads all of a class's details, so it waits until it is wanted. */
function extractedBy(own) {
  const uses = (name) => evidenceOf(name).patterns.map(([pattern, count]) => ({ name, pattern, count }));
  return (own.extracted ??= Map.groupBy([...own.seeds, ...own.names].flatMap(uses), (use) => use.pattern));
}

function describeAutomaton(row) {
  const facts = [counted(row.states, "state"), counted(row.arcs, "arc")];
  const automaton = unpackAutomaton(detailAt(row.detail));
  const paths = currentClass().patterns.filter(({ pattern }) => accepts(automaton, pattern.split(" ")));
  const line = (each) => [
    link(() => goTo(patterns, each), patternText(each.pattern)),
    scoreText(each.score),
    grouped(each.count),
  ];
  return [
    heading(isolated(row.trigger), facts),
    drawAutomaton(automaton, row.trigger, byId("detail").clientWidth - 80),
    paths.length > 0 && part("Its paths among the patterns", shortTable(["Pattern", "Score", "Matches"], paths, line)),
  ];
}

/** Pressing it again clears the decision. */
function verdictButton(row, decision, attributes, ...children) {
  const onclick = () => decide(row, decisions.of(row) === decision ? "" : decision);
  const state = { class: `verdict ${decision}`, value: decision, "aria-pressed": decisions.of(row) === decision };
  return html("button", { ...state, ...attributes, onclick }, children);
}

function rowButtons(row) {
  // The row is drawn anew after a press, so the focus stays with the table.
  const onmousedown = (event) => {
    event.preventDefault();
    names.focus();
  };
  return Object.entries(VERDICTS).map(([decision, [verb, , sign]]) =>
    verdictButton(row, decision, { tabindex: -1, "aria-label": verb, title: verb, onmousedown }, sign),
  );
}

function decide(row, decision) {
  if (names.table.selected !== row) names.reveal(row);
  decisions.set(row, decision);
  announce(`${row.name}: ${VERDICTS[decision]?.[1] ?? "undecided"}`);
}

function decideByKey(decision) {
  const row = currentView() === names && names.table.selected;
  if (!row) return;
  decide(row, decision);
  names.focus();
  if (decision) names.table.move(1);
}

function undo() {
  const row = decisions.undo();
  if (!row) return;
  classTabs.choose(row.owner);
  goTo(names, row);
  announce(`Undone: ${row.name}`);
}

function showDecisions() {
  const made = classes.map((_, owner) => decisions.made(owner).map(([, decision]) => decision));
  const tally = (own, wording) =>
    Object.entries(VERDICTS).map(([decision, verdict]) => {
      const count = own.filter((each) => each === decision).length;
      return count > 0 && html("span", { class: decision }, wording(grouped(count), verdict));
    });
  classTabs.label(
    classes.map(({ label, listed }, owner) => [
      isolated(label),
      html(
        "span",
        { class: "tally" },
        tally(made[owner], (count, [, , sign]) => ` ${sign}${count}`),
      ),
      html("small", {}, ` ${grouped(listed)}`),
    ]),
  );
  fill(
    byId("tally"),
    tally(made.flat(), (count, [, done]) => ` ${count} ${done}`),
  );
  names.table.redraw();
  for (const button of byId("detail").querySelectorAll(".verdict")) {
    button.setAttribute("aria-pressed", decisions.of(names.table.selected) === button.value);
  }
}

function download() {
  decisions.download();
  byId("downloaded").showModal();
}

const total = (size) => classes.reduce((sum, own) => sum + size(own), 0);
byId("totals").textContent = [
  `${counted(
    total((own) => own.listed),
    "name",
  )} in ${counted(classes.length, "class", "classes")}`,
  `from ${counted(
    total((own) => own.seeds.length),
    "seed",
  )}`,
].join(", ");
byId("download").addEventListener("click", download);
listenForKeys({
  ...listingKeys(currentView),
  ...Object.fromEntries(views.map((_, place) => [place + 1, () => viewTabs.choose(place)])),
  a: () => decideByKey("accept"),
  r: () => decideByKey("reject"),
  c: () => decideByKey(""),
  u: undo,
  d: download,
  "[": () => classTabs.step(-1),
  "]": () => classTabs.step(1),
});
showDecisions();
if (classes.length) {
  classTabs.choose(0);
  names.focus();
}
