package inspect

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/blang/semver/v4"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"github.com/operator-framework/operator-registry/alpha/declcfg"
	"go.yaml.in/yaml/v3"

	"scoper/internal/bundles"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

// Where a CSV states its skipRange.
const (
	skipRangeKey   = "olm.skipRange"
	SkipRangeField = "metadata.annotations." + skipRangeKey
)

// schema reads the parts of files that a catalog needs. OLM's validators judge
// the files, so its findings are dropped.
var schema yamlfile.Schema

// csv is a ClusterServiceVersion.
type csv struct {
	csvFile
	root   *yaml.Node
	origin yamlfile.Origin
	// typed is nil if the file does not decode, which need not keep it out of a catalog.
	typed *v1alpha1.ClusterServiceVersion
}

type csvFile struct {
	Metadata struct {
		Name        string            `json:"name"`
		Annotations map[string]string `json:"annotations"`
	} `json:"metadata"`
	Spec struct {
		Version       string                 `json:"version"`
		Release       string                 `json:"release"`
		Replaces      string                 `json:"replaces"`
		Skips         []string               `json:"skips"`
		RelatedImages []declcfg.RelatedImage `json:"relatedImages"`
		Icon          []struct {
			Data      string `json:"base64data"`
			MediaType string `json:"mediatype"`
		} `json:"icon"`
		Install struct {
			Spec struct {
				Deployments []deployment `json:"deployments"`
			} `json:"spec"`
		} `json:"install"`
	} `json:"spec"`
}

type deployment struct {
	Spec struct {
		Template struct {
			Spec struct {
				Containers     []container `json:"containers"`
				InitContainers []container `json:"initContainers"`
			} `json:"spec"`
		} `json:"template"`
	} `json:"spec"`
}

type container struct {
	Image string `json:"image"`
	Env   []struct {
		Value string `json:"value"`
	} `json:"env"`
}

func (p *parser) readCSV() {
	p.csv = &csv{root: p.root}
	p.csv.origin, _ = schema.Decode(p.path, p.root, &p.csv.csvFile)
	p.stub.Object["spec"] = pick(p.object["spec"], "version", "release", "customresourcedefinitions", "apiservicedefinitions")
	// describe has a better message for a bad version than decode has.
	if _, err := semver.Parse(p.csv.Spec.Version); err == nil {
		if typed := new(v1alpha1.ClusterServiceVersion); p.decode(typed) {
			p.csv.typed = typed
		}
	}
}

// containers yields each container of the deployments, with its field.
func (c *csv) containers(yield func(string, container) bool) {
	for i, deployment := range c.Spec.Install.Spec.Deployments {
		pod, at := deployment.Spec.Template.Spec, fmt.Sprintf("spec.install.spec.deployments[%d].spec.template.spec.", i)
		for j, each := range slices.Concat(pod.Containers, pod.InitContainers) {
			field := yamlfile.Item(at+"containers", j)
			if j >= len(pod.Containers) {
				field = yamlfile.Item(at+"initContainers", j-len(pod.Containers))
			}
			if !yield(field, each) {
				return
			}
		}
	}
}

// describe takes from the CSV what a catalog needs.
func (r *reader) describe() {
	spec := r.csv.Spec
	r.Name, r.Release, r.Replaces, r.Skips = r.csv.Metadata.Name, spec.Release, spec.Replaces, spec.Skips
	r.SkipRange = r.csv.Metadata.Annotations[skipRangeKey]
	if r.Name == "" {
		r.reject(r.CSV.Errorf(bundles.RuleLayout, "metadata.name", "the %s has no metadata.name; add it", bundles.CSVKind))
	}
	var err error
	if r.Version, err = semver.Parse(spec.Version); err != nil {
		r.reject(r.CSV.Errorf(bundles.RuleVersion, "spec.version",
			"spec.version is %s, and must be a semantic version such as 1.2.0, without a leading v", yamlfile.Quote(spec.Version)))
	}
	r.rejectEmptyAPIs()
	for i, related := range spec.RelatedImages {
		r.Images = append(r.Images, Image{related, yamlfile.Item("spec.relatedImages", i) + ".image"})
	}
	for field, container := range r.csv.containers {
		if !slices.ContainsFunc(r.Images, func(known Image) bool { return known.Image == container.Image }) {
			r.Images = append(r.Images, Image{declcfg.RelatedImage{Image: container.Image}, field + ".image"})
		}
	}
}

// rejectEmptyAPIs finds the list items on which operator-registry would crash.
func (r *reader) rejectEmptyAPIs() {
	for _, section := range []string{"customresourcedefinitions", "apiservicedefinitions"} {
		for key, list := range yamlfile.Pairs(yamlfile.Get(r.csv.root, "spec", section)) {
			for _, item := range list.Content {
				if list.Kind == yaml.SequenceNode && item.ShortTag() == "!!null" {
					r.reject(finding.Errorf(bundles.RuleManifest, r.CSV.Path, item.Line, "an item of spec.%s.%s is empty; remove it", section, key.Value))
				}
			}
		}
	}
}

// storeIcon passes over an icon that is not base64: a catalog does well without.
func (r *reader) storeIcon() error {
	for _, icon := range r.csv.Spec.Icon {
		if data, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(icon.Data), "")); err == nil && len(data) > 0 {
			encoded, err := json.Marshal(declcfg.Icon{Data: data, MediaType: icon.MediaType})
			if err == nil {
				r.Icon, err = r.spool.Put(encoded)
			}
			return err
		}
	}
	return nil
}
