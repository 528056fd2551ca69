package images_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/bundles"
	"scoper/internal/finding"
)

// heavyReleases returns a chain of bundles, each with a ConfigMap of 1 MiB.
func heavyReleases(count int) Files {
	configMap := "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: data}\ndata: {key: " + strings.Repeat("a", 1<<20) + "}\n"

	files := Files{}
	for i := range count {
		version := fmt.Sprintf("1.%d.0", i)

		line := version
		if i > 0 {
			line += fmt.Sprintf(" replaces=1.%d.0", i-1)
		}

		files = files.With(oak(line))
		files["a/main/"+version+"/manifests/data.yaml"] = configMap
	}

	return files
}

func TestALargeCatalogGetsAWarning(t *testing.T) {
	sizeFindings := func(index bundles.Index) finding.List {
		job := newJob(t)
		require.NoError(t, job.Index(t.Context(), index))
		require.Empty(t, job.Findings.Errors())

		return job.Findings.Where(func(f finding.Finding) bool { return f.Check == bundles.RuleCatalogSize })
	}

	// A catalog embeds manifests in base64, so 23 MiB of them take just over 30.
	files := heavyReleases(23)

	assert.Regexp(t, `^a:1: warning: the catalog has 30 MiB`, sizeFindings(indexOf(t, files)).String())
	assert.Empty(t, sizeFindings(indexOf(t, heavyReleases(22))))
	assert.Empty(t, sizeFindings(prunedIndex(t, files)), "the catalog for v4.18 holds no manifests")
}
