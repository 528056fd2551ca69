#!/bin/sh
# Writes an archive for each platform, and their checksums, to dist/.
set -eu
version=$1 ldflags=$2
platforms=${PLATFORMS:-linux/amd64 linux/arm64 darwin/amd64 darwin/arm64}
cd "$(dirname "$0")/.."
export CGO_ENABLED=0

rm -rf dist
common=dist/common
mkdir -p $common/completions $common/ci/templates
go build -o dist/native ./cmd/scoper
for shell in bash zsh fish; do dist/native completion $shell >$common/completions/scoper.$shell; done
cp -R README.md CONTRIBUTING.md docs deploy schemas $common
cp ci/templates/scoper.yml $common/ci/templates
find $common -name '*.go' -exec rm {} +

for platform in $platforms; do
	name=scoper-$version-${platform%/*}-${platform#*/}
	cp -R $common "dist/$name"
	GOOS=${platform%/*} GOARCH=${platform#*/} go build -trimpath -ldflags "-s -w $ldflags" -o "dist/$name/scoper" ./cmd/scoper
	tar -C dist -czf "dist/$name.tar.gz" "$name"
	rm -r "dist/$name"
done
rm -r $common dist/native

cd dist
if command -v sha256sum >/dev/null; then sha256sum ./*.tar.gz; else shasum -a 256 ./*.tar.gz; fi | sed 's| \./| |' >SHA256SUMS
cat SHA256SUMS
