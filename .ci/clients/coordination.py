"""Two official Python clients, each with its own `rigor mcp`, pass a task between them.

Usage, in a scratch folder: coordination.py RIGOR
"""

import asyncio
import sys
from typing import Any

from mcp import Client, StdioServerParameters, stdio_client

TIME_LIMIT_SECONDS = 60


async def call(client: Client, verb: str, **arguments: object) -> Any:
    """The structured result of a call that must succeed."""
    result = await client.call_tool(f"rigor_{verb}", arguments)
    assert not result.is_error, result
    return result.structured_content


async def pass_task(first: Client, second: Client) -> None:
    """Register, checkpoint, handoff, deregister, accept and register."""
    registered = await call(first, "agent_register", agentId="api", taskScope=["src/**"])
    assert registered["activeAgents"] == 1, registered

    recorded = await call(
        first, "checkpoint", agentId="api", progressPct=50, summary="Routes", qualityScore=70
    )
    assert [it["code"] for it in recorded["warnings"]] == ["quality_below_threshold"], recorded

    task = {"taskDescription": "Add tests", "filesInScope": ["src/a.ts"], "context": "See #1"}
    handoff = await call(first, "handoff", fromAgentId="api", toAgentId="tests", **task)
    await call(first, "agent_deregister", agentId="api")

    [pending] = (await call(second, "agent_status"))["handoffs"]
    assert pending["handoffId"] == handoff["handoffId"], pending
    accepted = await call(second, "handoff_accept", handoffId=pending["handoffId"], agentId="tests")
    assert task.items() <= accepted.items(), accepted
    await call(second, "agent_register", agentId="tests", taskScope=["src/a.ts", "test/"])

    status = await call(first, "agent_status", paths=["test/a.ts"])
    assert (status["handoffs"], status["paths"][0]["holders"]) == ([], ["tests"]), status


async def drive(rigor: str) -> None:
    """Starts both servers."""
    server = StdioServerParameters(command=rigor, args=["mcp"])
    async with Client(stdio_client(server)) as first, Client(stdio_client(server)) as second:
        await pass_task(first, second)


if __name__ == "__main__":
    asyncio.run(asyncio.wait_for(drive(sys.argv[1]), TIME_LIMIT_SECONDS))
    print("ok: two Python clients pass a task")
