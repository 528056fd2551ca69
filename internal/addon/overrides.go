package addon

import "scoper/internal/format/yamlfile"

// Overrides are the keys that addon.yaml, an imageset and main/config.yaml share.
type Overrides struct {
	Parameters               []Parameter     `json:"addOnParameters,omitzero"`
	Requirements             []Requirement   `json:"addOnRequirements,omitzero"`
	SubOperators             []SubOperator   `json:"subOperators,omitzero"`
	Config                   Config          `json:"config,omitzero"`
	PullSecretName           string          `json:"pullSecretName,omitzero" format:"secret" doc:"One of config.secrets, with which catalogs are pulled."`
	AdditionalCatalogSources []CatalogSource `json:"additionalCatalogSources,omitzero"`

	SubscriptionConfig *SubscriptionConfig `json:"subscriptionConfig,omitzero" deprecated:"rename it to config"`
}

// Env returns config.env or, if that is empty, the deprecated subscriptionConfig.env.
func (o Overrides) Env() []EnvVar {
	if len(o.Config.Env) == 0 && o.SubscriptionConfig != nil {
		return o.SubscriptionConfig.Env
	}
	return o.Config.Env
}

// Config holds the environment variables and secrets of the operator.
type Config struct {
	Env     []EnvVar `json:"env,omitzero"`
	Secrets []Secret `json:"secrets,omitzero"`
}

// SubscriptionConfig is the older form of Config.
type SubscriptionConfig struct {
	Env []EnvVar `json:"env" must:"set" example:"[{name: LOG_LEVEL, value: info}]"`
}

// EnvVar is one environment variable of the operator.
type EnvVar struct {
	Name  string `json:"name" must:"fill" format:"variable" example:"LOG_LEVEL"`
	Value string `json:"value" must:"fill" format:"line" example:"info"`
}

// Secret is a secret that is copied from Vault.
type Secret struct {
	Name                  string   `json:"name" must:"fill" format:"secret" example:"example-pull"`
	VaultPath             string   `json:"vaultPath" must:"fill" example:"addons/example/pull"`
	Version               int      `json:"version" must:"set" example:"1"`
	Fields                []string `json:"fields" must:"set" example:"[token]"`
	Type                  string   `json:"type" must:"set" enum:"Opaque|bootstrap.kubernetes.io/token|kubernetes.io/dockercfg|kubernetes.io/dockerconfigjson|kubernetes.io/service-account-token|kubernetes.io/basic-auth|kubernetes.io/ssh-auth|kubernetes.io/tls"`
	DestinationSecretName string   `json:"destinationSecretName,omitzero" format:"secret"`
}

// CatalogSource is a catalog in addition to the addon's own.
type CatalogSource struct {
	Name  string `json:"name" must:"fill" example:"example-extras"`
	Image string `json:"image" must:"fill" format:"image" example:"quay.io/example/extras-index:v1.2.0"`
}

// SubOperator is an operator that the addon's operator installs.
type SubOperator struct {
	Name      string `json:"operator_name" must:"fill" example:"example-agent"`
	Namespace string `json:"operator_namespace" must:"fill" example:"addon-example"`
	Enabled   bool   `json:"enabled" must:"set"`
}

// Parameter is a value that the customer gives.
type Parameter struct {
	ID                string      `json:"id" must:"fill" example:"size"`
	Name              string      `json:"name" must:"fill" example:"Size"`
	Description       string      `json:"description" must:"set" example:"How much storage to use."`
	ValueType         string      `json:"value_type" must:"set" enum:"string|number|boolean|cidr|resource|resource_requirement"`
	Required          bool        `json:"required" must:"set"`
	Editable          bool        `json:"editable" must:"set"`
	Enabled           bool        `json:"enabled" must:"set"`
	Validation        string      `json:"validation,omitzero" doc:"A regular expression that a value must match."`
	ValidationMessage string      `json:"validation_err_msg,omitzero"`
	Default           *string     `json:"default_value,omitzero"`
	Order             *int        `json:"order,omitzero"`
	EditableDirection string      `json:"editable_direction,omitzero" enum:"up|down"`
	Options           []Option    `json:"options,omitzero"`
	Conditions        []Condition `json:"conditions,omitzero"`
}

// Option is one value that a Parameter may take.
type Option struct {
	Name         string        `json:"name" must:"fill" example:"Small"`
	Value        string        `json:"value" must:"set" example:"small"`
	Rank         *int          `json:"rank,omitzero" min:"0"`
	Requirements []Requirement `json:"requirements,omitzero"`
}

// Condition limits a Parameter to some clusters.
type Condition struct {
	Resource string        `json:"resource" must:"set" enum:"cluster"`
	Data     ConditionData `json:"data" must:"set" example:"{cloud_provider.id: aws}"`
}

// ConditionData describes the clusters that meet a Condition.
type ConditionData struct {
	STS           *bool               `json:"aws.sts.enabled,omitzero"`
	CCS           *bool               `json:"ccs.enabled,omitzero"`
	CloudProvider yamlfile.TextOrList `json:"cloud_provider.id,omitzero"`
	Product       yamlfile.TextOrList `json:"product.id,omitzero"`
	Version       string              `json:"version.raw_id,omitzero"`
}
