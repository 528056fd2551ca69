package addon

import "scoper/internal/format/yamlfile"

// BlankIcon is a valid icon of one grey pixel.
const BlankIcon = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR42mNoAAAAggCB2kUIOwAAAABJRU5ErkJggg=="

// Metadata is addon.yaml. Its tags are the schema: see yamlfile.Schema.
//
// In a loaded Addon, a long Icon is abbreviated. That serves to compare and to explain, and
// Addon.Icon gives the whole text.
type Metadata struct {
	ID                   string `json:"id" must:"fill" format:"id" example:"example" doc:"The addon's identity in OCM and on every shard."`
	Name                 string `json:"name" must:"fill" example:"Ember" doc:"The name that customers see."`
	Description          string `json:"description" must:"set" example:"Keeps clusters warm."`
	Icon                 string `json:"icon" must:"set" example:"iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR42mNoAAAAggCB2kUIOwAAAABJRU5ErkJggg==" doc:"A PNG image in base64."`
	Label                string `json:"label" must:"fill" format:"label" example:"api.openshift.com/addon-example" doc:"The ClusterDeployment label that installs the addon."`
	Enabled              bool   `json:"enabled" must:"set"`
	HasExternalResources *bool  `json:"hasExternalResources,omitzero"`
	ManagedService       *bool  `json:"managedService,omitzero"`
	Link                 string `json:"link,omitzero" format:"url" doc:"The addon's documentation."`

	AddonOwner         string   `json:"addonOwner" must:"fill" example:"Example Team <team@example.com>" doc:"Name <address>, several separated by commas."`
	AddonNotifications []string `json:"addonNotifications,omitzero"`
	QuayRepo           string   `json:"quayRepo" must:"fill" example:"quay.io/my-org/example" doc:"The repository of the catalog image that is built from flat bundles."`
	TestHarness        string   `json:"testHarness" must:"fill" example:"quay.io/my-org/example-tests" doc:"The image that tests the addon."`
	OCMQuotaName       string   `json:"ocmQuotaName" must:"fill" format:"quota" example:"addon-example"`
	OCMQuotaCost       int      `json:"ocmQuotaCost" must:"set" min:"0" example:"0"`

	InstallMode          string            `json:"installMode" must:"set" enum:"AllNamespaces|OwnNamespace" example:"OwnNamespace"`
	TargetNamespace      string            `json:"targetNamespace" must:"fill" format:"name" example:"addon-example" doc:"Where the operator is installed."`
	Namespaces           []string          `json:"namespaces" must:"set" format:"name" example:"[addon-example]" doc:"The namespaces to create. Hive deletes one that leaves this list."`
	NamespaceLabels      map[string]string `json:"namespaceLabels" must:"set" format:"word" example:"{}"`
	NamespaceAnnotations map[string]string `json:"namespaceAnnotations" must:"set" format:"word" example:"{}"`
	CommonLabels         map[string]string `json:"commonLabels,omitzero" format:"word"`
	CommonAnnotations    map[string]string `json:"commonAnnotations,omitzero" format:"word"`

	OperatorName   string            `json:"operatorName" must:"fill" format:"long-name" example:"example" doc:"The OLM package."`
	DefaultChannel string            `json:"defaultChannel" must:"fill" example:"stable"`
	StartingCSV    string            `json:"startingCSV,omitzero"`
	IndexImage     string            `json:"indexImage,omitzero" format:"image" doc:"The catalog, for an addon without imagesets."`
	ImagesetPin    yamlfile.Nullable `json:"addonImageSetVersion,omitzero" format:"pin" doc:"latest, a version, or null for no catalog."`

	Overrides
	CredentialsRequests []CredentialsRequest `json:"credentialsRequests,omitzero"`

	MetricsFederation *Federation      `json:"metricsFederation,omitzero"`
	MonitoringStack   *MonitoringStack `json:"monitoringStack,omitzero"`
	PagerDuty         *PagerDuty       `json:"pagerduty,omitzero"`
	DeadMansSnitch    *Snitch          `json:"deadmanssnitch,omitzero"`

	ExtraResources   []string          `json:"extraResources,omitzero" doc:"Jinja templates beside this file, applied to the shard itself."`
	BundleParameters map[string]string `json:"bundleParameters,omitzero" doc:"Variables of the .j2 manifests of flat bundles."`
	SyncsetMigration string            `json:"syncsetMigration,omitzero" enum:"shortcircuit whitelist|step 0 - delete addon migration|step 1 - block installations|step 2 - orphan SSS objects|step 3 - change SSS label|step 4 - enable syncset|step 5 - migration complete|rollback step 1 - ocm|rollback step 2 - selectorsyncset|rollback step 3 - reset addon migration"`

	// These fields are deprecated, and older files still have them.
	Channels                  []Channel   `json:"channels,omitzero" deprecated:"only flat bundles need it, so remove it"`
	Monitoring                *Federation `json:"monitoring,omitzero" deprecated:"rename it to metricsFederation"`
	PullSecret                string      `json:"pullSecret,omitzero" deprecated:"it keeps a secret in git; use pullSecretName and config.secrets"`
	Secrets                   []Secret    `json:"secrets,omitzero" deprecated:"move it to config.secrets"`
	ManualInstallPlanApproval bool        `json:"manualInstallPlanApproval,omitzero" deprecated:"it stops automatic upgrades, so remove it"`
	ServiceAccount            string      `json:"serviceAccount,omitzero" deprecated:"it has no effect; use credentialsRequests"`
	PolicyPermissions         []string    `json:"policyPermissions,omitzero" deprecated:"it has no effect; use credentialsRequests"`
}

// Channel is one channel of the package of flat bundles.
type Channel struct {
	Name       string `json:"name" must:"fill" example:"stable"`
	CurrentCSV string `json:"currentCSV" must:"fill" example:"example.v1.2.0"`
}

// CredentialsRequest asks for cloud permissions.
type CredentialsRequest struct {
	Name              string   `json:"name" must:"fill" format:"name" example:"example-storage"`
	Namespace         string   `json:"namespace" must:"fill" format:"name" example:"addon-example"`
	ServiceAccount    string   `json:"service_account" must:"fill" format:"name" example:"example-operator"`
	PolicyPermissions []string `json:"policy_permissions" must:"set" format:"permission" example:"['s3:GetObject']"`
}

// Federation copies metrics from the addon's Prometheus to the cluster's.
type Federation struct {
	PortName    string            `json:"portName" must:"fill" format:"name" example:"https"`
	Namespace   string            `json:"namespace" must:"fill" format:"name" example:"addon-example"`
	MatchNames  []string          `json:"matchNames" must:"set" format:"metric" example:"[example_up]"`
	MatchLabels map[string]string `json:"matchLabels" must:"set" format:"word" example:"{app: prometheus}"`
}

// MonitoringStack asks for a monitoring stack of the addon's own.
type MonitoringStack struct {
	Enabled   bool            `json:"enabled" must:"set"`
	Resources *StackResources `json:"resources,omitzero"`
}

// StackResources holds the CPU and memory of a MonitoringStack.
type StackResources struct {
	Requests *Quantities `json:"requests,omitzero"`
	Limits   *Quantities `json:"limits,omitzero"`
}

// Quantities are amounts in Kubernetes notation.
type Quantities struct {
	CPU    string `json:"cpu" must:"fill" format:"quantity" example:"500m"`
	Memory string `json:"memory" must:"fill" format:"quantity" example:"256Mi"`
}

// PagerDuty gives each cluster a PagerDuty service.
type PagerDuty struct {
	EscalationPolicy   string `json:"escalationPolicy" must:"fill" format:"alphanumeric" example:"PA1B2C3"`
	AcknowledgeTimeout int64  `json:"acknowledgeTimeout" must:"set" min:"0" example:"1800"`
	ResolveTimeout     int64  `json:"resolveTimeout" must:"set" min:"0" example:"0"`
	SecretName         string `json:"secretName" must:"fill" format:"name" example:"example-pagerduty"`
	SecretNamespace    string `json:"secretNamespace" must:"fill" format:"name" example:"addon-example"`
}

// Snitch gives each cluster a Dead Man's Snitch.
type Snitch struct {
	Tags                      []string        `json:"tags" must:"set" format:"name" example:"[example]"`
	SnitchNamePostFix         string          `json:"snitchNamePostFix,omitzero" format:"name" doc:"Default: the addon's id."`
	TargetSecretRef           SecretRef       `json:"targetSecretRef,omitzero"`
	ClusterDeploymentSelector yamlfile.Object `json:"clusterDeploymentSelector,omitzero"`
}

// SecretRef names a Secret.
type SecretRef struct {
	Name      string `json:"name,omitzero" format:"name"`
	Namespace string `json:"namespace,omitzero" format:"name"`
}
