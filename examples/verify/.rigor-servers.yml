# The reference servers. docs/servers/verifying.md shows how to verify them.
version: 1
servers:
  filesystem:
    command: mcp-server-filesystem
    args: [.]
    cwd: files

  memory:
    command: mcp-server-memory
    cwd: memory
    set:
      MEMORY_FILE_PATH: "${workspaceFolder}/memory/graph.jsonl"

  git:
    command: mcp-server-git
    # make-data makes this folder, and the database below.
    cwd: repository

  time:
    command: mcp-server-time
    cwd: files

  sqlite:
    command: mcp-server-sqlite
    args: [--db-path, shop.db]
    cwd: database
