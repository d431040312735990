// The table of targets. Returns a function that gives the targets as they are now listed.
function targetTable() {
  const FIRST_ROWS = 20;
  const number = (name, key, format, kind = "") => ({ name, key, kind: `number ${kind}`, cell: (target) => format(target[key]) });
  const columns = [
    { name: "Word", key: "word", kind: "", cell: (t) => [html("a", { href: address(t) }, isolated(t.word)), ...t.flags.flatMap((f) => [" ", flagMark(f)])] },
    { name: "Onset", key: "onset", kind: "onset", cell: (t) => unitLabel(t.onset) },
    { name: "Best candidate", key: "rival", kind: "", cell: (t) => isolated(t.rival) },
    number("Score", "score", (value) => fixed(value, 3)),
    number(data.falling ? "Uses before" : "Uses after", "count", grouped, "wide"),
    number("Log change", "change", (value) => signed(value, 2), "wide"),
    number("Advection", "advection", (value) => signed(value, 2), "wide"),
    number("Range", "range", (value) => fixed(value, 3), "wide"),
  ];
  const folded = (text) => text.normalize("NFKC").toLowerCase();
  const searched = new Map(data.targets.map((t) => [t, folded([t.word, t.rival, t.losers, unitLabel(t.onset), ...t.flags.map(([flag]) => flag)].join(" "))]));
  const alphabetical = new Intl.Collator().compare, table = byId("table"), search = byId("search");
  let sorted = columns[3], direction = -1, everything = false, listed = [];

  function compare(a, b) {
    const [first, second] = [a[sorted.key], b[sorted.key]], missing = (value) => value === null || value === "";
    const flagged = sorted.key === "score" && direction < 0 ? !!a.flags.length - !!b.flags.length : 0;
    return missing(first) - missing(second) || flagged || direction * (typeof first === "string" ? alphabetical(first, second) : first - second);
  }

  function draw() {
    const query = folded(search.value.trim()), exact = (target) => folded(target.word) === query;
    listed = data.targets.filter((target) => searched.get(target).includes(query) && !(byId("unflagged").checked && target.flags.length));
    listed.sort((a, b) => exact(b) - exact(a) || compare(a, b));
    const row = (target) =>
      html("tr", { click: () => (location.hash = address(target)) }, columns.map((column) => html("td", { class: column.kind }, column.cell(target))));
    table.tBodies[0].replaceChildren(...(everything ? listed : listed.slice(0, FIRST_ROWS)).map(row));
    for (const column of columns) {
      if (column === sorted) column.head.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
      else column.head.removeAttribute("aria-sort");
    }
    byId("shown").textContent = `${grouped(listed.length)} of ${grouped(data.targets.length)}`;
    byId("more").hidden = listed.length <= FIRST_ROWS;
    byId("more").textContent = everything ? `Show the first ${FIRST_ROWS}` : `Show all ${grouped(listed.length)}`;
  }

  for (const column of columns) {
    const sort = () => {
      direction = column === sorted ? -direction : column.kind.includes("number") ? -1 : 1;
      sorted = column;
      draw();
    };
    column.head = html("th", { class: column.kind, scope: "col" }, html("button", { type: "button", click: sort }, column.name));
  }
  table.tHead.append(html("tr", {}, columns.map((column) => column.head)));
  search.addEventListener("input", draw);
  search.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || !listed.length) return;
    event.preventDefault();
    location.hash = address(listed[0]);
  });
  byId("unflagged").addEventListener("change", draw);
  byId("more").addEventListener("click", () => {
    everything = !everything;
    draw();
  });
  draw();
  return () => listed;
}
