#!/bin/sh
# Installs kustomize, which runs the manual's recipe.
set -eu

package=kustomize=5.8.1
tools=${SCOPER_TOOLS:-$(cd "$(dirname "$0")/../.." && pwd)/.cache/tools}
prefix=$tools/kustomize

if [ "$(cat "$prefix/installed" 2>/dev/null)" = "$package" ]; then
	exit 0
fi
if ! command -v micromamba >/dev/null; then
	echo "e2e/kustomize needs micromamba, to install $package from conda-forge" >&2
	exit 1
fi
rm -rf "$prefix"
micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$package"
echo "$package" >"$prefix/installed"
