"""`rigor verify` on the reference servers and on `rigor mcp`, and `rigor run` on the example."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

RIGOR = sys.argv[1]
MIN_EXERCISED = 0.8


def rigor(folder: Path, verb: str, *args: str) -> tuple[int, Any]:
    command = [RIGOR, verb, "--format", "json", *args]
    run = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True, check=False)
    return run.returncode, json.loads(run.stdout)


def contents(folder: Path) -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def verify(folder: Path, *args: str) -> Any:
    before = contents(folder)
    status, report = rigor(folder, "verify", *args)
    assert status == 0, json.dumps(report, indent=2)
    assert (report["confined"], report["isolation"]) == (True, "RESET"), "it needs Linux 6.7"
    assert contents(folder) == before, "the original files changed"
    return report


def reference_servers(folder: Path) -> None:
    subprocess.run([folder / "make-repository"], check=True)
    os.environ["MEMORY_FILE_PATH"] = str(folder / "memory/graph.jsonl")
    for server in ["filesystem", "memory", "git"]:
        report = verify(folder, server)
        total = len(report["tools"])
        exercised = total - len(report["untested"])
        assert exercised >= MIN_EXERCISED * total, report["untested"]
        conforming = sum(tool["verdict"] == "CONFORMS" for tool in report["tools"])
        print(f"ok: {server}: {total} tools, {exercised} exercised, {conforming} conforming")


def own_server(shop: Path) -> None:
    report = verify(shop, "--samples", "../verify/rigor-samples.yml", "--", RIGOR, "mcp")
    tools = {tool["name"]: tool for tool in report["tools"]}
    read_only = [tool for tool in tools.values() if "read-only" in tool["claims"]]
    assert read_only and all(tool["verdict"] == "CONFORMS" for tool in read_only), read_only

    _, listing = rigor(shop, "connect", "rigor", "--", RIGOR, "mcp")
    keys = {tool["name"]: tool["input_schema"].get("properties", {}) for tool in listing["tools"]}
    guarded = [name for name in keys if "confirm" in keys[name]]
    assert guarded
    for name in guarded:
        calls = tools[name]["calls"]
        refused = [call for call in calls if "confirm" not in call["arguments"]]
        assert refused and not any(call["changes"] for call in refused), calls
        assert all("confirmation_required" in call["error"] for call in refused), calls
        # Or the sample would have changed nothing anyway.
        assert any(call["changes"] for call in calls), calls
    print(f"ok: rigor: {len(read_only)} read-only tools conform, {len(guarded)} guarded ones wait")


def cases(folder: Path) -> None:
    status, report = rigor(folder, "run", "cases.yml")
    verdicts = [case["verdict"] for case in report["cases"]]
    assert (status, verdicts) == (1, ["CONFORMS", "CONTRADICTED"]), report
    assert report["isolation"] == "RESET", report
    print("ok: run passes the agent that does the task, and fails the one that says it did")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        examples = Path(scratch)
        os.environ["RIGOR_CREDENTIALS"] = str(examples / "credentials")
        for name in ["cases", "shop", "verify"]:
            shutil.copytree(f"examples/{name}", examples / name)
        reference_servers(examples / "verify")
        own_server(examples / "shop")
        cases(examples / "cases")
