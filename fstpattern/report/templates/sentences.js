// A sentence with its spans, and arcs for its relations. The text wraps, and an arc goes on in the next line.

const ARC_STEP = 17;
const MOST_ARCS = 6;

/** The first of `relations` is the one that the sentence is evidence for. */
function sentenceFigure([document, start, text, spans, relations, confidence]) {
  const characters = [...text]; // Offsets count code points, as Python's do.
  const arcs = stacked(relations.slice(0, MOST_ARCS), spans);
  const [marks, pieces] = [[], []];
  let done = 0;
  for (const [place, [from, to, type]] of [...spans.entries()].sort(([, a], [, b]) => a[0] - b[0])) {
    // A span inside another shares that one's mark.
    if (from < done) {
      marks[place] = pieces.at(-1);
      continue;
    }
    const words = html("mark", {}, characters.slice(from, to).join(""));
    marks[place] = html("span", { class: `span ${toneOf(type)}` }, words, html("small", {}, type));
    pieces.push(characters.slice(done, from).join(""), marks[place]);
    done = to;
  }
  for (const { head, tail, level } of arcs) {
    for (const mark of [marks[head], marks[tail]]) mark.style.marginTop = `${level * ARC_STEP + 10}px`;
  }
  const overlay = svg("svg", { class: "arcs", "aria-hidden": true });
  const quote = html("blockquote", { dir: "auto" }, pieces, characters.slice(done).join(""), overlay);
  const observer = new ResizeObserver(() => {
    if (!quote.isConnected) return observer.disconnect();
    fill(
      overlay,
      arcs.toReversed().map((arc) => drawArc(arc, marks, arcs, quote)),
    );
  });
  observer.observe(quote);
  const inWords = ({ head, tail, label }) =>
    `${marks[head].firstChild.textContent}, ${label}, ${marks[tail].firstChild.textContent}. `;
  const facts = [
    confidence != null && html("span", {}, `Confidence ${decimal(confidence)}`),
    source(document, start, start + characters.length),
    relations.length > arcs.length &&
      html("span", {}, `${counted(relations.length - arcs.length, "more relation")} not drawn`),
    html("span", { class: "unseen" }, arcs.map(inWords)),
  ];
  return html("figure", { class: "quotation" }, quote, html("figcaption", {}, facts));
}

/** Arcs from the lowest up. Each takes the lowest level that no shorter arc has taken in its stretch of the text. */
function stacked(relations, spans) {
  const arcs = relations.map(([head, tail, label], place) => {
    const [from, to] = [spans[head][0], spans[tail][0]].sort((a, b) => a - b);
    return { head, tail, label, from, to, first: from === spans[head][0] ? head : tail, isMain: place === 0 };
  });
  for (const arc of arcs.toSorted((a, b) => a.to - a.from - (b.to - b.from))) {
    const taken = arcs.filter((other) => other.from <= arc.to && arc.from <= other.to).map(({ level }) => level);
    for (arc.level = 1; taken.includes(arc.level);) arc.level++;
  }
  return arcs.sort((a, b) => a.level - b.level);
}

function drawArc(arc, marks, arcs, quote) {
  const frame = quote.getBoundingClientRect();
  const onward = getComputedStyle(quote).direction === "ltr" ? 1 : -1;
  const foot = (end) => {
    const box = marks[end].getBoundingClientRect();
    // Arcs that share a span stand side by side, the higher ones further from where they lead.
    const pull = ({ first, level }) => (first === end ? 1 : -1) / level;
    const sharing = arcs.filter(({ head, tail }) => head === end || tail === end).sort((a, b) => pull(a) - pull(b));
    const shift = onward * Math.min(11, box.width / sharing.length) * (sharing.indexOf(arc) - (sharing.length - 1) / 2);
    const y = box.top - frame.top;
    return { x: box.left - frame.left + box.width / 2 + shift, y, top: y - arc.level * ARC_STEP };
  };
  const [head, tail] = [foot(arc.head), foot(arc.tail)];
  const leg = ({ x, y, top }, towards, gap) => {
    const bend = Math.max(-6, Math.min(6, towards - x));
    return { path: `M${x} ${y - gap}V${top + 6}Q${x} ${top} ${x + bend} ${top}H${towards}`, x, top, towards };
  };
  const isOneLine = Math.abs(head.y - tail.y) < 8;
  const goesRight = (tail.y - head.y) * onward > 0;
  const middle = (head.x + tail.x) / 2;
  const [leaves, arrives] = isOneLine ? [middle, middle] : goesRight ? [frame.width, 0] : [0, frame.width];
  const legs = [leg(head, leaves, 1), leg(tail, arrives, isDirected(arc.label) ? 5 : 1)];
  const width = textWidth(arc.label, "600 11px") + 8;
  const label = (x, y) => {
    const box = { x: Math.max(width / 2, Math.min(x, frame.width - width / 2)), y, width, height: 13 };
    return [boxAround(box, 3), svg("text", { x: box.x, y }, arc.label)];
  };
  const labelOn = ({ x, top, towards }) => label(x + Math.sign(towards - x) * (width / 2 + 16), top);
  return svg(
    "g",
    { class: arc.isMain ? "main" : null },
    legs.map(({ path }) => svg("path", { class: "line", d: path })),
    isDirected(arc.label) && svg("path", { class: "arrow", d: `M${tail.x - 3.5} ${tail.y - 7}h7l-3.5 6.5z` }),
    isOneLine ? label(middle, head.top) : legs.map(labelOn),
  );
}
