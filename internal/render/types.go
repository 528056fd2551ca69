package render

import "scoper/internal/addon"

// These types hold the fields of Kubernetes, OLM and Hive objects that a render sets.
// The projects' own Go types would add empty fields to the output, and importing them
// would slow down every start of scoper.

// object is a Kubernetes object of any kind. Type and Data are for a Secret.
type object struct {
	APIVersion string            `json:"apiVersion"`
	Kind       string            `json:"kind"`
	Metadata   metadata          `json:"metadata"`
	Spec       any               `json:"spec,omitempty"`
	Type       string            `json:"type,omitempty"`
	Data       map[string]string `json:"data,omitempty"`
}

type metadata struct {
	Name        string            `json:"name"`
	Namespace   string            `json:"namespace,omitempty"`
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

type reference struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
}

type selector struct {
	MatchLabels      map[string]string `json:"matchLabels,omitempty"`
	MatchExpressions []expression      `json:"matchExpressions,omitempty"`
}

type expression struct {
	Key      string   `json:"key"`
	Operator string   `json:"operator"`
	Values   []string `json:"values"`
}

type syncSetSpec struct {
	Selector  selector `json:"clusterDeploymentSelector"`
	Mode      string   `json:"resourceApplyMode"`
	Resources []object `json:"resources"`
}

type catalogSpec struct {
	DisplayName    string          `json:"displayName"`
	Image          string          `json:"image"`
	Publisher      string          `json:"publisher"`
	SourceType     string          `json:"sourceType"`
	Secrets        []string        `json:"secrets,omitempty"`
	UpdateStrategy *updateStrategy `json:"updateStrategy,omitempty"`
}

type updateStrategy struct {
	RegistryPoll registryPoll `json:"registryPoll"`
}

type registryPoll struct {
	Interval string `json:"interval"`
}

type networkPolicySpec struct {
	PodSelector selector      `json:"podSelector"`
	Ingress     []ingressRule `json:"ingress"`
	PolicyTypes []string      `json:"policyTypes"`
}

type ingressRule struct {
	Ports []port `json:"ports"`
}

type port struct {
	Protocol string `json:"protocol"`
	Port     int64  `json:"port"`
}

type operatorGroupSpec struct {
	TargetNamespaces []string `json:"targetNamespaces"`
}

type subscriptionSpec struct {
	Channel             string                    `json:"channel"`
	Name                string                    `json:"name"`
	Source              string                    `json:"source"`
	SourceNamespace     string                    `json:"sourceNamespace"`
	StartingCSV         string                    `json:"startingCSV,omitempty"`
	InstallPlanApproval string                    `json:"installPlanApproval,omitempty"`
	Config              *addon.SubscriptionConfig `json:"config,omitempty"`
}

type serviceMonitorSpec struct {
	Endpoints         []endpoint        `json:"endpoints"`
	NamespaceSelector namespaceSelector `json:"namespaceSelector"`
	Selector          selector          `json:"selector"`
}

type endpoint struct {
	Port            string              `json:"port"`
	Path            string              `json:"path"`
	Scheme          string              `json:"scheme"`
	Interval        string              `json:"interval"`
	HonorLabels     bool                `json:"honorLabels"`
	BearerTokenFile string              `json:"bearerTokenFile"`
	TLSConfig       tlsConfig           `json:"tlsConfig"`
	Params          map[string][]string `json:"params"`
}

type tlsConfig struct {
	CAFile     string `json:"caFile"`
	ServerName string `json:"serverName"`
}

type namespaceSelector struct {
	MatchNames []string `json:"matchNames"`
}

type pagerDutySpec struct {
	AcknowledgeTimeout int64         `json:"acknowledgeTimeout"`
	ResolveTimeout     int64         `json:"resolveTimeout"`
	EscalationPolicy   string        `json:"escalationPolicy"`
	ServicePrefix      string        `json:"servicePrefix"`
	APIKey             reference     `json:"pagerdutyApiKeySecretRef"`
	Orchestration      orchestration `json:"serviceOrchestration"`
	Selector           selector      `json:"clusterDeploymentSelector"`
	Target             reference     `json:"targetSecretRef"`
}

type orchestration struct {
	Enabled bool      `json:"enabled"`
	Rules   reference `json:"ruleConfigConfigMapRef"`
}

type snitchSpec struct {
	// Selector is a value of the type selector, or the mapping that the author wrote.
	Selector any       `json:"clusterDeploymentSelector"`
	APIKey   reference `json:"dmsAPIKeySecretRef"`
	PostFix  string    `json:"snitchNamePostFix"`
	Tags     []string  `json:"tags"`
	Target   reference `json:"targetSecretRef"`
}
