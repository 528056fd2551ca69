package images_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/operator-framework/operator-registry/alpha/declcfg"
	"github.com/stretchr/testify/require"

	"scoper/internal/bundles"
	"scoper/internal/bundles/images"
	"scoper/internal/bundles/inspect"
	"scoper/internal/client/oci"
	"scoper/internal/testutil/bundlestest"
)

type (
	Files  = bundlestest.Files
	Bundle = bundlestest.Bundle
)

// oak writes bundles of one package from lines such as "2.0.0 replaces=1.0.0 skips=1.1.0,1.2.0 in=fast".
func oak(lines ...string) Files {
	var all []Bundle
	for _, line := range lines {
		words := strings.Fields(line)
		b := Bundle{Package: "oak", Version: words[0]}
		for _, word := range words[1:] {
			switch key, value, _ := strings.Cut(word, "="); key {
			case "replaces":
				b.Replaces = value
			case "skips":
				b.Skips = strings.Split(value, ",")
			case "range":
				b.SkipRange = strings.ReplaceAll(value, ",", " ")
			case "in":
				b.Channels = value
			case "fields":
				b.Fields = strings.Split(value, ",")
			}
		}
		all = append(all, b)
	}
	return bundlestest.In("a/main", all...)
}

// newJob is a job of a run of its own.
func newJob(t *testing.T) *images.Job {
	return &images.Job{Library: new(inspect.Library), Registry: &oci.Client{FirstRetry: time.Millisecond}, Dir: t.TempDir()}
}

func indexOf(t *testing.T, files Files, registry, base string) bundles.Index {
	snap := files.Snapshot(t)
	return bundles.LoadIndex(snap, "a", bundles.Discover(snap, "a"), registry, base)
}

// catalogOf loads what a job wrote, which must be valid.
func catalogOf(t *testing.T, job *images.Job) *declcfg.DeclarativeConfig {
	config, err := declcfg.LoadFS(t.Context(), os.DirFS(filepath.Join(job.Dir, "catalog")))
	require.NoError(t, err)
	_, err = declcfg.ConvertToModel(*config)
	require.NoError(t, err)
	return config
}

// channelsOf gives each channel in the notation of oak.
func channelsOf(t *testing.T, job *images.Job) map[string][]string {
	channels := map[string][]string{}
	for _, channel := range catalogOf(t, job).Channels {
		for _, entry := range channel.Entries {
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
			channels[channel.Name] = append(channels[channel.Name], strings.ReplaceAll(line, "oak.v", ""))
		}
	}
	return channels
}
