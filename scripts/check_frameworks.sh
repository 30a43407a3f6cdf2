#!/usr/bin/env bash
# Usage: check_frameworks.sh [PACKAGE...]
# Checks that the client resolves beside the newest release of each agent framework. Nothing is installed.
set -euo pipefail
cd "$(dirname "$0")/.."
export PATH=$PWD/.venv/bin:$PATH
[ $# -gt 0 ] || set -- mem0ai pydantic-ai crewai google-adk langgraph-api openai-agents

resolve() { uv pip compile --quiet --python-version 3.12 --no-header --no-annotate "$@" -; }

failed=0
for framework; do
  # Without its dependencies, nothing can make the resolver go back to an older release.
  newest=$(resolve --no-deps --refresh-package "$framework" <<< "$framework")
  if ! resolve <<< "$newest" > /dev/null; then
    echo "$newest cannot be installed even without the client, so the newest release that can is checked."
    newest=$(resolve <<< "$framework" | grep "^${newest%%==*}==")
  fi
  if pins=$(printf '%s\n' "$newest" ./clients/python | resolve); then
    echo "$newest resolves beside the client, with $(grep -E '^(grpcio|protobuf)==' <<< "$pins" | xargs)"
  else
    echo "$newest does not resolve beside the client." >&2
    failed=1
  fi
done
exit $failed
