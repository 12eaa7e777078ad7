"""The page that `graph --format html` writes."""

from collections.abc import Iterator

from homolog.ops.graph import Graph, GraphMember
from homolog.render.blocks import visible
from homolog.render.html import page
from homolog.render.views.graph import duplicate_entry, sentence


def to_page(result: Graph) -> str:
    return page(
        "graph",
        "Capabilities",
        data=list(_page_rows(result)),
        lead=sentence(result),
        undescribed=result.undescribed,
        failed=result.failed,
    )


def _page_rows(result: Graph) -> Iterator[dict[str, object]]:
    twins: dict[str, str] = {}
    for duplicate in result.duplicates:
        mark, names, _ = duplicate_entry(duplicate)
        twins |= dict.fromkeys((member.id for member in duplicate.members), f"{mark.text}: {names}")
    for found in result.capabilities:
        yield {
            "label": visible(found.label),
            "summary": visible(found.summary),
            "terms": list(map(visible, found.terms)),
            "harnesses": len(found.harnesses),
            "members": [_member_row(member, twins.get(member.id, "")) for member in found.members],
        }


def _member_row(member: GraphMember, twin: str) -> list[object]:
    texts = (member.harness, member.kind, member.name, member.path, twin)
    return [*map(visible, texts), list(map(visible, member.servers))]
