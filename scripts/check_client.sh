#!/usr/bin/env bash
# Builds the client's wheel, installs it alone on the oldest Python and dependencies that it allows, and calls a server.
set -euo pipefail
cd "$(dirname "$0")/.."
export PATH=$PWD/.venv/bin:$PATH
scratch=$(mktemp -d)
trap 'running=$(jobs -rp); [ -z "$running" ] || kill $running; wait; rm -rf "$scratch"' EXIT
fail() { echo "$*" >&2; exit 1; }

# None of the developer's own settings.
unset "${!EVERWHEN_@}"
touch "$scratch/config.toml"
port=$(python -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
EVERWHEN_CONFIG=$scratch/config.toml EVERWHEN_EMBEDDER=none \
  everwhen serve --data "$scratch/data" --port "$port" 2> "$scratch/server.log" &

# The name may be a version manager's shim that does not run. With "./", the PATH is not searched.
python=python3.10
$python -c '' 2> /dev/null || python=$(scripts/find_tool.sh ./python3.10 python=3.10)

# The wheel is built from the sdist, so what it holds is in both.
uv build --quiet clients/python --out-dir "$scratch/dist"
wheel=$(echo "$scratch"/dist/everwhen_client-*-py3-none-any.whl)
uv venv --quiet --no-project --python "$python" "$scratch/env"
uv pip install --quiet --python "$scratch/env" --resolution lowest "$wheel"
uv pip freeze --quiet --python "$scratch/env" | cut -d ' ' -f 1 | xargs
installed=$scratch/env/lib/python3.10/site-packages
diff --recursive --exclude __pycache__ clients/python/src/everwhen_client "$installed/everwhen_client"
cmp LICENSE "$installed"/everwhen_client-*.dist-info/licenses/LICENSE

# A user gets the newest versions, which may bring more along.
for platform in linux macos windows; do
  count=$(uv pip compile --quiet --no-header --no-annotate --python-version 3.10 --python-platform $platform - <<< "$wheel" | wc -l)
  [ "$count" -le 6 ] || fail "The client installs $count packages on $platform, and six are allowed."
done

"$scratch/env/bin/python" -I -W error tests/client/standalone.py "127.0.0.1:$port" README.md clients/python/README.md ||
  { tail -n 20 "$scratch/server.log" >&2; fail "The client went wrong."; }
echo "The client works alone."
