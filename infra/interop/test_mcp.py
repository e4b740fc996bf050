"""The official MCP client lists the tools, reads a case and proposes a note on it.

The arguments are the case, and the command for stdio, which is empty for HTTP.
"""

import asyncio
import os
import sys

import httpx2
from mcp import Client, StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client


def transport(command):
    if command:
        return stdio_client(StdioServerParameters(command=command, args=["mcp"], env=dict(os.environ)))
    http = httpx2.AsyncClient(headers={"Authorization": "Bearer " + os.environ["KLAERFALL_TOKEN"]}, timeout=60)
    return streamable_http_client(os.environ["KLAERFALL_URL"] + "/mcp", http_client=http)


async def main(case, command):
    async with Client(transport(command)) as client:
        names = {tool.name for tool in (await client.list_tools()).tools}
        assert {"get_case", "preview", "propose"} <= names, names

        read = await client.call_tool("get_case", {"case": case})
        assert read.structured_content["status"] == "for_person", read

        note = {"case": case, "tool": "log_note", "text": "Written in Python.", "reason": "For the record."}
        proposed = await client.call_tool("propose", note)
        assert proposed.structured_content["proposals"][-1]["state"] == "proposed", proposed


asyncio.run(main(*sys.argv[1:]))
