#!/bin/sh
# Prints the path of golangci-lint at one version, and installs it if it must.
set -eu
version=$1
home=${SCOPER_TOOLS:?}/golangci-lint-$version

for candidate in "$home/bin/golangci-lint" "$(command -v golangci-lint || true)"; do
	if [ -x "$candidate" ] && [ "$("$candidate" version --short)" = "$version" ]; then
		echo "$candidate"
		exit
	fi
done
if command -v micromamba >/dev/null; then
	micromamba create --yes --quiet --prefix "$home" --channel conda-forge "golangci-lint=$version" >&2
else
	GOBIN=$home/bin go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$version" >&2
fi
echo "$home/bin/golangci-lint"
