# The reference servers, with sample arguments. docs/servers/verifying.md shows how to verify them.
version: 1
servers:
  filesystem:
    command: mcp-server-filesystem
    args: [.]
    cwd: files
    samples:
      read_file: [{path: plans.md}]
      read_text_file: [{path: notes/shopping.txt, head: 1}]
      read_media_file: [{path: plans.md}]
      read_multiple_files: [{paths: [plans.md, notes/shopping.txt]}]
      write_file: [{path: plans.md, content: Rest.}]
      edit_file: [{path: plans.md, edits: [{oldText: fence, newText: door}]}]
      create_directory: [{path: archive}]
      list_directory: [{path: notes}]
      list_directory_with_sizes: [{path: notes}]
      directory_tree: [{path: .}]
      move_file: [{source: plans.md, destination: notes/plans.md}]
      search_files: [{path: ., pattern: "**/*.txt"}]
      get_file_info: [{path: plans.md}]

  memory:
    command: mcp-server-memory
    cwd: memory
    # The absolute path of memory/graph.jsonl.
    env: [MEMORY_FILE_PATH]
    samples:
      create_entities:
        - entities: [{name: Toaster, entityType: appliance, observations: [Has two slots]}]
      create_relations:
        - relations: [{from: Kitchen, to: Kettle, relationType: holds}]
      add_observations:
        - observations: [{entityName: Kettle, contents: [Is blue]}]
      delete_entities: [{entityNames: [Kettle]}]
      delete_observations:
        - deletions: [{entityName: Kettle, observations: [Needs descaling]}]
      delete_relations:
        - relations: [{from: Kettle, to: Kitchen, relationType: stands in}]
      search_nodes: [{query: kettle}]
      open_nodes: [{names: [Kitchen]}]

  git:
    command: mcp-server-git
    # make-repository makes this folder.
    cwd: repository
    samples:
      git_status: [{repo_path: .}]
      git_diff_unstaged: [{repo_path: .}]
      git_diff_staged: [{repo_path: .}]
      git_diff: [{repo_path: ., target: draft}]
      git_commit: [{repo_path: ., message: Add tea}]
      git_add: [{repo_path: ., files: [plans.md]}]
      git_reset: [{repo_path: .}]
      git_log: [{repo_path: .}]
      git_create_branch: [{repo_path: ., branch_name: idea}]
      git_checkout: [{repo_path: ., branch_name: draft}]
      git_show: [{repo_path: ., revision: HEAD}]
      git_branch: [{repo_path: ., branch_type: local}]
