#!/bin/sh
# Makes a repository of the demo addons, changes it, and does what a pipeline would.
set -eu
project=$(cd "$(dirname "$0")/.." && pwd)
PATH=$(cd "$(dirname "$1")" && pwd):$PATH
repository=$project/.cache/demo

# The demo is a local run, wherever it is started.
for name in $(env | grep -oE '^(CI|GITLAB|SCOPER)(_[A-Z0-9_]*)?=' | tr -d =); do unset "$name"; done

step() { printf '\n=== %s\n\n' "$*"; }
commit() { git add -A && git -c user.name=Demo -c user.email=demo@example.com -c commit.gpgsign=false commit -q --no-verify -m "$1"; }
replace() { sed "$2" "$1" >"$1.new" && mv "$1.new" "$1"; }

rm -rf "$repository"
mkdir -p "$repository/ci"
cp -R "$project/testdata/repos/demo/." "$repository"
cp "$project/ci/templates/scoper.yml" "$repository/ci/"
cd "$repository"
git init -q -b main
commit "Add six addons"

git checkout -q -b topic
replace addons/delta/bundles/0.2.0/delta.v0.2.0.clusterserviceversion.yaml 's/memory: 256Mi/memory: 512Mi/'
replace addons/ember/metadata/stage/addon.yaml 's/redhat-ember$/redhat-embers/'
replace addons/beacon/metadata/stage/addon.yaml 's/Requires atlas/Needs atlas/'
echo "Ask the owners before a release." >>README.md
commit "Change three addons"

step scoper plan
scoper plan

step scoper pipeline --offline '>' scoper-out/child.yml
mkdir scoper-out
echo '*' >scoper-out/.gitignore
scoper pipeline --offline >scoper-out/child.yml 2>scoper-out/pipeline.log || { cat scoper-out/pipeline.log >&2; exit 1; }
grep -E "^('|scoper-)" scoper-out/child.yml

# The jobs stand in the order of their stages, and each has one command.
sed -n 's/^    - \(scoper run .*\)/\1/p' scoper-out/child.yml | while read -r command; do
	step "$command"
	sh -c "$command"
done

step scoper report --dry-run --final
scoper report --dry-run --final

printf '\nThe repository is in %s, and the results are in its scoper-out/.\n' "$repository"
