package images_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/config"
)

func TestUpgradesThatBreakOnClusters(t *testing.T) {
	const (
		oldCSV = "a/main/1.0.0/manifests/csv.yaml"
		newCSV = "a/main/2.0.0/manifests/csv.yaml"
		labels = "matchLabels:"
	)
	two := oak("1.0.0 fields=size", "2.0.0 replaces=1.0.0 fields=size")
	expressions := func(list string) string { return "matchExpressions: [" + list + "]\n              " + labels }
	relabelled := two.Edit(t, newCSV, labels, labels+"\n                tier: control")

	tests := map[string]struct {
		files Files
		want  string // a pattern for the only finding, or "" for none
	}{
		"a new label": {
			files: relabelled,
			want:  `2.0.0/manifests/csv.yaml:\d+: since oak.v1.0.0, .* from "name=oak" to "name=oak, tier=control".*\[deployment-selector`,
		},
		"another expression": {
			files: two.
				Edit(t, oldCSV, labels, expressions("{key: tier, operator: In, values: [a]}")).
				Edit(t, newCSV, labels, expressions("{key: tier, operator: In, values: [a, b]}")),
			want: `to "name=oak, tier In \(a, b\)"`,
		},
		"an empty list of expressions": {files: two.Edit(t, newCSV, labels, expressions(""))},
		"a new label and a new name":   {files: relabelled.Edit(t, newCSV, "- name: oak", "- name: oak-2")},
		"a new label on the pods":      {files: two.Edit(t, newCSV, " labels:", " labels:\n                  tier: control")},
		"a narrower schema": {
			files: two.Edit(t, "a/main/2.0.0/manifests/widgets.yaml", "type: string", "type: string, maxLength: 3"),
			want:  `widgets.yaml:1: warning: .* spec.size \(maxLength 3\) in version v1; OLM refuses.*\[crd-compatibility`,
		},
		"a version in the range of the one before": {
			files: oak("1.0.0 range=<3.0.0", "2.0.0 replaces=1.0.0"),
			want:  `2.0.0/manifests/csv.yaml:8: warning: 2.0.0 lies in the olm.skipRange of the older oak.v1.0.0.*\[skip-range`,
		},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			job := newJob(t)
			require.NoError(t, job.Index(t.Context(), indexOf(t, test.files)))

			if test.want == "" {
				assert.Empty(t, job.Findings)
				return
			}
			require.Len(t, job.Findings, 1)
			assert.Regexp(t, test.want, job.Findings[0].String())
		})
	}
}

func TestOptionalChecksRunOnlyUnderTheirPolicy(t *testing.T) {
	bundle := indexOf(t, oak("1.0.0 fields=size")).Bundles[0]
	findingsUnder := func(policy config.BundlePolicy) string {
		job := newJobWithPolicy(t, policy)
		require.NoError(t, job.Bundle(t.Context(), bundle))
		return job.Findings.Errors().String()
	}

	assert.Empty(t, findingsUnder(config.BundlePolicy{}))
	assert.Contains(t, findingsUnder(config.BundlePolicy{Validators: []config.Validator{config.OperatorHubValidator}}), "Provider")
	assert.Contains(t, findingsUnder(config.BundlePolicy{Scorecard: []config.ScorecardTest{config.ExamplesHaveSpec}}), "has no spec")
}
