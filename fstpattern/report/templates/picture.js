// Draw clusters of edges. Each name and edge is a button, and all of them share one tab stop.

const TONES = 8;

class Picture {
  constructor(element, { onNode, onEdge }) {
    Object.assign(this, { element, onNode, onEdge, buttons: new Map() });
    element.addEventListener("keydown", (event) => this.onKey(event));
  }

  /** How many names fit side by side. */
  get columns() {
    return Math.max(2, Math.floor((this.element.clientWidth + 200) / 250));
  }

  /** How many fit one above another. */
  get rows() {
    return Math.max(5, Math.floor((this.element.clientHeight - 24) / 32));
  }

  get overflows() {
    return this.element.scrollHeight > this.element.clientHeight;
  }

  has(edge) {
    return this.buttons.has(edge);
  }

  /** `centre` is a name to stress. It is drawn even if it has no edge. */
  show(clusters, centre) {
    const hadFocus = this.element.contains(document.activeElement);
    this.buttons.clear();
    const drawings = clusters.map((edges) => this.drawn(edges, centre));
    fill(this.element, drawings.length ? drawings : quiet("No edge to draw.")).scrollTo(0, 0);
    this.moveTabStop(this.buttons.get(centre) ?? this.element.querySelector("[role=button]"));
    this.reveal(this.buttons.get(centre));
    if (hadFocus) this.focus();
  }

  mark(edge) {
    this.element.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const button = this.buttons.get(edge);
    if (!button) return;
    button.setAttribute("aria-current", true);
    const others = [...button.parentNode.querySelectorAll(".edge")].filter((each) => each !== button);
    button.before(...others); // What comes last is drawn on top.
    this.reveal(button.querySelector("rect"));
  }

  focus() {
    this.tabStop?.focus();
  }

  /** Scroll the picture alone. `scrollIntoView` would also move the page. */
  reveal(part) {
    if (!part) return;
    const [box, frame] = [part.getBoundingClientRect(), this.element.getBoundingClientRect()];
    const shift = (low, high) =>
      box[low] < frame[low] || box[high] > frame[high] ? (box[low] + box[high] - frame[low] - frame[high]) / 2 : 0;
    this.element.scrollBy(shift("left", "right"), shift("top", "bottom"));
  }

  drawn(edges, centre) {
    const box = (text, font, padding, height) => ({ text, width: textWidth(text, font) + padding, height });
    const longest = this.element.clientWidth < 500 ? 16 : 24;
    const nodes = edges.length ? endsOf(edges) : [centre];
    const boxes = new Map(nodes.map((node) => [node, box(shortened(node.name, longest), "550 13px", 22, 24)]));
    const links = edges.map(({ head, relation, tail }) => {
      return { ...box(shortened(relation, 18), "11px", 8, 16), source: boxes.get(head), target: boxes.get(tail) };
    });
    if (centre && this.columns > 2) balance(links, boxes.get(centre), this.rows);
    else if (centre) links.forEach((link) => (link.isTurned = link.source === boxes.get(centre)));
    const size = layOut([...boxes.values()], links, this.element.clientWidth - 40);
    const button = (item, kind, label, onclick, ...children) => {
      const attributes = { class: kind, role: "button", tabindex: -1, "aria-label": label, onclick };
      this.buttons.set(item, svg("g", attributes, svg("title", {}, label), children));
      return this.buttons.get(item);
    };
    const words = ({ x, y, text }) => svg("text", { x, y }, text);
    const edgeButton = (edge, place) => {
      const label = `${edge.head.name}, ${edge.relation}, ${edge.tail.name}: ${counted(edge.count, "statement")}`;
      const line = linkLine(links[place], 1 + Math.min(Math.log10(edge.count), 2) * 0.75, isDirected(edge.relation));
      return button(
        edge,
        "edge",
        label,
        () => this.onEdge(edge),
        line,
        boxAround(links[place], 4),
        words(links[place]),
      );
    };
    const nodeButton = ([node, own]) => {
      const kind = `node ${toneOf(node.type)}${node === centre ? " centre" : ""}`;
      return button(node, kind, `${node.name} (${node.type})`, () => this.onNode(node), boxAround(own, 12), words(own));
    };
    return drawing(size, { role: "group" }, edges.map(edgeButton), [...boxes].map(nodeButton));
  }

  onKey(event) {
    const current = event.target.closest("[role=button]");
    const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (!current || !(way || ["Enter", " "].includes(event.key))) return;
    event.preventDefault();
    if (!way) return current.dispatchEvent(new MouseEvent("click"));
    this.moveTabStop(this.nearest(current, way) ?? current);
    this.focus();
  }

  /** The closest button in a direction. Distance to the side counts double. */
  nearest(from, [across, down]) {
    const middle = (button) => {
      const { x, y, width, height } = button.querySelector("rect").getBoundingClientRect();
      return [x + width / 2, y + height / 2];
    };
    const [x, y] = middle(from);
    const ahead = [...this.buttons.values()].map((button) => {
      const [dx, dy] = [middle(button)[0] - x, middle(button)[1] - y];
      return { button, along: dx * across + dy * down, aside: Math.abs(dx * down + dy * across) };
    });
    const cost = ({ along, aside }) => along + 2 * aside;
    return ahead.filter(({ along }) => along > 1).sort((a, b) => cost(a) - cost(b))[0]?.button;
  }

  moveTabStop(button) {
    this.tabStop?.setAttribute("tabindex", -1);
    this.tabStop = button;
    button?.setAttribute("tabindex", 0);
  }
}

/** Links come in from the left and go out to the right, but those that one side has no room for take the other. */
function balance(links, centre, rows) {
  const sides = [links.filter(({ source }) => source !== centre), links.filter(({ source }) => source === centre)];
  const [fewer, more] = sides.sort((a, b) => a.length - b.length);
  if (more.length <= rows) return;
  more.slice(Math.ceil((fewer.length + more.length) / 2)).forEach((link) => (link.isTurned = true));
}

const isDirected = (relation) => !summary.symmetric.includes(relation);

function toneOf(type) {
  const place = summary.types.indexOf(type);
  return place >= 0 && place < TONES ? `tone-${place}` : "tone-other";
}
