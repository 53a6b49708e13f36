// Filter the examples of errors. Their text only ever enters the page as text nodes.
(() => {
  const PAGE = 25;
  const { fields, rows } = JSON.parse(document.getElementById("error-data").textContent);
  const errors = rows.map((row) => Object.fromEntries(fields.map((name, i) => [name, row[i]])));
  const filters = [...document.querySelectorAll("#errors select")];
  const list = document.getElementById("error-list");
  const more = document.getElementById("more-errors");
  let matching = [];

  function element(tag, ...children) {
    const node = document.createElement(tag);
    node.append(...children);
    return node;
  }

  function explain(error) {
    if (error.kind === "missed") return `gold has ${error.gold_type}`;
    const gold = error.gold_text ? `“${error.gold_text}” as ${error.gold_type}` : "nothing";
    return `found as ${error.found_type}; gold has ${gold}`;
  }

  function piece([text, cover]) {
    if (!cover) return text;
    const mark = element("mark", text);
    mark.className = ["", "gold", "found", "gold found"][cover];
    return mark;
  }

  function item(error) {
    const about = ` · ${explain(error)} · ${error.system} · document ${error.document}`;
    return element(
      "li",
      element("p", ...error.pieces.map(piece)),
      element("small", element("b", error.kind), about),
    );
  }

  function showMore() {
    list.append(...matching.slice(list.children.length, list.children.length + PAGE).map(item));
    more.hidden = list.children.length === matching.length;
    document.getElementById("error-count").textContent =
      `Showing ${list.children.length} of ${matching.length} examples.`;
  }

  // Each filter offers the values that the filters before it leave. Only the first has no "any".
  function update() {
    matching = errors;
    for (const filter of filters) {
      const chosen = filter.value;
      const values = [...new Set(matching.map((error) => error[filter.name]))];
      const any = filter === filters[0] ? [] : [new Option("any", "")];
      filter.replaceChildren(...any, ...values.map((value) => new Option(value, value)));
      if (values.includes(chosen)) filter.value = chosen;
      const value = filter.value;
      if (value) matching = matching.filter((error) => error[filter.name] === value);
    }
    list.replaceChildren();
    showMore();
  }

  for (const filter of filters) filter.addEventListener("change", update);
  more.addEventListener("click", showMore);
  update();
})();
