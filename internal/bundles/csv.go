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

// schema decodes parts of files whose other keys are none of our business, so
// its findings are dropped: the bundle's own target validates these files.
var schema yamlfile.Schema

// csvFile is the part of a ClusterServiceVersion that Facts are taken from.
type csvFile struct {
	Metadata struct {
		Name string `json:"name"`
	} `json:"metadata"`
	Spec struct {
		Version      string `json:"version"`
		Replaces     string `json:"replaces"`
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

// FactsOfJSON reads a CSV as an index image holds it.
func FactsOfJSON(csv []byte) (Facts, error) {
	var file csvFile
	if err := json.Unmarshal(csv, &file); err != nil {
		return Facts{}, fmt.Errorf("reading a %s: %w", CSVKind, err)
	}
	return file.facts(), nil
}

func factsOfYAML(path string, root *yaml.Node) Facts {
	var file csvFile
	origin, _ := schema.Decode(path, root, &file)
	facts := file.facts()
	facts.CSV = origin
	if facts.Name == "" {
		facts.Workload = nil
		facts.Problems = yamlfile.Problems{origin.Errorf(RuleLayout, "metadata.name", "the %s has no metadata.name; add it", CSVKind)}
	}
	return facts
}

func (c csvFile) facts() Facts {
	facts := Facts{Name: c.Metadata.Name, Version: c.Spec.Version, Replaces: c.Spec.Replaces, Workload: c.workload()}
	for _, mode := range c.Spec.InstallModes {
		if mode.Supported {
			facts.InstallModes = append(facts.InstallModes, mode.Type)
		}
	}
	facts.InstallModes = set(facts.InstallModes)
	return facts
}

func (c csvFile) workload() *Workload {
	var w Workload
	for _, crd := range c.Spec.CRDs.Owned {
		_, group, _ := strings.Cut(crd.Name, ".")
		w.OwnedGroups = append(w.OwnedGroups, group)
	}
	w.OwnedGroups = set(w.OwnedGroups)
	install := c.Spec.Install.Spec
	w.addPermissions("permissions", false, install.Permissions)
	w.addPermissions("clusterPermissions", true, install.ClusterPermissions)
	for i, deployment := range install.Deployments {
		for j, container := range deployment.Spec.Template.Spec.Containers {
			field := fmt.Sprintf("spec.install.spec.deployments[%d].spec.template.spec.containers[%d]", i, j)
			w.Containers = append(w.Containers, Container{field, deployment.Name, container.Name, container.lacks()})
		}
	}
	return &w
}

func (w *Workload) addPermissions(key string, clusterWide bool, accounts []csvPermissions) {
	for i, account := range accounts {
		for j, rule := range account.Rules {
			field := fmt.Sprintf("spec.install.spec.%s[%d].rules[%d]", key, i, j)
			w.Permissions = append(w.Permissions, Permission{field, clusterWide, set(rule.APIGroups), set(rule.Resources), len(rule.ResourceNames) > 0})
		}
	}
}

func (c csvContainer) lacks() []string {
	var lacks []string
	need := func(field string, present bool) {
		if !present {
			lacks = append(lacks, field)
		}
	}
	need("livenessProbe", len(c.Liveness) > 0)
	need("readinessProbe", len(c.Readiness) > 0)
	for _, name := range []string{"cpu", "memory"} {
		need("resources.requests."+name, isAmount(c.Resources.Requests[name]))
		need("resources.limits."+name, isAmount(c.Resources.Limits[name]))
	}
	return lacks
}

func isAmount(value any) bool {
	quantity, err := resource.ParseQuantity(fmt.Sprint(value))
	return err == nil && !quantity.IsZero()
}

// set sorts values in place and drops repeats.
func set(values []string) []string {
	slices.Sort(values)
	return slices.Compact(values)
}
