# The first case passes and the second fails, though both agents report success.
version: 1
server: files
cases:
  - name: does it
    task: Add milk to shopping.txt.
    agent: [./agent.sh, "{url}"]
    checks:
      - contains: milk
      - contains: bread
  - name: says it did
    task: Add milk to shopping.txt.
    agent: [echo, I have added milk.]
    checks:
      - contains: milk
