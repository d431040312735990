#!/bin/sh
# One round of a feed: collect, ingest, analyse. See cron.crontab for a schedule.
#
#   cron.sh QUERY LANDING STORE [more options for collect]
#
# The token is read from X_BEARER_TOKEN. Every step runs that still can, and the first failure is the exit code.
set -u
if [ $# -lt 3 ]; then
    echo "usage: $0 QUERY LANDING STORE [options for collect]" >&2
    exit 2
fi
query=$1 landing=$2 store=$3
shift 3
failed=0
note() { [ "$failed" -ne 0 ] || failed=$1; }

# Pages that landed before a failure are still worth ingesting.
lexcomp collect --to "$landing" --json "$@" -- "$query" || note $?

lexcomp ingest "$landing" --store "$store" --config twitter --json
ingested=$?
note $ingested

# 3 means that some files were bad, and that the others are in the store.
if [ $ingested -eq 0 ] || [ $ingested -eq 3 ]; then
    lexcomp analyse --store "$store" || note $?
fi
exit "$failed"
