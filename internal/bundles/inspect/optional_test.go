package inspect_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"scoper/internal/config"
)

// tidyBundle passes every optional validator and every test of the scorecard.
func tidyBundle(t *testing.T) Files {
	const (
		owned   = "kind: Widget, version: v1"
		example = `"kind": "Widget"`
		image   = "images.example/oak:v1.1.0"
	)

	files := validBundle().
		Edit(t, csvFile, owned, owned+", description: A widget., resources: [{kind: Pod, version: v1}], specDescriptors: [{path: size}]").
		Edit(t, csvFile, example, example+`, "spec": {"size": "s"}`).
		Edit(t, csvFile, image, image+"\n                    resources: {requests: {cpu: 1m, memory: 1Mi}}")
	return withSpec(t, files, "provider: {name: Forest}\n  icon: [{base64data: YQ==, mediatype: image/png}]")
}

func TestOptionalValidators(t *testing.T) {
	all := []config.Validator{
		config.OperatorHubValidator, config.CapabilitiesValidator, config.CategoriesValidator,
		config.GoodPracticesValidator, config.ObjectsValidator,
	}
	edit := func(old, replacement string) Files { return tidyBundle(t).Edit(t, csvFile, old, replacement) }
	budget := func(apiVersion, spec string) Files {
		object := "{apiVersion: " + apiVersion + ", kind: PodDisruptionBudget, metadata: {name: oak}, spec: {" + spec + "}}"
		return tidyBundle(t).With(Files{extraFile: object})
	}

	for name, test := range map[string]ruleCase{
		"a tidy bundle":              {files: tidyBundle(t)},
		"no minimum, said before":    {files: edit("minKubeVersion: 1.28.0", "")},
		"a removed API, said before": {files: budget("policy/v1beta1", "minAvailable: 1")},
		"a CSV that does not decode": {files: edit("{name: Forest}", "3")},
		"a budget in percent":        {files: budget("policy/v1", "maxUnavailable: 25%")},

		"a provider":       {edit("name: Forest", ""), `csv.yaml:14: operatorhubv2: .*Provider.Name not specified \[optional-validators`},
		"an empty icon":    {edit("[{base64data: YQ==, mediatype: image/png}]", "[]"), `csv.yaml:15: warning: operatorhubv2: .*Icon`},
		"a capability":     {edit("    alm-ex", "    capabilities: Magic\n    alm-ex"), `csv.yaml:7: capabilities: .*"Magic"`},
		"a category":       {edit("    alm-ex", "    categories: Trees\n    alm-ex"), `csv.yaml:7: categories: .*"Trees"`},
		"a description":    {edit("description: A widget., ", ""), `csv.yaml:11: warning: good-practices: owned CRD`},
		"a budget of zero": {budget("policy/v1", "maxUnavailable: 0"), `extra.yaml:1: objects: maxUnavailable`},
		"a budget of 0%":   {budget("policy/v1", "maxUnavailable: 0%"), `extra.yaml:1: objects: maxUnavailable`},
		"a channel's name": {
			tidyBundle(t).Edit(t, annotationsFile, "channels.v1: stable", "channels.v1: stable,edge"),
			`annotations.yaml:6: warning: good-practices: channel\(s\) \["edge"\]`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			assertOnly(t, test.want, readOne(t, test.files).RunValidators(all))
		})
	}
}

func TestScorecard(t *testing.T) {
	all := []config.ScorecardTest{
		config.ExamplesHaveSpec, config.CRDsHaveValidation, config.CRDsHaveResources,
		config.SpecDescriptors, config.StatusDescriptors,
	}
	edit := func(old, replacement string) Files { return tidyBundle(t).Edit(t, csvFile, old, replacement) }
	withStatus := edit(`"spec":`, `"status": {"phase": "a"}, "spec":`)
	withStatusSchema := withStatus.Edit(t, crdFile, "            spec:", "            status: {properties: {phase: {}}}\n            spec:")

	for name, test := range map[string]ruleCase{
		"a tidy bundle":              {files: tidyBundle(t)},
		"an empty spec":              {files: edit(`{"size": "s"}`, "{}")},
		"examples that do not parse": {files: edit(`"spec":`, `"spec"`)},
		"an example of another API":  {files: edit(`"Widget", "spec": {"size": "s"}`, `"Gadget"`)},
		"a described status":         {files: withStatusSchema.Edit(t, csvFile, "specDesc", "statusDescriptors: [{path: phase}], specDesc")},

		"no spec":                  {edit(`, "spec": {"size": "s"}`, ""), `csv.yaml:7: basic-check-spec: an example of Widget has no spec`},
		"a spec that is no object": {edit(`{"size": "s"}`, "3"), `basic-check-spec`},
		"an undeclared field":      {tidyBundle(t).Edit(t, crdFile, "size", "hue"), `widgets.yaml:1: olm-crds-have-validation: .* lacks spec.size`},
		"no schema":                {tidyBundle(t).Edit(t, crdFile, " schema:", " other:"), `warning: olm-crds-have-validation: .* no schema`},
		"no resources":             {edit("resources: [{kind: Pod, version: v1}], ", ""), `csv.yaml:11: olm-crds-have-resources: the owned Widget`},
		"no spec descriptor":       {edit("path: size", "path: hue"), `olm-spec-descriptors: .* does not describe size`},
		"no status descriptor":     {withStatusSchema, `olm-status-descriptors: .* add statusDescriptors \[scorecard`},
	} {
		t.Run(name, func(t *testing.T) {
			assertOnly(t, test.want, readOne(t, test.files).RunScorecard(all))
		})
	}

	t.Run("only the chosen tests", func(t *testing.T) {
		assert.Empty(t, readOne(t, withStatus).RunScorecard([]config.ScorecardTest{config.SpecDescriptors}))
	})
}
