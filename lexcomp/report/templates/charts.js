// Charts are drawn at their real size, and again when that changes, so that their text stays readable on a phone.
function responsive(box, draw) {
  let width = 0;
  const redraw = () => width && box.replaceChildren(...draw(width));
  new ResizeObserver(() => {
    if (box.clientWidth === width) return;
    width = box.clientWidth;
    requestAnimationFrame(redraw);
  }).observe(box);
  return redraw;
}

function roundTicks(low, high, most) {
  const rough = (high - low) / most, power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].find((factor) => factor * power >= rough) * power, ticks = [];
  for (let i = Math.ceil(low / step); i * step <= high; i++) ticks.push(Number((i * step).toPrecision(10)));
  return ticks;
}

function timeTicks(low, high, width) {
  const most = Math.max(2, Math.floor(width / (data.unit === "year" ? 55 : 90)));
  let units = [];
  for (let unit = Math.ceil(low); unit <= high; unit++) units.push(unit);
  if (data.unit === "year") return roundTicks(low, high, most).filter(Number.isInteger);
  const openings = units.filter((unit) => /-W?01$/.test(unitLabel(unit)));
  if (openings.length >= 2) units = openings;
  return units.filter((_, i) => i % Math.ceil(units.length / most) === 0);
}

// Scales, grid and tick labels, and a tooltip that stays inside the chart.
function frame({ width, height, xs, ys, xTicks, xLabel, yLabel, title, left = 36, top = 8, bottom = 20 }) {
  const right = width - 6, floor = height - bottom;
  const x = (value) => left + ((value - xs[0]) / (xs[1] - xs[0])) * (right - left);
  const y = (value) => floor - ((value - ys[0]) / (ys[1] - ys[0])) * (floor - top);
  const root = svg("svg", { width, height, role: "img", "aria-label": title });
  for (const tick of roundTicks(...ys, Math.max(4, height / 45))) {
    root.append(
      svg("line", { class: "grid", x1: left, x2: right, y1: y(tick), y2: y(tick) }),
      svg("text", { x: left - 5, y: y(tick) + 4, "text-anchor": "end" }, yLabel(tick)),
    );
  }
  for (const tick of xTicks) {
    const half = xLabel(tick).length * 3.5;
    root.append(
      svg("line", { class: "grid", x1: x(tick), x2: x(tick), y1: floor, y2: floor + 4 }),
      svg("text", { x: Math.min(x(tick), width - half), y: floor + 16, "text-anchor": "middle" }, xLabel(tick)),
    );
  }
  const tip = html("div", { class: "tip", hidden: true });
  const show = (atX, atY, ...content) => {
    tip.replaceChildren(...content);
    tip.hidden = false;
    tip.style.left = `${Math.max(0, atX + 12 + tip.offsetWidth < width ? atX + 12 : atX - 12 - tip.offsetWidth)}px`;
    tip.style.top = `${Math.min(atY, height - tip.offsetHeight)}px`;
  };
  root.addEventListener("pointerleave", () => (tip.hidden = true));
  const pointer = (event) => {
    const box = root.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  };
  const shade = (kind, from, to) => svg("rect", { class: kind, x: x(from), width: x(to) - x(from), y: top, height: floor - top });
  return { root, tip, x, y, show, pointer, shade, top, floor };
}

const least = (items, cost) => items.reduce((best, item) => (cost(item) < cost(best) ? item : best));

function timeFrame(width, height, units, peak, title, describe) {
  const xs = [units[0] - 0.5, units.at(-1) + 0.5], ys = [0, (peak || 1) * 1.06];
  const plot = frame({ width, height, xs, ys, title, xTicks: timeTicks(...xs, width - 40), xLabel: unitLabel, yLabel: brief });
  const cursor = svg("line", { y1: plot.top, y2: plot.floor });
  plot.root.append(cursor);
  plot.root.addEventListener("pointerleave", () => cursor.removeAttribute("class"));
  plot.root.addEventListener("pointermove", (event) => {
    const [atX] = plot.pointer(event), unit = least(units, (one) => Math.abs(plot.x(one) - atX));
    filled(cursor, { class: "cursor", x1: plot.x(unit), x2: plot.x(unit) }, []);
    plot.show(plot.x(unit), 4, html("strong", {}, unitLabel(unit)), ...describe(units.indexOf(unit)));
  });
  plot.within = (unit) => Math.min(Math.max(unit - 0.5, xs[0]), xs[1]);
  return plot;
}

// A moving average of a curve, over the units with text that lie within the window.
function averaged(target, counts, place, window) {
  const half = (window - 1) / 2, unit = data.units[target.from + place];
  let uses = 0, lemmas = 0;
  for (let i = Math.max(place - half, 0); i <= Math.min(place + half, counts.length - 1); i++) {
    if (Math.abs(data.units[target.from + i] - unit) > half) continue;
    uses += counts[i];
    lemmas += data.totals[target.from + i];
  }
  return (uses / lemmas) * 1e6;
}

// `shown` holds the indices of the curves to draw; `reach` is how many units to show on each side of the onset.
function frequencyChart(target, shown, width, height, reach, window) {
  const places = target.curves[0][1].map((_, i) => i).filter((i) => Math.abs(data.units[target.from + i] + 0.5 - target.onset) < reach);
  const units = places.map((i) => data.units[target.from + i]);
  const curves = shown.map((index) => {
    const [word, all] = target.curves[index], counts = places.map((i) => all[i]);
    return { index, word, counts, pmw: places.map((i) => averaged(target, all, i, window)) };
  });
  const describe = (i) =>
    curves.map((c) => html("div", { class: `c${c.index}` }, isolated(c.word), ` ${perMillion(c.pmw[i])} per million; ${grouped(c.counts[i])} in this ${data.unit}`));
  const title = `Uses per million lemmas of ${curves.map((curve) => curve.word).join(", ")}`;
  const plot = timeFrame(width, height, units, Math.max(0, ...curves.flatMap((curve) => curve.pmw)), title, describe);
  const [start, onset, stop] = [-1, 0, 1].map((side) => plot.within(target.onset + side * data.span));
  plot.root.append(plot.shade("before", start, onset), plot.shade("after", onset, stop));
  for (const { index, pmw } of curves.toReversed()) {
    // A gap lifts the pen; "h0" leaves a dot for a unit that stands alone.
    const steps = units.map((unit, i) => {
      const point = `${plot.x(unit).toFixed(1)},${plot.y(pmw[i]).toFixed(1)}`;
      return units[i - 1] === unit - 1 ? `L${point}` : `M${point}h0`;
    });
    plot.root.append(svg("path", { class: `curve c${index}`, d: steps.join("") }));
  }
  return [plot.root, plot.tip];
}

function sizeChart(width) {
  const { units, totals } = data, describe = (i) => [html("div", {}, `${grouped(totals[i])} lemmas`)];
  const plot = timeFrame(width, 190, units, Math.max(...totals), `Lemmas in each ${data.unit}`, describe);
  const half = plot.x(1) - plot.x(0) > 4 ? 0.42 : 0.5;
  const bars = units.map((unit, i) => `M${plot.x(unit - half)},${plot.floor}V${plot.y(totals[i])}H${plot.x(unit + half)}V${plot.floor}`);
  plot.root.append(svg("path", { class: "size", d: bars.join("") }));
  units.forEach((unit, i) => unit - units[i - 1] > 1 && plot.root.append(plot.shade("gap", units[i - 1] + 0.5, unit - 0.5)));
  return [plot.root, plot.tip];
}

function scatterChart(width) {
  const points = data.targets.filter((target) => target.range !== null && target.advection !== null);
  if (!points.length) return [html("p", {}, "No target has both a range and an advection.")];
  const advections = points.map((point) => point.advection), low = Math.min(...advections), high = Math.max(...advections);
  const pad = (high - low || 1) * 0.04, highest = Math.max(0.05, ...points.map((point) => point.range));
  const xs = [low - pad, high + pad], ys = [-0.04 * highest, 1.06 * highest], height = Math.min(440, Math.max(300, width * 0.5));
  const plot = frame({
    width, height, xs, ys, top: 24, bottom: 38, title: "Equalization range against advection",
    xTicks: roundTicks(...xs, Math.max(6, width / 90)), xLabel: String, yLabel: String,
  });
  const { root, x, y } = plot;
  root.append(
    svg("text", { class: "title", x: 0, y: 12 }, "↑ Equalization range: less direct competition"),
    svg("text", { class: "title", x: width - 6, y: height - 4, "text-anchor": "end" }, "Advection: the topic grew →"),
  );
  if (data.line) {
    const at = (advection, slope) => `${x(advection)},${y(data.line.y + slope * (advection - data.line.x))}`;
    const { low: gentle, high: steep, slope } = data.line, size = { y: plot.top, width, height: plot.floor - plot.top };
    root.append(svg("svg", { ...size, viewBox: `0 ${size.y} ${width} ${size.height}` }, // clips the band
      svg("path", { class: "band", d: `M${at(low, gentle)}L${at(high, gentle)}L${at(high, steep)}L${at(low, steep)}Z` }),
      svg("path", { class: "fit", d: `M${at(low, slope)}L${at(high, slope)}` }),
    ));
  }
  const r = width < 500 ? 2.8 : 3.8, placed = points.map((target) => ({ target, cx: x(target.advection), cy: y(target.range) }));
  for (const { target, cx, cy } of placed) {
    root.append(svg("circle", { class: `point c${target.flags.length ? 1 : 0}${target.used ? "" : " unused"}`, cx, cy, r }));
  }
  root.append(...pointNames(placed, width));
  const ring = root.appendChild(svg("circle", { class: "ring" }));
  const under = (event) => {
    const [atX, atY] = plot.pointer(event), distance = ({ cx, cy }) => Math.hypot(cx - atX, cy - atY);
    const nearest = least(placed, distance);
    return distance(nearest) < 24 ? nearest : null;
  };
  root.addEventListener("pointermove", (event) => {
    const point = under(event);
    root.style.cursor = point ? "pointer" : "";
    plot.tip.hidden = true;
    filled(ring, point ? { cx: point.cx, cy: point.cy, r: r + 2 } : { r: 0 }, []);
    if (!point) return;
    const { word, onset, advection, range, flags } = point.target;
    plot.show(point.cx, point.cy, html("strong", {}, isolated(word)), ` ${unitLabel(onset)} `, ...flags.map(flagMark),
      html("div", {}, `advection ${signed(advection, 2)}, range ${fixed(range, 3)}`));
  });
  root.addEventListener("click", (event) => under(event) && (location.hash = address(under(event).target)));
  return [root, plot.tip];
}

// A point is named where there is room beside it.
function pointNames(placed, width) {
  const taken = placed.map(({ cx, cy }) => [cx - 3, cx + 3, cy - 3, cy + 3]), names = [];
  for (const { target, cx, cy } of placed.toSorted((a, b) => b.target.count - a.target.count).slice(0, 600)) {
    const size = 7 * target.word.length + 4;
    for (const start of [cx + 6, cx - 6 - size]) {
      const box = [start, start + size, cy - 9, cy + 9];
      const crowded = taken.some(([x0, x1, y0, y1]) => x0 < box[1] && x1 > box[0] && y0 < box[3] && y1 > box[2]);
      if (crowded || box[0] < 38 || box[1] > width || names.length >= width / 22) continue;
      taken.push(box);
      const side = start > cx ? { x: start } : { x: cx - 6, "text-anchor": "end" };
      names.push(svg("text", { class: "name", y: cy + 4, ...side }, target.word));
      break;
    }
  }
  return names;
}
