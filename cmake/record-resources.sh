#!/bin/sh
# Runs nvcc's command line, and keeps what ptxas says of each kernel in OBJECT.resources.
set -u
object='' previous=''
for argument in "$@"; do
  [ "$previous" = -o ] && object=$argument
  previous=$argument
done
[ -n "$object" ] || exec "$@"

"$@" >"$object.resources" 2>&1
status=$?
grep -v -e '^ptxas info' -e 'bytes stack frame' "$object.resources" >&2
exit "$status"
