#!/usr/bin/env bash
# Writes the Python code for protos/ into the client's package. With --check, fails if that code is out of date.
set -euo pipefail
cd "$(dirname "$0")/.."
target=clients/python/src/everwhen_client/v1
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

protoc() { PATH="$PWD/.venv/bin:$PATH" python -m grpc_tools.protoc -I protos "$@"; }
protoc --python_out="$out" --mypy_out="quiet:$out" protos/everwhen/v1/*.proto
# shellcheck disable=SC2046
protoc --grpc_python_out="$out" --mypy_grpc_out="quiet:$out" $(grep -l '^service ' protos/everwhen/v1/*.proto)
# protoc names a module after its proto file, and has no option for another package.
perl -pi -e "s/^from everwhen\.v1 import/from everwhen_client.v1 import/; s/'everwhen(\.v1\.\w+_pb2)'/'everwhen_client\1'/" "$out"/everwhen/v1/*
modules=$(cd "$out/everwhen/v1" && LC_ALL=C ls -- *.py | sed 's/\(.*\)\.py/    "\1",/')
printf '"""Generated from protos/ by `make protos`. Do not edit."""\n\n__all__ = [\n%s\n]\n' "$modules" > "$out/everwhen/v1/__init__.py"

if [ "${1:-}" = --check ]; then
  diff -r -x __pycache__ "$out/everwhen/v1" $target || { echo "Run: make protos" >&2; exit 1; }
else
  rm -rf $target
  mv "$out/everwhen/v1" $target
fi
