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
