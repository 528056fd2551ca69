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

// apiSections are the keys of a CSV's spec that list its owned and required APIs.
var apiSections = []string{"customresourcedefinitions", "apiservicedefinitions"}

// schema decodes the parts of a CSV that a catalog needs. Its findings are
// dropped, since OLM's validators check the file.
var schema yamlfile.Schema

// parsedCSV is a ClusterServiceVersion.
type parsedCSV struct {
	csvFile
	root   *yaml.Node
	origin yamlfile.Origin
	// typed is for OLM's validators. It is nil if the file does not decode, which
	// need not keep the bundle out of a catalog.
	typed *v1alpha1.ClusterServiceVersion
}

// csvFile is the part of a CSV that a catalog needs. It is filled as far as the
// file allows.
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

// readCSV sets p.csv, and gives the stub the part of the spec that a bundle's
// properties come from.
func (p *parser) readCSV() {
	p.csv = &parsedCSV{root: p.root}
	p.csv.origin, _ = schema.Decode(p.path, p.root, &p.csv.csvFile)
	p.stub.Object["spec"] = csvStubSpec(valueAt(p.root, "spec"))

	// An invalid version would fail to decode, and takeCSVFields has a better
	// message for it.
	if _, err := semver.Parse(p.csv.Spec.Version); err != nil {
		return
	}

	typed := new(v1alpha1.ClusterServiceVersion)
	if ok := p.decode(typed); ok {
		p.csv.typed = typed
	}
}

// csvStubSpec returns the part of a CSV's spec that a bundle's properties come from: its
// version and its APIs. The descriptors of those, which are most of a large CSV, stay out.
func csvStubSpec(spec *yaml.Node) map[string]any {
	stub := pickKeys(spec, "version", "release")

	for _, section := range apiSections {
		if apis := valueAt(spec, section); apis != nil {
			stub[section] = kubernetesValue(withoutDescriptors(apis))
		}
	}
	return stub
}

// withoutDescriptors returns a copy of a node that has no descriptors at any depth.
func withoutDescriptors(node *yaml.Node) *yaml.Node {
	trimmed := *node
	trimmed.Content = nil

	if node.Kind == yaml.SequenceNode {
		for _, item := range node.Content {
			trimmed.Content = append(trimmed.Content, withoutDescriptors(item))
		}
	}
	for key, value := range yamlfile.Pairs(node) {
		if !strings.HasSuffix(key.Value, "Descriptors") {
			trimmed.Content = append(trimmed.Content, key, withoutDescriptors(value))
		}
	}
	return &trimmed
}

// containers is an iterator over the containers and init containers of every
// deployment. It yields each with the field that locates it.
func (c *parsedCSV) containers(yield func(string, container) bool) {
	for i, deployment := range c.Spec.Install.Spec.Deployments {
		pod := deployment.Spec.Template.Spec
		podField := fmt.Sprintf("spec.install.spec.deployments[%d].spec.template.spec", i)

		for j, container := range pod.Containers {
			if !yield(yamlfile.Item(podField+".containers", j), container) {
				return
			}
		}
		for j, container := range pod.InitContainers {
			if !yield(yamlfile.Item(podField+".initContainers", j), container) {
				return
			}
		}
	}
}

// images lists the related images, then each container's image that is not yet listed.
func (c *parsedCSV) images() []Image {
	var images []Image
	for i, related := range c.Spec.RelatedImages {
		images = append(images, Image{RelatedImage: related, Field: relatedImageField(i)})
	}

	for field, container := range c.containers {
		isListed := slices.ContainsFunc(images, func(listed Image) bool {
			return listed.Image == container.Image
		})
		if !isListed {
			images = append(images, Image{
				RelatedImage: declcfg.RelatedImage{Image: container.Image},
				Field:        field + ".image",
			})
		}
	}
	return images
}

func relatedImageField(index int) string {
	return yamlfile.Item("spec.relatedImages", index) + ".image"
}

// takeCSVFields copies what a catalog needs from the CSV to the bundle. It rejects
// a bundle without a name or a valid version.
func (r *reader) takeCSVFields() {
	spec := r.csv.Spec
	r.Name = r.csv.Metadata.Name
	r.Release = spec.Release
	r.Replaces = spec.Replaces
	r.Skips = spec.Skips
	r.SkipRange = r.csv.Metadata.Annotations[skipRangeKey]
	r.Images = r.csv.images()

	if r.Name == "" {
		r.reject(bundles.UnnamedCSV(r.CSV))
	}

	version, err := semver.Parse(spec.Version)
	if err != nil {
		r.reject(r.CSV.Errorf(bundles.RuleVersion, "spec.version",
			"spec.version is %s, and must be a semantic version such as 1.2.0, without a leading v",
			yamlfile.Quote(spec.Version)))
		return
	}
	r.Version = version
}

// rejectEmptyAPIs rejects a bundle whose CSV has a null item among its owned or
// required APIs, since operator-registry would crash on it.
func (r *reader) rejectEmptyAPIs() {
	for _, section := range apiSections {
		lists := yamlfile.Get(r.csv.root, "spec", section)
		for key, list := range yamlfile.Pairs(lists) {
			if list.Kind != yaml.SequenceNode {
				continue
			}
			for _, item := range list.Content {
				if item.ShortTag() == "!!null" {
					r.reject(finding.Errorf(bundles.RuleManifest, r.CSV.Path, item.Line,
						"an item of spec.%s.%s is empty; remove it", section, key.Value))
				}
			}
		}
	}
}

// storeIcon puts the CSV's first valid icon into the spool. It ignores an icon
// that is not base64, since a catalog works without one.
func (r *reader) storeIcon() error {
	for _, icon := range r.csv.Spec.Icon {
		withoutSpaces := strings.Join(strings.Fields(icon.Data), "")
		data, err := base64.StdEncoding.DecodeString(withoutSpaces)
		if err != nil || len(data) == 0 {
			continue
		}

		encoded, err := json.Marshal(declcfg.Icon{Data: data, MediaType: icon.MediaType})
		if err != nil {
			return err
		}
		r.Icon, err = r.spool.Put(encoded)
		return err
	}
	return nil
}
