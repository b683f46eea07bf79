#!/usr/bin/env bash
# Usage: readme.sh PROGRAM_FOLDER
# This runs the commands of the sh blocks in the README and the tutorial in turn, as they stand. A
# command must end with the exit status that its comment names, or else with 0.
set -euo pipefail
trap 'echo "$0:$LINENO: failed: $BASH_COMMAND" >&2' ERR
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export PATH=$1:$PATH TWINKERN_CACHE=$scratch/cache

fence='```'
for page in README.md docs/tutorial.md; do
  mkdir -p "$scratch/$page" && cd "$scratch/$page"
  cp -r "$checkout/examples" .
  # The set-up commands are left out, since the tests are already running in their build.
  mapfile -t lines < <(sed -n "/^${fence}sh$/,/^$fence$/p" "$checkout/$page" |
    grep -vE "^($fence|scripts/|export )")
  ((${#lines[@]} > 5))
  for line in "${lines[@]}"; do
    expected=0 status=0 start=$SECONDS
    if [[ $line =~ \#\ exit\ status\ ([0-9]) ]]; then expected=${BASH_REMATCH[1]}; fi
    bash -c "$line" >log 2>&1 </dev/null || status=$?
    echo "status $status in $((SECONDS - start)) s: $line"
    ((status == expected)) || { cat log && exit 1; }
  done
done
test -s "$scratch/README.md/out/report.html"
test -s "$scratch/docs/tutorial.md/first/report.html"
