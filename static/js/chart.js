// Draws the server's figure in the page's colours. Plotly is large, so it loads after the page has appeared.
const chart = document.getElementById("chart");

function colour(name) {
  const probe = document.body.appendChild(document.createElement("span"));
  probe.style.color = `var(--${name})`;
  const value = getComputedStyle(probe).color;
  probe.remove();
  return value;
}

function draw({ data, layout }) {
  const [accent, muted, line, text, surface] = ["accent", "muted", "line", "text", "surface"].map(colour);
  for (const trace of data) {
    Object.assign(trace.marker, { color: trace.name === "rest" ? muted : accent, opacity: { rest: 0.35, top: 0.65 }[trace.name] ?? 1 });
    trace.textfont = { color: text, size: 12, style: "italic", weight: 650 };
  }
  layout.xaxis.gridcolor = layout.yaxis.gridcolor = line;
  Object.assign(layout, {
    paper_bgcolor: surface,
    plot_bgcolor: surface,
    font: { family: "Inter, sans-serif", size: 11, color: muted },
    hoverlabel: { bgcolor: surface, bordercolor: line, font: { color: text } },
  });
  // No toolbar: it offers to send the chart to Plotly's cloud.
  return Plotly.newPlot(chart, data, layout, { displayModeBar: false, responsive: true });
}

async function show() {
  const library = new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src: chart.dataset.library, onload, onerror }));
  });
  const [figure] = await Promise.all([fetch(chart.dataset.figure).then((response) => response.json()), library]);
  const redraw = async () => {
    await draw(figure);
    chart.on("plotly_click", ({ points }) => {
      const row = [...document.querySelectorAll(".gene")].find((gene) => gene.querySelector(".symbol").textContent === points[0].text);
      if (row) Object.assign(row, { open: true }).scrollIntoView({ behavior: "smooth" });
    });
  };
  document.addEventListener("themechange", redraw);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
  await redraw();
}

if (chart) show().catch(() => (chart.textContent = "The chart could not be loaded."));
