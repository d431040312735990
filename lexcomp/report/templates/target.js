// One target's page, in a dialog. Its address is #word=..., so that it can be linked to.
function curvesOf(target) {
  const chart = html("div", { class: "chart" });
  const toggle = (kind, checked, ...label) =>
    html("label", { class: kind }, html("input", { type: "checkbox", checked, change: () => redraw() }), " ", label);
  // A far more frequent loser would flatten the target, so it starts hidden.
  const total = ([, counts]) => counts.reduce((sum, count) => sum + count), limit = 10 * Math.max(...target.curves.slice(0, 2).map(total));
  const words = target.curves.map((curve, i) => toggle(`c${i}`, total(curve) <= limit, isolated(curve[0])));
  const zoom = toggle("note", false, "only the two spans");
  const smooth = toggle("note", true, `${data.smoothing}-${data.unit} average`);
  const redraw = responsive(chart, (width) => {
    const shown = words.flatMap((label, i) => (label.control.checked ? [i] : []));
    const reach = zoom.control.checked ? data.span : Infinity;
    return frequencyChart(target, shown, width, width < 500 ? 210 : 260, reach, smooth.control.checked ? data.smoothing : 1);
  });
  return [
    html("h3", {}, "Uses per million lemmas"),
    html("div", { class: "legend" }, words, zoom, data.smoothing > 1 && smooth),
    chart,
    html("p", { class: "note" }, `Grey marks the span before the onset, and blue the span from it. A ${data.unit} without text breaks the line.`),
  ];
}

function walkOf(target) {
  if (!target.walk.length) return null;
  const row = (step) => {
    if (typeof step === "number") return html("tr", {}, html("td", { colspan: 4 }, `${grouped(step)} more steps, listed in walks.parquet`));
    const [word, role, cosine, before, after, covered] = step, share = covered === null ? "" : `${grouped(covered * 100)}%`;
    return html("tr", { class: role },
      html("td", {}, isolated(word), role !== "loser" && html("span", { class: "role" }, data.roles[role])),
      html("td", { class: "number" }, fixed(cosine, 2)),
      html("td", { class: "number moved" }, `${perMillion(before)} → ${perMillion(after)}`),
      html("td", { class: "number covered", style: `--share: ${(covered ?? 0) * 100}%` }, share));
  };
  const heads = ["Cosine", "Per million", "Covered"].map((name) => html("th", { class: "number" }, name));
  return html("div", {},
    html("h3", {}, "The walk down its neighbours"),
    html("p", { class: "note" }, `From the nearest, until the ${data.falling ? "rises" : "falls"} of the words in bold cover its ${data.falling ? "loss" : "gain"}.`),
    html("div", { class: "scroll" }, html("table", { class: "walk" },
      html("thead", {}, html("tr", {}, html("th", {}, "Neighbour"), heads)), html("tbody", {}, target.walk.map(row)))));
}

function topicOf(target) {
  if (!target.topic.length) return null;
  const chip = ([word, change]) =>
    html("li", { style: `--tint: var(--${change > 0 ? "blue" : "orange"}); --depth: ${Math.min(Math.abs(change) * 14, 40)}%` },
      isolated(word), " ", html("small", {}, signed(change, 1)));
  return html("div", {},
    html("h3", {}, "Its topic"),
    html("p", { class: "note" }, "The words used around it, most typical first, with their log changes."),
    html("ul", { class: "words" }, target.topic.map(chip)));
}

function examplesOf(target) {
  const quote = ([unit, before, match, after]) =>
    html("p", { class: "quote" }, html("span", { class: "note" }, unitLabel(unit)), html("span", { dir: "auto" }, before, html("mark", {}, match), after));
  if (data.noExamples) return html("p", { class: "note" }, data.noExamples);
  return [html("h3", {}, "In their own sentences"), target.examples.map(([word, lines]) => [html("h4", {}, isolated(word)), ...lines.map(quote)]).flat()];
}

function showTarget(dialog, target, listed) {
  const at = listed.indexOf(target), focused = dialog.open && document.activeElement.id;
  const step = (id, name, sign, other) =>
    html("button", { id, "aria-label": name, disabled: at < 0 || !other, click: () => location.replace(address(other)) }, sign);
  dialog.replaceChildren();
  filled(dialog, {}, [
    html("header", {},
      html("h2", { id: "story-title" }, isolated(target.word), " ", html("span", { class: "note" }, unitLabel(target.onset))),
      step("previous", "Previous target", "←", listed[at - 1]),
      step("next", "Next target", "→", listed[at + 1]),
      html("button", { id: "close", autofocus: true, click: () => dialog.close() }, "Close")),
    target.sentences.map((sentence) => html("p", {}, sentence)),
    target.flags.map((flag) => html("p", {}, flagMark(flag), " ", flag[1])),
    curvesOf(target),
    examplesOf(target),
    html("div", { class: "pair" }, walkOf(target), topicOf(target)),
  ]);
  if (dialog.open) (byId(focused)?.disabled === false ? byId(focused) : byId("close")).focus();
  else dialog.showModal();
  dialog.scrollTop = 0;
}
