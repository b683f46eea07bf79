#!/usr/bin/env bash
# Runs the twinkern commands of the README's sh blocks in turn, as they stand: readme.sh PROGRAM_FOLDER
set -euo pipefail
trap 'echo "$0:$LINENO: failed: $BASH_COMMAND" >&2' ERR
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cp -r "$checkout/examples" .
export PATH=$1:$PATH TWINKERN_CACHE=$scratch/cache
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1

fence='```'
mapfile -t lines < <(sed -n "/^${fence}sh$/,/^$fence$/p" "$checkout/README.md" | grep -E '^(twinkern|mpirun) ')
((${#lines[@]} > 10))
for line in "${lines[@]}"; do
  if [[ $line == mpirun* ]] && twinkern devices | grep 'Several ranks'; then continue; fi
  if [[ $line == mpirun* ]] && ! command -v mpirun >/dev/null; then continue; fi
  if [[ $line == *' check '* ]] && ! command -v oclgrind >/dev/null; then continue; fi
  # These report a race and a difference. Whether a rerun is slower is up to the machine.
  case $line in
    *' check '* | *' ptx diff '*) expected=1 ;;
    *' compare '*) expected='[01]' ;;
    *) expected=0 ;;
  esac
  status=0 start=$SECONDS
  bash -c "$line" >log 2>&1 </dev/null || status=$?
  echo "status $status in $((SECONDS - start)) s: $line"
  [[ $status =~ ^$expected$ ]] || { cat log && exit 1; }
done
test -s out/report.html
test -s dendrite/phasefield-0004.png
