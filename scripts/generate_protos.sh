#!/usr/bin/env bash
# Writes the Python code for protos/ into the client's package. With --check, fails if that code is out of date.
set -euo pipefail
cd "$(dirname "$0")/.."
target=clients/python/src/everwhen_client/v1
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

# Generated code refuses a grpcio or protobuf older than its generator, so this version sets the client's floors.
# It cannot share the server's environment, and has no wheels for Python 3.14. mypy's plugins are those of .venv.
version=1.71.0
generator=${TOOLS:-$PWD/.tools}/grpcio-tools-$version
export PATH=$PWD/.venv/bin:$PATH
if ! "$generator/bin/python" -c 'import grpc_tools.protoc' 2> /dev/null; then
  uv venv --quiet --clear --no-project --python '>=3.10,<3.14' "$generator"
  uv pip install --quiet --python "$generator" {grpcio,grpcio-tools}==$version protobuf==5.29.5
fi

protoc() { "$generator/bin/python" -m grpc_tools.protoc -I protos -I clients/python/protos "$@"; }
protoc --python_out="$out" --mypy_out="quiet:$out" {,clients/python/}protos/everwhen/v1/*.proto
# shellcheck disable=SC2046
protoc --grpc_python_out="$out" --mypy_grpc_out="quiet:$out" $(grep -l '^service ' protos/everwhen/v1/*.proto)
# protoc names a module after its proto file, and has no option for another package.
perl -pi -e "s/^from everwhen\.v1 import/from everwhen_client.v1 import/; s/'everwhen(\.v1\.\w+_pb2)'/'everwhen_client\1'/" "$out"/everwhen/v1/*
modules=$(cd "$out/everwhen/v1" && LC_ALL=C ls -- [!_]*.py | sed 's/\(.*\)\.py/    "\1",/')
printf '"""Generated from protos/ by `make protos`. Do not edit."""\n\n__all__ = [\n%s\n]\n' "$modules" > "$out/everwhen/v1/__init__.py"

if [ "${1:-}" = --check ]; then
  diff -r -x __pycache__ "$out/everwhen/v1" $target || { echo "Run: make protos" >&2; exit 1; }
else
  rm -rf $target
  mv "$out/everwhen/v1" $target
fi
