// Package images does the work of the bundle and index targets: it judges
// bundles, builds their images and catalogs, and publishes them.
package images

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"

	"scoper/internal/bundles"
	"scoper/internal/bundles/inspect"
	"scoper/internal/client/oci"
	"scoper/internal/config"
	"scoper/internal/finding"
)

// What a target writes in its output folder.
const (
	catalogDir      = "catalog"
	imageDir        = "image"
	packageImageDir = "package-image"
)

// Job performs one target, and gathers its Outcome.
type Job struct {
	// Library and Registry are shared by the jobs of a run.
	Library  *inspect.Library
	Registry *oci.Client

	// Dir is the target's output folder, and empty.
	Dir            string
	Offline, Apply bool
	Policy         config.BundlePolicy
	FailOnSkip     config.SkipPolicy
	// Gate says which bundles may fail the run. It is nil outside a pipeline.
	Gate         func(bundles.Bundle) bool
	RuleSettings config.RuleSettings

	Outcome
}

// Outcome is what a job found and made, also when it ends in an error.
type Outcome struct {
	// Findings have been judged.
	Findings finding.List
	Skips    []finding.Skip
	Images   []Image
}

// State says how far an image has got.
type State string

// The states of an image.
const (
	// Unpublishable is an index without its base image, which OLM cannot run.
	Unpublishable State = "not-publishable"
	Built         State = "built"
	Pushed        State = "pushed"
	// Present means that the registry had the tag already.
	Present State = "already-published"
)

// Image is one image of a target.
type Image struct {
	// Role is bundle, package or index.
	Role string `json:"role"`
	// Reference has the tag that comes from the content.
	Reference string `json:"reference"`
	// Digest is the registry's once the image is published.
	Digest string `json:"digest"`
	State  State  `json:"state"`
	// Reason says why an image is Unpublishable.
	Reason string `json:"reason,omitempty"`
}

// String says what has become of the image.
func (i Image) String() string {
	switch i.State {
	case Unpublishable:
		return fmt.Sprintf("built %s; not publishable: %s", i.Reference, i.Reason)
	case Present:
		return i.Reference + " is already published"
	}
	return fmt.Sprintf("%s %s", i.State, i.Reference)
}

// pinned refers to the image by its digest.
func (i Image) pinned() string {
	return i.Reference[:strings.LastIndex(i.Reference, ":")] + "@" + i.Digest
}

func (j *Job) report(findings finding.List) {
	j.Findings = append(j.Findings, j.RuleSettings.Apply(findings)...)
}

// reportGated reports findings, as mere warnings unless they may fail the target.
func (j *Job) reportGated(findings finding.List, mayFail bool) {
	judged := slices.Clone(j.RuleSettings.Apply(findings))
	for i := range judged {
		if !mayFail {
			judged[i].Severity = finding.Warning
		}
	}
	j.Findings = append(j.Findings, judged...)
}

// artifact is an image that has been built.
type artifact struct {
	Image
	content v1.Image
}

func build(role, reference string, recipe oci.Recipe) (artifact, error) {
	content, err := recipe.Image()
	if err != nil {
		return artifact{}, err
	}
	digest, err := content.Digest()
	return artifact{Image{Role: role, Reference: reference, Digest: digest.String(), State: Built}, content}, err
}

func (j *Job) save(a artifact, dir string) error {
	return oci.WriteLayout(filepath.Join(j.Dir, dir), a.Reference[strings.LastIndex(a.Reference, ":")+1:], a.content)
}

func (j *Job) publish(ctx context.Context, a *artifact) error {
	tag, err := name.NewTag(a.Reference, name.StrictValidation)
	if err != nil {
		return fmt.Errorf("cannot publish the %s image: %w", a.Role, err)
	}
	digest, uploaded, err := j.Registry.Publish(ctx, tag, a.content)
	if err != nil {
		return err
	}
	if a.Digest, a.State = digest, Present; uploaded {
		a.State = Pushed
	}
	return nil
}
