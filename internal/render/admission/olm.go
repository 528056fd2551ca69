package admission

import (
	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"github.com/operator-framework/api/pkg/operators/v1alpha2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// OLM's kinds are held to their CRDs, which ask for types and required fields and little
// else. These types have no status, because a server drops that unread.

type subscription struct {
	metav1.ObjectMeta `json:"metadata"`

	Spec v1alpha1.SubscriptionSpec `json:"spec"`
}

type operatorGroup struct {
	metav1.ObjectMeta `json:"metadata"`

	Spec operatorsv1.OperatorGroupSpec `json:"spec"`
}

type oldOperatorGroup struct {
	metav1.ObjectMeta `json:"metadata"`

	Spec v1alpha2.OperatorGroupSpec `json:"spec"`
}

type catalogSource struct {
	metav1.ObjectMeta `json:"metadata"`

	Spec catalogSourceSpec `json:"spec"`
}

// catalogSourceSpec replaces OLM's type, which panics on an updateStrategy without registryPoll.
type catalogSourceSpec struct {
	SourceType     string                  `json:"sourceType"`
	Priority       int                     `json:"priority"`
	ConfigMap      string                  `json:"configMap"`
	Address        string                  `json:"address"`
	Image          string                  `json:"image"`
	Secrets        []string                `json:"secrets"`
	DisplayName    string                  `json:"displayName"`
	Description    string                  `json:"description"`
	Publisher      string                  `json:"publisher"`
	Icon           *v1alpha1.Icon          `json:"icon"`
	GrpcPodConfig  *v1alpha1.GrpcPodConfig `json:"grpcPodConfig"`
	UpdateStrategy *struct {
		RegistryPoll v1alpha1.RegistryPoll `json:"registryPoll"`
	} `json:"updateStrategy"`
}

func validateCatalogSource(catalog *catalogSource, content map[string]any) field.ErrorList {
	path := field.NewPath("spec")
	spec, _ := content["spec"].(map[string]any)

	errs := requireKeys(path, spec, "sourceType")
	if icon, hasIcon := spec["icon"].(map[string]any); hasIcon {
		errs = append(errs, requireKeys(path.Child("icon"), icon, "base64data", "mediatype")...)
	}
	if pod := catalog.Spec.GrpcPodConfig; pod != nil {
		securityPath := path.Child("grpcPodConfig", "securityContextConfig")
		errs = append(errs, oneOf(securityPath, pod.SecurityContextConfig, "legacy", "restricted")...)
	}
	return errs
}

func validateSubscription(content map[string]any) field.ErrorList {
	path := field.NewPath("spec")
	spec, _ := content["spec"].(map[string]any)
	config, _ := spec["config"].(map[string]any)

	errs := requireKeys(path, spec, "name", "source", "sourceNamespace")

	variables, _ := config["env"].([]any)
	for i, item := range variables {
		variable, _ := item.(map[string]any)
		errs = append(errs, requireKeys(path.Child("config", "env").Index(i), variable, "name")...)
	}

	for _, list := range []string{"requests", "limits"} {
		value, _, _ := unstructured.NestedFieldNoCopy(config, "resources", list)
		quantities, _ := value.(map[string]any)
		errs = append(errs, refuseFractions(path.Child("config", "resources", list), quantities)...)
	}
	return errs
}

// refuseFractions checks the quantities of a custom resource. Unlike those of a built-in
// kind, they must be strings or whole numbers.
func refuseFractions(path *field.Path, quantities map[string]any) field.ErrorList {
	var errs field.ErrorList
	for name, quantity := range quantities {
		number, isFloat := quantity.(float64)
		if isFloat && number != float64(int64(number)) {
			errs = append(errs, invalid(path.Key(name), noValue, "must be a string or a whole number; quote it")...)
		}
	}
	return errs
}

func validateOperatorGroup(path *field.Path, spec operatorsv1.OperatorGroupSpec) field.ErrorList {
	errs := oneOf(path.Child("upgradeStrategy"), spec.UpgradeStrategy, "Default", "TechPreviewUnsafeFailForward")

	namespaces := nameSet{}
	for i, namespace := range spec.TargetNamespaces {
		errs = append(errs, namespaces.take(path.Child("targetNamespaces").Index(i), namespace)...)
	}
	return errs
}

// requireKeys checks the keys that a CRD requires of a mapping. An empty string is enough.
func requireKeys(path *field.Path, mapping map[string]any, keys ...string) field.ErrorList {
	var errs field.ErrorList
	for _, key := range keys {
		if mapping[key] == nil {
			errs = append(errs, missing(path.Child(key))...)
		}
	}
	return errs
}
