import io
import json
import re
import shutil
import subprocess
from xml.etree import ElementTree

import networkx
import pytest

import homolog

HOSTILE = [
    "</script><img src=x onerror=alert(1)>",
    'a\\"]; b -> c [label="\\N &lt; `x` %%{init}%%',
    "bell\x07\nend",
]
REVIEW = "Reviews pull requests for bugs and style problems."


def agent(name, description, body="Work carefully.", tools="Read"):
    return f"---\nname: {json.dumps(name)}\ndescription: {json.dumps(description)}\ntools: {tools}\n---\n{body}\n"


@pytest.fixture
def harness(make_harness):
    def make(name, *agents, **files):
        return make_harness({f".claude/agents/{n}.md": text for n, text in enumerate(agents)} | files, name)

    return make


@pytest.fixture
def sources(harness):
    servers = {".mcp.json": {"mcpServers": {"git.hub": {"command": "hub"}, "idle": {"command": "idle"}}}}
    return [
        harness(
            "api",
            agent("reviewer", REVIEW, tools="mcp__git_hub__comment"),
            agent("helper", "Plans database migrations."),
            **servers,
        ),
        harness("web", agent("critic", REVIEW), agent("helper", "Translates interface strings into French.")),
        harness("app", agent("gatekeeper", "Inspects pull requests and flags bugs before merging.")),
    ]


def groups(result):
    return sorted(sorted(f"{m.harness}/{m.name}" for m in found.members) for found in result.capabilities)


def test_members_are_grouped_by_what_they_say_and_not_by_name(sources):
    result = homolog.graph(sources)

    assert groups(result) == [
        ["api/helper"],
        ["api/reviewer", "app/gatekeeper", "web/critic"],
        ["web/helper"],
    ]
    first = result.capabilities[0]
    assert "pull requests" in first.label
    assert (first.harnesses, first.servers) == (["api", "app", "web"], ["git.hub"])
    assert [(d.names, d.identical) for d in result.duplicates] == [(["critic", "reviewer"], True)]
    assert {name: [c.summary for c in alone] for name, alone in result.unique.items()} == {
        "api": ["Plans database migrations."],
        "web": ["Translates interface strings into French."],
    }


def test_nodes_and_edges_link_harnesses_members_capabilities_and_servers(cli, sources):
    result = cli("graph", *sources, "--format", "json").json

    edges = {(edge["source"], edge["kind"], edge["target"]) for edge in result["edges"]}
    assert edges >= {
        ("harness:api", "defines", "agent:api/reviewer"),
        ("agent:api/reviewer", "provides", "capability:1"),
        ("agent:api/reviewer", "uses", "server:git.hub"),
        ("harness:api", "declares", "server:idle"),
    }
    assert sorted(node["id"] for node in result["nodes"]) == sorted({end for e in edges for end in e[::2]})


def test_the_store_and_any_order_of_sources_give_the_same_graph(sources):
    homolog.index(sources)
    assert homolog.graph().to_json() == homolog.graph(sources[::-1]).to_json()


def test_text_narrows_it_to_who_provides_something(cli, sources):
    result = homolog.graph(sources, text="database migration")

    assert (groups(result), [h.name for h in result.harnesses]) == ([["api/helper"]], ["api"])
    assert cli("graph", *sources, "--text", "falconry").out.startswith("No agent, skill or command")


def test_one_agent_written_for_two_hosts_counts_once(harness):
    source = harness("api", agent("reviewer", REVIEW), **{".gemini/agents/r.md": agent("reviewer", REVIEW)})
    assert len(homolog.audit(source).to_json()["inventory"]["agents"]) == 2
    assert groups(homolog.graph(source)) == [["api/reviewer"]]


def test_a_label_leaves_out_the_word_in_which_near_copies_differ(harness):
    text = "Configures {} local development with hot reload, fixtures, seed data, mocks and quick tests."
    source = harness("api", *(agent(f"{name}-local-dev", text.format(name)) for name in ("alder", "birch")))
    assert [found.label for found in homolog.graph(source).capabilities] == ["local development"]


def test_unfilled_templates_are_no_capability(harness):
    result = homolog.graph(
        harness("api", agent("a", "{{description}}"), agent("b", "TODO"), agent("c", REVIEW))
    )
    assert (groups(result), sorted(m.name for m in result.undescribed)) == ([["api/c"]], ["a", "b"])


@pytest.mark.parametrize("form", ["text", "json", "markdown", "mermaid", "dot", "graphml", "html"])
def test_a_harness_without_roles_gives_an_empty_graph(cli, make_harness, form):
    outcome = cli("graph", make_harness({"CLAUDE.md": "Be brief."}), "--format", form)
    assert (outcome.status, bool(outcome.out)) == (0, True)


def test_a_source_that_cannot_be_read_is_reported_and_the_rest_is_drawn(cli, sources, tmp_path):
    outcome = cli("graph", *sources, tmp_path / "absent", "--format", "json")
    assert (outcome.status, len(outcome.json["failed"]), len(outcome.json["capabilities"])) == (2, 1, 3)


def test_bare_fingerprints_are_left_out(sources, fingerprints):
    assert homolog.graph([*sources, fingerprints["legal"]]).warnings
    with pytest.raises(homolog.HomologError, match="bare fingerprints"):
        homolog.graph(fingerprints["legal"])


@pytest.fixture
def hostile(cli, harness):
    source = harness(
        "api",
        *(agent(name, topic) for name, topic in zip(HOSTILE, (REVIEW, "Bakes.", "Sings."), strict=True)),
    )
    return lambda form: cli("graph", source, "--format", form).out


SPELT = {*HOSTILE[:2], "bell\\x07\\nend"}


def test_networkx_reads_the_graphml_with_names_intact(hostile):
    network = networkx.read_graphml(io.BytesIO(hostile("graphml").encode()))

    assert {node["label"] for node in network.nodes.values() if node["kind"] == "agent"} == SPELT
    assert network.number_of_edges() == 6


def test_the_graphml_declares_each_key_once_and_refers_only_to_what_it_declares(hostile):
    root = ElementTree.fromstring(hostile("graphml"))
    keys = [key.get("id") for key in root.iterfind("{*}key")]
    nodes = [node.get("id") for node in root.iterfind(".//{*}node")]
    ends = {edge.get(end) for edge in root.iterfind(".//{*}edge") for end in ("source", "target")}

    assert root.tag == "{http://graphml.graphdrawing.org/xmlns}graphml"
    assert sorted(keys) == sorted({data.get("key") for data in root.iterfind(".//{*}data")})
    assert sorted(nodes) == sorted(ends)


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz's dot on PATH")
def test_graphviz_renders_the_dot_with_names_intact(hostile):
    drawn = subprocess.run(["dot", "-Tsvg"], input=hostile("dot").encode(), capture_output=True, check=True)

    texts = [node.text for node in ElementTree.fromstring(drawn.stdout).iterfind(".//{*}text")]
    assert set(texts) >= SPELT
    assert (len(texts), drawn.stderr) == (7, b"")


def test_mermaid_has_names_only_as_entities_inside_quotes(hostile):
    labels = re.findall(r'"([^"]*)"', hostile("mermaid"))

    assert not re.search("[<>`%&\\\\]", "".join(labels))
    assert {re.sub(r"#(\d+);", lambda entity: chr(int(entity[1])), text) for text in labels} >= SPELT


def test_mermaid_stays_within_what_its_parser_accepts(cli, harness):
    topics = [f"{a}{b}xq" for a in "bcdfghjklm" for b in "aeioubcdfg"]
    sources = [harness(f"h{n}", *(agent(topic, topic) for topic in topics)) for n in range(6)]

    out = cli("graph", *sources, "--format", "mermaid", "--top", 1000).out

    assert 400 < out.count("-->") < 500
    assert "more capabilities" in out
