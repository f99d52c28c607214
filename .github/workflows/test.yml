name: test
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    container: debian:12 # as root, so that the script can install what it needs
    steps:
      - uses: actions/checkout@v4
      - run: scripts/test.sh
