package inspect_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/bundles"
	"scoper/internal/finding"
	"scoper/internal/testutil/bundlestest"
)

// assertOnly checks that a pattern matches the only finding, or that there is none if it is "".
func assertOnly(t *testing.T, pattern string, findings finding.List) {
	t.Helper()
	if pattern == "" {
		assert.Empty(t, findings)
		return
	}

	require.Len(t, findings, 1, "%s", findings)
	assert.Regexp(t, pattern, findings[0].String())
}

// ruleCase is a bundle, and a pattern for assertOnly.
type ruleCase struct {
	files Files
	want  string
}

// runRuleCases checks what one rule finds in each bundle, and that a catalog can hold them all.
func runRuleCases(t *testing.T, rule string, cases map[string]ruleCase) {
	for name, test := range cases {
		t.Run(name, func(t *testing.T) {
			bundle := readOne(t, test.files)

			assertOnly(t, test.want, bundle.Findings.Where(func(f finding.Finding) bool { return f.Check == rule }))
			assert.Nil(t, bundle.Unusable)
		})
	}
}

// withSpec adds a key to the spec of the CSV, on line 14.
func withSpec(t *testing.T, files Files, line string) Files {
	return files.Edit(t, csvFile, "  displayName:", "  "+line+"\n  displayName:")
}

func TestWebhooks(t *testing.T) {
	webhooks := func(items ...string) Files {
		return withSpec(t, validBundle(), "webhookdefinitions:\n    - "+strings.Join(items, "\n    - "))
	}
	admission := func(group, resource string) string {
		return fmt.Sprintf("{type: ValidatingAdmissionWebhook, generateName: a, deploymentName: oak, "+
			"rules: [{apiGroups: [%q], resources: [%q]}]}", group, resource)
	}
	conversion := func(crds string) Files {
		return webhooks("{type: ConversionWebhook, generateName: a, deploymentName: oak, conversionCRDs: [" + crds + "]}")
	}
	inAllNamespaces := func(files Files) Files {
		return files.
			Edit(t, csvFile, "OwnNamespace\n      supported: true", "OwnNamespace\n      supported: false").
			Edit(t, csvFile, "AllNamespaces\n      supported: false", "AllNamespaces\n      supported: true")
	}
	const admissionGroup = "admissionregistration.k8s.io"

	runRuleCases(t, bundles.RuleWebhook, map[string]ruleCase{
		"all resources of a group": {files: webhooks(admission("apps", "*"))},
		"admission policies":       {files: webhooks(admission(admissionGroup, "validatingadmissionpolicies"))},
		"every group":              {webhooks(admission("*", "pods")), `csv.yaml:15: the webhook "a" has a rule for the API group "\*"`},
		"the group of OLM":         {webhooks(admission("operators.coreos.com", "x")), `:15: the .* "operators.coreos.com"`},
		"all of admission":         {webhooks(admission(admissionGroup, "*")), `:15: the .* OLM fails the CSV`},
		"a configuration's kind":   {webhooks(admission(admissionGroup, "MutatingWebhookConfiguration")), `OLM fails the CSV`},
		"configurations":           {webhooks(admission(admissionGroup, "mutatingwebhookconfigurations")), `warning: .* never sends`},
		"one name twice":           {webhooks(admission("apps", "a"), admission("apps", "b")), `:16: .* generateName of an earlier one`},
		"another deployment":       {webhooks("{generateName: a, deploymentName: elm}"), `deploymentName "elm", .* one that it has: oak`},
		"no deployment":            {webhooks("{generateName: a}"), `deploymentName ""`},

		"an API service's deployment": {
			withSpec(t, validBundle(), "apiservicedefinitions: {owned: [{group: a.example, version: v1, kind: A, name: as, deploymentName: elm}]}"),
			`:14: the API service "v1.a.example" has the deploymentName "elm"`,
		},

		"a conversion":                  {files: inAllNamespaces(conversion("widgets.example.com"))},
		"a conversion in one namespace": {conversion("widgets.example.com"), `only if AllNamespaces is its one install mode`},
		"a conversion of nothing":       {inAllNamespaces(conversion("")), `converts no CRD`},
		"a conversion of another's CRD": {inAllNamespaces(conversion("gadgets.example.com")), `which the CSV does not own`},
	})
}

func TestMaxOpenShiftVersion(t *testing.T) {
	inMetadata := func(value string) Files {
		text := "properties:\n  - type: olm.maxOpenShiftVersion\n    value: " + value + "\n"
		return validBundle().With(Files{bundleDir + "metadata/properties.yaml": text})
	}
	inCSV := func(files Files, value string) Files {
		annotation := `    olm.properties: '[{"type": "olm.maxOpenShiftVersion", "value": ` + value + `}]'`
		return files.Edit(t, csvFile, "    alm-ex", annotation+"\n    alm-ex")
	}

	runRuleCases(t, bundles.RuleMaxOpenShift, map[string]ruleCase{
		"quoted":                  {files: inMetadata(`"4.20"`)},
		"a number that survives":  {files: inMetadata("4.18")},
		"the first of a major":    {files: inMetadata("5.0")},
		"what OLM tolerates":      {files: inMetadata("v4.18.0")},
		"the same in both places": {files: inCSV(inMetadata(`"4.18"`), `"4.18"`)},
		"a number that shrinks":   {inMetadata("4.20"), `properties.yaml:3: .* the number 4.20, which is read as 4.2 .* "4.20"`},
		"a patch":                 {inMetadata("4.18.3"), `is "4.18.3", which is no major.minor`},
		"a major":                 {inMetadata("4"), `is 4, which is no major.minor`},
		"a range":                 {inMetadata(`"<=4.18"`), `no major.minor`},
		"a list":                  {inMetadata(`["4.18"]`), `no major.minor`},
		"empty":                   {inMetadata(`""`), `no major.minor`},
		"a number in the CSV":     {inCSV(validBundle(), "4.10"), `csv.yaml:7: .* read as 4.1 `},
		"a word in the CSV":       {inCSV(validBundle(), `"latest"`), `csv.yaml:7: .* no major.minor`},
		"two values":              {inCSV(inMetadata(`"4.18"`), `"4.17"`), `properties.yaml:3: .* both "4.17" and "4.18"`},
	})
}

func TestOpenShiftRange(t *testing.T) {
	admitting := func(text string) Files {
		files := validBundle()
		files[annotationsFile] += "  com.redhat.openshift.versions: " + text + "\n"
		return files
	}
	const noRange = `annotations.yaml:\d+: com.redhat.openshift.versions is .* which is no range`

	runRuleCases(t, bundles.RuleOpenShift, map[string]ruleCase{
		"a lower end": {files: admitting("v4.12")},
		"one version": {files: admitting("=v4.12")},
		"both ends":   {files: admitting("v4.12-v4.15")},

		"a word":          {admitting("banana"), noRange},
		"a list":          {admitting("v4.12,v4.13"), noRange},
		"ends in reverse": {admitting("v4.15-v4.12"), noRange},
	})
}

func TestUnservedAPIs(t *testing.T) {
	// bundleFor gives the bundle a range, unless that is "", and a minKubeVersion.
	bundleFor := func(openShift, minKube string) Files {
		files := validBundle().Edit(t, csvFile, "1.28.0", minKube)
		if openShift != "" {
			files[annotationsFile] += "  com.redhat.openshift.versions: " + openShift + "\n"
		}
		return files
	}
	shipping := func(apiVersion, kind, openShift, minKube string) Files {
		object := fmt.Sprintf("kind: %s\napiVersion: %s\nmetadata: {name: extra}\n", kind, apiVersion)
		return bundleFor(openShift, minKube).With(Files{extraFile: object})
	}
	oldCRD := func(openShift string) Files {
		return bundleFor(openShift, "").Edit(t, crdFile, "k8s.io/v1", "k8s.io/v1beta1")
	}
	const budget = "PodDisruptionBudget"

	runRuleCases(t, bundles.RuleAPI, map[string]ruleCase{
		"a range that ends in time":   {files: oldCRD("v4.6-v4.8")},
		"a range that does not parse": {files: oldCRD("banana")},
		"a range that ends too late": {
			oldCRD("v4.6-v4.9"),
			`widgets.yaml:1: .* gone from OpenShift v4.9 \(Kubernetes 1.22\) on.* or end com.redhat.openshift.versions at v4.8`,
		},
		"a range that starts too late": {oldCRD("v4.16"), `; use apiextensions.k8s.io/v1 \[`},
		"the next major version":       {oldCRD("=v5.0"), `is gone`},
		"no range":                     {oldCRD(""), `widgets.yaml:1: CustomResourceDefinition of apiextensions.k8s.io/v1beta1 is gone`},

		"a budget in time":           {files: shipping("policy/v1beta1", budget, "=v4.11", "")},
		"a budget and a new minimum": {shipping("policy/v1beta1", budget, "", "1.28.0"), `extra.yaml:2: .*; use policy/v1 \[`},
		"a role":                     {shipping("rbac.authorization.k8s.io/v1beta1", "Role", "v4.8", ""), `is gone`},
		"a console plugin":           {shipping("console.openshift.io/v1alpha1", "ConsolePlugin", "v4.12", ""), `gone from OpenShift v4.18`},
		"a native API": {
			withSpec(t, validBundle(), "nativeAPIs:\n    - {group: '', version: v1, kind: Pod}\n    - {group: batch, version: v1beta1, kind: CronJob}"),
			`csv.yaml:16: CronJob of batch/v1beta1 is gone`,
		},

		"a new API and no lower end":   {files: shipping("policy/v1", budget, "", "")},
		"a new API behind a minimum":   {files: shipping("policy/v1", budget, "v4.6", "1.21.0")},
		"a new API for part of them":   {shipping("policy/v1", budget, "v4.6", ""), `warning: .* set spec.minKubeVersion to 1.21.0`},
		"a new API and an old minimum": {shipping("policy/v1", budget, "", "1.19.0"), `warning: .* came with OpenShift v4.8`},
		"a new API for none of them":   {shipping("policy/v1", budget, "v4.6-v4.7", ""), `extra.yaml:2: Pod.* no cluster`},
	})
}

func TestObjectSize(t *testing.T) {
	const mebibyte = 1 << 20

	holding := func(kind, field, value string) Files {
		object := fmt.Sprintf("apiVersion: v1\nkind: %s\nmetadata: {name: extra}\n%s: {key: '%s'}\n", kind, field, value)
		return validBundle().With(Files{extraFile: object})
	}
	text := func(size int) string { return strings.Repeat("a", size) }
	encoded := func(size int) string { return base64.StdEncoding.EncodeToString(make([]byte, size)) }
	crdWith := func(field string) Files {
		return validBundle().Edit(t, crdFile, "type: string", "type: string, "+field)
	}

	runRuleCases(t, bundles.RuleObjectSize, map[string]ruleCase{
		"a full ConfigMap":        {files: holding("ConfigMap", "data", text(mebibyte))},
		"text that JSON inflates": {files: holding("ConfigMap", "data", strings.Repeat("<", mebibyte/2))},
		"a full Secret":           {files: holding("Secret", "data", encoded(mebibyte))},
		"a large CRD":             {files: crdWith("description: " + text(mebibyte))},
		"a large comment":         {files: validBundle().With(Files{extraFile: configMap + "# " + text(2*mebibyte)})},

		"a ConfigMap":         {holding("ConfigMap", "data", text(mebibyte+1)), `extra.yaml:1: .* take 1025 KiB, and Kubernetes allows 1024 KiB`},
		"binary data":         {holding("ConfigMap", "binaryData", encoded(mebibyte+1)), `take 1025 KiB`},
		"a Secret":            {holding("Secret", "data", encoded(mebibyte+1)), `take 1025 KiB`},
		"a Secret in clear":   {holding("Secret", "stringData", text(mebibyte+1)), `take 1025 KiB`},
		"a CRD":               {crdWith("description: " + text(mebibyte*3/2)), `widgets.yaml:1: .* 1537 KiB as JSON`},
		"a CSV":               {validBundle().Edit(t, csvFile, "Looks after", text(2*mebibyte)), `csv.yaml:1: .* too large`},
		"a CSV's annotations": {validBundle().Edit(t, csvFile, "    alm-ex", "    a: "+text(mebibyte/4)+"\n    alm-ex"), `csv.yaml:5: the annotations`},
	})
}

func TestFileNames(t *testing.T) {
	named := func(name string) Files { return validBundle().With(Files{bundleDir + name: configMap}) }

	runRuleCases(t, bundles.RuleFileName, map[string]ruleCase{
		"a generated name": {files: named("manifests/Oak-config_v1_configmap.yaml")},
		"outside of OLM":   {files: named("tests/a:b.yaml")},
		"a colon":          {named("manifests/oak:view.yaml"), `oak:view.yaml:1: warning: the file's name holds ":"`},
		"a plus":           {named("metadata/1.0+b.yaml"), `holds "\+"`},
	})
}

func TestSkipRangeEnd(t *testing.T) {
	skipping := func(version, skipRange string) Files {
		return bundlestest.In("a/main", Bundle{Package: "oak", Version: version, SkipRange: skipRange})
	}
	const later = `csv.yaml:6: warning: .* holds versions later than`

	runRuleCases(t, bundles.RuleSkipRange, map[string]ruleCase{
		"up to itself":          {files: skipping("1.2.0", ">=1.0.0 <1.2.0")},
		"up to its pre-release": {files: skipping("1.2.0-rc.2", ">=1.0.0 <1.2.0-rc.2")},
		"an earlier wildcard":   {files: skipping("1.2.0", "1.1.x")},
		"a rebuild":             {files: skipping("1.2.0+2", "<=1.2.0")},
		"itself":                {skipping("1.2.0", ">=1.0.0 <=1.2.0"), `own version.* "<1.2.0"`},
		"the next major":        {skipping("1.2.0", ">=1.0.0 <2.0.0"), later},
		"no end":                {skipping("1.2.0", ">=1.0.0"), later},
		"its own wildcard":      {skipping("1.2.0", ">=1.0.0 <=1.2.x"), later},
		"later pre-releases":    {skipping("1.2.0-rc.1", "<1.2.0"), later + `.* "<1.2.0-rc.1"`},
		"only later ones":       {skipping("1.2.0", ">2.0.0 <2.1.0"), later},
		"one later one":         {skipping("1.2.0", "<1.2.0 || 3.0.0"), later},
	})
}
