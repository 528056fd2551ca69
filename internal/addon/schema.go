package addon

import (
	"go.yaml.in/yaml/v3"

	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

const semverPattern = `(0|[1-9][0-9]*)\.(0|[1-9][0-9]*)\.(0|[1-9][0-9]*)(-[0-9A-Za-z-]+(\.[0-9A-Za-z-]+)*)?`

var schema = &yamlfile.Schema{Formats: map[string]yamlfile.Format{
	"id":           {Pattern: `^[A-Za-z0-9][A-Za-z0-9-]{0,30}[A-Za-z0-9]$`, Want: "2 to 32 letters, digits and inner hyphens"},
	"name":         {Pattern: `^[A-Za-z0-9][A-Za-z0-9-]{0,60}[A-Za-z0-9]$`, Want: "2 to 62 letters, digits and inner hyphens"},
	"long-name":    {Pattern: `^[A-Za-z0-9][A-Za-z0-9-]*[A-Za-z0-9]$`, Want: "at least 2 letters, digits and inner hyphens"},
	"secret":       {Pattern: `^[a-z0-9][a-z0-9-]{1,60}[a-z0-9]$`, Want: "3 to 62 lower-case letters, digits and inner hyphens"},
	"label":        {Pattern: `^api\.openshift\.com/addon-[a-z0-9][a-z0-9-]{0,30}[a-z0-9]$`, Want: "api.openshift.com/addon- and then 2 to 32 lower-case letters, digits and inner hyphens"},
	"word":         {Pattern: `^[A-Za-z0-9_./-]+$`, Want: "made of letters, digits and _ . / -"},
	"url":          {Pattern: `^https?://\S+$`, Want: "an http or https URL without spaces"},
	"image":        {Pattern: `^\S+$`, Want: "an image reference without spaces"},
	"quota":        {Pattern: `^[A-Za-z0-9][A-Za-z0-9_-]{0,35}[A-Za-z0-9]$`, Want: "2 to 37 letters, digits and inner - or _"},
	"pin":          {Pattern: `^(latest|` + semverPattern + `)$`, Want: "latest, a version such as 1.2.0, or null"},
	"imageset":     {Pattern: `^[a-z0-9][a-z0-9-]*\.v` + semverPattern + `$`, Want: "the addon's name, .v and a version, such as example.v1.2.0"},
	"variable":     {Pattern: `^[A-Z][A-Z0-9_]*$`, Want: "upper-case letters, digits and _, starting with a letter"},
	"line":         {Pattern: `^[^\r\n]*\n?$`, Want: "on one line"},
	"metric":       {Pattern: `^[A-Za-z_:][A-Za-z0-9_:]*$`, Want: "a Prometheus metric name"},
	"permission":   {Pattern: `^[A-Za-z0-9-]+:[A-Za-z0-9]+$`, Want: "service:Action, without wildcards"},
	"alphanumeric": {Pattern: `^[A-Za-z0-9]+$`, Want: "letters and digits"},
	"quantity":     {Pattern: `^([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+|[numkMGTPE]|[KMGTPE]i)?$`, Want: "a Kubernetes quantity, such as 500m or 256Mi"},
	"versions":     {Pattern: `^[a-z0-9 <>=.|]+$`, Want: "a version range of lower-case letters, digits, spaces and < > = . |"},
}}

// JSONSchemas describes the files of this package for editors, by the name of each schema.
func JSONSchemas() (map[string][]byte, error) {
	schemas := map[string][]byte{}
	for name, value := range map[string]any{"addon": Metadata{}, "imageset": ImagesetFields{}, "bundles-config": FeedFields{}} {
		var err error
		if schemas[name], err = schema.JSONSchema(name, value); err != nil {
			return nil, err
		}
	}
	return schemas, nil
}

type computeData struct {
	SecurityGroupFilters string `json:"compute.security_group_filters"`
	Memory               int    `json:"compute.memory"`
	CPU                  int    `json:"compute.cpu"`
	STS                  bool   `json:"aws.sts.enabled"`
}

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

type machinePoolData struct {
	computeData
	ID           string              `json:"id"`
	Replicas     int                 `json:"replicas"`
	InstanceType yamlfile.TextOrList `json:"instance_type"`
	Labels       yamlfile.Object     `json:"labels"`
	Taints       []struct {
		Key    string `json:"key"`
		Value  string `json:"value"`
		Effect string `json:"effect"`
	} `json:"taints"`
}

type addonData struct {
	ID    string `json:"id"`
	State string `json:"state"`
}

// checkRequirementData checks the data of every requirement among the Overrides
// in n, whose keys depend on the requirement's resource.
func checkRequirementData(origin yamlfile.Origin, at string, n *yaml.Node) finding.List {
	var findings finding.List
	requirement := func(field string, n *yaml.Node) {
		resource, data := yamlfile.Get(n, "resource"), yamlfile.Get(n, "data")
		if resource == nil || data == nil || data.Kind != yaml.MappingNode {
			return
		}
		switch field += ".data"; resource.Value {
		case "cluster":
			findings = append(findings, schema.DecodeAt(origin, field, data, new(clusterData))...)
		case "machine_pool":
			findings = append(findings, schema.DecodeAt(origin, field, data, new(machinePoolData))...)
		case "addon":
			known := func(f finding.Finding) bool { return f.Check != yamlfile.RuleUnknown }
			findings = append(findings, schema.DecodeAt(origin, field, data, new(addonData)).Where(known)...)
		}
	}
	eachItem(at, n, "addOnRequirements", requirement)
	eachItem(at, n, "addOnParameters", func(at string, parameter *yaml.Node) {
		eachItem(at, parameter, "options", func(at string, option *yaml.Node) { eachItem(at, option, "requirements", requirement) })
	})
	return findings
}

func eachItem(at string, n *yaml.Node, key string, visit func(field string, item *yaml.Node)) {
	if list := yamlfile.Get(n, key); list != nil && list.Kind == yaml.SequenceNode {
		for i, item := range list.Content {
			visit(yamlfile.Item(yamlfile.Child(at, key), i), item)
		}
	}
}
