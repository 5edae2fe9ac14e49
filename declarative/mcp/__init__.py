"""The MCP server, by which an agent writes, checks and runs definitions. It needs the extra `mcp`."""
