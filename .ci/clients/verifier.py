"""`rigor verify` on real servers and an adopted program, and `rigor run` on the example."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

RIGOR, ADOPTED = sys.argv[1:]
MIN_EXERCISED = 0.9
# Only a sequence of calls by two agents gives this tool something to show.
NEEDS_A_HANDOFF = "rigor_handoff_show"
SQLITE_EFFECTS = {
    "read_query": "reads",
    "write_query": "destroys",
    "create_table": "adds",
    "list_tables": "reads",
    "describe_table": "reads",
    "append_insight": "adds",
}


def rigor(folder: Path, verb: str, *args: str) -> tuple[int, Any]:
    command = [RIGOR, verb, "--format", "json", *args]
    run = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True, check=False)
    return run.returncode, json.loads(run.stdout)


def contents(folder: Path) -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def verify(folder: Path, *args: str) -> Any:
    before = contents(folder)
    status, report = rigor(folder, "verify", *args)
    has_claims = any(tool["claims"] for tool in report.get("tools", []))
    assert status == (0 if has_claims else 3), json.dumps(report, indent=2)
    assert (report["confined"], report["isolation"]) == (True, "RESET"), "it needs Linux 6.7"
    assert not report["warnings"], report["warnings"]
    assert contents(folder) == before, "the original files changed"
    return report


def reference_server(folder: Path, server: str) -> None:
    report = verify(folder, server)
    total = len(report["tools"])
    exercised = total - len(report["untested"])
    assert exercised >= MIN_EXERCISED * total, report["untested"]
    if server == "sqlite":
        effects = {tool["name"]: tool["effect"] for tool in report["tools"]}
        assert effects == SQLITE_EFFECTS, effects
    conforming = sum(tool["verdict"] == "CONFORMS" for tool in report["tools"])
    print(f"ok: {server}: {total} tools, {exercised} exercised, {conforming} conforming")


def own_server(shop: Path) -> None:
    _, listing = rigor(shop, "connect", "rigor", "--", RIGOR, "mcp")
    keys = {tool["name"]: tool["input_schema"].get("properties", {}) for tool in listing["tools"]}
    guarded = [name for name in keys if "confirm" in keys[name]]
    read_only = [
        tool["name"]
        for tool in listing["tools"]
        if (tool["claims"] or {}).get("readOnlyHint") and tool["name"] != NEEDS_A_HANDOFF
    ]
    assert read_only and guarded

    chosen = [f"--tool={name}" for name in read_only + guarded]
    report = verify(shop, *chosen, "--samples", "../verify/rigor-samples.yml", "--", RIGOR, "mcp")
    tools = {tool["name"]: tool for tool in report["tools"]}
    for name in read_only:
        assert tools[name]["verdict"] == "CONFORMS", (name, tools[name]["evidence"])
    for name in guarded:
        calls = tools[name]["calls"]
        refused = [call for call in calls if not call["arguments"].get("confirm")]
        assert refused and not any(call["changes"] for call in refused), calls
        assert all("confirmation_required" in call["error"] for call in refused), calls
        # Or the sample would have changed nothing anyway.
        assert any(call["changes"] for call in calls), calls
    print(f"ok: rigor: {len(read_only)} read-only tools conform, {len(guarded)} guarded ones wait")


def adopted_program(folder: Path) -> None:
    folder.mkdir()
    (folder / "shape").write_text("depot")
    (folder / "notes.txt").write_text("Buy milk.\n")
    verbs = ["--tool", "depot_file_show", "--tool", "depot_file_clear"]
    report = verify(folder, *verbs, "--", ADOPTED, "mcp")
    declarations = [tool["declaration"] for tool in report["tools"]]
    assert declarations == ['.read_only("file show")', '.guarded("file clear")'], report
    print("ok: an adopted program's verbs get the declarations that fit")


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
        servers = examples / "verify"
        subprocess.run([servers / "make-data"], check=True)
        # Much of a verification is waiting, so several share the cores. The longest start first.
        with ThreadPoolExecutor(max_workers=3) as pool:
            jobs = [
                pool.submit(reference_server, servers, "git"),
                pool.submit(own_server, examples / "shop"),
                pool.submit(reference_server, servers, "sqlite"),
                pool.submit(reference_server, servers, "filesystem"),
                pool.submit(reference_server, servers, "memory"),
                pool.submit(reference_server, servers, "time"),
                pool.submit(adopted_program, examples / "depot"),
                pool.submit(cases, examples / "cases"),
            ]
        for job in jobs:
            job.result()
