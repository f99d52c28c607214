name: test
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    container: gcc:16 # Debian, as root, so that the scripts can install what they need
    steps:
      - uses: actions/checkout@v5
      - run: apt-get update && apt-get install -y pipx && pipx install --global 'cmake==4.4.*'
      - run: scripts/test.sh
  hip:
    runs-on: ubuntu-latest
    container: gcc:16
    steps:
      - uses: actions/checkout@v5
      - run: apt-get update && apt-get install -y pipx hipcc libamdhip64-dev && pipx install --global 'cmake==4.4.*'
      # This builds for AMD's GPUs, and runs on the CPU, since the runner has none.
      - run: scripts/run.sh --set run.repeats=1
      - run: build/sw4ck resources --kernel carried --check
