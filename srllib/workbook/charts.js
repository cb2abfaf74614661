for (const chart of document.querySelectorAll(".chart")) {
  const spec = JSON.parse(chart.dataset.spec);
  // On a phone, a narrower plot reads better than a shrunken one.
  if (chart.clientWidth < 600) {
    spec.width = Math.max(160, chart.clientWidth - 200);
    if (spec.config?.legend) spec.config.legend.columns = 2;
  }
  vegaEmbed(chart, spec, { actions: false, renderer: "svg" });
}
