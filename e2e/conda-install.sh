#!/bin/sh
# Usage: conda-install.sh SUITE PACKAGE...
# Installs the programs of e2e/SUITE from conda-forge, unless they are there already.
set -eu

suite=$1
shift

tools=${SCOPER_TOOLS:-$(cd "$(dirname "$0")/.." && pwd)/.cache/tools}
prefix=$tools/$suite

if [ "$(cat "$prefix/installed" 2>/dev/null)" = "$*" ]; then
	exit 0
fi
if ! command -v micromamba >/dev/null; then
	echo "e2e/$suite needs micromamba, to install $* from conda-forge" >&2
	exit 1
fi

rm -rf "$prefix"
micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$@"
echo "$*" >"$prefix/installed"
