// Choose the few edges that a picture can show legibly. Edges always come best first.

const OVERVIEW = { candidates: 500, atNode: 4 };
/** So few edges are all drawn, even if the picture must scroll. */
const FEW_EDGES = 20;

/** Clusters that grow from the best edges, share no name, and hold `room` edges between them. */
function strongestClusters(edges, columns, room) {
  const candidates = edges.slice(0, OVERVIEW.candidates);
  const limits = edges.length > FEW_EDGES ? { columns, atNode: OVERVIEW.atNode } : null;
  const [clusters, taken] = [[], new Set()];
  const isFree = ({ head, tail }) => !taken.has(head) && !taken.has(tail);
  let left = limits ? room : edges.length;
  for (let seed; left > 0 && (seed = candidates.find(isFree));) {
    const cluster = grownFrom(seed, candidates.filter(isFree), left, limits);
    endsOf(cluster).forEach((node) => taken.add(node));
    clusters.push(cluster);
    left -= cluster.length;
  }
  return clusters;
}

/** Add the best edge that touches the cluster, again and again, within any `limits` on its shape. */
function grownFrom(seed, candidates, room, limits) {
  const cluster = [];
  const columnOf = new Map([[seed.head, 0]]);
  const columnsAt = ({ head, tail }) => [
    columnOf.get(head) ?? columnOf.get(tail) - 1,
    columnOf.get(tail) ?? columnOf.get(head) + 1,
  ];
  const hasRoom = (node) => cluster.filter(({ head, tail }) => head === node || tail === node).length < limits.atNode;
  const fits = (edge) => {
    if ((!columnOf.has(edge.head) && !columnOf.has(edge.tail)) || cluster.includes(edge)) return false;
    if (!limits) return true;
    const [from, to] = columnsAt(edge);
    const all = [...columnOf.values(), from, to];
    const isNarrow = from !== to && Math.max(...all) - Math.min(...all) < limits.columns;
    return isNarrow && hasRoom(edge.head) && hasRoom(edge.tail);
  };
  for (let edge = seed; edge && cluster.length < room; edge = candidates.find(fits)) {
    const [from, to] = columnsAt(edge);
    columnOf.set(edge.head, from).set(edge.tail, to);
    cluster.push(edge);
  }
  return cluster;
}

/** The best of a name's edges, and `chosen` in any case. Each direction has a right to a fifth of the `room`. */
function star(centre, edges, chosen, room) {
  const reserved = (isOutgoing) => edges.filter(({ head }) => (head === centre) === isOutgoing).slice(0, room / 5);
  const wanted = new Set([chosen ?? [], reserved(true), reserved(false), edges.slice(0, room)].flat());
  return [...wanted].slice(0, room).sort((a, b) => alphabetically(a.relation, b.relation));
}

/** An edge, with the best few others at each of its ends. Two columns leave room only for those that run beside it. */
function surroundings(edge, passes, { columns, rows }) {
  const isBeside = ({ head, tail }) => head === edge.head || tail === edge.tail;
  const near = (node) => {
    const own = node.edges.filter((each) => passes(each) && (columns > 2 || isBeside(each)));
    return star(node, own, edge, Math.ceil(rows * 0.6));
  };
  return [...new Set([...near(edge.head), ...near(edge.tail)])];
}

const endsOf = (edges) => [...new Set(edges.flatMap(({ head, tail }) => [head, tail]))];
