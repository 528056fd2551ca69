package ocm

import (
	"bytes"
	"encoding/json"
)

// Addon is the fields of an addon that git decides. Reading one drops the others.
//
// Here and in Version, a list that is empty is sent as such, and one that is nil
// and marked omitzero is left out.
type Addon struct {
	ID                   string              `json:"id"`
	Name                 string              `json:"name"`
	Description          string              `json:"description"`
	DocsLink             string              `json:"docs_link,omitzero"`
	Icon                 string              `json:"icon"`
	Label                string              `json:"label"`
	Enabled              bool                `json:"enabled"`
	HasExternalResources *bool               `json:"has_external_resources,omitzero"`
	ManagedService       *bool               `json:"managed_service,omitzero"`
	ResourceName         string              `json:"resource_name"`
	ResourceCost         float64             `json:"resource_cost"`
	OperatorName         string              `json:"operator_name"`
	InstallMode          string              `json:"install_mode"`
	TargetNamespace      string              `json:"target_namespace"`
	Namespaces           []Namespace         `json:"namespaces"`
	CommonLabels         map[string]string   `json:"common_labels,omitzero"`
	CommonAnnotations    map[string]string   `json:"common_annotations,omitzero"`
	CredentialsRequests  []CredentialRequest `json:"credentials_requests,omitzero"`
	Config               Config              `json:"config"`

	Parameters   *Parameters   `json:"parameters,omitzero"`
	Requirements []Requirement `json:"requirements,omitzero"`
	SubOperators []SubOperator `json:"sub_operators,omitzero"`
}

// Version is the fields of an addon's version that git decides.
type Version struct {
	ID             string          `json:"id"`
	Enabled        bool            `json:"enabled"`
	Channel        string          `json:"channel"`
	SourceImage    string          `json:"source_image"`
	PackageImage   string          `json:"package_image,omitzero"`
	PullSecretName string          `json:"pull_secret_name,omitzero"`
	Catalogs       []CatalogSource `json:"additional_catalog_sources"`
	Config         Config          `json:"config"`
	Parameters     Parameters      `json:"parameters"`
	Requirements   []Requirement   `json:"requirements"`
	SubOperators   []SubOperator   `json:"sub_operators"`

	// Only the addons service has these.
	MetricsFederation *MetricsFederation `json:"metrics_federation,omitzero"`
	MonitoringStack   *MonitoringStack   `json:"monitoring_stack,omitzero"`
}

// Namespace is one that an addon creates.
type Namespace struct {
	Name        string            `json:"name"`
	Labels      map[string]string `json:"labels"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

// CredentialRequest asks for cloud permissions.
type CredentialRequest struct {
	Name              string   `json:"name"`
	Namespace         string   `json:"namespace"`
	ServiceAccount    string   `json:"service_account"`
	PolicyPermissions []string `json:"policy_permissions"`
}

// Config is the operator's variables and secrets.
type Config struct {
	Variables []Variable `json:"add_on_environment_variables"`
	Secrets   []Secret   `json:"add_on_secret_propagations"`
}

// UnmarshalJSON also reads the secrets under the name that the clusters service documents.
func (c *Config) UnmarshalJSON(data []byte) error {
	type asSent Config

	var read struct {
		asSent
		Documented []Secret `json:"secret_propagations"`
	}
	if err := json.Unmarshal(data, &read); err != nil {
		return err
	}

	*c = Config(read.asSent)
	if len(c.Secrets) == 0 && len(read.Documented) > 0 {
		c.Secrets = read.Documented
	}

	return nil
}

// Variable is an environment variable of the operator.
type Variable struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Secret names one that is copied to each cluster. It holds no secret value.
type Secret struct {
	ID          string `json:"id"`
	Source      string `json:"source_secret"`
	Destination string `json:"destination_secret"`
}

// CatalogSource is a catalog in addition to the addon's own.
type CatalogSource struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Image string `json:"image"`
}

// Parameters is the values that a customer gives.
type Parameters struct {
	Items []Parameter `json:"items"`
}

// UnmarshalJSON also reads the bare list that OCM documents.
func (p *Parameters) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte("[")) {
		return json.Unmarshal(data, &p.Items)
	}

	type asSent Parameters

	return json.Unmarshal(data, (*asSent)(p))
}

// Parameter is one value that a customer gives.
type Parameter struct {
	ID                string      `json:"id"`
	Name              string      `json:"name"`
	Description       string      `json:"description"`
	ValueType         string      `json:"value_type"`
	Required          bool        `json:"required"`
	Editable          bool        `json:"editable"`
	EditableDirection string      `json:"editable_direction,omitzero"`
	Enabled           bool        `json:"enabled"`
	Validation        string      `json:"validation,omitzero"`
	ValidationMessage string      `json:"validation_err_msg,omitzero"`
	Default           *string     `json:"default_value,omitzero"`
	Order             *int        `json:"order,omitzero"`
	Options           []Option    `json:"options,omitzero"`
	Conditions        []Condition `json:"conditions,omitzero"`
}

// Option is one value that a Parameter may take.
type Option struct {
	Name         string        `json:"name"`
	Value        string        `json:"value"`
	Rank         *int          `json:"rank,omitzero"`
	Requirements []Requirement `json:"requirements,omitzero"`
}

// Condition limits a Parameter to some clusters.
type Condition struct {
	Resource string `json:"resource"`
	Data     Data   `json:"data"`
}

// Requirement is something that a cluster must have before the addon is installed.
type Requirement struct {
	ID       string `json:"id"`
	Resource string `json:"resource"`
	Data     Data   `json:"data"`
	Enabled  bool   `json:"enabled"`
}

// Data describes a resource. OCM does not fix its keys.
type Data map[string]any

// SubOperator is an operator that the addon's operator installs.
type SubOperator struct {
	Name      string `json:"operator_name"`
	Namespace string `json:"operator_namespace"`
	Enabled   bool   `json:"enabled"`
}

// MetricsFederation copies metrics from the addon's Prometheus to the cluster's.
type MetricsFederation struct {
	Namespace   string            `json:"namespace"`
	PortName    string            `json:"port_name"`
	MatchNames  []string          `json:"match_names"`
	MatchLabels map[string]string `json:"match_labels"`
}

// MonitoringStack asks for a monitoring stack of the addon's own.
type MonitoringStack struct {
	Enabled   bool           `json:"enabled"`
	Resources StackResources `json:"resources,omitzero"`
}

// StackResources is the CPU and memory of a MonitoringStack.
type StackResources struct {
	Requests Quantities `json:"requests,omitzero"`
	Limits   Quantities `json:"limits,omitzero"`
}

// Quantities are amounts in Kubernetes notation.
type Quantities struct {
	CPU    string `json:"cpu"`
	Memory string `json:"memory"`
}

// Patch is some top-level fields of an Addon or a Version, by their JSON names.
type Patch map[string]json.RawMessage
