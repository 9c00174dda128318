// Lay a small directed graph out from left to right, in layers, with a place of its own for each link's label.

const LAYER_GAP = { least: 18, most: 72, perRise: 0.45 };
const ROW_GAP = 8;
const MARGIN = 6;
const ARROW_LENGTH = 7;
const SWEEPS = 6;

/**
 * A node is a box: it has a `width` and a `height`. A link has a `source` and a `target`, and is the box of its label.
 * It runs from right to left if it `isTurned`. Steep curves get more room, as long as the whole fits in `room`.
 * Each box is given the `x` and `y` of its centre, and each link its `path`. Returns the size of the whole.
 */
function layOut(nodes, links, room) {
  const forward = pointingForward(nodes, links);
  const depths = depthsOf(nodes, forward);
  const layers = [];
  const put = (box, layer) => {
    (layers[layer] ??= []).push(Object.assign(box, { layer, before: [], after: [] }));
    return box;
  };
  nodes.forEach((node) => put(node, 2 * depths.get(node)));
  const chains = forward.map(({ link, from, to }) => {
    const chain = [from, put(link, from.layer + 1)];
    for (let layer = from.layer + 2; layer < to.layer; layer++) chain.push(put({ width: 0, height: 2 }, layer));
    if (from !== to) chain.push(to);
    chain.slice(1).forEach((box, place) => {
      box.before.push(chain[place]);
      chain[place].after.push(box);
    });
    return chain;
  });
  const size = { height: placeDown(layers), width: placeAcross(layers, room) };
  forward.forEach(({ link, from, to }, place) => {
    const chain = from === link.source ? chains[place] : chains[place].toReversed();
    link.path = from === to ? loopPath(from, link) : chainPath(chain);
  });
  return size;
}

/** Each link with its ends, turned round if it would close a cycle. */
function pointingForward(nodes, links) {
  const steps = links.map((link) => {
    const [from, to] = link.isTurned ? [link.target, link.source] : [link.source, link.target];
    return { link, from, to };
  });
  const [seen, open] = [new Set(), new Set()];
  const visit = (node) => {
    if (seen.has(node)) return;
    seen.add(node);
    open.add(node);
    for (const step of steps.filter(({ from }) => from === node)) {
      if (open.has(step.to)) [step.from, step.to] = [step.to, step.from];
      else visit(step.to);
    }
    open.delete(node);
  };
  nodes.forEach(visit);
  return steps;
}

/** The longest path to each node. One that nothing leads to then moves up to what it leads to. */
function depthsOf(nodes, forward) {
  const steps = forward.filter(({ from, to }) => from !== to);
  const depths = new Map(nodes.map((node) => [node, 0]));
  for (let round = 0; round < nodes.length; round++) {
    for (const { from, to } of steps) depths.set(to, Math.max(depths.get(to), depths.get(from) + 1));
  }
  for (const node of nodes.filter((each) => depths.get(each) === 0)) {
    const next = steps.filter(({ from }) => from === node).map(({ to }) => depths.get(to));
    if (next.length) depths.set(node, Math.min(...next) - 1);
  }
  return depths;
}

function placeAcross(layers, room) {
  const { least, most, perRise } = LAYER_GAP;
  const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
  const widths = layers.map((layer) => Math.max(...layer.map((box) => box.width)));
  const rise = (layer) => Math.max(0, ...layer.flatMap((box) => box.after.map((next) => Math.abs(next.y - box.y))));
  const extras = layers.map((layer) => Math.min(most - least, perRise * rise(layer)));
  const spare = Math.max(0, room - 2 * MARGIN - sum(widths) - least * (layers.length - 1));
  const share = Math.min(1, spare / (sum(extras) || 1));
  let left = 0;
  layers.forEach((layer, place) => {
    const width = widths[place];
    for (const box of layer) {
      // A box that is joined on one side only keeps close to that side.
      const lean = Math.sign(box.after.length) - Math.sign(box.before.length);
      Object.assign(box, { left, right: left + width, x: left + width / 2 + (lean * (width - box.width)) / 2 });
    }
    left += width + least + share * extras[place];
  });
  return left - least;
}

/** Sweep to and fro, and move each box towards the mean height of its neighbours in the layer just placed. */
function placeDown(layers) {
  const mean = (boxes) => boxes.reduce((sum, box) => sum + box.y, 0) / boxes.length;
  const settle = (layer, side) => {
    layer.forEach((box) => (box.wish = box[side].length ? mean(box[side]) : (box.y ?? 0)));
    stack(layer.sort((a, b) => a.wish - b.wish));
  };
  layers.forEach((layer) => settle(layer, "before"));
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    layers.toReversed().forEach((layer) => settle(layer, "after"));
    layers.forEach((layer) => settle(layer, "before"));
  }
  // Last, each label moves level with the end that has it alone, so that a fan spreads only once.
  for (const layer of layers.filter((_, place) => place % 2)) {
    for (const box of layer) {
      const [from, to = from] = [...box.before, ...box.after];
      const crowding = from.after.length - to.before.length;
      box.wish = crowding ? (crowding > 0 ? to : from).y : (from.y + to.y) / 2;
    }
    stack(layer.sort((a, b) => a.wish - b.wish));
  }
  const boxes = layers.flat();
  const top = Math.min(...boxes.map((box) => box.y - box.height / 2));
  boxes.forEach((box) => (box.y -= top));
  return Math.max(...boxes.map((box) => box.y + box.height / 2));
}

/** Put each box as near its wish as it can be. Boxes that would overlap join in a pile, and move as one. */
function stack(boxes) {
  const piles = [];
  for (const box of boxes) {
    const height = box.height + ROW_GAP;
    let pile = { boxes: [box], top: box.wish - height / 2, height };
    while (piles.length && piles.at(-1).top + piles.at(-1).height > pile.top) {
      const above = piles.pop();
      const all = [...above.boxes, ...pile.boxes];
      const top = (above.top * above.boxes.length + (pile.top - above.height) * pile.boxes.length) / all.length;
      pile = { boxes: all, top, height: above.height + pile.height };
    }
    piles.push(pile);
  }
  for (let { boxes: piled, top } of piles) {
    for (const box of piled) {
      box.y = top + (box.height + ROW_GAP) / 2;
      top += box.height + ROW_GAP;
    }
  }
}

/** Level through each layer, and curved only between two, so that it crosses no box. */
function chainPath(chain) {
  const [first, last] = [chain[0], chain.at(-1)];
  const [way, near, far] = last.x > first.x ? [1, "left", "right"] : [-1, "right", "left"];
  const end = last.x - way * (last.width / 2 + ARROW_LENGTH);
  let path = `M${first.x + (way * first.width) / 2} ${first.y}`;
  chain.slice(1).forEach((box, place) => {
    const previous = chain[place];
    const x = box === last && way * (box[near] - end) > 0 ? end : box[near];
    const middle = (previous[far] + x) / 2;
    path += `H${previous[far]}C${middle} ${previous.y} ${middle} ${box.y} ${x} ${box.y}`;
  });
  return { line: `${path}H${end}`, ...ending(end, last.y, way) };
}

function loopPath(node, label) {
  const [edge, x, y] = [node.x + node.width / 2, label.x - label.width / 2, label.y];
  const out = `M${edge} ${node.y - 4}Q${edge + 8} ${y - 9} ${x} ${y - 7}`;
  const back = `V${y + 7}Q${x} ${node.y + 5} ${edge + ARROW_LENGTH} ${node.y + 5}`;
  return { line: out + back, ...ending(edge + ARROW_LENGTH, node.y + 5, -1) };
}

/** The last stretch of a line: as an arrowhead, and as a plain tip. */
function ending(x, y, way) {
  const length = way * ARROW_LENGTH;
  return { arrow: `M${x} ${y - 4}l${length} 4l${-length} 4z`, tip: `M${x} ${y}h${length}` };
}

const linkLine = ({ path }, width, hasArrow = true) => [
  svg("path", { class: "line", d: path.line, "stroke-width": width }),
  hasArrow
    ? svg("path", { class: "arrow", d: path.arrow })
    : svg("path", { class: "line", d: path.tip, "stroke-width": width }),
];

const boxAround = ({ x, y, width, height }, rx) =>
  svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx });

/** A drawing that shrinks a little to fit, and past that scrolls. */
function drawing({ width, height }, attributes, ...children) {
  const [wide, high] = [width + 2 * MARGIN, height + 2 * MARGIN];
  const style = { "max-width": `${wide}px`, "min-width": `${0.75 * wide}px` };
  return svg(
    "svg",
    { class: "drawing", viewBox: `${-MARGIN} ${-MARGIN} ${wide} ${high}`, style, ...attributes },
    children,
  );
}
