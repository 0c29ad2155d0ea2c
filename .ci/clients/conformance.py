#!/usr/bin/env python3
"""The client that the conformance suite tests: `rigor connect`, then `rigor call` on each tool."""

import json
import os
import subprocess
import sys
import tempfile
from typing import Any

METADATA_DOCUMENT = "https://conformance-test.local/client-metadata.json"
EXAMPLES: dict[str, object] = {"number": 2, "integer": 2, "boolean": True, "string": "a"}


def rigor(*args: str, stdin: str = "") -> Any:
    """Runs a verb. If it fails, so does the client."""
    command = [os.environ["RIGOR"], *args, "--format", "json"]
    run = subprocess.run(command, input=stdin, stdout=subprocess.PIPE, text=True, check=False)
    if run.returncode not in (0, 1):
        sys.exit(run.stdout)
    return json.loads(run.stdout)


def main(url: str) -> None:
    context = json.loads(os.environ.get("MCP_CONFORMANCE_CONTEXT", "{}"))
    scenario = os.environ["MCP_CONFORMANCE_SCENARIO"]
    client: list[str] = []
    if "client_id" in context:
        client = ["--client-id", context["client_id"], "--client-secret"]
    elif scenario == "auth/basic-cimd":
        client = ["--client-id", METADATA_DOCUMENT]
    listing = rigor("connect", "s", "--url", url, *client, stdin=context.get("client_secret", ""))

    calls = context.get("toolCalls") or [example_call(tool) for tool in listing["tools"]]
    if scenario == "json-schema-2020-12-preservation":
        # It asks for the first tool's schema, as listed, to be sent to the second.
        subject, echo = listing["tools"]
        calls = [{"name": echo["name"], "arguments": {"schema": subject["input_schema"]}}]
    for call in calls:
        rigor("call", "s", call["name"], json.dumps(call["arguments"]))


def example_call(tool: dict[str, Any]) -> dict[str, object]:
    schema = tool["input_schema"]
    types = {key: schema["properties"][key].get("type") for key in schema.get("required", [])}
    return {"name": tool["name"], "arguments": {key: EXAMPLES.get(types[key]) for key in types}}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["RIGOR_CREDENTIALS"] = os.path.join(folder, "credentials")
        os.environ["BROWSER"] = "curl --silent --location"
        main(sys.argv[1])
