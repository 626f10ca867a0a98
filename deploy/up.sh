#!/bin/sh
# Starts docker-compose.yml, after adding to .env each password that it lacks. Arguments go to `up`.
set -eu
cd "$(dirname "$0")/.."

if ! docker compose version >/dev/null 2>&1; then
  echo "This needs Docker with Compose 2.24 or newer: \`docker compose version\` failed." >&2
  exit 1
fi

touch .env
chmod 600 .env
# A file that was edited by hand may lack its last newline.
[ -z "$(tail -c 1 .env)" ] || echo >>.env
for name in ADMIN_KEY SERVICE_TOKEN POSTGRES_PASSWORD NATS_PASSWORD MINIO_PASSWORD \
  MEILISEARCH_KEY QDRANT_KEY GRAFANA_PASSWORD; do
  if ! grep -q "^$name=." .env; then
    secret=$(od -An -N24 -tx1 /dev/urandom)
    echo "$name=$(echo "$secret" | tr -d ' \n')" >>.env
  fi
done

docker compose up --build --detach --wait "$@"
echo "Scrubjay is at http://$(docker compose port gateway 8000). Its key is ADMIN_KEY in $PWD/.env."
