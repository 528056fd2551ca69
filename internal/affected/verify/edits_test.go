package verify_test

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"scoper/internal/snapshot"
	"scoper/internal/testutil/proptest"
	"scoper/internal/testutil/repotest"
)

// Names come from small pools, so that edits collide: two addons get one id, or a link
// leads to a link.
var (
	ids          = []string{"atlas", "beacon", "cedar", "cedar-edge", "delta", "ember", "flint"}
	environments = []string{"stage", "production"}
	versions     = []string{"0.1.0", "0.2.0", "1.0.0", "1.1.0", "1.9.0", "1.10.0", "2.0.0-rc.1"}
)

// edited returns a copy of the files after some random edits, both such as people make
// and such as they should not.
func edited(t *rapid.T, files repotest.Files, minEdits, maxEdits int) repotest.Files {
	e := editor{T: t, files: maps.Clone(files)}
	edits := []func(){
		// This one is three times as likely as the others.
		e.editMetadata,
		e.editMetadata,
		e.editMetadata,
		e.editImageSet,
		e.addExtraResource,
		e.editBundle,
		e.addRelease,
		e.editOtherFile,
		e.editConfig,
		e.editSyntax,
		e.copyOrMove,
		e.share,
		e.linkAnywhere,
		e.removeAnything,
		e.editSubtly,
		e.editSubtly,
	}

	return e.applySome(edits, minEdits, maxEdits)
}

// applySome makes a random choice of the editor's edits, and returns its files.
func (e editor) applySome(edits []func(), minEdits, maxEdits int) repotest.Files {
	for range rapid.IntRange(minEdits, maxEdits).Draw(e.T, "edits") {
		proptest.Pick(e.T, edits...)()
	}

	return e.files
}

// imageSetChoices returns the keys of an image set, which an addon's metadata has too.
func (e editor) imageSetChoices() choices {
	id := e.pick(ids...)

	return choices{
		"addOnRequirements": {
			"[{id: r, resource: addon, enabled: true, data: {id: " + id + "}}]",
			"[{id: r, resource: addon, enabled: false, data: {id: atlas}}]",
		},
		"config": {
			"{env: [{name: A, value: b}]}",
			"{env: []}",
			"{env: [{name: A, value: 1}]}",
			"{secrets: [{name: pull, vaultPath: a, version: 1, fields: [], type: Opaque}]}",
		},
		"pullSecretName": {"pull", "other"},
		"additionalCatalogSources": {
			"[{name: one, image: example.com/a}]",
			"[{name: one, image: example.com/a}, {name: one, image: example.com/b}]",
		},
		"indexImage": {"example.com/index:1.0.0", "example.com/index:2.0.0"},
		"unknownKey": {"1"},
	}
}

// editMetadata changes a key of an addon.yaml, or of a file that addons share.
func (e editor) editMetadata() {
	id := e.pick(ids...)
	values := e.imageSetChoices()
	version := e.pick(versions...)

	maps.Copy(values, choices{
		"id":                   {id, `"\x61tlas"`},
		"name":                 {"Atlas", "Other"},
		"label":                {"api.openshift.com/addon-" + id},
		"description":          {"One.", "Two."},
		"enabled":              {"true", "false", "maybe"},
		"icon":                 {"AAAA"},
		"operatorName":         {id},
		"defaultChannel":       {"stable", "alpha"},
		"installMode":          {"AllNamespaces", "OwnNamespace", "Single"},
		"targetNamespace":      {"redhat-" + id},
		"quayRepo":             {"example.com/" + id},
		"namespaces":           {"[]", "[redhat-" + id + ", other]", "[redhat-" + id + "]", `["\x6fther"]`},
		"startingCSV":          {id + ".v" + version},
		"commonLabels":         {"{a: b, c: d}", "{c: d, a: b}"},
		"ocmQuotaName":         {"addon-" + id},
		"addonImageSetVersion": {"latest", "null", version},
		"bundleParameters":     {"{size: small}", "{size: large}"},
		"channels": {
			"[{name: stable, currentCSV: delta.v0.1.0}]",
			"[{name: stable, currentCSV: delta.v0.2.0}, {name: beta, currentCSV: delta.v0.1.0}]",
		},
		"extraResources": {
			"[extra.yaml]",
			"[limits.yaml.j2, extra.yaml]",
			"[../production/extra.yaml]",
			"[../../../ember/metadata/stage/extra.yaml]",
		},
		"syncsetMigration": {"step 2 - orphan SSS objects", "step 1 - block installations"},
		"deadmanssnitch":   {"{tags: []}", "{tags: [aa], snitchNamePostFix: hive-x}", "{tags: [], clusterDeploymentSelector: {matchLabels: {}}}"},
	})

	e.setOneOf(e.pickFile(`addon\.yaml$|^common/`), values)
}

// editImageSet adds an image set beside one that exists, or changes a key of that one.
func (e editor) editImageSet() {
	name := e.pickFile(`addonimagesets/`)
	version := e.pick(versions...)

	addNew := name != "" && rapid.Bool().Draw(e.T, "new")
	if !addNew {
		e.setOneOf(name, e.imageSetChoices())

		return
	}

	extension := e.pick(".yaml", ".yml", ".md")
	content := fmt.Sprintf("name: atlas.v%[1]s\nindexImage: example.com/index:%[1]s\nrelatedImages: []\n", version)
	dir := e.pick(path.Dir(name), path.Dir(name), path.Dir(name)+"x")
	e.put(dir+"/atlas.v"+version+extension, content)
}

// addExtraResource makes an addon list extra.yaml, and writes that template or a part
// that it may include.
func (e editor) addExtraResource() {
	metadata := e.pickFile(`addon\.yaml$`)
	if metadata == "" {
		return
	}
	e.set(metadata, "extraResources", "[extra.yaml]")

	const header = "kind: ConfigMap\napiVersion: v1\nmetadata: {name: extra}\n"
	name := e.pick("extra.yaml", "extra.yaml", "part.j2")
	body := e.pick(
		"",
		"data: {a: '{{ ADDON.metadata.description }}'}\n",
		"{% include 'part.j2' ignore missing %}\n",
		"data: {a: '{{ nope }}'}\n",
		"list: [{% for k in ADDON.metadata.get('commonLabels', {}) %}{{ k }},{% endfor %}]\n",
	)
	e.put(path.Dir(metadata)+"/"+name, header+body)
}

// editBundle changes a bundle's ClusterServiceVersion or annotations.
func (e editor) editBundle() {
	type replacement struct{ from, to string }
	replacements := []replacement{
		{from: "An operator", to: "The operator"},
		{from: "OwnNamespace, supported: true", to: "OwnNamespace, supported: false"},
		{from: "livenessProbe", to: "startupProbe"},
		{from: "replaces:", to: "#"},
		{from: "stable", to: "beta"},
		{from: "package.v1: cedar", to: "package.v1: birch"},
		{from: "name: Demo", to: "name: '{{ size }}'"},
	}

	name := e.pickFile(`clusterserviceversion|annotations`)
	change := rapid.SampledFrom(replacements).Draw(e.T, "change")
	e.replaceAll(name, change.from, change.to)

	becomesTemplate := strings.Contains(name, "/bundles/") && strings.Contains(change.to, "{{")
	if becomesTemplate {
		e.copy(name, name+".j2")
		e.remove(name)
	}
}

// addRelease copies a bundle to another version.
func (e editor) addRelease() {
	csv := e.pickFile(`clusterserviceversion`)
	if csv == "" {
		return
	}

	oldBundle := strings.TrimSuffix(path.Dir(csv), "/manifests")
	newBundle := path.Join(path.Dir(oldBundle), e.pick(versions...))
	e.copy(oldBundle, newBundle)

	newCSV := newBundle + strings.TrimPrefix(csv, oldBundle)
	e.replaceAll(newCSV, path.Base(oldBundle), path.Base(newBundle))
}

// editOtherFile writes a file that is neither metadata nor part of a bundle.
func (e editor) editOtherFile() {
	type file struct{ name, content string }

	dir := "addons/" + e.pick(ids...)
	files := []file{
		{
			name:    "addons/cedar/main/config.yaml",
			content: fmt.Sprintf("addons: [{name: %s, environments: [%s]}]\n", e.pick(ids...), e.pick(environments...)),
		},
		{name: "addons/cedar/ci.yaml", content: "updateGraph: " + e.pick("semver-mode", "replaces-mode", "wrong")},
		{name: "addons/cedar/VERSION", content: e.pick(versions...)},
		{name: "addons/cedar/package/manifest.yaml", content: e.pick("a: 1", "a: 2")},
		{name: dir + "/README.md", content: e.pick("a", "b")},
		{name: "tools/lint", content: e.pick("a", "b")},
		{name: ".gitlab-ci.yml", content: e.pick("a: 1", "a: 2")},
	}

	chosen := rapid.SampledFrom(files).Draw(e.T, "file")
	e.put(chosen.name, chosen.content)
}

// editConfig changes a key of scoper's own configuration.
func (e editor) editConfig() {
	if _, exists := e.files[".scoper.yaml"]; !exists {
		e.put(".scoper.yaml", "version: 1\n")
	}

	rule := e.pick("icon", "unknown-field", "unique", "schema", "upgrade-graph", "bundle-manifest", "operator-name")
	severity := e.pick("off", "warning")
	addon := e.pick(ids...)
	digest := strings.Repeat(e.pick("a", "b"), 64)

	e.setOneOf(".scoper.yaml", choices{
		"policy": {
			"{namespacePrefix: redhat-}",
			"{namespacePrefix: other-}",
			"{singleBundle: true}",
			"{forbidCRDChanges: true}",
		},
		"checks": {
			"{severity: {" + rule + ": " + severity + "}}",
			"{waivers: [{rule: " + rule + ", addon: " + addon + ", reason: Agreed.}]}",
		},
		"registry":       {"example.com/one", "example.com/two"},
		"indexBaseImage": {"example.com/opm@sha256:" + digest},
		"global":         {"[tools]", "[]"},
		"addonsDir":      {"addons", "common"},
		"promote":        {"{project: a/b}"},
		"environments": {
			"{stage: {shards: [{name: a, context: a}]}}",
			"{stage: {ocm: {url: 'https://ocm.example.com'}}}",
			"{stage: {ocm: {url: 'https://ocm.example.com', services: [clusters, addons]}}, production: {ocm: {url: 'https://ocm.example.com'}}}",
			"{stage: {shards: [{name: a, context: a}, {name: b, context: b, wave: 2}]}}",
		},
		"tasks": {
			"[{name: t, script: [x]}]",
			"[{name: t, scope: environment, " +
				"inputs: ['addons/{addon}/metadata/{environment}/**', 'tools/**'], script: [x]}]",
			"[{name: t, scope: repository, inputs: ['**/*.md'], script: [x]}]",
			"[{name: t, inputs: ['common/{addon}'], script: [x]}]",
			"[{name: t, inputs: [tools], data: [metadata, imageset, render], script: [x]}, " +
				"{name: u, scope: repository, inputs: [tools], data: [affected], script: [x]}, " +
				"{name: v, scope: environment, event: removal, script: [x]}]",
		},
	})
}

// editSyntax breaks a YAML file or a template, or changes only how it is written.
func (e editor) editSyntax() {
	e.rewrite(e.pickFile(`\.ya?ml|\.j2`), func(text string) string {
		variants := []string{
			"# note\n" + text,
			text + "oops: [\n",
			"",
			"\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"),
			text + "id: twice\n",
			"---\n" + text,
		}

		return rapid.SampledFrom(variants).Draw(e.T, "text")
	})
}

// copyOrMove gives a file or a folder a new name that means something to scoper.
func (e editor) copyOrMove() {
	names := slices.Concat(ids, environments, versions[:3], []string{"addon.yml", "bundles", "main"})

	from := e.pickPath()
	to := path.Join(path.Dir(from), e.pick(names...))
	e.copy(from, to)

	if from != to && rapid.Bool().Draw(e.T, "move") {
		e.remove(from)
	}
}

// share moves something out of its addon, and leaves a link in its place.
func (e editor) share() {
	from := e.pickPath()
	dir := "common/" + e.pick(ids...) + "/" + e.pick("one", "two")
	if snapshot.Within(from, "common") {
		return
	}

	to := path.Join(dir, path.Base(from))
	e.copy(from, to)
	e.link(from, to)
}

// linkAnywhere replaces a file or a folder with a link. That most often leads to
// something of the same name, and may also loop, dangle or leave the repository.
func (e editor) linkAnywhere() {
	at := e.pickPath()
	name := path.Base(at)

	// An expression reads a byte that is not UTF-8 as U+FFFD, and cannot hold one.
	match := e.pickFile("/" + regexp.QuoteMeta(strings.ToValidUTF8(name, "\uFFFD")) + "(/|$)")
	parent, _, _ := strings.Cut(match+"/", "/"+name+"/")
	sameName := path.Join(parent, name)
	anything := e.pickPath()

	e.link(at, e.pick(sameName, sameName, anything, path.Dir(at), "../outside", "nowhere"))
}

func (e editor) removeAnything() {
	e.remove(e.pickPath())
}
