#!/usr/bin/env bash
# The installed program and the packaged one run the main job from a strange folder, and a
# user's program builds against each.
set -euo pipefail
trap 'echo "$0:$LINENO: failed: $BASH_COMMAND" >&2' ERR
build=$1
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export TWINKERN_CACHE=$scratch/cache

cmake --install "$build" --prefix installed >/dev/null
cpack --config "$build/CPackConfig.cmake" -G TGZ -B package >/dev/null
mkdir unpacked
tar -xzf package/twinkern-*.tar.gz -C unpacked --strip-components=1

for prefix in installed unpacked; do
  if grep -qF "$checkout/" "$prefix/bin/twinkern"; then
    echo "$prefix/bin/twinkern names the checkout, and so may depend on it" >&2
    exit 1
  fi
  "$prefix/bin/twinkern" study fdtd-apis --quick --size 18 -o "$prefix/out" --format csv >table.csv
  test "$(grep -c ',ok,' table.csv)" -eq 12
  test -f "$prefix/share/doc/twinkern/LICENSE"
  "$prefix/bin/twinkern" completion bash | cmp - "$prefix/share/bash-completion/completions/twinkern"

  if [[ -e $build/lib/twinkern/libtwinkern_mpi.so ]] && command -v mpirun >/dev/null; then
    mpirun --oversubscribe --allow-run-as-root -n 2 "$prefix/bin/twinkern" run diffusion --size 8 \
      --variant tuned --budget 0.01 --no-ceilings --format csv >table.csv
    test "$(grep -c 'ranks=2.*,ok,' table.csv)" -eq 2
  fi

  examples=$prefix/share/twinkern/examples
  "$prefix/bin/twinkern" run "$examples/saxpy/saxpy.toml" --size 1000 --no-ceilings --format csv >table.csv
  test "$(grep -c ',ok,' table.csv)" -eq 2
  cmake -S "$examples/library" -B "$prefix-user" -DCMAKE_PREFIX_PATH="$scratch/$prefix" >/dev/null
  cmake --build "$prefix-user" >/dev/null
  ldd "$prefix-user/horner" | grep -F "$scratch/$prefix/"
  "$prefix-user/horner" run horner --size 1000 --no-ceilings --format csv >table.csv
  test "$(grep -c ',ok,' table.csv)" -eq 2

  cmake -S "$examples/sgemm" -B "$prefix-sgemm" -DCMAKE_PREFIX_PATH="$scratch/$prefix" >/dev/null
  cmake --build "$prefix-sgemm" >/dev/null
  test "$("$prefix-sgemm/multiply_c" opencl | xargs)" = "58 64 139 154"
  if command -v gfortran >/dev/null; then "$prefix-sgemm/multiply_fortran" opencl 20; fi
done
