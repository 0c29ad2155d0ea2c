version: 1
servers:
  files:
    command: npx
    args: [-y, "@modelcontextprotocol/server-filesystem", .]
    cwd: data
    read_back:
      - tool: read_text_file
        arguments: { path: shopping.txt }
    reset:
      tool: write_file
      arguments: { path: shopping.txt, content: "bread\n" }
