for (const chart of document.querySelectorAll(".chart")) {
  const spec = JSON.parse(chart.dataset.spec);
  // On a phone a plot narrows and its labels wrap, since smaller text could not be read.
  if (chart.clientWidth < 600 && typeof spec.width === "number") {
    spec.width = chart.clientWidth;
    spec.autosize = { type: "fit-x", contains: "padding" };
    const config = (spec.config ??= {});
    const twoLines = "split(replace(datum.label, regexp('^(.{8,22}) '), '$1|'), '|')";
    const labelExpr = `length(datum.label) > 22 ? ${twoLines} : datum.label`;
    config.axis = { ...config.axis, labelFontSize: 11 };
    config.axisYDiscrete = { labelExpr, labelLineHeight: 10, labelBaseline: "bottom", labelOffset: 4 };
    config.legend = { ...config.legend, orient: "top", columns: 1 };
  }
  vegaEmbed(chart, spec, { actions: false, renderer: "svg" });
}

// A table of few columns that is too wide becomes cards. Any other scrolls, beside its first column.
function fit(box) {
  const table = box.querySelector("table");
  const labels = [...table.rows[0].cells].map((cell) => cell.textContent);
  box.classList.remove("cards", "pinned");
  if (box.scrollWidth <= box.clientWidth + 1) return;
  if (labels.length <= 9) {
    for (const cell of table.querySelectorAll("td")) cell.dataset.label = labels[cell.cellIndex];
    box.classList.add("cards");
  } else if (table.rows[0].cells[0].offsetWidth < 0.4 * box.clientWidth) {
    box.classList.add("pinned");
  }
}

for (const table of document.querySelectorAll(".cell_output table, .scrolls table")) {
  const box = table.parentElement;
  box.tabIndex = 0;
  if (box.children.length > 1) continue;
  box.classList.add("scrolls");
  let width = 0;
  new ResizeObserver(() => {
    if (width !== (width = box.clientWidth)) requestAnimationFrame(() => fit(box));
  }).observe(box);
}
