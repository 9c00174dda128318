// Building blocks. A string child always becomes a text node, so nothing in the data is ever read as markup.

const byId = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.entries(value).forEach((rule) => element.style.setProperty(...rule));
    else if (value != null) element.setAttribute(name, value);
  }
  return fill(element, ...children);
}

/** Replace the children. Arrays are flattened, and what is false or missing is left out. */
function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** The user's text, which may run right to left without disturbing what is around it. */
const isolated = (text) => html("bdi", {}, text);
const joined = (items, separator = ", ") => items.map((item, place) => [place > 0 && separator, item]);

const grouped = new Intl.NumberFormat("en").format;
const counted = (count, noun, plural = `${noun}s`) => `${grouped(count)} ${count === 1 ? noun : plural}`;
const percent = (share) => `${Math.round(100 * share)}%`;
const decimal = (number) => number.toFixed(2);

function shortened(text, most) {
  const characters = [...text];
  return characters.length > most ? `${characters.slice(0, most - 1).join("")}…` : text;
}

const badge = (text, kind = "") => html("span", { class: `badge ${kind}` }, text);
const quiet = (...children) => html("p", { class: "quiet" }, children);
const part = (title, ...children) => html("section", {}, html("h3", {}, title), children);
const link = (onclick, ...children) => html("button", { class: "link", onclick }, children);
const source = (id, start, end) =>
  html(
    "span",
    { dir: "ltr" },
    /^\d+$/.test(id) && "Document ",
    isolated(id),
    ", ",
    html("span", { class: "whole" }, `characters ${start}–${end}`),
  );
const meter = (share) => html("span", { class: "meter", style: { "--share": Math.max(0, Math.min(share, 1)) } });

function heading(title, facts, ...controls) {
  const subtitle = quiet(joined(facts.filter(Boolean), " · "));
  return html("div", { class: "heading" }, html("div", {}, html("h2", {}, title), subtitle), controls);
}

/** The first few of `items`, with a button for more. `line(item)` gives a row's cells. */
function shortTable(titles, items, line) {
  const body = html("tbody");
  const showMore = (most) => {
    const added = items.slice(body.rows.length, body.rows.length + most);
    body.append(
      ...added.map((item) =>
        html(
          "tr",
          {},
          line(item).map((cell) => html("td", {}, cell)),
        ),
      ),
    );
    more.textContent = `Show more (${grouped(items.length - body.rows.length)})`;
    more.hidden = body.rows.length === items.length;
  };
  const more = link(() => {
    const first = body.rows.length;
    showMore(200);
    body.rows[first].querySelector("button")?.focus();
  });
  showMore(12);
  const head = html(
    "thead",
    {},
    html(
      "tr",
      {},
      titles.map((title) => html("th", { scope: "col" }, title)),
    ),
  );
  return [html("table", { class: "short" }, head, body), more];
}

function announce(message) {
  byId("announcement").textContent = message;
}

const ruler = document.createElement("canvas").getContext("2d");

function textWidth(text, font) {
  ruler.font = `${font} ${getComputedStyle(document.body).fontFamily}`;
  return ruler.measureText(text).width;
}

/** A row of tabs with one tab stop, which the arrow keys move. */
class Tabs {
  constructor(list, panel, onChoose) {
    Object.assign(this, { list, panel, onChoose, chosen: 0 });
    list.addEventListener("keydown", (event) => {
      const steps = {
        ArrowLeft: -1,
        ArrowUp: -1,
        ArrowRight: 1,
        ArrowDown: 1,
        Home: -this.chosen,
        End: -this.chosen - 1,
      };
      if (!(event.key in steps) || event.altKey || event.metaKey) return;
      event.preventDefault();
      this.step(steps[event.key]);
    });
  }

  label(contents) {
    contents.forEach((content, place) => {
      const attributes = { role: "tab", id: `${this.list.id}-${place}`, "aria-controls": this.panel.id };
      const onclick = () => this.choose(place);
      fill(this.list.children[place] ?? this.list.appendChild(html("button", { ...attributes, onclick })), content);
    });
  }

  step(by) {
    this.choose((this.chosen + by + this.list.children.length) % this.list.children.length);
  }

  choose(chosen) {
    const tabs = [...this.list.children];
    this.chosen = chosen;
    tabs.forEach((tab, place) => {
      tab.tabIndex = place === chosen ? 0 : -1;
      tab.setAttribute("aria-selected", place === chosen);
    });
    if (this.list.contains(document.activeElement)) tabs[chosen].focus();
    tabs[chosen].scrollIntoView({ block: "nearest", inline: "nearest" });
    this.panel.setAttribute("aria-labelledby", tabs[chosen].id);
    this.onChoose(chosen);
  }
}

/** Keys that work anywhere but in a field or a dialog. */
function listenForKeys(own) {
  const showKeys = () => byId("keys").showModal();
  const actions = new Map(Object.entries({ ...own, "?": showKeys }));
  byId("show-keys").addEventListener("click", showKeys);
  document.addEventListener("keydown", (event) => {
    // Many keyboards type brackets with AltGr, which Windows reports as Ctrl and Alt.
    const isChord = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    if (event.defaultPrevented || isChord || event.target.closest("input, select, dialog[open]")) return;
    // On a keyboard for another script, a letter counts as the Latin one in its place.
    const key = /^[^\P{L}\p{sc=Latin}]$/u.test(event.key) ? event.code.replace("Key", "") : event.key;
    const action = actions.get(key.toLowerCase());
    if (!action) return;
    event.preventDefault();
    action();
  });
}
