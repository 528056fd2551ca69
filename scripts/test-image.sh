#!/bin/sh
# Builds the Containerfile without an image registry, and runs the demo in the image as
# a user who has no account. It needs root, and Debian's buildah and debootstrap.
# DEBIAN_MIRROR replaces debootstrap's default mirror.
set -eu
cd "$(dirname "$0")/.."
project=$PWD

work=$(mktemp -d)
trap 'rm -rf --one-file-system "$work"' EXIT
chmod 755 "$work" # the demo's user must reach the image's files

# These settings need no container runtime, and leave the machine's own images alone.
export BUILDAH_ISOLATION=chroot
buildah() { command buildah --root "$work/images" --runroot "$work/state" --storage-driver vfs "$@"; }
step() { printf '\n### %s\n\n' "$*"; }

step Make the base images
suite=$(. /etc/os-release && echo "$VERSION_CODENAME")
debootstrap --variant=minbase "$suite" "$work/debian" ${DEBIAN_MIRROR:+"$DEBIAN_MIRROR"} >/dev/null
container=$(buildah from scratch)
buildah add --quiet "$container" "$work/debian" /
buildah config --env PATH=/usr/local/go/bin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin "$container"
buildah commit --quiet "$container" localhost/debian
buildah add --quiet "$container" "$(go env GOROOT)" /usr/local/go
buildah config --env GOPROXY=off --env GOMODCACHE=/mnt/modules --env GOCACHE=/mnt/builds "$container"
buildah commit --quiet --rm "$container" localhost/golang

step Build the image
go mod download
buildah build --pull-never --tag localhost/scoper \
	--build-arg GO_IMAGE=localhost/golang --build-arg BASE_IMAGE=localhost/debian --build-arg VERSION=test \
	--volume "$(go env GOMODCACHE):/mnt/modules:ro" --volume "$(go env GOCACHE):/mnt/builds" .

step Run the demo
container=$(buildah from --pull-never localhost/scoper)
for folder in ci scripts testdata/repos/demo; do
	buildah add --quiet "$container" "$project/$folder" "/project/$folder"
done
buildah run "$container" -- mkdir -m 777 /project/.cache
as_anybody() { buildah run --user 54321:54321 "$container" -- "$@"; }
as_anybody /project/scripts/demo.sh /usr/local/bin/scoper

step Plan in a clone that another user owns, and write to the home folder
buildah run "$container" -- chown -R 0:0 /project/.cache/demo
as_anybody sh -ec 'id; scoper --version; cd /project/.cache/demo; scoper plan; git config --global user.name Demo'
