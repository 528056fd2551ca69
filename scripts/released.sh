#!/bin/sh
# Prints the path of the scoper that one commit builds, and builds it if it must.
set -eu
commit=$1
home=${SCOPER_TOOLS:?}/scoper-$commit

if [ ! -x "$home/scoper" ]; then
	cd "$(dirname "$0")/.."
	# A shallow clone lacks the commit.
	git cat-file -e "$commit^{commit}" 2>/dev/null || git fetch --quiet origin "$commit"

	source=$(mktemp -d)
	trap 'rm -rf "$source"' EXIT
	git archive "$commit" | tar -x -C "$source"
	CGO_ENABLED=0 go -C "$source" build -o "$home/scoper" ./cmd/scoper
fi
echo "$home/scoper"
