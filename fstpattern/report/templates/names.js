// The evidence for a name: what its score rests on, its sentences and its patterns.

// The published method counts votes, and the default one gives fractions.
const areVotes = summary.every(
  ({ names, patterns }) =>
    names.every(([, , score]) => score % 1 === 0) && patterns.every(([, score]) => score % 1 === 0),
);
const scoreText = areVotes ? grouped : decimal;

function patternText(pattern) {
  const symbols = pattern.split(" ").map((word) => (word === SLOT ? html("span", { class: "slot" }, word) : word));
  // The slot's Latin letters must not decide which way the pattern runs.
  const isRightToLeft = /^\P{L}*[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}]/u.test(
    pattern.replace(/<\/?\w+>/g, ""),
  );
  return html("span", { class: "pattern", dir: isRightToLeft ? "rtl" : "ltr" }, joined(symbols, " "));
}

function evidenceOf(row) {
  const [patterns, examples, grounds] = row.detail == null ? [[], [], null] : detailAt(row.detail);
  return { patterns, examples, grounds };
}

/** `patternRow(pattern)` finds a pattern in the class's table, and `showPattern(row)` goes there. */
function evidenceParts(row, patternRow, showPattern) {
  const { patterns, examples, grounds } = evidenceOf(row);
  const line = ([pattern, count]) => {
    const listed = patternRow(pattern);
    const text = listed ? link(() => showPattern(listed), patternText(pattern)) : patternText(pattern);
    return [text, listed ? scoreText(listed.score) : "", grouped(count)];
  };
  return [
    examples.length > 0 && part("Sentences", examples.map(quotation)),
    grounds && part("Grounds", groundsList(grounds)),
    patterns.length > 0 && part("Patterns", shortTable(["Pattern", "Score", "Mentions"], patterns, line)),
  ];
}

function quotation([document, start, end, before, text, after, pattern]) {
  return html(
    "figure",
    { class: "quotation", dir: "auto" },
    html("blockquote", {}, before, html("mark", {}, text), after),
    html("figcaption", {}, pattern !== "" && patternText(pattern), source(document, start, end)),
  );
}

function groundsList([nearestSeeds, shares, factors]) {
  const entry = (term, ...description) => [html("dt", {}, term), html("dd", {}, description)];
  const share = ([view, size]) => html("span", { class: "share" }, meter(size), `${view} ${percent(size)}`);
  return html(
    "dl",
    { class: "grounds" },
    entry("Most like", joined(nearestSeeds.map(isolated))),
    entry("Evidence", shares.map(share)),
    factors.map(([reason, factor]) =>
      entry(factor > 1 ? "Raised" : "Lowered", badge(`× ${factor}`, factor > 1 ? "accept" : "reject"), " ", reason),
    ),
  );
}
