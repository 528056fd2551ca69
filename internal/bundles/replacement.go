package bundles

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"

	"go.yaml.in/yaml/v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"scoper/internal/bundles/crd"
	"scoper/internal/format/yamlfile"
)

// ReplacementHazards describes what breaks on the upgrade from a release to one that
// takes its place. No index ever holds both, so the index's own rules cannot compare them.
func ReplacementHazards(previous, next Source) []string {
	var hazards []string
	for _, change := range slices.Concat(selectorChanges(previous, next), crdChanges(previous, next)) {
		hazards = append(hazards, fmt.Sprintf("From %s to %s, %s.", previous.Folder(), path.Base(next.Folder()), change))
	}
	return hazards
}

func selectorChanges(previous, next Source) []string {
	earlier := previous.readDeployments()

	var changes []string
	for _, deployment := range next.readDeployments() {
		if change, isChanged := deployment.SelectorChange(earlier); isChanged {
			changes = append(changes, change+"; "+SelectorAdvice)
		}
	}
	return changes
}

// readDeployments returns those of a bundle's CSV, or none if it cannot be read.
func (s Source) readDeployments() []Deployment {
	var csv struct {
		Spec struct {
			Install struct {
				Spec struct {
					Deployments []struct {
						Name string `json:"name"`
						Spec struct {
							Selector *metav1.LabelSelector `json:"selector"`
						} `json:"spec"`
					} `json:"deployments"`
				} `json:"spec"`
			} `json:"install"`
		} `json:"spec"`
	}
	s.decodeCSV(&csv)

	var deployments []Deployment
	for _, listed := range csv.Spec.Install.Spec.Deployments {
		deployments = append(deployments, Deployment{Name: listed.Name, Selector: listed.Spec.Selector})
	}
	return deployments
}

// crdChanges describes the CRDs of previous that next lacks or breaks.
func crdChanges(previous, next Source) []string {
	before, _ := changedCRDs(previous, next)
	after, afterIsComplete := changedCRDs(next, previous)

	var changes []string
	for _, name := range slices.Sorted(maps.Keys(before)) {
		definition, isKept := after[name]
		if !isKept {
			// A CRD that is not found may be in a file that could not be read.
			if afterIsComplete {
				changes = append(changes, fmt.Sprintf("the CRD %s is no longer shipped", name))
			}
			continue
		}

		for _, change := range crd.Compare(before[name], definition) {
			changes = append(changes, fmt.Sprintf("the CRD %s %s; %s", name, change.Text, change.Advice))
		}
	}
	return changes
}

// changedCRDs returns, by name and as JSON, the CRDs of source whose files other has no
// exact copy of. It reports false if a file that may be a CRD cannot be read.
func changedCRDs(source, other Source) (map[string][]byte, bool) {
	definitions := map[string][]byte{}
	complete := true
	for _, file := range source.Files.Files {
		if !source.ships(file.Name) || other.hasFileWithID(file.ID) {
			continue
		}

		data, err := source.readExpanded(file.Name)
		if err != nil {
			complete = false
			continue
		}
		if !bytes.Contains(data, []byte(crd.Kind)) {
			continue
		}

		documents, _ := yamlfile.Parse(file.Name, data)
		if len(documents) == 0 {
			complete = false
			continue
		}

		name := crdName(documents[0])
		if name == "" {
			continue
		}

		definition, err := json.Marshal(yamlfile.Plain(documents[0]))
		if err != nil {
			complete = false
			continue
		}
		definitions[name] = definition
	}
	return definitions, complete
}

// hasFileWithID reports whether any file of the bundle has the given object id.
func (s Source) hasFileWithID(id string) bool {
	for _, file := range s.Files.Files {
		if file.ID == id {
			return true
		}
	}
	return false
}

// crdName returns the name of a manifest, or "" if it is not a CRD.
func crdName(root *yaml.Node) string {
	kind := yamlfile.Get(root, "kind")
	name := yamlfile.Get(root, "metadata", "name")
	if kind == nil || kind.Value != crd.Kind || name == nil {
		return ""
	}
	return name.Value
}

// Newest returns the source whose folder has the greatest version. It reports false if there is none.
func Newest(sources []Source) (Source, bool) {
	if len(sources) == 0 {
		return Source{}, false
	}
	return slices.MaxFunc(sources, compareFolderVersions), true
}
