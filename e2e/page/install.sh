#!/bin/sh
# Provides Debian's Chromium, which opens the status page.
set -eu

if command -v chromium >/dev/null; then
	exit 0
fi

# It needs too many libraries to be unpacked like the other suites' programs.
if [ "$(id -u)" != 0 ] || ! command -v apt-get >/dev/null; then
	echo "e2e/page needs chromium on PATH; on Debian: apt-get install chromium fonts-liberation" >&2
	exit 1
fi

apt-get update -qq || echo "some package lists could not be updated" >&2
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium fonts-liberation fonts-dejavu-core
