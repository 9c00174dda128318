// The page of a graph. graph_page.py makes the rows that are named here.

const nodes = summary.nodes.map(([name, type, count, degree, spellings]) => {
  return { name, type: summary.types[type], count, degree, spellings, edges: [] };
});
const edges = summary.edges.map(([head, relation, tail, count, confidence], detail) => {
  return { detail, head: nodes[head], relation: summary.relations[relation], tail: nodes[tail], count, confidence };
});
for (const edge of edges) {
  edge.head.edges.push(edge);
  if (edge.tail !== edge.head) edge.tail.edges.push(edge);
}

/** The name whose edges alone are listed, if any. */
let centre = null;
/** The table's rows when the picture was drawn from them. */
let surveyed = null;
/** The columns that there was room for then. */
let drawnFor = 0;

const picture = new Picture(byId("picture"), { onNode: centreOn, onEdge: showEdge });
const viewTabs = new Tabs(byId("views"), byId("listing"), showView);
const currentView = () => [edgeList, nameList][viewTabs.chosen];

const spelled = (node) => [node.name, ...node.spellings].join("\n");
const typedName = (node) => [
  html("span", { class: `dot ${toneOf(node.type)}`, title: node.type }),
  isolated(node.name),
];
const oneOf = (label, all, values, key) => {
  return { label, choices: [[all, () => true], ...values.map((value) => [value, (row) => key(row) === value])] };
};
const endColumn = (title, end) => textColumn(title, (edge) => edge[end].name, { cell: (edge) => typedName(edge[end]) });
const relationWidth = Math.max(...["Relation ↓", ...summary.relations].map((text) => textWidth(text, "0.875rem")));

const edgeList = new Listing({
  label: "Edges",
  text: ({ head, tail }) => `${spelled(head)}\n${spelled(tail)}`,
  filter: oneOf("Relation", "All relations", summary.relations, (edge) => edge.relation),
  columns: [
    endColumn("Head", "head"),
    textColumn("Relation", (edge) => edge.relation, { width: `min(${Math.ceil(relationWidth) + 18}px, 31%)` }),
    endColumn("Tail", "tail"),
    numberColumn("Count", (edge) => edge.count, { width: "3.75rem", minor: true }),
    numberColumn("Confidence", (edge) => edge.confidence, { width: "5.75rem", format: decimal, minor: true }),
  ],
  onSelect: (edge) => {
    showDetail(edge && describeEdge(edge));
    drawAround(edge);
  },
  onOpen: () => byId("detail").focus(),
});

const nameList = new Listing({
  label: "Names",
  text: spelled,
  filter: oneOf("Type", "All types", summary.types, (node) => node.type),
  columns: [
    textColumn("Name", (node) => node.name, { cell: typedName }),
    textColumn("Type", (node) => node.type, { width: "6rem", minor: true }),
    numberColumn("Mentions", (node) => node.count),
    numberColumn("Edges", (node) => node.degree, { width: "4.5rem" }),
  ],
  onSelect: (node) => {
    showDetail(node && describeNode(node));
    if (node) drawStar(node, node.edges);
    else draw([], "No name is chosen");
  },
  onOpen: centreOn,
});

function showDetail(content) {
  if (byId("detail").contains(document.activeElement)) currentView().focus();
  fill(byId("detail"), content).scrollTop = 0;
}

function showView() {
  const [listing, panel] = [currentView(), byId("listing")];
  const hadFocus = panel.contains(document.activeElement);
  viewTabs.label([
    [
      centre ? ["Edges of ", isolated(shortened(centre.name, 20))] : "Edges",
      " ",
      html("small", {}, grouped(listedEdges().length)),
    ],
    ["Names ", html("small", {}, grouped(nodes.length))],
  ]);
  fill(panel, listing.element);
  listing.show(listing === edgeList ? listedEdges() : nodes);
  if (hadFocus) listing.focus();
}

const listedEdges = () => centre?.edges ?? edges;

/** List and draw one name's edges, or with no name the whole graph's. */
function centreOn(node) {
  centre = node;
  edgeList.search.value = "";
  if (!listedEdges().some(edgeList.passes)) edgeList.reset();
  if (!node) edgeList.table.show([]);
  viewTabs.choose(0);
  if (!byId("picture").contains(document.activeElement)) edgeList.focus();
}

function showEdge(edge) {
  if (currentView() === nameList) centreOn(nameList.table.selected);
  edgeList.reveal(edge);
}

/** The picture follows the table, but stays as it is while it holds the chosen edge. */
function drawAround(edge) {
  const rows = edgeList.table.given;
  if (rows !== surveyed || !picture.has(edge)) {
    if (centre) drawStar(centre, rows, edge);
    else drawOverview(rows, edge);
    surveyed = rows;
  }
  picture.mark(edge);
}

/** As many edges as fit. If the chosen one is not among them, its surroundings instead. */
function drawOverview(rows, edge) {
  const scope = rows.length < edges.length ? "Overview of the matches" : "Overview";
  for (let room = 2 * picture.rows; ; room--) {
    const clusters = strongestClusters(rows, picture.columns, room);
    if (edge && !clusters.flat().includes(edge)) {
      return draw([surroundings(edge, edgeList.passes, picture)], "Around the chosen edge");
    }
    draw(clusters, [scope, shownOf(clusters.flat(), rows)], { isHome: rows.length === edges.length });
    if (!picture.overflows || rows.length <= FEW_EDGES || room <= picture.rows / 2) return;
  }
}

function drawStar(node, rows, edge) {
  const shown = star(node, rows, edge, picture.rows * (picture.columns > 2 ? 2 : 1));
  draw([shown], ["Around ", isolated(node.name), shownOf(shown, rows)], { stressed: node });
}

function draw(clusters, caption, { stressed, isHome = false } = {}) {
  [surveyed, drawnFor] = [null, picture.columns];
  fill(byId("caption"), caption);
  byId("overview").hidden = isHome;
  picture.show(clusters, stressed);
}

function shownOf(shown, rows) {
  const all = counted(rows.length, "edge");
  return html("small", {}, ` ${shown.length < rows.length ? `${shown.length} of ${all}` : all}`);
}

function showOverview() {
  edgeList.reset();
  if (edgeList.table.order) edgeList.table.setOrder(null);
  centreOn(null);
}

function describeEdge(edge) {
  const end = (node) => link(() => centreOn(node), isolated(node.name));
  const sentences = detailAt(edge.detail);
  const facts = [
    `Confidence ${decimal(edge.confidence)}`,
    counted(edge.count, "statement"),
    sentences.length < edge.count && `the surest ${sentences.length === 1 ? "is" : `${sentences.length} are`} shown`,
  ];
  const relation = html(
    "span",
    { class: isDirected(edge.relation) ? "relation directed" : "relation" },
    isolated(edge.relation),
  );
  return [
    heading([end(edge.head), " ", relation, " ", end(edge.tail)], facts),
    html("div", {}, sentences.map(sentenceFigure)),
  ];
}

function describeNode(node) {
  const facts = [isolated(node.type), counted(node.count, "mention"), counted(node.degree, "edge")];
  const line = (edge) => [
    link(
      () => showEdge(edge),
      typedName(edge.head),
      html("small", {}, " ", isolated(edge.relation), " "),
      typedName(edge.tail),
    ),
    grouped(edge.count),
    decimal(edge.confidence),
  ];
  const missing = node.degree - node.edges.length;
  return [
    heading(isolated(node.name), facts),
    node.spellings.length > 0 && html("p", {}, "Also written ", joined(node.spellings.map(isolated)), "."),
    node.edges.length > 0 && html("div", {}, shortTable(["Edge", "Count", "Confidence"], node.edges, line)),
    missing > 0 && quiet(`The page leaves out ${grouped(missing)} of its edges, which are not among the best.`),
  ];
}

function sayWhatIsLeftOut() {
  const parts = [
    edges.length < summary.allEdges && `the best ${grouped(edges.length)} of ${counted(summary.allEdges, "edge")}`,
    nodes.length < summary.allNodes && `${grouped(nodes.length)} of ${counted(summary.allNodes, "name")}`,
  ].filter(Boolean);
  byId("bound").hidden = !parts.length;
  byId("bound").textContent = `This page holds ${parts.join(" and ")}. The files beside it hold them all.`;
}

const centreOnEnd = (end) => () =>
  currentView() === edgeList && edgeList.table.selected && centreOn(edgeList.table.selected[end]);

byId("totals").textContent = `${counted(summary.allEdges, "edge")} among ${counted(summary.allNodes, "name")}`;
fill(
  byId("legend"),
  summary.types
    .slice(0, TONES)
    .map((type) => html("li", {}, html("span", { class: `dot ${toneOf(type)}` }), isolated(type))),
);
byId("overview").addEventListener("click", showOverview);
listenForKeys({
  ...listingKeys(currentView),
  1: () => viewTabs.choose(0),
  2: () => viewTabs.choose(1),
  h: centreOnEnd("head"),
  t: centreOnEnd("tail"),
  o: showOverview,
  p: () => picture.focus(),
});
addEventListener("resize", () => {
  if (picture.columns === drawnFor) return;
  surveyed = null;
  currentView().table.move(0);
});
sayWhatIsLeftOut();
viewTabs.label(["Edges", "Names"]);
viewTabs.choose(edges.length || !nodes.length ? 0 : 1);
currentView().focus();
