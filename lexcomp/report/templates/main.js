if (data.units.length) responsive(byId("size"), sizeChart);
if (data.targets.length) {
  const dialog = byId("story"), listed = targetTable();
  responsive(byId("scatter"), scatterChart);
  for (const box of document.querySelectorAll(".card .chart")) {
    responsive(box, (width) => frequencyChart(byWord.get(box.dataset.word), [0, 1], width, 130, data.span, data.smoothing));
  }
  const addressed = () => byWord.get(new URLSearchParams(location.hash.slice(1)).get("word"));
  const follow = () => (addressed() ? showTarget(dialog, addressed(), listed()) : dialog.close());
  addEventListener("hashchange", follow);
  // An address that names no element leaves the page where it is.
  const forget = () => addressed() && location.replace("#-");
  new MutationObserver(() => dialog.open || forget()).observe(dialog, { attributeFilter: ["open"] });
  dialog.addEventListener("click", (event) => {
    const box = dialog.getBoundingClientRect();
    const outside = event.clientX < box.left || event.clientX > box.right || event.clientY < box.top || event.clientY > box.bottom;
    if (event.target === dialog && outside) dialog.close();
  });
  follow();
}
