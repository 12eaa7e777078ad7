const PAGE = 300;
const DRAWN = 12;
const [filter, list, more, tally, detail] = ["filter", "list", "more", "tally", "detail"].map((id) =>
  document.getElementById(id),
);

const capabilities = data.map((row) => {
  const members = row.members.map(([harness, kind, name, path, twins, servers]) => (
    { harness, kind, name, path, twins, servers }
  ));
  const words = [row.label, row.summary, ...row.terms, ...members.flatMap((m) => [m.harness, m.name, ...m.servers])];
  return { ...row, members, words: words.join("\n").toLowerCase() };
});
const SHOWS = {
  all: () => true,
  shared: (capability) => capability.harnesses > 1,
  unique: (capability) => capability.harnesses === 1,
  duplicates: (capability) => capability.members.some((member) => member.twins),
};
let matching = [];

function refresh() {
  const wanted = filter.value.toLowerCase().split(/\s+/);
  const shows = SHOWS[document.querySelector("[name=show]:checked").value];
  matching = capabilities.filter((found) => shows(found) && wanted.every((word) => found.words.includes(word)));
  tally.textContent = `${matching.length} of ${capabilities.length}`;
  list.replaceChildren();
  detail.replaceChildren(element("p", { className: "quiet" }, "No capability matches."));
  extend();
  list.querySelector("button")?.click();
}

function extend() {
  for (const capability of matching.slice(list.children.length, list.children.length + PAGE)) {
    const providers = element("span", { className: "quiet", title: "harnesses" }, String(capability.harnesses));
    const button = element("button", {}, element("span", {}, capability.label), providers);
    button.onclick = () => {
      list.querySelector("[aria-current]")?.removeAttribute("aria-current");
      button.setAttribute("aria-current", "true");
      show(capability);
    };
    list.append(element("li", {}, button));
  }
  more.hidden = list.children.length === matching.length;
}

function show(capability) {
  const head = ["Harness", "Kind", "Name", "Servers"].map((name) => element("th", { scope: "col" }, name));
  const body = element("tbody", {});
  for (const member of capability.members) body.append(memberRow(member));
  detail.replaceChildren(
    element("h2", {}, capability.label),
    element("p", {}, capability.summary),
    diagram(capability),
    element("table", {}, element("thead", {}, element("tr", {}, ...head)), body),
  );
}

function memberRow(member) {
  const harness = element("button", { title: "Show its capabilities" }, member.harness);
  harness.onclick = () => {
    filter.value = member.harness;
    filter.focus();
    refresh();
  };
  const notes = [element("small", { className: "quiet" }, member.path)];
  if (member.twins) notes.push(element("small", { className: "warn" }, member.twins));
  const cells = [[harness], [member.kind], [member.name, ...notes], [member.servers.join(", ")]];
  return element("tr", {}, ...cells.map((children) => element("td", {}, ...children)));
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** Draw columns of harnesses, members, the capability and its servers. The table says the same in full. */
function diagram(capability) {
  const [width, gap, pitch] = [204, 44, 30];
  const members = capability.members.slice(0, DRAWN);
  const columns = {
    harness: [...new Set(members.map((member) => member.harness))],
    member: [...new Set(members.map((member) => member.name))],
    capability: [capability.label],
    server: [...new Set(members.flatMap((member) => member.servers))].slice(0, DRAWN),
  };
  const kinds = Object.keys(columns);
  const height = pitch * Math.max(...Object.values(columns).map((names) => names.length));
  const place = (kind, name) => [
    2 + kinds.indexOf(kind) * (width + gap),
    height / 2 + pitch * (columns[kind].indexOf(name) - (columns[kind].length - 1) / 2),
  ];
  const link = (from, to) => {
    const [[left, y1], [x2, y2]] = [place(...from), place(...to)];
    const [x1, middle] = [left + width, x2 - gap / 2];
    return shape("path", { class: to[0], d: `M${x1},${y1}C${middle},${y1} ${middle},${y2} ${x2},${y2}` });
  };
  const box = (kind, name) => {
    const [x, y] = place(kind, name);
    return shape(
      "g",
      { class: kind },
      shape("title", {}, name),
      shape("rect", { x, y: y - 12, width, height: 24, rx: kind === "capability" ? 12 : 4 }),
      shape("text", { x: x + width / 2, y }, name.length > 26 ? `${name.slice(0, 25)}…` : name),
    );
  };
  const centre = ["capability", capability.label];
  return shape(
    "svg",
    { viewBox: `0 0 ${4 * width + 3 * gap + 4} ${height}`, role: "img", "aria-label": "Its most typical members" },
    ...members.map((member) => link(["harness", member.harness], ["member", member.name])),
    ...columns.member.map((name) => link(["member", name], centre)),
    ...columns.server.map((name) => link(centre, ["server", name])),
    ...kinds.flatMap((kind) => columns[kind].map((name) => box(kind, name))),
  );
}

list.onkeydown = (event) => {
  const item = event.target.closest("li");
  const next = { ArrowDown: item.nextElementSibling, ArrowUp: item.previousElementSibling }[event.key];
  if (!next) return;
  event.preventDefault();
  next.firstChild.focus();
  next.firstChild.click();
};
more.onclick = extend;
document.querySelector(".controls").oninput = refresh;
refresh();
