# For scripts that try the demo; source it. It makes the folder $work, and on exit stops the demo and removes that.
work=$(mktemp -d)
demo=
trap 'stop_demo 2>/dev/null || true; rm -rf "$work"' EXIT

# start_demo PROGRAM returns once a new demo is ready in $work/demo. Its log is $work/demo.log.
start_demo() {
  local tries=0
  rm -rf "$work/demo"
  "$1" demo --data "$work/demo" --listen 127.0.0.1:0 >"$work/demo.log" 2>&1 &
  demo=$!
  until [ -f "$work/demo/demo.json" ]; do
    if ! kill -0 $demo 2>/dev/null || ((++tries > 600)); then
      echo "$0: the demo of $1 did not start:" >&2
      cat "$work/demo.log" >&2
      exit 1
    fi
    sleep 0.1
  done
}

# stop_demo fails unless the demo was running and ends cleanly.
stop_demo() {
  local running=$demo
  demo=
  [ -n "$running" ] && kill $running && wait $running
}
