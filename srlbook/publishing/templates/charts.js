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
