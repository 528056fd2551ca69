package checks_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// With the rules that usually speak first turned off, valid-objects must find the same fields.
func TestARejectedObjectIsTracedToItsField(t *testing.T) {
	base := newSite(t).withCheckSetting(
		"severity: {kubernetes-names: off, field-format: off, label: off, namespaces: off, deprecated-field: off}")
	large := strings.Repeat("a", 256<<10)
	largeEnv := "{env: [{name: A, value: " + large + "}]}"

	tests := []struct {
		site  site
		path  string
		field string
	}{
		{base.edit(t, firMetadata, "id: fir", "id: Fir"), firMetadata, "id"},
		{base.edit(t, firMetadata, "com/addon-fir", "com/addon/fir"), firMetadata, "label"},
		{base.edit(t, firMetadata, "Namespace: site-fir", "Namespace: Fir"), firMetadata, "targetNamespace"},
		{base.edit(t, firMetadata, "site-fir", "Fir"), firMetadata, "namespaces[0]"},
		{base.edit(t, oakMetadata, "- shared", "- a.b"), oakMetadata, "namespaces[1]"},
		{base.edit(t, oakMetadata, "tier: gold", "tier: a/b"), oakMetadata, "commonLabels.example.com/tier"},
		{base.edit(t, oakMetadata, "Labels: {}", "Labels: {a: b/c}"), oakMetadata, "namespaceLabels.a"},
		{base.edit(t, oakMetadata, "Example.com/docs", "docs-"), oakMetadata, "commonAnnotations.docs-"},
		{base.edit(t, oakMetadata, "Annotations: {}", "Annotations: {a-: b}"), oakMetadata, "namespaceAnnotations.a-"},
		{base.edit(t, oakMetadata, "Annotations: {}", "Annotations: {a: "+large+"}"), oakMetadata, "namespaceAnnotations"},
		{base.edit(t, oakMetadata, "example.com/oak}", large[:200<<10]+"}"), oakMetadata, "commonAnnotations"},
		{base.edit(t, oakMetadata, "name: leaves,", "name: Leaves,"), oakMetadata, "additionalCatalogSources[1].name"},
		{
			base.appendLine(newImageset, "additionalCatalogSources: [{name: "+large[:64]+", image: a/b}]"),
			newImageset, "additionalCatalogSources[0].name",
		},
		{base.appendLine(newImageset, "config: "+largeEnv), newImageset, "config.env"},
		{base.appendLine(elmMetadata, "subscriptionConfig: "+largeEnv), elmMetadata, "subscriptionConfig.env"},
		{base.appendLine(firMetadata, "pullSecret: e30"), firMetadata, "pullSecret"},
		{base.appendLine(firMetadata, "pullSecret: "+strings.Repeat("ICAg", 64<<10)+"e30="), firMetadata, "pullSecret"},
	}
	for _, test := range tests {
		t.Run(test.field, func(t *testing.T) {
			f := test.site.check(t).onlyFinding(t)

			assert.Equal(t, "valid-objects", f.Check)
			assert.Equal(t, test.path, f.Path)
			assert.Equal(t, test.field, f.Field)
		})
	}
}

func TestAPullSecretMustHoldJSON(t *testing.T) {
	const notJSON = "aHVudGVyMg==" // hunter2
	base := newSite(t)

	assert.Empty(t, base.appendLine(firMetadata, "pullSecret: e30=").check(t).findings.Errors())

	errs := base.appendLine(firMetadata, "pullSecret: "+notJSON).check(t).findings.Errors()
	require.Len(t, errs, 1)
	assert.Equal(t, "pullSecret", errs[0].Field)
	assert.Contains(t, errs[0].Message, "must hold a JSON object")
	assert.NotContains(t, errs[0].Message, notJSON)
	assert.NotContains(t, errs[0].Message, "hunter2")
}

func TestARejectedExtraResourceIsReportedOnItsLine(t *testing.T) {
	const extra = `{apiVersion: v1, kind: ConfigMap, metadata: {name: first}}
---
apiVersion: hive.openshift.io/v1
kind: SelectorSyncSet
metadata: {name: second}
spec:
  resources:
    - apiVersion: v1
      kind: Secret
      metadata:
        name: NAME
        labels:
          a: fine
          a.b: not fine
      data:
        tls.key: e30=
        a/b: e30=
    - apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        type: ClusterIP
  clusterDeploymentSelector: {matchLabels: {tier: gold}}
`
	tests := map[string]struct {
		text  string
		lines []int
	}{
		"plain": {text: strings.ReplaceAll(extra, "NAME", "a"), lines: []int{14, 17, 21}},
		// The file has "spec:" twice, so the line before the Service's stands in.
		"template": {text: "{#\n#}" + strings.ReplaceAll(extra, "NAME", "{{ 'a' }}"), lines: []int{15, 18, 21}},
		// The name's own line is not in the output, so the one before it stands in.
		"computed": {text: strings.ReplaceAll(extra, "NAME", "{{ 'A' }}"), lines: []int{10, 14, 17, 20}},
	}
	for name, test := range tests {
		s := newSite(t)
		s.files[oakExtra] = test.text

		var lines []int
		for _, f := range s.check(t).findings {
			assert.Equal(t, oakExtra+" valid-objects", f.Path+" "+f.Check, name)
			lines = append(lines, f.Line)
		}
		assert.Equal(t, test.lines, lines, name)
	}
}

func TestWaivingExtraObjectHidesNoRejection(t *testing.T) {
	s := newSite(t).
		edit(t, oakExtra, "namespace: deadmanssnitch", "namespace: Dead").
		withCheckSetting("severity: {extra-object: off}")

	f := s.check(t).onlyFinding(t)

	assert.Equal(t, "valid-objects", f.Check)
	s.assertOnLineWith(t, f, "namespace: Dead")
}
