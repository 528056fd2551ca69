package bundles

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/api/resource"

	"scoper/internal/format/yamlfile"
)

// CSVKind is the kind of a bundle's main manifest.
const CSVKind = "ClusterServiceVersion"

// schema decodes the few keys of a file that Facts need. Its findings are
// dropped, since the bundle's own target validates these files.
var schema yamlfile.Schema

// csvFile is the part of a ClusterServiceVersion that Facts are taken from.
type csvFile struct {
	Metadata struct {
		Name string `json:"name"`
	} `json:"metadata"`
	Spec struct {
		Version      string   `json:"version"`
		Replaces     string   `json:"replaces"`
		Skips        []string `json:"skips"`
		InstallModes []struct {
			Type      string `json:"type"`
			Supported bool   `json:"supported"`
		} `json:"installModes"`
		CRDs struct {
			Owned []struct {
				Name string `json:"name"`
			} `json:"owned"`
		} `json:"customresourcedefinitions"`
		Install struct {
			Spec struct {
				Permissions        []csvPermissions `json:"permissions"`
				ClusterPermissions []csvPermissions `json:"clusterPermissions"`
				Deployments        []csvDeployment  `json:"deployments"`
			} `json:"spec"`
		} `json:"install"`
	} `json:"spec"`
}

// csvPermissions holds the RBAC rules of one service account.
type csvPermissions struct {
	Rules []struct {
		APIGroups     []string `json:"apiGroups"`
		Resources     []string `json:"resources"`
		ResourceNames []string `json:"resourceNames"`
	} `json:"rules"`
}

type csvDeployment struct {
	Name string `json:"name"`
	Spec struct {
		Template struct {
			Spec struct {
				Containers []csvContainer `json:"containers"`
			} `json:"spec"`
		} `json:"template"`
	} `json:"spec"`
}

type csvContainer struct {
	Name      string          `json:"name"`
	Liveness  yamlfile.Object `json:"livenessProbe"`
	Readiness yamlfile.Object `json:"readinessProbe"`
	Resources struct {
		Requests yamlfile.Object `json:"requests"`
		Limits   yamlfile.Object `json:"limits"`
	} `json:"resources"`
}

// FactsOfJSON returns the facts of a CSV in JSON, as an index image holds it.
func FactsOfJSON(csv []byte) (Facts, error) {
	var file csvFile
	if err := json.Unmarshal(csv, &file); err != nil {
		return Facts{}, fmt.Errorf("reading a %s: %w", CSVKind, err)
	}
	return file.facts(), nil
}

// factsOfYAML returns the facts of the CSV that was parsed from the file at path.
func factsOfYAML(path string, root *yaml.Node) Facts {
	var file csvFile
	origin, _ := schema.Decode(path, root, &file)

	facts := file.facts()
	facts.CSV = origin
	facts.Skips = file.Spec.Skips
	if facts.Name == "" {
		facts.Workload = nil
		facts.Problems = yamlfile.Problems{UnnamedCSV(origin)}
	}
	return facts
}

func (c csvFile) facts() Facts {
	var supportedModes []string
	for _, mode := range c.Spec.InstallModes {
		if mode.Supported {
			supportedModes = append(supportedModes, mode.Type)
		}
	}

	return Facts{
		Name:         c.Metadata.Name,
		Version:      c.Spec.Version,
		Replaces:     c.Spec.Replaces,
		InstallModes: sortedUnique(supportedModes),
		Workload: &Workload{
			OwnedGroups: c.ownedGroups(),
			Permissions: c.permissions(),
			Containers:  c.containers(),
		},
	}
}

// ownedGroups returns the API groups of the CRDs that the CSV owns.
func (c csvFile) ownedGroups() []string {
	var groups []string
	for _, crd := range c.Spec.CRDs.Owned {
		// A CRD is named <plural>.<group>.
		_, group, _ := strings.Cut(crd.Name, ".")
		groups = append(groups, group)
	}
	return sortedUnique(groups)
}

// permissions returns the CSV's RBAC rules, with the namespaced ones first.
func (c csvFile) permissions() []Permission {
	install := c.Spec.Install.Spec
	namespaced := rulesUnder("permissions", install.Permissions)
	clusterWide := rulesUnder("clusterPermissions", install.ClusterPermissions)
	return append(namespaced, clusterWide...)
}

// rulesUnder returns the rules of the service accounts that the CSV lists under
// key, which is permissions or clusterPermissions.
func rulesUnder(key string, accounts []csvPermissions) []Permission {
	var permissions []Permission
	for i, account := range accounts {
		for j, rule := range account.Rules {
			permissions = append(permissions, Permission{
				Field:       fmt.Sprintf("spec.install.spec.%s[%d].rules[%d]", key, i, j),
				ClusterWide: key == "clusterPermissions",
				APIGroups:   sortedUnique(rule.APIGroups),
				Resources:   sortedUnique(rule.Resources),
				Named:       len(rule.ResourceNames) > 0,
			})
		}
	}
	return permissions
}

// containers returns the containers of every deployment, without init containers.
func (c csvFile) containers() []Container {
	const fieldFormat = "spec.install.spec.deployments[%d].spec.template.spec.containers[%d]"

	var containers []Container
	for i, deployment := range c.Spec.Install.Spec.Deployments {
		for j, container := range deployment.Spec.Template.Spec.Containers {
			containers = append(containers, Container{
				Field:      fmt.Sprintf(fieldFormat, i, j),
				Deployment: deployment.Name,
				Name:       container.Name,
				Lacks:      container.missingFields(),
			})
		}
	}
	return containers
}

// missingFields lists the probes, requests and limits that are absent or zero.
func (c csvContainer) missingFields() []string {
	var missing []string
	if len(c.Liveness) == 0 {
		missing = append(missing, "livenessProbe")
	}
	if len(c.Readiness) == 0 {
		missing = append(missing, "readinessProbe")
	}

	for _, name := range []string{"cpu", "memory"} {
		if !isNonZeroQuantity(c.Resources.Requests[name]) {
			missing = append(missing, "resources.requests."+name)
		}
		if !isNonZeroQuantity(c.Resources.Limits[name]) {
			missing = append(missing, "resources.limits."+name)
		}
	}
	return missing
}

func isNonZeroQuantity(value any) bool {
	quantity, err := resource.ParseQuantity(fmt.Sprint(value))
	return err == nil && !quantity.IsZero()
}

// sortedUnique sorts values in place, and returns them without duplicates.
func sortedUnique(values []string) []string {
	slices.Sort(values)
	return slices.Compact(values)
}
