#!/bin/sh
# Installs gitlab-ci-local, which runs the shipped template and its child pipeline.
set -eu

# Later releases, up to 4.75.1, crash on Node 20.
version=4.73.0
tools=${SCOPER_TOOLS:-$(cd "$(dirname "$0")/../.." && pwd)/.cache/tools}
prefix=$tools/gitlab-ci-local

for program in node npm rsync; do
	if ! command -v "$program" >/dev/null; then
		echo "e2e/gitlab needs $program; on Debian: apt-get install nodejs npm rsync" >&2
		exit 1
	fi
done

if [ "$("$prefix/node_modules/.bin/gitlab-ci-local" --version 2>/dev/null)" != "$version" ]; then
	mkdir -p "$prefix"
	npm install --prefix "$prefix" --no-save --no-audit --no-fund --ignore-scripts "gitlab-ci-local@$version"
fi
