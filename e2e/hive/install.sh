#!/bin/sh
# Installs the real control plane, kubectl and Prometheus with which the tests mock Hive shards and a fleet's metrics.
set -eu

packages="etcd=3.4.16 kubernetes-server=1.34.3 kubernetes-client=1.34.3 prometheus=2.34.0"
tools=${SCOPER_TOOLS:-$(cd "$(dirname "$0")/../.." && pwd)/.cache/tools}
prefix=$tools/hive

if [ "$(cat "$prefix/installed" 2>/dev/null)" = "$packages" ]; then
	exit 0
fi
if ! command -v micromamba >/dev/null; then
	echo "e2e/hive needs micromamba, to install $packages from conda-forge" >&2
	exit 1
fi
rm -rf "$prefix"
# shellcheck disable=SC2086 # one argument for each package
micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge $packages
echo "$packages" >"$prefix/installed"
