package publish_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/addon"
	"scoper/internal/client/ocm"
	"scoper/internal/config"
	"scoper/internal/format/yamlfile"
	"scoper/internal/release/publish"
	"scoper/internal/testutil/repotest"
)

const (
	metadataFile = "addons/atlas/metadata/stage/addon.yaml"
	imagesetFile = "addons/atlas/addonimagesets/stage/atlas.v1.10.0.yaml"
)

// everyField gives the demo's atlas each optional field that OCM gets.
const everyField = `link: https://docs.example.com/atlas
hasExternalResources: true
managedService: true
commonLabels: {team: maps}
commonAnnotations: {owner: maps}
credentialsRequests:
  - {name: bucket, namespace: redhat-atlas, service_account: atlas, policy_permissions: ["s3:GetObject"]}
metricsFederation: {portName: https, namespace: redhat-atlas, matchNames: [up], matchLabels: {app: atlas}}
monitoringStack: {enabled: true, resources: {requests: {cpu: 10m, memory: 64Mi}}}
pullSecretName: pull
additionalCatalogSources: [{name: extra, image: "quay.io/example/extra:1"}]
config:
  env: [{name: REGION, value: far-north}]
  secrets: [{name: pull, vaultPath: a/b, version: 1, fields: [x], type: Opaque}]
addOnParameters:
  - {id: size, name: Size, description: "", value_type: number, required: false, editable: true, enabled: true, order: 7,
     default_value: "", options: [{name: Small, value: "1", rank: 0}],
     conditions: [{resource: cluster, data: {cloud_provider.id: aws, product.id: [rosa], ccs.enabled: false}}]}
  - {id: zone, name: Zone, description: Where, value_type: string, required: true, editable: false, enabled: true}
addOnRequirements: [{id: nodes, resource: cluster, enabled: true, data: {nodes.compute: 3, aws.sts.enabled: false}}]
subOperators: [{operator_name: helper, operator_namespace: redhat-atlas, enabled: true}]
`

func load(t *testing.T, files repotest.Files, folder, environment string) *addon.Addon {
	repo := repotest.New(t)
	snapshot, err := repo.Open().Commit(t.Context(), repo.Commit(files)[0])
	require.NoError(t, err)

	return addon.NewRepository(t.Context(), snapshot, "addons").Load(folder, environment)
}

// atlasWith returns the demo with more lines in atlas' addon.yaml and in its newest imageset.
func atlasWith(t *testing.T, inMetadata, inImageset string) repotest.Files {
	demo := repotest.Demo(t)

	return demo.With(repotest.Files{
		metadataFile: demo[metadataFile] + inMetadata,
		imagesetFile: demo[imagesetFile] + inImageset,
	})
}

func bodiesOf(t *testing.T, files repotest.Files, service config.OCMService) publish.Bodies {
	atlas := load(t, files, "atlas", "stage")
	require.Empty(t, atlas.AllFindings().Errors())

	return publish.BodiesOf(atlas, service)
}

func asJSON(t *testing.T, value any) string {
	data, err := json.Marshal(value)
	require.NoError(t, err)

	return string(data)
}

// Each file ocm/<folder>.<environment>.json is what managed-tenants-cli sends to the
// clusters service for the repository that holds it.
func TestEqualsManagedTenantsCLI(t *testing.T) {
	expectedFiles, err := filepath.Glob("../../../testdata/repos/render/*/ocm/*.json")
	require.NoError(t, err)
	require.NotEmpty(t, expectedFiles)

	for _, file := range expectedFiles {
		root := filepath.Dir(filepath.Dir(file))
		name := filepath.Base(file)

		t.Run(filepath.Base(root)+"/"+name, func(t *testing.T) {
			want, err := os.ReadFile(file)
			require.NoError(t, err)
			folder, environment, _ := strings.Cut(strings.TrimSuffix(name, ".json"), ".")

			loaded := load(t, repotest.Read(t, root), folder, environment)
			bodies := publish.BodiesOf(loaded, config.ClustersService)

			// That tool forgets these.
			for i, namespace := range bodies.Addon.Namespaces {
				assert.Equal(t, loaded.Metadata.NamespaceAnnotations, namespace.Annotations)
				bodies.Addon.Namespaces[i].Annotations = nil
			}

			assert.JSONEq(t, string(want), asJSON(t, bodies))
		})
	}
}

func TestAnEmptyListInTheImagesetWins(t *testing.T) {
	files := atlasWith(t, everyField, "addOnParameters: []\nconfig: {env: []}\nsubOperators:\n")

	version := bodiesOf(t, files, config.ClustersService).Version

	assert.Equal(t, `{"items":[]}`, asJSON(t, version.Parameters))
	assert.Equal(t, `[]`, asJSON(t, version.Config.Variables))
	assert.Len(t, version.Config.Secrets, 1, "the secrets are chosen apart from the variables")
	assert.Len(t, version.SubOperators, 1, "a key without a value is absent")
}

func TestOnlyTheAddonsServiceGetsMonitoring(t *testing.T) {
	files := atlasWith(t, everyField, "")

	clusters := bodiesOf(t, files, config.ClustersService)
	assert.Nil(t, clusters.Version.MetricsFederation)
	assert.Nil(t, clusters.Version.MonitoringStack)
	assert.Nil(t, clusters.Addon.Parameters)

	addons := bodiesOf(t, files, config.AddonsService)
	assert.JSONEq(t, `{"namespace": "redhat-atlas", "port_name": "https", "match_names": ["up"], "match_labels": {"app": "atlas"}}`,
		asJSON(t, addons.Version.MetricsFederation))
	assert.JSONEq(t, `{"enabled": true, "resources": {"requests": {"cpu": "10m", "memory": "64Mi"}}}`,
		asJSON(t, addons.Version.MonitoringStack))
	assert.Equal(t, 7, *addons.Addon.Parameters.Items[0].Order)
	assert.Equal(t, 1, *addons.Version.Parameters.Items[0].Order)
}

func TestAConditionIsSentAsWritten(t *testing.T) {
	version := bodiesOf(t, atlasWith(t, everyField, ""), config.ClustersService).Version

	assert.JSONEq(t, `{"cloud_provider.id": "aws", "product.id": ["rosa"], "ccs.enabled": false}`,
		asJSON(t, version.Parameters.Items[0].Conditions[0].Data))
}

func TestOlderFieldsAreHonoured(t *testing.T) {
	const older = `subscriptionConfig: {env: [{name: REGION, value: north}]}
secrets: [{name: pull, destinationSecretName: login, vaultPath: a/b, version: 1, fields: [x], type: Opaque}]
monitoring: {portName: https, namespace: redhat-atlas, matchNames: [up], matchLabels: {}}
`
	version := bodiesOf(t, atlasWith(t, older, ""), config.AddonsService).Version

	assert.Equal(t, []ocm.Variable{{ID: "0", Name: "REGION", Value: "north"}}, version.Config.Variables)
	assert.Equal(t, []ocm.Secret{{ID: "0", Source: "atlas-pull", Destination: "login"}}, version.Config.Secrets)
	assert.Equal(t, "https", version.MetricsFederation.PortName)
}

// An error in a key that is not listed would not keep an addon from being published.
func TestEveryKeyIsEitherSentOrKnownNotToBe(t *testing.T) {
	neverSent := []string{
		"addonOwner", "addonNotifications", "quayRepo", "testHarness", "startingCSV", "indexImage", "pagerduty",
		"deadmanssnitch", "extraResources", "bundleParameters", "syncsetMigration", "channels", "pullSecret",
		"manualInstallPlanApproval", "serviceAccount", "policyPermissions",
	}

	assert.ElementsMatch(t, yamlfile.Keys[addon.Metadata](), append(neverSent, publish.MetadataKeys...))
	assert.ElementsMatch(t, yamlfile.Keys[addon.ImagesetFields](), append([]string{"relatedImages"}, publish.ImagesetKeys...))
}
