#!/bin/sh
# Writes a note to a project of its own, finds it through both indexes, and removes the project.
# It runs in a gateway's container:
#   docker compose exec -T gateway sh < deploy/smoke.sh
#   kubectl exec -i deployment/scrubjay-gateway -- sh < deploy/smoke.sh
set -eu
export SCRUBJAY_URL="http://127.0.0.1:$SCRUBJAY_PORT" SCRUBJAY_API_KEY="$SCRUBJAY_ADMIN_KEY"

# Standard input is this script, which no command may read.
{
  python - <<'PYTHON'
import http.client, os, sys, time

for _ in range(120):
    try:
        gateway = http.client.HTTPConnection("127.0.0.1", os.environ["SCRUBJAY_PORT"], timeout=10)
        gateway.request("GET", "/readyz")
        if gateway.getresponse().status == 200:
            sys.exit()
    except OSError:
        pass
    time.sleep(1)
sys.exit("The gateway is not ready. Its log, or ingest's, says why.")
PYTHON
  project="smoke-$(date +%s)"
  scrubjay project add "$project"
  trap 'scrubjay project remove "$project" --delete-notes' EXIT
  scrubjay tool write Refunds --project "$project" --content "Customers who cancel a day ahead are paid back."
  scrubjay status --project "$project" --wait --timeout 120
  scrubjay tool search "cancel" --project "$project" --mode text | grep Refunds.md
  scrubjay tool search "do I get my money returned" --project "$project" --mode semantic | grep Refunds.md
  echo "Writing and both kinds of search work."
} </dev/null
