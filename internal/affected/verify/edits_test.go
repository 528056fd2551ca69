package verify_test

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"scoper/internal/snapshot"
	"scoper/internal/testutil/repotest"
)

// editor makes random edits, as people do and as they should not. Names come from
// small pools, so that edits collide: two addons get one id, a link leads to a link.
type editor struct {
	*rapid.T
	files repotest.Files
}

var (
	ids          = []string{"atlas", "beacon", "cedar", "cedar-edge", "delta", "ember", "flint"}
	environments = []string{"stage", "production"}
	versions     = []string{"0.1.0", "0.2.0", "1.0.0", "1.1.0", "1.9.0", "1.10.0", "2.0.0-rc.1"}
)

func (e editor) pick(choices ...string) string { return rapid.SampledFrom(choices).Draw(e.T, "") }

// file picks a path that matches, or "".
func (e editor) file(pattern string) string {
	matches := regexp.MustCompile(pattern).MatchString
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(e.files)), func(name string) bool { return !matches(name) })
	if len(names) == 0 {
		return ""
	}
	return e.pick(names...)
}

// place picks a file, or a folder on the way to it.
func (e editor) place() string {
	parts := strings.Split(e.file("."), "/")
	return strings.Join(parts[:len(parts)-rapid.IntRange(0, max(len(parts)-2, 0)).Draw(e.T, "up")], "/")
}

func (e editor) remove(name string) {
	maps.DeleteFunc(e.files, func(other, _ string) bool { return snapshot.Within(other, name) })
}

func (e editor) put(name, content string) {
	if name == "" || name == "." || strings.HasPrefix(name, "..") {
		return
	}
	maps.DeleteFunc(e.files, func(other, _ string) bool { return snapshot.Within(other, name) || snapshot.Within(name, other) })
	e.files[name] = content
}

func (e editor) copy(from, to string) {
	before := maps.Clone(e.files)
	for _, name := range slices.Sorted(maps.Keys(before)) {
		if snapshot.Within(name, from) {
			e.put(to+strings.TrimPrefix(name, from), before[name])
		}
	}
}

func (e editor) link(at, to string) {
	relative, _ := filepath.Rel(path.Dir(at), to)
	e.put(at, repotest.LinkTo+relative)
}

// rewrite changes a file that is no link.
func (e editor) rewrite(name string, change func(string) string) {
	if name != "" && !strings.HasPrefix(e.files[name], repotest.LinkTo) {
		e.put(name, change(e.files[name]))
	}
}

// set gives a top-level key a value, or takes it away.
func (e editor) set(name, key, value string) {
	e.rewrite(name, func(text string) string {
		text = regexp.MustCompile(`(?m)^`+key+`:.*\n(  .*\n)*`).ReplaceAllString(text, "")
		if value == "" {
			return text
		}
		return text + key + ": " + value + "\n"
	})
}

func (e editor) setOneOf(name string, values map[string][]string) {
	key := e.pick(slices.Sorted(maps.Keys(values))...)
	e.set(name, key, e.pick(append(values[key], "")...))
}

func (e editor) overrides() map[string][]string {
	id := e.pick(ids...)
	return map[string][]string{
		"addOnRequirements":        {"[{id: r, resource: addon, enabled: true, data: {id: " + id + "}}]", "[{id: r, resource: addon, enabled: false, data: {id: atlas}}]"},
		"config":                   {"{env: [{name: A, value: b}]}", "{env: []}", "{env: [{name: A, value: 1}]}", "{secrets: [{name: pull, vaultPath: a, version: 1, fields: [], type: Opaque}]}"},
		"pullSecretName":           {"pull", "other"},
		"additionalCatalogSources": {"[{name: one, image: example.com/a}]", "[{name: one, image: example.com/a}, {name: one, image: example.com/b}]"},
		"indexImage":               {"example.com/index:1.0.0", "example.com/index:2.0.0"},
		"unknownKey":               {"1"},
	}
}

func (e editor) editMetadata() {
	id := e.pick(ids...)
	values := e.overrides()
	maps.Copy(values, map[string][]string{
		"id": {id, `"\x61tlas"`}, "name": {"Atlas", "Other"}, "label": {"api.openshift.com/addon-" + id}, "description": {"One.", "Two."},
		"enabled": {"true", "false", "maybe"}, "icon": {"AAAA"}, "operatorName": {id}, "defaultChannel": {"stable", "alpha"},
		"installMode": {"AllNamespaces", "OwnNamespace", "Single"}, "targetNamespace": {"redhat-" + id}, "quayRepo": {"example.com/" + id},
		"namespaces": {"[]", "[redhat-" + id + ", other]"}, "commonLabels": {"{a: b, c: d}", "{c: d, a: b}"}, "ocmQuotaName": {"addon-" + id},
		"addonImageSetVersion": {"latest", "null", e.pick(versions...)}, "bundleParameters": {"{size: small}", "{size: large}"},
		"channels":         {"[{name: stable, currentCSV: delta.v0.1.0}]", "[{name: stable, currentCSV: delta.v0.2.0}, {name: beta, currentCSV: delta.v0.1.0}]"},
		"extraResources":   {"[extra.yaml]", "[limits.yaml.j2, extra.yaml]", "[../production/extra.yaml]", "[../../../ember/metadata/stage/extra.yaml]"},
		"syncsetMigration": {"step 2 - orphan SSS objects", "step 1 - block installations"}, "deadmanssnitch": {"{tags: []}", "{tags: [aa], snitchNamePostFix: hive-x}"},
	})
	e.setOneOf(e.file(`addon\.yaml$|^common/`), values)
}

func (e editor) editImageset() {
	name := e.file(`addonimagesets/`)
	if version := e.pick(versions...); name != "" && rapid.Bool().Draw(e.T, "new") {
		e.put(path.Dir(name)+"/atlas.v"+version+e.pick(".yaml", ".yml", ".md"), fmt.Sprintf("name: atlas.v%s\nindexImage: example.com/index:%[1]s\nrelatedImages: []\n", version))
		return
	}
	e.setOneOf(name, e.overrides())
}

func (e editor) addExtra() {
	if name := e.file(`addon\.yaml$`); name != "" {
		e.set(name, "extraResources", "[extra.yaml]")
		e.put(path.Dir(name)+"/"+e.pick("extra.yaml", "extra.yaml", "part.j2"), "kind: ConfigMap\napiVersion: v1\nmetadata: {name: extra}\n"+e.pick(
			"", "data: {a: '{{ ADDON.metadata.description }}'}\n", "{% include 'part.j2' ignore missing %}\n", "data: {a: '{{ nope }}'}\n",
			"list: [{% for k in ADDON.metadata.get('commonLabels', {}) %}{{ k }},{% endfor %}]\n"))
	}
}

func (e editor) editBundle() {
	name := e.file(`clusterserviceversion|annotations`)
	change := rapid.SampledFrom([][2]string{
		{"An operator", "The operator"}, {"OwnNamespace, supported: true", "OwnNamespace, supported: false"}, {"livenessProbe", "startupProbe"},
		{"replaces:", "#"}, {"stable", "beta"}, {"package.v1: cedar", "package.v1: birch"}, {"name: Demo", "name: '{{ size }}'"},
	}).Draw(e.T, "change")
	e.rewrite(name, func(text string) string { return strings.ReplaceAll(text, change[0], change[1]) })
	if strings.Contains(name, "/bundles/") && strings.Contains(change[1], "{{") {
		e.copy(name, name+".j2")
		e.remove(name)
	}
}

func (e editor) addRelease() {
	if name := e.file(`clusterserviceversion`); name != "" {
		old := strings.TrimSuffix(path.Dir(name), "/manifests")
		now := path.Join(path.Dir(old), e.pick(versions...))
		e.copy(old, now)
		e.rewrite(now+strings.TrimPrefix(name, old), func(text string) string { return strings.ReplaceAll(text, path.Base(old), path.Base(now)) })
	}
}

func (e editor) editSettings() {
	dir := "addons/" + e.pick(ids...)
	file := rapid.SampledFrom([][2]string{
		{"addons/cedar/main/config.yaml", fmt.Sprintf("addons: [{name: %s, environments: [%s]}]\n", e.pick(ids...), e.pick(environments...))},
		{"addons/cedar/ci.yaml", "updateGraph: " + e.pick("semver-mode", "replaces-mode", "wrong")},
		{"addons/cedar/VERSION", e.pick(versions...)}, {"addons/cedar/package/manifest.yaml", e.pick("a: 1", "a: 2")},
		{dir + "/README.md", e.pick("a", "b")}, {"tools/lint", e.pick("a", "b")}, {".gitlab-ci.yml", e.pick("a: 1", "a: 2")},
	}).Draw(e.T, "file")
	e.put(file[0], file[1])
}

func (e editor) editConfig() {
	rule := e.pick("icon", "unknown-field", "unique", "schema", "upgrade-graph", "bundle-manifest", "operator-name")
	if _, exists := e.files[".scoper.yaml"]; !exists {
		e.put(".scoper.yaml", "version: 1\n")
	}
	e.setOneOf(".scoper.yaml", map[string][]string{
		"policy":   {"{namespacePrefix: redhat-}", "{namespacePrefix: other-}", "{singleBundle: true}", "{forbidCRDChanges: true}"},
		"checks":   {"{severity: {" + rule + ": " + e.pick("off", "warning") + "}}", "{waivers: [{rule: " + rule + ", addon: " + e.pick(ids...) + ", reason: Agreed.}]}"},
		"registry": {"example.com/one", "example.com/two"}, "indexBaseImage": {"example.com/opm@sha256:" + strings.Repeat(e.pick("a", "b"), 64)},
		"global": {"[tools]", "[]"}, "addonsDir": {"addons", "common"}, "promote": {"{project: a/b}"},
		"environments": {"{stage: {shards: [{name: a, context: a}]}}", "{stage: {shards: [{name: a, context: a}, {name: b, context: b, wave: 2}]}}"},
		"tasks": {"[{name: t, script: [x]}]", "[{name: t, scope: environment, inputs: ['addons/{addon}/metadata/{environment}/**', 'tools/**'], script: [x]}]",
			"[{name: t, scope: repository, inputs: ['**/*.md'], script: [x]}]", "[{name: t, inputs: ['common/{addon}'], script: [x]}]"},
	})
}

func (e editor) spoil() {
	e.rewrite(e.file(`\.ya?ml|\.j2`), func(text string) string {
		return rapid.SampledFrom([]string{"# note\n" + text, text + "oops: [\n", "", "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), text + "id: twice\n", "---\n" + text}).Draw(e.T, "text")
	})
}

func (e editor) move() {
	from := e.place()
	to := path.Join(path.Dir(from), e.pick(slices.Concat(ids, environments, versions[:3], []string{"addon.yml", "bundles", "main"})...))
	if e.copy(from, to); from != to && rapid.Bool().Draw(e.T, "move") {
		e.remove(from)
	}
}

// share moves something out of its addon, and leaves a link in its place.
func (e editor) share() {
	if from, to := e.place(), "common/"+e.pick(ids...)+"/"+e.pick("one", "two"); !snapshot.Within(from, "common") {
		to = path.Join(to, path.Base(from))
		e.copy(from, to)
		e.link(from, to)
	}
}

func (e editor) linkAnywhere() {
	at := e.place()
	namesake := e.file("/" + regexp.QuoteMeta(path.Base(at)) + "(/|$)")
	namesake, _, _ = strings.Cut(namesake+"/", "/"+path.Base(at)+"/")
	e.link(at, e.pick(path.Join(namesake, path.Base(at)), path.Join(namesake, path.Base(at)), e.place(), path.Dir(at), "../outside", "nowhere"))
}

// edited returns a copy of the files after some edits.
func edited(t *rapid.T, files repotest.Files, least, most int) repotest.Files {
	e := editor{t, maps.Clone(files)}
	edits := []func(){
		e.editMetadata, e.editMetadata, e.editMetadata, e.editImageset, e.addExtra, e.editBundle, e.addRelease, e.editSettings,
		e.editConfig, e.spoil, e.move, e.share, e.linkAnywhere, func() { e.remove(e.place()) },
	}
	for range rapid.IntRange(least, most).Draw(t, "edits") {
		// rapid favours small numbers, and no edit should be rare.
		edits[rapid.Uint64().Draw(t, "edit")*0x9e3779b97f4a7c15>>32%uint64(len(edits))]()
	}
	return e.files
}
