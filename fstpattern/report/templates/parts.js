// Choose the few edges that a picture can show legibly. Edges always come best first.

const OVERVIEW = { candidates: 3000, edges: 26, inCluster: 13, atNode: 4 };

/** Clusters that grow from the best edges, each at most `columns` names wide. They share no name. */
function strongestClusters(edges, columns) {
  const candidates = edges.slice(0, OVERVIEW.candidates);
  const [clusters, taken] = [[], new Set()];
  for (const seed of candidates) {
    const room = Math.min(OVERVIEW.inCluster, OVERVIEW.edges - clusters.flat().length);
    if (room <= 0) break;
    const isFree = ({ head, tail }) => !taken.has(head) && !taken.has(tail);
    if (!isFree(seed)) continue;
    // A small graph has room for all of a name's edges.
    const atNode = edges.length > OVERVIEW.edges ? OVERVIEW.atNode : Infinity;
    clusters.push(grownFrom(seed, candidates.filter(isFree), { room: atNode < Infinity ? room : edges.length, columns, atNode }));
    endsOf(clusters.at(-1)).forEach((node) => taken.add(node));
  }
  return clusters;
}

/** Add the best edge that touches the cluster, again and again. No one name may take all the room. */
function grownFrom(seed, candidates, { room, columns, atNode }) {
  const cluster = [];
  const columnOf = new Map([[seed.head, 0]]);
  const columnsAt = ({ head, tail }) => [
    columnOf.get(head) ?? columnOf.get(tail) - 1,
    columnOf.get(tail) ?? columnOf.get(head) + 1,
  ];
  const hasRoom = (node) => cluster.filter(({ head, tail }) => head === node || tail === node).length < atNode;
  const fits = (edge) => {
    if ((!columnOf.has(edge.head) && !columnOf.has(edge.tail)) || cluster.includes(edge)) return false;
    const [from, to] = columnsAt(edge);
    const all = [...columnOf.values(), from, to];
    const isNarrow = from !== to && Math.max(...all) - Math.min(...all) < columns;
    return atNode === Infinity || (isNarrow && hasRoom(edge.head) && hasRoom(edge.tail));
  };
  for (let edge = seed; edge && cluster.length < room; edge = candidates.find(fits)) {
    const [from, to] = columnsAt(edge);
    columnOf.set(edge.head, from).set(edge.tail, to);
    cluster.push(edge);
  }
  return cluster;
}

/** The best of a name's edges, and `chosen` in any case. Each direction has a right to half of the `room`. */
function star(centre, edges, chosen, room) {
  const side = (own) => {
    const most = Math.max(Math.floor(room / 2), room - (edges.length - own.length));
    const best = own.slice(0, most);
    return own.includes(chosen) && !best.includes(chosen) ? [...best.slice(0, -1), chosen] : best;
  };
  const [outgoing, incoming] = [edges.filter(({ head }) => head === centre), edges.filter(({ head }) => head !== centre)];
  return [...side(incoming), ...side(outgoing)].sort((a, b) => alphabetically(a.relation, b.relation));
}

/** An edge, with the best few others at each of its ends. */
function surroundings(edge, passes, room) {
  const near = (node) => star(node, node.edges.filter(passes), edge, room);
  return [...new Set([edge, ...near(edge.head), ...near(edge.tail)])];
}

const endsOf = (edges) => [...new Set(edges.flatMap(({ head, tail }) => [head, tail]))];
