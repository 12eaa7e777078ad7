"""The capability graph for other tools: Mermaid, DOT and GraphML."""

from homolog.ops.graph import Graph
from homolog.render.blocks import count, visible
from homolog.render.mermaid import label

SHOWN = 15

# Mermaid refuses a diagram with more than 500 edges or 50,000 characters.
_MERMAID_EDGES = 500
_MERMAID_CHARACTERS = 45_000
_MERMAID_FAN = 6
_LONGEST_LABEL = 60
_LAYERED = 300  # With more nodes, a layout in layers takes minutes and is too tall to read.
_SHAPES = {
    "harness": 'shape=folder, fillcolor="#dbe9f8"',
    "capability": 'shape=ellipse, fillcolor="#fdf0cf"',
    "server": 'shape=cylinder, fillcolor="#dcf2e1"',
}


def to_mermaid(result: Graph, top: int = SHOWN) -> str:
    """Draw the most widely provided capabilities between their harnesses and their servers."""
    lines = ["flowchart LR"]
    ids: dict[tuple[str, str], str] = {}
    edges = drawn = 0

    def node(kind: str, key: str, shape: str, *text: str) -> str:
        if (kind, key) in ids:
            return ids[kind, key]
        ids[kind, key] = f"{kind}{len(ids)}"
        return ids[kind, key] + shape.format(label(*map(_short, text)))

    for found in result.capabilities[:top]:
        providers, servers = found.harnesses, found.servers[:_MERMAID_FAN]
        more = [f"in {len(providers):,} harnesses"] * (len(providers) > _MERMAID_FAN)
        part = [f"  {node('c', found.id, '([{}])', found.label, *more)}"]
        centre = ids["c", found.id]
        for provider in providers[:_MERMAID_FAN]:
            names = list(dict.fromkeys(m.name for m in found.members if m.harness == provider))
            through = label(_short(names[0]), *[f"and {len(names) - 1} more"] * (len(names) > 1))
            part.append(f"  {node('h', provider, '[{}]', provider)} -->|{through}| {centre}")
        part += [f"  {centre} -.-> {node('s', server, '[({})]', server)}" for server in servers]
        edges += len(part) - 1
        if edges >= _MERMAID_EDGES or sum(map(len, lines + part)) > _MERMAID_CHARACTERS:
            break
        lines += part
        drawn += 1
    if rest := len(result.capabilities) - drawn:
        lines.append(f"  rest>{label(count(rest, 'more capability', 'more capabilities'), 'not drawn')}]")
    return "\n".join(lines) + "\n"


def to_dot(result: Graph) -> str:
    nodes = list(result.nodes())
    numbers = {node["id"]: number for number, node in enumerate(nodes)}
    layout = "rankdir=LR" if len(nodes) <= _LAYERED else "layout=sfdp, overlap=prism, outputorder=edgesfirst"
    lines = [
        "digraph capabilities {",
        f"  graph [{layout}];",
        '  node [shape=box, style=filled, fillcolor=white, fontname="sans-serif"];',
        '  edge [color="#8a939e"];',
    ]
    for number, node in enumerate(nodes):
        shape = f", {_SHAPES[node['kind']]}" if node["kind"] in _SHAPES else ""
        lines.append(f'  n{number} [label="{_in_dot(node["label"])}", class={node["kind"]}{shape}];')
    for source, target, kind in result.edges():
        style = ", style=dashed" if target.startswith("server:") else ""
        lines.append(f"  n{numbers[source]} -> n{numbers[target]} [class={kind}{style}];")
    return "\n".join([*lines, "}\n"])


def to_graphml(result: Graph) -> str:
    import networkx

    # XML cannot hold most control characters. Spelling them out could make two ids one, so ids are numbers.
    network: networkx.DiGraph[str] = networkx.DiGraph()
    numbers = {}
    for number, node in enumerate(result.nodes()):
        numbers[node.pop("id")] = f"n{number}"
        network.add_node(f"n{number}", **{key: visible(value) for key, value in node.items()})
    network.add_edges_from((numbers[a], numbers[b], {"kind": kind}) for a, b, kind in result.edges())
    return "\n".join(networkx.generate_graphml(network, named_key_ids=True)) + "\n"


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…"


def _in_dot(text: str) -> str:
    """Graphviz reads both backslash escapes and HTML entities in a quoted label."""
    return visible(_short(text)).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
