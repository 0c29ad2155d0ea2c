"""Drives `rigor mcp` with the official Python client.

Usage, in a scratch copy of a Ruby project that has bugs: client.py RIGOR
"""

import asyncio
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from mcp import Client, StdioServerParameters, stdio_client
from mcp.types import CallToolResult, TextContent

BASELINE = Path(".rigor-baseline.yml")
PROTOCOL = "2026-07-28"
TIME_LIMIT_SECONDS = 60


async def drive(rigor: str, report: object) -> None:
    """Lists the tools, checks the project and passes through the gate."""
    server = StdioServerParameters(command=rigor, args=["mcp"])
    async with Client(stdio_client(server), mode="auto") as client:
        assert client.protocol_version == PROTOCOL, client.protocol_version

        names = {tool.name for tool in (await client.list_tools()).tools}
        assert {"rigor_check", "rigor_baseline_generate"} <= names, names

        checked = await client.call_tool("rigor_check", {})
        assert not checked.is_error, checked
        assert text_as_json(checked)["error_count"] > 0, checked
        assert text_as_json(checked) == checked.structured_content == report, checked

        refused = await client.call_tool("rigor_baseline_generate", {})
        assert refused.is_error, refused
        assert text_as_json(refused)["error"]["code"] == "confirmation_required"
        assert not BASELINE.exists(), "a refused call wrote the baseline"

        confirmed = await client.call_tool("rigor_baseline_generate", {"confirm": True})
        assert not confirmed.is_error, confirmed
        assert "ignored:" in BASELINE.read_text(encoding="utf-8")


def text_as_json(result: CallToolResult) -> Any:
    """The JSON in a result's only text block."""
    [block] = result.content
    assert isinstance(block, TextContent), block
    return json.loads(block.text)


def main(rigor: str) -> None:
    """Runs the scenario against what the command line reports."""
    command = [rigor, "check", "--format", "json"]
    report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
    asyncio.run(asyncio.wait_for(drive(rigor, report), TIME_LIMIT_SECONDS))
    print(f"ok: Python mcp, protocol {PROTOCOL}")


if __name__ == "__main__":
    main(sys.argv[1])
