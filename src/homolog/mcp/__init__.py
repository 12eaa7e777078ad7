"""The MCP server: a thin shell over the operations. Only `server` needs the optional SDK."""
