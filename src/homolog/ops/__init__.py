"""One module for each command. The library, the command line and the MCP server all call these."""
