package addon

import (
	"go.yaml.in/yaml/v3"

	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

// Requirement is something that a cluster must have before the addon is installed.
type Requirement struct {
	ID       string `json:"id" must:"fill" example:"needs-aws"`
	Resource string `json:"resource" must:"set" enum:"cluster|addon|machine_pool"`
	// Data has keys that depend on Resource. Loading checks them.
	Data    yamlfile.Object `json:"data" must:"set" example:"{state: ready}"`
	Enabled bool            `json:"enabled" must:"set"`
	Status  yamlfile.Object `json:"status,omitzero"`
}

// Addon returns the id of the addon that is required, or "" if the requirement
// is disabled or is about something else.
func (r Requirement) Addon() string {
	if !r.Enabled || r.Resource != "addon" {
		return ""
	}
	id, _ := r.Data["id"].(string)
	return id
}

// clusterData is the schema of Requirement.Data for the resource "cluster".
type clusterData struct {
	computeData
	CCS           bool                `json:"ccs.enabled"`
	CloudProvider yamlfile.TextOrList `json:"cloud_provider.id"`
	Product       yamlfile.TextOrList `json:"product.id"`
	Version       string              `json:"version.raw_id" format:"versions"`
	State         string              `json:"state"`
	Nodes         int                 `json:"nodes.compute"`
	MachineType   yamlfile.TextOrList `json:"nodes.compute_machine_type.id"`
}

// machinePoolData is the schema of Requirement.Data for the resource "machine_pool".
type machinePoolData struct {
	computeData
	ID           string              `json:"id"`
	Replicas     int                 `json:"replicas"`
	InstanceType yamlfile.TextOrList `json:"instance_type"`
	Labels       yamlfile.Object     `json:"labels"`
	Taints       []taint             `json:"taints"`
}

type taint struct {
	Key    string `json:"key"`
	Value  string `json:"value"`
	Effect string `json:"effect"`
}

// computeData holds the keys that clusters and machine pools share.
type computeData struct {
	SecurityGroupFilters string `json:"compute.security_group_filters"`
	Memory               int    `json:"compute.memory"`
	CPU                  int    `json:"compute.cpu"`
	STS                  bool   `json:"aws.sts.enabled"`
}

// addonData is the schema of Requirement.Data for the resource "addon", which
// may have other keys too.
type addonData struct {
	ID    string `json:"id"`
	State string `json:"state"`
}

// checkRequirementData checks the data of every requirement in a mapping that
// holds Overrides: the addon's own, and those of its parameters' options. field
// is where the mapping is in its file, or "" for the root. The mapping may be nil.
func checkRequirementData(origin yamlfile.Origin, field string, overrides *yaml.Node) finding.List {
	var findings finding.List
	check := func(field string, requirement *yaml.Node) {
		findings = append(findings, checkDataOf(origin, field, requirement)...)
	}

	forEachItem(field, overrides, "addOnRequirements", check)
	forEachItem(field, overrides, "addOnParameters", func(field string, parameter *yaml.Node) {
		forEachItem(field, parameter, "options", func(field string, option *yaml.Node) {
			forEachItem(field, option, "requirements", check)
		})
	})
	return findings
}

// checkDataOf checks the data of the requirement at field against the schema for
// its resource. A missing or invalid resource or data is left for the file's own schema.
func checkDataOf(origin yamlfile.Origin, field string, requirement *yaml.Node) finding.List {
	resource := yamlfile.Get(requirement, "resource")
	data := yamlfile.Get(requirement, "data")
	if resource == nil || data == nil || data.Kind != yaml.MappingNode {
		return nil
	}

	dataField := field + ".data"
	switch resource.Value {
	case "cluster":
		return schema.DecodeAt(origin, dataField, data, new(clusterData))
	case "machine_pool":
		return schema.DecodeAt(origin, dataField, data, new(machinePoolData))
	case "addon":
		findings := schema.DecodeAt(origin, dataField, data, new(addonData))
		return findings.Where(func(f finding.Finding) bool { return f.Check != yamlfile.RuleUnknown })
	default:
		return nil
	}
}

// forEachItem visits each item of the list under key in the mapping at field,
// and gives it the item's own field. It does nothing if there is no such list.
func forEachItem(field string, mapping *yaml.Node, key string, visit func(field string, item *yaml.Node)) {
	list := yamlfile.Get(mapping, key)
	if list == nil || list.Kind != yaml.SequenceNode {
		return
	}

	for i, item := range list.Content {
		visit(yamlfile.Item(yamlfile.Child(field, key), i), item)
	}
}
