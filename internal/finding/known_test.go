package finding_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"scoper/internal/finding"
)

const (
	oldCSV      = "a/main/1.0.0/manifests/oak.v1.0.0.clusterserviceversion.yaml"
	newCSV      = "a/main/2.0.0-rc.v2/manifests/oak.csv.yml"
	oldImageset = "a/addonimagesets/stage/oak.v1.0.0.yaml"
	newImageset = "a/addonimagesets/stage/current.json"
)

func errorAt(check, path, field, format string, args ...any) finding.Finding {
	f := finding.Errorf(check, path, 1, format, args...)
	f.Field = field
	return f
}

func lacks(path, field, container, what string) finding.Finding {
	return errorAt("probes", path, field, "the container %s of this deployment needs %s", container, what)
}

func TestRecognize(t *testing.T) {
	probe := lacks(oldCSV, "containers[0]", "manager", "livenessProbe")
	reworded := func(message string) finding.Finding { return errorAt("probes", oldCSV, "containers[0]", "%s", message) }
	image := func(path, image string) finding.Finding {
		return errorAt("location", path, "indexImage", "indexImage is %q, and must be elsewhere", image)
	}
	blocking := probe
	blocking.Blocks = true

	tests := map[string]struct {
		known finding.List
		now   finding.List
		want  []int
	}{
		"a new bundle, file name and list index": {
			known: finding.List{probe},
			now:   finding.List{lacks(newCSV, "containers[3]", "manager", "livenessProbe")},
			want:  []int{0},
		},
		"a new imageset beside the old, with its own digest": {
			known: finding.List{image(oldImageset, "h:1/x@sha256:aa")},
			now:   finding.List{image(oldImageset, "h:1/x@sha256:aa"), image(newImageset, "h:1/x:beef")},
			want:  []int{0, 1},
		},
		"another repository": {
			known: finding.List{image(oldImageset, "h/x:1")},
			now:   finding.List{image(newImageset, "h/y:1")},
		},
		"other words for the same values": {
			known: finding.List{reworded("livenessProbe is missing in manager; add it")},
			now:   finding.List{probe},
			want:  []int{0},
		},
		"nothing but the place in common": {
			known: finding.List{reworded("an unprobed pod")},
			now:   finding.List{probe},
			want:  []int{0},
		},
		"a part is fixed": {
			known: finding.List{lacks(oldCSV, "containers[0]", "manager", "livenessProbe, readinessProbe")},
			now:   finding.List{probe},
			want:  []int{0},
		},
		"more is missing": {
			known: finding.List{probe},
			now:   finding.List{lacks(newCSV, "containers[0]", "manager", "livenessProbe, readinessProbe")},
		},
		"another container in its place": {
			known: finding.List{probe},
			now:   finding.List{lacks(newCSV, "containers[0]", "proxy", "livenessProbe")},
		},
		"the closest finding gets the entry": {
			known: finding.List{reworded("manager has no livenessProbe")},
			now:   finding.List{lacks(oldCSV, "containers[0]", "proxy", "livenessProbe"), probe},
			want:  []int{1},
		},
		"entries of several releases do not add up": {
			known: finding.List{probe, lacks("a/main/1.1.0/manifests/csv.yaml", "containers[0]", "manager", "livenessProbe")},
			now:   finding.List{lacks(newCSV, "containers[0]", "manager", "livenessProbe"), lacks(newCSV, "containers[1]", "manager", "livenessProbe")},
			want:  []int{0},
		},
		"another operator, or another file of the bundle": {
			known: finding.List{probe},
			now: finding.List{
				lacks("a/other/2.0.0/manifests/csv.yaml", "containers[0]", "manager", "livenessProbe"),
				lacks("a/main/2.0.0/manifests/crd.yaml", "containers[0]", "manager", "livenessProbe"),
			},
		},
		"another error without a field": {
			known: finding.List{errorAt("objects", "x.yaml", "", "the name is too long")},
			now:   finding.List{errorAt("objects", "x.yaml", "", "ports are required")},
		},
		"the missing image of the next release": {
			known: finding.List{errorAt("index-image", oldImageset, "indexImage", "%s does not exist", "h/x:1.0.0")},
			now: finding.List{
				errorAt("index-image", oldImageset, "indexImage", "%s does not exist", "h/x:2.0.0"),
				errorAt("index-image", newImageset, "indexImage", "%s does not exist", "h/x:1.0.0"),
			},
		},
		"the next release that skips an environment, or whose digest is malformed": {
			known: finding.List{
				errorAt("promotion", oldImageset, "indexImage", "%s has not been in stage", "oak.v1.0.0"),
				errorAt("image-reference", oldImageset, "indexImage", "%s is not an image", "h/x@sha256:ab"),
			},
			now: finding.List{
				errorAt("promotion", newImageset, "indexImage", "%s has not been in stage", "oak.v2.0.0"),
				errorAt("image-reference", newImageset, "indexImage", "%s is not an image", "h/x@sha256:TODO"),
			},
		},
		"an error that blocks": {
			known: finding.List{probe},
			now:   finding.List{blocking},
		},
	}
	for name, test := range tests {
		var known []finding.Known
		for _, f := range test.known {
			known = append(known, f.AsKnown())
		}

		assert.Equal(t, test.want, test.now.Recognize(known), name)
	}
}
