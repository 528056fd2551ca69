#!/bin/sh
# Provides Debian's Jinja and PyYAML, which say what a template must give.
set -eu

root=$(cd "$(dirname "$0")/../.." && pwd)
prefix=${SCOPER_TOOLS:-$root/.cache/tools}/jinja

if [ ! -x /usr/bin/python3 ]; then
	echo "e2e/jinja needs /usr/bin/python3; on Debian: apt-get install python3" >&2
	exit 1
fi

if PYTHONPATH=$prefix/usr/lib/python3/dist-packages /usr/bin/python3 -c 'import jinja2, yaml' 2>/dev/null; then
	exit 0
fi

# Unpacked and not installed, which needs no root.
rm -rf "$prefix"
mkdir -p "$prefix"
if ! (cd "$prefix" && apt-get download python3-jinja2 python3-markupsafe python3-yaml); then
	echo "e2e/jinja could not download Debian's python3-jinja2; run apt-get update first" >&2
	exit 1
fi
for package in "$prefix"/*.deb; do
	dpkg-deb --extract "$package" "$prefix"
done
