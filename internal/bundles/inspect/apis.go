package inspect

import (
	"bytes"
	"fmt"
	"math"

	"github.com/blang/semver/v4"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"

	"scoper/internal/bundles"
	"scoper/internal/finding"
	"scoper/internal/format/versions"
	"scoper/internal/format/yamlfile"
)

// apiUse is an API that a bundle ships an object of, or that its CSV requires, and where it does.
type apiUse struct {
	api runtimeschema.GroupVersionKind
	position
	field string
}

// checkAPIsAreServed reports the APIs of the bundle that a cluster which it is for does not serve.
func (r *reader) checkAPIsAreServed(files []bundles.File) {
	for _, m := range r.manifests {
		at := position{path: m.path, line: lineOfAPIVersion(files, m.path)}
		r.apis = append(r.apis, apiUse{api: m.stub.GroupVersionKind(), position: at, field: "apiVersion"})
	}

	clusters := clusterRange{isFlat: r.source.Flat}

	if csv := r.csv.typed; csv != nil {
		// The validators report a version that does not parse.
		if minimum, err := semver.ParseTolerant(csv.Spec.MinKubeVersion); err == nil && minimum.Major == 1 {
			clusters.minKube = int(minimum.Minor)
		}

		for i, api := range csv.Spec.NativeAPIs {
			field := yamlfile.Item("spec.nativeAPIs", i)
			at := position{path: r.CSV.Path, line: lineOf(r.csv.root, field)}
			r.apis = append(r.apis, apiUse{api: runtimeschema.GroupVersionKind(api), position: at, field: field})
		}
	}

	openShift, rangeProblems := r.Annotations.OpenShiftRange()
	if len(rangeProblems) > 0 {
		return // nobody can tell which clusters are meant
	}
	clusters.openShift = openShift

	for _, use := range r.apis {
		for _, problem := range clusters.check(use.api) {
			r.report(use.locate(problem))
		}
	}
}

func (u apiUse) locate(problem finding.Finding) finding.Finding {
	problem.Path = u.path
	problem.Line = u.line
	problem.Field = u.field

	return problem
}

// CheckServedOn reports the APIs that are gone from a version of OpenShift which lies
// outside the bundle's own range. A template can put it into that catalog all the same.
func (b *Bundle) CheckServedOn(version versions.OpenShift) finding.List {
	if own, _ := b.Annotations.OpenShiftRange(); own.Admits(version) {
		return nil
	}

	var findings finding.List
	for _, use := range b.apis {
		life := lifetimeOf(use.api)
		if life.removed == 0 || kubernetesOf(version) < life.removed {
			continue
		}

		findings = append(findings, use.locate(finding.Errorf(bundles.RuleAPI, "", 1,
			"%s of %s is gone from %s on, and a template ships the bundle to such a version; take it out of that template",
			use.api.Kind, life.apiVersion, describeRelease(life.removed))))
	}

	return findings
}

// clusterRange is the clusters that a bundle is for. Its numbers are minor versions of Kubernetes 1.
type clusterRange struct {
	openShift versions.OpenShiftRange
	// minKube is zero if the CSV has no spec.minKubeVersion.
	minKube int
	// isFlat marks a bundle that has no annotations in which to give a range.
	isFlat bool
}

// oldest is zero if the bundle states no lower end.
func (c clusterRange) oldest() int {
	if c.openShift.Oldest.IsZero() {
		return c.minKube
	}
	return max(c.minKube, kubernetesOf(c.openShift.Oldest))
}

func (c clusterRange) newest() int {
	if c.openShift.Newest.IsZero() {
		return math.MaxInt
	}
	return kubernetesOf(c.openShift.Newest)
}

// check returns a finding, without a place, if some of the clusters do not serve an API.
func (c clusterRange) check(api runtimeschema.GroupVersionKind) finding.List {
	life := lifetimeOf(api)

	switch {
	case life.removed != 0 && c.newest() >= life.removed:
		return finding.List{finding.Errorf(bundles.RuleAPI, "", 1,
			"%s of %s is gone from %s on, so the install fails there; %s",
			api.Kind, life.apiVersion, describeRelease(life.removed), c.fixForRemoved(life))}

	case c.newest() < life.added:
		return finding.List{finding.Errorf(bundles.RuleAPI, "", 1,
			"%s of %s came with %s, so no cluster in %s can install it; use an older API, or move the range",
			api.Kind, life.apiVersion, describeRelease(life.added), bundles.OpenShiftKey)}

	// Only a warning, since the clusters that are too old may be long gone.
	case c.oldest() != 0 && c.oldest() < life.added:
		return finding.List{finding.Warnf(bundles.RuleAPI, "", 1,
			"%s of %s came with %s, and the bundle is for older clusters too; set spec.minKubeVersion to 1.%d.0",
			api.Kind, life.apiVersion, describeRelease(life.added), life.added)}

	default:
		return nil
	}
}

// fixForRemoved offers a shorter range only if that would leave a cluster to install on.
func (c clusterRange) fixForRemoved(life lifetime) string {
	fix := "do without it"
	if life.successor != "" {
		fix = "use " + life.successor
	}

	lastServing := life.removed - 1
	if c.isFlat || max(c.oldest(), firstMappedKubernetes) > lastServing {
		return fix
	}
	return fmt.Sprintf("%s, or end %s at %s", fix, bundles.OpenShiftKey, openShiftOf(lastServing))
}

// From v4.3 on, OpenShift 4.N is built on Kubernetes 1.(N+13). v5.0 is another name for v4.23.
const (
	firstMappedKubernetes = 16
	kubernetesOfV4        = 13
	kubernetesOfV5        = kubernetesOfV4 + 23
)

func kubernetesOf(version versions.OpenShift) int {
	switch {
	case version.Major > 4:
		return kubernetesOfV5 + version.Minor
	case version.Major == 4 && version.Minor >= 3:
		return kubernetesOfV4 + version.Minor
	default:
		return firstMappedKubernetes - 1
	}
}

func openShiftOf(kubernetes int) versions.OpenShift {
	return versions.OpenShift{Major: 4, Minor: kubernetes - kubernetesOfV4}
}

func describeRelease(kubernetes int) string {
	return fmt.Sprintf("OpenShift %s (Kubernetes 1.%d)", openShiftOf(kubernetes), kubernetes)
}

// lineOfAPIVersion finds that key in the manifest at a path, without parsing the file
// again. It returns 1 unless the key starts a line.
func lineOfAPIVersion(files []bundles.File, manifestPath string) int {
	for _, file := range files {
		if file.Path != manifestPath || bytes.HasPrefix(file.Data, []byte("apiVersion:")) {
			continue
		}
		if before, _, found := bytes.Cut(file.Data, []byte("\napiVersion:")); found {
			return bytes.Count(before, []byte("\n")) + 2
		}
	}
	return 1
}
