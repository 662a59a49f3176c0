# Shared by the scripts in this folder.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

scratch=$(mktemp -d)
server=
trap '[ -z "$server" ] || kill "$server" 2>/dev/null; rm -rf "$scratch"' EXIT

step() {
    printf '\n=== %s (at %d s)\n' "$*" "$SECONDS"
}

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# expect_answer PATH PATTERN COMMAND...
# Starts a server that prints its loopback address, checks its answer to one request, and stops it.
expect_answer() {
    local path=$1 pattern=$2 log=$scratch/server.log deadline=$((SECONDS + 60)) url body
    shift 2
    : >"$log"
    "$@" >"$log" 2>&1 &
    server=$!
    until url=$(grep -Eom1 'http://(127\.0\.0\.1|localhost):[0-9]+' "$log"); do
        kill -0 "$server" 2>/dev/null && ((SECONDS < deadline)) || fail "no server started: $(cat "$log")"
        sleep 0.1
    done
    url=${url%%$'\n'*}$path
    body=$(curl -fsS --noproxy '*' --max-time 30 "$url") || fail "no answer from $url: $(cat "$log")"
    [[ $body =~ $pattern ]] || fail "$url answered '$body', which does not match '$pattern'"
    echo "$url answered: $body"
    kill "$server"
    wait "$server" || true
    server=
}
