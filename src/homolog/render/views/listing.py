"""What `list` shows."""

from collections.abc import Iterator

from homolog.model.clock import timestamp
from homolog.ops.listing import Listing
from homolog.render.blocks import SEVERITY_TONES, Block, Table, Text, count
from homolog.render.views import View
from homolog.store.harnesses import HOW_TO_FILL
from homolog.store.records import Record


def view(result: Listing) -> Iterator[Block]:
    if not result.total:
        yield Text(f"The store at {result.store} is empty; {HOW_TO_FILL}")
    elif result.named:
        newest, records = result.harnesses[0]
        yield Text(f"{newest.name}: {count(len(records), 'record')} from {newest.source or 'JSON'}", "strong")
        rows = [
            (record.key, _when(record), _worst(record), (record.commit or "-")[:12]) for record in records
        ]
        yield Table(("key", "stored (UTC)", "worst", "commit"), rows)
    else:
        shown = f"The first {len(result.harnesses):,} of " if len(result.harnesses) < result.total else ""
        yield Text(f"{shown}{count(result.total, 'harness', 'harnesses')} in {result.store}", "strong")
        yield Table(
            ("name", "records", "newest (UTC)", "worst", "source"),
            [
                (newest.name, str(len(records)), _when(newest), _worst(newest), newest.source or "-")
                for newest, records in result.harnesses
            ],
        )


def _when(record: Record) -> str:
    return timestamp(record.stored_at)[:16].replace("T", " ")


def _worst(record: Record) -> Text:
    return Text(record.worst or "-", SEVERITY_TONES.get(record.worst or "", "quiet"))


VIEW = View(view)
