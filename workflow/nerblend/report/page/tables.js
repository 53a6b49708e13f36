// Give long tables filters, open the table that a link points to, and open all for printing.
(() => {
  const LONG = 20;
  const MOST_CHOICES = 60;

  function addFilters(block) {
    const tables = [...block.querySelectorAll("table")];
    const rows = [...tables[0].tBodies[0].rows];
    if (rows.length <= LONG || block.querySelector(".filters")) return;
    const bar = Object.assign(document.createElement("div"), { className: "filters" });
    const count = document.createElement("output");
    const filters = [];
    for (const heading of tables[0].tHead.rows[0].cells) {
      const cells = rows.map((row) => row.cells[heading.cellIndex].textContent.trim());
      const values = [...new Set(cells)].filter(Boolean);
      const isName = !heading.classList.contains("n") || /labelled$/i.test(heading.textContent);
      if (!isName || values.length < 2 || values.length > MOST_CHOICES) continue;
      const select = document.createElement("select");
      select.append(new Option("any", ""), ...values.map((value) => new Option(value, value)));
      const label = document.createElement("label");
      label.append(heading.textContent, select);
      bar.append(label);
      filters.push({ select, cells });
    }
    bar.addEventListener("change", () => {
      const kept = rows.map((_, i) =>
        filters.every(({ select, cells }) => !select.value || cells[i] === select.value),
      );
      for (const table of tables) {
        [...table.tBodies[0].rows].forEach((row, i) => row.classList.toggle("out", !kept[i]));
      }
      count.value = `${kept.filter(Boolean).length} of ${rows.length} rows`;
    });
    if (!filters.length) return;
    bar.append(count);
    block.querySelector(".scroll").before(bar);
  }

  function reveal() {
    const target = document.getElementById(location.hash.slice(1));
    if (target?.matches("details")) target.open = true;
  }

  const blocks = [...document.querySelectorAll("details")];
  for (const block of document.querySelectorAll("details.table")) {
    block.addEventListener("toggle", () => block.open && addFilters(block));
  }
  let closed = [];
  addEventListener("beforeprint", () => {
    closed = blocks.filter((block) => !block.open);
    for (const block of closed) block.open = true;
  });
  addEventListener("afterprint", () => closed.forEach((block) => (block.open = false)));
  addEventListener("hashchange", reveal);
  reveal();
})();
