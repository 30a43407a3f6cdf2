#!/usr/bin/env bash
# Builds the wheel, installs it into a clean environment, and uses it from another folder.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'running=$(jobs -rp); [ -z "$running" ] || kill $running; wait; rm -rf "$scratch"' EXIT
temporal=$(scripts/find_tool.sh temporal temporalio-cli)
root=$PWD

PATH="$PWD/.venv/bin:$PATH" maturin build --quiet --profile "${CORE_PROFILE:-release}" --locked --out "$scratch/dist"
.venv/bin/python -m venv "$scratch/env"
install() { "$root/.venv/bin/uv" pip install --quiet --python "$scratch/env" --constraint "$root/requirements.txt" "$@"; }
install "$scratch"/dist/everwhen-*-abi3-*.whl
cd "$scratch"
env/bin/everwhen demo > demo.txt
grep -A1 'Botsschule' demo.txt | grep -q 'Bootsschule' || { cat demo.txt; echo "The demo went wrong." >&2; exit 1; }

diff --recursive --exclude __pycache__ --exclude '*.so' "$root/services/everwhen" env/lib/python*/site-packages/everwhen ||
  { echo "The wheel does not hold all of the package." >&2; exit 1; }

# The client's own package goes beside it, and away again, without touching a file of the server's.
env/bin/pip install --quiet --disable-pip-version-check "$root/clients/python"
shared=$(cut -d, -f1 env/lib/python*/site-packages/everwhen*.dist-info/RECORD | sort | uniq -d)
[ -z "$shared" ] || { echo "Both packages install $shared" >&2; exit 1; }
env/bin/python -c 'import everwhen_client, everwhen; assert everwhen.Client is everwhen_client.Client'
env/bin/pip uninstall --quiet --yes everwhen-client
env/bin/python -c 'from everwhen_client import Client'

# Runs a command until it succeeds, for a minute at most.
patiently() {
  local deadline=$((SECONDS + 60))
  until "$@" > attempt.txt 2>&1; do
    [ $SECONDS -lt $deadline ] || { tail -n 20 attempt.txt ./*.log; echo "The worker went wrong at: $*" >&2; exit 1; }
    sleep 0.2
  done
}
free_port() { env/bin/python -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'; }

# None of the developer's own settings.
unset "${!EVERWHEN_@}"
touch config.toml
temporal_port=$(free_port) port=$(free_port)
export EVERWHEN_CONFIG=config.toml EVERWHEN_EMBEDDER=none EVERWHEN_SCHEDULE_ZONE=UTC
export EVERWHEN_TEMPORAL_ADDRESS=127.0.0.1:$temporal_port EVERWHEN_ADDRESS=127.0.0.1:$port
env/bin/everwhen worker 2> worker.log || true
grep -q "pip install 'everwhen\[temporal\]'" worker.log || { cat worker.log; echo "The missing extra is not named." >&2; exit 1; }
install "$(echo dist/*.whl)[temporal]"
"$temporal" server start-dev --headless --ip 127.0.0.1 --port "$temporal_port" > temporal.log 2>&1 &
env/bin/everwhen serve --data data --port "$port" 2> server.log &
env/bin/everwhen worker 2> worker.log &
worker=$!
patiently env/bin/everwhen remember "The spare key is in the blue box."
patiently grep -q polling worker.log
patiently env/bin/python -c "
import everwhen, os
run = everwhen.Client(os.environ['EVERWHEN_ADDRESS']).space('default').consolidate()
assert run.state == 'succeeded', run"
kill "$worker"
wait "$worker" || { cat worker.log; echo "The worker did not stop cleanly." >&2; exit 1; }
echo "The wheel works."
