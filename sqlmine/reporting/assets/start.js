const browsers = {};
for (const holder of document.querySelectorAll(".browser")) {
  browsers[holder.closest("section").id] = new TableBrowser(holder);
}

// Only buttons that work in the page itself: none that sends a chart anywhere.
const modeBarButtons = [["toImage", "zoom2d", "pan2d", "resetScale2d"]];
for (const holder of document.querySelectorAll(".chart")) {
  const config = { responsive: true, displaylogo: false, modeBarButtons };
  await Plotly.newPlot(holder, { ...embedded(holder), config });
  holder.on("plotly_click", ({ points }) => browsers.rules?.reveal(points[0].customdata));
}
document.body.classList.add("ready");
