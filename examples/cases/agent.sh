#!/bin/sh
# Stands in for an agent: makes one call to the MCP server at the URL $1.
set -e
curl --silent --show-error --fail --noproxy '*' --output /dev/null "$1" \
  --header 'Content-Type: application/json' --header 'Accept: application/json, text/event-stream' \
  --data '{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {
    "name": "write_file", "arguments": {"path": "shopping.txt", "content": "bread\nmilk\n"}}}'
echo 'I have added milk.'
