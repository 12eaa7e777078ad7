"""ruflo's `metaharness` commands and MCP tools, as views over homolog's operations.

Only this package knows the shapes that ruflo prints. A key that has no meaning here is null.
"""
