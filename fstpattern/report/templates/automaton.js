// Draw an automaton. Arcs between the same two states share one box, with their words strongest first.

const SLOT = "<ENT>";
const MOST_BUNDLES = 32;
const MOST_WORDS = 6;
const WORD_HEIGHT = 18;

function unpackAutomaton([start, listed, finalWeights]) {
  const arcs = listed.map(([source, target, word, weight]) => ({
    source,
    target,
    word,
    probability: Math.exp(-weight),
  }));
  const finals = new Map(finalWeights.map(([state, weight]) => [state, Math.exp(-weight)]));
  return { start, arcs, finals, leaving: Map.groupBy(arcs, (arc) => `${arc.source} ${arc.word}`) };
}

function accepts({ start, finals, leaving }, words) {
  const step = (states, word) =>
    states.flatMap((state) => leaving.get(`${state} ${word}`) ?? []).map((arc) => arc.target);
  return words.reduce(step, [start]).some((state) => finals.has(state));
}

function drawAutomaton({ start, arcs, finals }, trigger, room) {
  addPosteriors(start, arcs, finals);
  const all = bundled(arcs);
  const bundles = all.length > MOST_BUNDLES ? strongestPaths(start, all, finals) : all;
  if (!bundles.length) return quiet("It has no path from its start to a final state.");

  const ids = new Set([start, ...bundles.flatMap(({ source, target }) => [source, target])]);
  const states = new Map([...ids].map((id) => [id, { id, width: 16, height: 16 }]));
  const links = bundles.map(({ source, target, arcs: own, posterior }) => {
    const words = own.slice(0, own.length > MOST_WORDS ? MOST_WORDS - 1 : MOST_WORDS).map((arc) => arc.word);
    const lines = words.map((word) => shortened(word, 24));
    if (own.length > words.length) lines.push(`+${grouped(own.length - words.length)} more`);
    const width = 14 + Math.max(...lines.map((line) => textWidth(line, "600 13px")));
    const height = 6 + WORD_HEIGHT * lines.length;
    return { source: states.get(source), target: states.get(target), own, posterior, words, lines, width, height };
  });
  const size = layOut([...states.values()], links, room);
  const strongest = bundles[0].posterior || 1;
  const hidden = arcs.length - bundles.reduce((sum, bundle) => sum + bundle.arcs.length, 0);
  const picture = drawing(
    size,
    { role: "img", "aria-label": `The automaton of ${trigger}` },
    links.map((each) => svg("g", { class: "arc" }, linkLine(each, 1 + (2.5 * each.posterior) / strongest))),
    links.map((each) => wordBox(each, trigger)),
    [...states.values()].map(({ id, x, y }) =>
      svg(
        "g",
        { class: id === start ? "state start" : "state" },
        svg("circle", { cx: x, cy: y, r: 7.5 }),
        finals.has(id) && svg("circle", { cx: x, cy: y, r: 4 }),
      ),
    ),
  );
  return html(
    "figure",
    {},
    html("div", { class: "canvas", tabindex: 0, role: "group", "aria-label": "Drawing" }, picture),
    html(
      "figcaption",
      { class: "quiet" },
      "Read from the filled state to a ringed one. Thicker arcs have a higher posterior.",
      hidden > 0 && ` ${grouped(hidden)} of ${counted(arcs.length, "arc")} are hidden.`,
    ),
  );
}

function wordBox(box, trigger) {
  const top = box.y - (WORD_HEIGHT * (box.lines.length - 1)) / 2;
  const kind = (word) => (word === undefined ? "more" : word === trigger ? "trigger" : null);
  return svg(
    "g",
    { class: box.words[0] === SLOT ? "words slot" : "words" },
    svg("title", {}, box.own.map((arc) => `${arc.word}  ${percent(arc.posterior)}`).join("\n")),
    boxAround(box, 5),
    box.lines.map((line, place) =>
      svg("text", { x: box.x, y: top + place * WORD_HEIGHT, class: kind(box.words[place]) }, line),
    ),
  );
}

/** Forward-backward over paths of bounded length, so that it ends on any cycle that a user's edit makes. */
function addPosteriors(start, arcs, finals) {
  const reach = (roots, from, to) => {
    const total = new Map(roots);
    for (let length = 0, front = roots; length < 40 && front.size; length++) {
      const next = new Map();
      for (const arc of arcs.filter((each) => front.has(each[from]))) {
        next.set(arc[to], (next.get(arc[to]) ?? 0) + front.get(arc[from]) * arc.probability);
      }
      next.forEach((mass, state) => total.set(state, (total.get(state) ?? 0) + mass));
      front = next;
    }
    return total;
  };
  const [forward, backward] = [reach(new Map([[start, 1]]), "source", "target"), reach(finals, "target", "source")];
  for (const arc of arcs) {
    const posterior = (forward.get(arc.source) * arc.probability * backward.get(arc.target)) / backward.get(start);
    arc.posterior = Number.isFinite(posterior) ? posterior : 0;
  }
}

function bundled(arcs) {
  const strongestFirst = (a, b) => b.posterior - a.posterior;
  const groups = Map.groupBy(
    arcs.toSorted(strongestFirst),
    (arc) => `${arc.source} ${arc.target} ${arc.word === SLOT}`,
  );
  const total = (own) => own.reduce((sum, arc) => sum + arc.posterior, 0);
  const bundle = (own) => ({ source: own[0].source, target: own[0].target, arcs: own, posterior: total(own) });
  return [...groups.values()].map(bundle).sort(strongestFirst);
}

/** The strongest bundles that fit, each with those that put it on a whole path. */
function strongestPaths(start, bundles, finals) {
  const waysBack = (roots, from, to) => {
    const leaving = Map.groupBy(bundles, (bundle) => bundle[from]);
    const ways = new Map(roots.map((state) => [state, []]));
    for (const [state, way] of ways) {
      for (const bundle of leaving.get(state) ?? []) if (!ways.has(bundle[to])) ways.set(bundle[to], [...way, bundle]);
    }
    return ways;
  };
  const [leadIn, leadOut] = [waysBack([start], "source", "target"), waysBack([...finals.keys()], "target", "source")];
  let shown = new Set();
  for (const bundle of bundles.filter(({ source, target }) => leadIn.has(source) && leadOut.has(target))) {
    const more = new Set([...shown, bundle, ...leadIn.get(bundle.source), ...leadOut.get(bundle.target)]);
    if (more.size <= MOST_BUNDLES || !shown.size) shown = more;
  }
  return bundles.filter((bundle) => shown.has(bundle));
}
