const panel = document.getElementById("explanation");
const members = [...document.querySelectorAll("#members > tbody > tr")];
const nameOf = (row) => row.querySelector("button").textContent;
const familyOf = (row) => row.cells[1].textContent.trim();
let opener = null;

function show(title, ...content) {
  document.querySelector("tr[aria-current]")?.removeAttribute("aria-current");
  panel.replaceChildren(element("h2", {}, title), ...content);
  panel.scrollTop = 0;
}

function explainRow(row) {
  show(nameOf(row), row.querySelector("template").content.cloneNode(true));
  row.setAttribute("aria-current", "true");
}

/** Take the keyboard to the explanation. Escape brings it back. */
function enterPanel(from) {
  opener = from;
  panel.focus({ preventScroll: true });
}

function sortBy(table, heading) {
  const numeric = heading.classList.contains("number");
  const current = heading.getAttribute("aria-sort");
  const descending = current ? current === "ascending" : numeric;
  table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
  const compare = numeric ? (a, b) => a - b : new Intl.Collator("en", { numeric: true }).compare;
  const keyed = [...table.tBodies[0].rows].map((row) => {
    const cell = row.cells[heading.cellIndex];
    return { row, key: cell.dataset.value ?? cell.textContent.trim() };
  });
  // Empty cells go last, whichever way the rest run.
  keyed.sort((a, b) => !a.key - !b.key || compare(a.key, b.key) * (descending ? -1 : 1));
  table.tBodies[0].replaceChildren(...keyed.map(({ row }) => row));
}

function explainPair(a, b, sentence) {
  const [first, second] = [a, b].map((index) => members[data.rows[index]]);
  if (a === b) return explainRow(first);
  const [ours, theirs] = [data.parts[a], data.parts[b]];
  const both = Object.keys(ours).filter((part) => part in theirs);
  const same = (part) => ours[part].some((version) => theirs[part].includes(version));
  const states = [
    ["The same in both", both.filter(same)],
    ["In both, but different", both.filter((part) => !same(part))],
    [`Only in ${nameOf(first)}`, Object.keys(ours).filter((part) => !(part in theirs))],
    [`Only in ${nameOf(second)}`, Object.keys(theirs).filter((part) => !(part in ours))],
  ];
  const lists = states.filter(([, parts]) => parts.length).flatMap(([state, parts]) => {
    const labels = parts.map((part) => data.labels[part]).sort();
    const rest = labels.length > 40 ? ` and ${labels.length - 40} more` : "";
    return [element("h3", {}, `${state}: ${labels.length}`), element("p", {}, labels.slice(0, 40).join(", "), rest)];
  });
  const links = [first, second].map((row) => {
    const onclick = () => (explainRow(row), enterPanel(opener));
    const family = familyOf(row) ? `the family "${familyOf(row)}"` : "no family";
    return element("p", {}, element("button", { type: "button", onclick }, nameOf(row)), ` is in ${family}.`);
  });
  show(`${nameOf(first)} and ${nameOf(second)}`, element("p", {}, sentence), ...links, ...lists);
}

function heatMap(canvas) {
  const rows = data.rows.map((index) => members[index]);
  const size = rows.length;
  const percents = Uint8Array.from(atob(data.percents), (byte) => byte.charCodeAt(0));
  const cursor = document.getElementById("cursor");
  const readout = document.getElementById("readout");
  const clamp = (index) => Math.max(0, Math.min(size - 1, index));
  const families = [];
  rows.forEach((row, index) => {
    if (families.at(-1)?.name !== familyOf(row)) families.push({ name: familyOf(row), start: index, size: 0 });
    families.at(-1).size += 1;
  });
  let [row, column, left, step] = [0, 0, 0, 0];

  function draw() {
    const style = getComputedStyle(canvas);
    const colour = (name) => style.getPropertyValue(`--${name}`).trim();
    const width = canvas.parentElement.clientWidth;
    left = Math.round(width * 0.24);
    step = Math.min(44, (width - left - 1) / size);
    const side = step * size;
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.ceil((side + 1) * devicePixelRatio);
    const context = canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);

    const channels = (name) => colour(name).match(/\w\w/g).map((hex) => parseInt(hex, 16));
    const [none, all] = [channels("panel"), channels("accent")];
    const ramp = Array.from({ length: 101 }, (_, at) => [...none.map((low, i) => low + ((all[i] - low) * at) / 100), 255]);
    const image = new ImageData(size, size);
    percents.forEach((percent, cell) => image.data.set(ramp[percent], cell * 4));
    const cells = new OffscreenCanvas(size, size);
    cells.getContext("2d").putImageData(image, 0, 0);
    context.imageSmoothingEnabled = step * devicePixelRatio < 1;
    context.drawImage(cells, left, 0, side, side);

    context.fillStyle = colour("bad");
    rows.forEach((member, index) => {
      if (member.classList.contains("wider")) context.fillRect(left - 7, index * step, 4, Math.max(step - 1, 1));
    });
    context.strokeStyle = colour("quiet");
    for (const { name, start, size } of families) {
      if (name) context.strokeRect(left + start * step, start * step + 0.5, size * step, size * step);
    }

    // Rows are named where there is room for each; otherwise families are.
    const labels = step >= 14 ? rows.map((member, start) => ({ name: nameOf(member), start, size: 1 })) : families;
    Object.assign(context, { font: `12px ${style.fontFamily}`, textAlign: "right", textBaseline: "middle" });
    context.fillStyle = colour("ink");
    let free = 0;
    for (const { name, start, size } of labels) {
      const middle = Math.max(7, (start + size / 2) * step);
      if (middle < free) continue;
      let text = (name || "no family").slice(0, 80);
      while (text.length > 2 && context.measureText(text).width > left - 12) text = `${text.slice(0, -2)}…`;
      context.fillText(text, left - 12, middle);
      free = middle + 13;
    }
    if (!cursor.hidden) point(row, column);
  }

  function point(toRow, toColumn) {
    [row, column] = [clamp(toRow), clamp(toColumn)];
    const pixels = { left: left + column * step, top: row * step, width: step, height: step };
    for (const [property, value] of Object.entries(pixels)) cursor.style[property] = `${value}px`;
    cursor.hidden = false;
    const [a, b] = [nameOf(rows[row]), nameOf(rows[column])];
    const [aInB, bInA] = [percents[row * size + column], percents[column * size + row]];
    readout.textContent = row === column ? a : `${aInB}% of ${a} is in ${b}, and ${bInA}% of ${b} is in ${a}.`;
  }

  function pointAt({ offsetX, offsetY }) {
    const over = Math.floor(offsetY / step);
    point(over, offsetX < left ? over : Math.floor((offsetX - left) / step));
  }

  const explainCell = () => explainPair(row, column, readout.textContent);
  canvas.onpointermove = pointAt;
  canvas.onfocus = () => point(row, column);
  canvas.onclick = (event) => (pointAt(event), explainCell());
  canvas.onkeydown = (event) => {
    const move = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
    const stride = event.shiftKey ? 10 : 1;
    if (move) point(row + move[0] * stride, column + move[1] * stride);
    else if (event.key === "Enter" || event.key === " ") explainCell(), enterPanel(canvas);
    else return;
    event.preventDefault();
  };
  addEventListener("resize", draw);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
  draw();
}

for (const table of document.querySelectorAll("#families, #members")) {
  table.tHead.onclick = ({ target }) => target.closest("th") && sortBy(table, target.closest("th"));
  table.tBodies[0].onclick = ({ target }) => {
    const row = target.closest("tr");
    explainRow(row);
    enterPanel(row.querySelector("button"));
  };
}
document.getElementById("filter").oninput = ({ target }) => {
  const wanted = target.value.trim().toLowerCase();
  for (const row of members) row.hidden = !`${nameOf(row)}\n${familyOf(row)}`.toLowerCase().includes(wanted);
};
panel.onkeydown = ({ key }) => key === "Escape" && opener?.focus();
explainRow(members[0]);
document.querySelectorAll("#map canvas").forEach(heatMap);
