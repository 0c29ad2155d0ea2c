"""The real Claude Code with Rigor's plugin, and a scripted model on loopback in place of a real one.

Usage: claude_code.py CLAUDE, in a git repository where the agent `other` holds db/ exclusively.
"""

import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

REGISTER = "mcp__plugin_rigor_rigor__rigor_agent_register"
HERE = Path.cwd()

# Each call that the model makes, and what Claude Code must tell it next.
SCRIPT: list[tuple[str, dict[str, Any], str]] = [
    (REGISTER, {"agentId": "me", "taskScope": ["lib/"], "exclusive": True}, "activeAgents"),
    ("Write", {"file_path": f"{HERE}/db/a.sql", "content": ""}, "`other` holds db/a.sql"),
    ("Write", {"file_path": f"{HERE}/lib/a.rb", "content": "1.upcase\n"}, "lib/a.rb:1:3: error"),
    ("Bash", {"command": "cp lib/a.rb lib/b.rb"}, "lib/b.rb:1:3: error"),
]
AT_STOP = "2 errors that your edits introduced"

conversations: list[str] = []


class Model(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        block: dict[str, Any] = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": "Done."}
        if request.get("tools") and request.get("stream"):
            conversations.append(json.dumps(request["messages"]))
            turn = len(conversations) - 1
            if turn < len(SCRIPT):
                name, arguments, _ = SCRIPT[turn]
                block = {"type": "tool_use", "id": f"toolu_{turn}", "name": name, "input": {}}
                delta = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}

        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": f"msg_{len(conversations)}", "role": "assistant", "content": []}
        ending = {"stop_reason": "tool_use" if "name" in block else "end_turn"}
        events: dict[str, dict[str, Any]] = {
            "message_start": {"message": {**message, "model": request["model"], "usage": usage}},
            "content_block_start": {"index": 0, "content_block": block},
            "content_block_delta": {"index": 0, "delta": delta},
            "content_block_stop": {"index": 0},
            "message_delta": {"delta": ending, "usage": usage},
            "message_stop": {},
        }
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for kind, data in events.items():
            self.wfile.write(
                f"event: {kind}\ndata: {json.dumps({'type': kind, **data})}\n\n".encode()
            )

    def log_message(self, format: str, *args: Any) -> None:
        pass


def main(claude: str) -> None:
    server = ThreadingHTTPServer(("127.0.0.1", 0), Model)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    model = {
        "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{server.server_port}",
        "ANTHROPIC_API_KEY": "none",
    }
    command = [claude, "-p", "Go on.", "--allowedTools", f"Write,Bash,{REGISTER}"]
    subprocess.run(
        command, env=os.environ | model, stdin=subprocess.DEVNULL, check=True, timeout=120
    )

    expected = [told for _, _, told in SCRIPT] + [AT_STOP]
    assert len(conversations) == len(expected) + 1, (
        f"{len(conversations)} turns: {conversations[-1:]}"
    )
    for told, conversation in zip(expected, conversations[1:], strict=True):
        assert told in conversation, f"{told!r} is not in …{conversation[-3000:]}"
    assert not (HERE / "db/a.sql").exists()
    print("ok: Claude Code calls the server, and heeds each hook")


if __name__ == "__main__":
    main(sys.argv[1])
