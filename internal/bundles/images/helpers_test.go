package images_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/random"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/validate"
	"github.com/operator-framework/operator-registry/alpha/declcfg"
	"github.com/stretchr/testify/require"

	"scoper/internal/bundles"
	"scoper/internal/bundles/images"
	"scoper/internal/bundles/inspect"
	"scoper/internal/client/oci"
	"scoper/internal/testutil/bundlestest"
	"scoper/internal/testutil/ocitest"
)

type (
	Files  = bundlestest.Files
	Bundle = bundlestest.Bundle
)

// oak returns bundles of the package oak in a/main, one for each line. A line is a
// version and any of these settings:
//
//	2.0.0 replaces=1.0.0 skips=1.1.0,1.2.0 range=>=1.0.0,<2.0.0 in=stable,fast fields=size,hue
//
// range is olm.skipRange with a comma for a space, in names the channels, and
// fields are those of the bundle's CRD.
func oak(lines ...string) Files {
	var all []Bundle
	for _, line := range lines {
		all = append(all, parseBundleLine(line))
	}
	return bundlestest.In("a/main", all...)
}

// parseBundleLine reads one line in the notation of oak.
func parseBundleLine(line string) Bundle {
	words := strings.Fields(line)

	bundle := Bundle{Package: "oak", Version: words[0]}
	for _, word := range words[1:] {
		key, value, _ := strings.Cut(word, "=")
		switch key {
		case "replaces":
			bundle.Replaces = value
		case "skips":
			bundle.Skips = strings.Split(value, ",")
		case "range":
			bundle.SkipRange = strings.ReplaceAll(value, ",", " ")
		case "in":
			bundle.Channels = value
		case "fields":
			bundle.Fields = strings.Split(value, ",")
		}
	}
	return bundle
}

// newJob returns a job that shares nothing with others, as in a run of its own.
func newJob(t *testing.T) *images.Job {
	return &images.Job{
		Library:  new(inspect.Library),
		Registry: &oci.Client{FirstRetry: time.Millisecond},
		Dir:      t.TempDir(),
	}
}

// newApplyJob is newJob for a run with --apply.
func newApplyJob(t *testing.T) *images.Job {
	job := newJob(t)
	job.Apply = true
	return job
}

// indexOf loads the index of the addon a, with no registry and no base image.
func indexOf(t *testing.T, files Files) bundles.Index {
	snap := files.Snapshot(t)
	return bundles.LoadIndex(snap, "a", bundles.Discover(snap, "a"), "", "")
}

// lastImage returns the target's own image, which comes after its parts.
func lastImage(job *images.Job) images.Image {
	return job.Images[len(job.Images)-1]
}

// catalogOf loads the catalog that a job wrote, which must be valid.
func catalogOf(t *testing.T, job *images.Job) *declcfg.DeclarativeConfig {
	config, err := declcfg.LoadFS(t.Context(), os.DirFS(filepath.Join(job.Dir, "catalog")))
	require.NoError(t, err)

	_, err = declcfg.ConvertToModel(*config)
	require.NoError(t, err)
	return config
}

// channelsOf returns the entries of each channel that a job wrote, in the notation of oak.
func channelsOf(t *testing.T, job *images.Job) map[string][]string {
	channels := map[string][]string{}
	for _, channel := range catalogOf(t, job).Channels {
		for _, entry := range channel.Entries {
			channels[channel.Name] = append(channels[channel.Name], formatEntry(entry))
		}
	}
	return channels
}

// formatEntry writes an entry of a channel in the notation of oak.
func formatEntry(entry declcfg.ChannelEntry) string {
	line := entry.Name
	if entry.Replaces != "" {
		line += " replaces=" + entry.Replaces
	}
	if entry.Skips != nil {
		line += " skips=" + strings.Join(entry.Skips, ",")
	}
	if entry.SkipRange != "" {
		line += " range=" + strings.ReplaceAll(entry.SkipRange, " ", ",")
	}
	return strings.ReplaceAll(line, "oak.v", "")
}

// registryWithBase is a registry that holds a base image. That image has Docker's
// media types, as opm's has.
type registryWithBase struct {
	*ocitest.Registry
	base string
}

// startRegistry starts a registry with a base image, and with no requests recorded.
func startRegistry(t *testing.T) registryWithBase {
	image, err := random.Image(64, 2)
	require.NoError(t, err)

	registry := ocitest.Start(t)
	base := registry.Push(t, "opm:1", image)
	registry.Reset()
	return registryWithBase{Registry: registry, base: base.String()}
}

// indexOf loads the index of the addon a, with the registry's base image and with
// its images under /org there.
func (r registryWithBase) indexOf(t *testing.T, files Files) bundles.Index {
	snap := files.Snapshot(t)
	return bundles.LoadIndex(snap, "a", bundles.Discover(snap, "a"), r.Host+"/org", r.base)
}

// pull returns an image, which must exist and be valid.
func pull(t *testing.T, reference string) v1.Image {
	ref, err := name.ParseReference(reference)
	require.NoError(t, err)

	image, err := remote.Image(ref)
	require.NoError(t, err)
	require.NoError(t, validate.Image(image))
	return image
}
