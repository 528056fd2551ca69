#!/bin/sh
# Installs a real registry, and builds opm, which checks the catalogs that scoper builds.
set -eu

root=$(cd "$(dirname "$0")/../.." && pwd)
prefix=${SCOPER_TOOLS:-$root/.cache/tools}/images
mkdir -p "$prefix/bin"

if system=$(command -v docker-registry); then
	ln -sf "$system" "$prefix/bin/docker-registry"
elif [ ! -x "$prefix/bin/docker-registry" ]; then
	if ! command -v apt-get >/dev/null; then
		echo "e2e/images needs docker-registry on PATH; it is the registry of the distribution project" >&2
		exit 1
	fi
	# Unpacked and not installed: the package would start a registry on every interface.
	rm -rf "$prefix/package"
	mkdir "$prefix/package"
	if ! (cd "$prefix/package" && apt-get download docker-registry); then
		echo "e2e/images could not download Debian's docker-registry; run apt-get update first" >&2
		exit 1
	fi
	dpkg-deb --extract "$prefix"/package/*.deb "$prefix/package"
	ln -sf "$prefix/package/usr/bin/docker-registry" "$prefix/bin/docker-registry"
fi

# tools/go.mod pins opm, and keeps its dependencies out of scoper's own module.
pinned=$(cat "$root/tools/go.mod" "$root/tools/go.sum" | cksum)
if [ ! -x "$prefix/bin/opm" ] || [ "$(cat "$prefix/opm.pinned" 2>/dev/null)" != "$pinned" ]; then
	CGO_ENABLED=0 go -C "$root/tools" build -tags containers_image_openpgp -o "$prefix/bin/opm" \
		github.com/operator-framework/operator-registry/cmd/opm
	echo "$pinned" >"$prefix/opm.pinned"
fi
