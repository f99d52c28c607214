#!/bin/sh
# Runs a GPU compiler's command line, and keeps what it says of each kernel in OBJECT.resources.
set -u
object='' previous=''
for argument in "$@"; do
  [ "$previous" = -o ] && object=$argument
  previous=$argument
done
[ -n "$object" ] || exec "$@"

"$@" >"$object.log" 2>&1
status=$?
sed -n -e 's/.* \(-target-cpu gfx[-0-9a-z]*\) .*/\1/p' -e 's/.*\(remark: .*\)/\1/p' \
  -e '/^ptxas info/p' -e '/bytes stack frame/p' "$object.log" >"$object.resources"
if [ "$status" -ne 0 ]; then
  grep -v -e 'remark: ' -e ' -cc1 ' "$object.log" >&2
else
  grep -i -A3 'warning[ :]' "$object.log" | grep -v -e ' -cc1 ' -e '^ptxas info' -e 'remark: ' >&2
fi
exit "$status"
