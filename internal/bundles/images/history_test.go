package images_test

import (
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"scoper/internal/bundles"
	"scoper/internal/bundles/images"
	"scoper/internal/format/versions"
)

// prunedIndex returns an index that is built as `opm index add` does, for one version of OpenShift.
func prunedIndex(t *testing.T, files Files) bundles.Index {
	index := indexOf(t, files)
	index.Prunes = true
	index.OpenShift = versions.OpenShift{Major: 4, Minor: 18}

	return index
}

// releasing returns a job whose change adds the bundles of some versions.
func releasing(t *testing.T, added ...string) *images.Job {
	job := newJob(t)
	job.Enforced = func(bundle bundles.Bundle) bool { return slices.Contains(added, path.Base(bundle.Folder())) }
	job.Changed = job.Enforced

	return job
}

func TestReleasedBundlesBlockNoCatalog(t *testing.T) {
	tests := map[string]struct {
		files    Files
		channels map[string][]string
		warning  string
	}{
		"the highest version is the head": {
			files:    oak("1.0.0", "1.0.5 replaces=1.0.0", "1.1.0 replaces=1.0.0"),
			channels: map[string][]string{"stable": {"1.0.0", "1.1.0 replaces=1.0.0"}},
			warning:  "oak.v1.0.5 is left out of the channel stable",
		},
		"a skipRange is a way up": {
			files:    oak("1.0.0", "1.1.0 range=<1.1.0"),
			channels: map[string][]string{"stable": {"1.1.0 range=<1.1.0"}},
		},
		"a skipRange in another channel is not": {
			files:    oak("1.0.0", "1.1.0", "2.0.0 range=<2.0.0 in=fast"),
			channels: map[string][]string{"stable": {"1.1.0"}, "fast": {"2.0.0 range=<2.0.0"}},
			warning:  "oak.v1.0.0 is left out of the channel stable",
		},
		"a chain brings in the bundles of other channels": {
			files:    oak("1.0.0", "1.1.0 replaces=1.0.0 in=fast"),
			channels: map[string][]string{"stable": {"1.0.0"}, "fast": {"1.0.0", "1.1.0 replaces=1.0.0"}},
		},
		"skipped bundles stay": {
			files:    oak("1.0.0", "1.0.5", "1.1.0 replaces=1.0.0 skips=1.0.5,0.9.0"),
			channels: map[string][]string{"stable": {"1.0.0", "1.0.5", "1.1.0 replaces=1.0.0 skips=1.0.5,0.9.0"}},
		},
		"a skip that would strand older versions goes": {
			files:    oak("1.0.0", "1.1.0 replaces=1.0.0", "1.2.0 replaces=1.1.0 skips=1.1.0"),
			channels: map[string][]string{"stable": {"1.0.0", "1.1.0 replaces=1.0.0", "1.2.0 replaces=1.1.0"}},
		},
		"a refused bundle may still be replaced": {
			files:    oak("1.0.0 range=<v1.0.0", "1.1.0 replaces=1.0.0"),
			channels: map[string][]string{"stable": {"1.1.0 replaces=1.0.0"}},
			warning:  "a/main/1.0.0 is left out of the index: olm.skipRange is",
		},
		"so may one that is gone": {
			files:    oak("1.0.0", "1.2.0 replaces=1.1.0 range=<1.2.0"),
			channels: map[string][]string{"stable": {"1.2.0 replaces=1.1.0 range=<1.2.0"}},
		},
		"an image that has no name": {
			files:    oak("1.0.0", "1.1.0 replaces=1.0.0").Edit(t, "a/main/1.0.0/manifests/csv.yaml", "oak:v1.0.0", "oak@"),
			channels: map[string][]string{"stable": {"1.1.0 replaces=1.0.0"}},
			warning:  `a/main/1.0.0 is left out of the index: "images.example/oak@" is not the name of an image`,
		},
		"a bundle that replaces itself": {
			files:    oak("1.0.0 replaces=1.0.0", "1.1.0 replaces=1.0.0"),
			channels: map[string][]string{"stable": {"1.1.0 replaces=1.0.0"}},
			warning:  "a/main/1.0.0 is left out of the index: channel stable of oak has a cycle",
		},
		"of two with one version, that in its own folder stays": {
			files:    oak("0.9.0", "1.0.0").Edit(t, "a/main/0.9.0/manifests/csv.yaml", "0.9.0", "1.0.0"),
			channels: map[string][]string{"stable": {"1.0.0"}},
			warning:  "a/main/0.9.0 is left out of the index: the name oak.v1.0.0 is also that of",
		},
		"a range that does not parse": {
			files: oak("1.0.0", "1.1.0 replaces=1.0.0").
				Edit(t, "a/main/1.0.0/metadata/annotations.yaml", "annotations:", "annotations:\n  com.redhat.openshift.versions: v4.6,v4.7"),
			channels: map[string][]string{"stable": {"1.1.0 replaces=1.0.0"}},
			warning:  "a/main/1.0.0 is left out of the index: com.redhat.openshift.versions is",
		},
		"a default channel that has no bundle": {
			files:    oak("1.0.0").Edit(t, "a/main/1.0.0/metadata/annotations.yaml", "default.v1: stable", "default.v1: gone"),
			channels: map[string][]string{"stable": {"1.0.0"}},
			warning:  "no bundle of oak is in the default channel gone",
		},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			job := releasing(t)
			job.Whole = true

			require.NoError(t, job.Index(t.Context(), prunedIndex(t, test.files)))

			assert.Equal(t, test.channels, channelsOf(t, job))
			assert.False(t, job.Findings.Failed(), "%s", job.Findings)
			if test.warning == "" {
				assert.Empty(t, job.Findings)
			} else {
				assert.Contains(t, job.Findings.String(), test.warning)
			}
		})
	}
}

func TestANewBundleMustBeValidAndReachable(t *testing.T) {
	tests := map[string]struct {
		files Files
		added string
		want  string
	}{
		"below the head": {
			files: oak("1.0.0", "1.0.5 replaces=1.0.0", "1.1.0 replaces=1.0.0 range=<1.1.0"),
			added: "1.0.5",
			want:  "oak.v1.0.5 would not be in the channel stable",
		},
		"replacing a name that does not exist": {
			files: oak("1.0.0", "1.1.0 replaces=1.0.1"),
			added: "1.1.0",
			want:  "oak.v1.1.0 replaces oak.v1.0.1, which is not in this catalog; name one that is, such as oak.v1.0.0",
		},
		"with the name of a released one": {
			files: oak("1.0.0", "1.1.0").Edit(t, "a/main/1.1.0/manifests/csv.yaml", "1.1.0", "1.0.0"),
			added: "1.1.0",
			want:  "the name oak.v1.0.0 is also that of",
		},
		"in a cycle": {
			files: oak("1.0.0", "1.1.0 replaces=1.1.0"),
			added: "1.1.0",
			want:  "has a cycle",
		},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			job := releasing(t, test.added)

			_ = job.Index(t.Context(), prunedIndex(t, test.files))

			assert.Contains(t, job.Findings.Errors().String(), test.want)
			assert.Empty(t, job.Images)
		})
	}
}

func TestAChangeHearsOnlyOfItsOwnBundles(t *testing.T) {
	history := []string{"0.1.0", "0.2.0", "1.0.0 fields=size,hue", "1.1.0 replaces=1.0.0 fields=size"}

	job := releasing(t, "1.2.0")
	require.NoError(t, job.Index(t.Context(), prunedIndex(t, oak(append(history, "1.2.0 replaces=1.1.0 fields=size")...))))

	require.Len(t, job.Findings, 1, "%s", job.Findings)
	assert.Contains(t, job.Findings[0].Message, "leaves out main/0.1.0 and main/0.2.0, released earlier")

	// A new head that cuts released versions off is news about each.
	job = releasing(t, "1.2.0")
	require.NoError(t, job.Index(t.Context(), prunedIndex(t, oak(append(history, "1.2.0 replaces=1.0.0 fields=size,hue")...))))

	assert.Contains(t, job.Findings.String(), "oak.v1.1.0 is left out of the channel stable")
	assert.NotContains(t, job.Findings.String(), "oak.v0.1.0 is left out")
}

func TestAnIndexThatIsSoundAsDeclaredKeepsItsBytesAndTag(t *testing.T) {
	// opm index add would put 1.0.0 into fast too.
	strict := indexOf(t, oak("1.0.0", "1.1.0 replaces=1.0.0 in=fast"))
	pruning := strict
	pruning.Prunes = true

	before := newJob(t)
	after := newJob(t)
	require.NoError(t, before.Index(t.Context(), strict))
	require.NoError(t, after.Index(t.Context(), pruning))

	assert.Equal(t, before.Images, after.Images)

	pruning.OpenShift = versions.OpenShift{Major: 4, Minor: 16}
	assert.NotEqual(t, strict.Image(), pruning.Image())
}

func TestAnAddonLeavesOutAFaultyReleaseAndKeepsTheStrictGraph(t *testing.T) {
	job := releasing(t, "1.2.0")
	_ = job.Index(t.Context(), indexOf(t, oak("1.0.0", "1.1.0 replaces=1.0.0 range=<v1", "1.2.0 replaces=1.1.0")))

	assert.Contains(t, job.Findings.Errors().String(), "has 2 heads")

	job = releasing(t, "1.2.0")
	require.NoError(t, job.Index(t.Context(),
		indexOf(t, oak("1.0.0", "1.1.0 replaces=1.0.0 range=<v1", "1.2.0 replaces=1.1.0 skips=1.0.0"))))

	assert.False(t, job.Findings.Failed(), "%s", job.Findings)
	assert.Equal(t, []string{"1.0.0", "1.2.0 replaces=1.1.0 skips=1.0.0"}, channelsOf(t, job)["stable"])
}

func TestAnyHistoryGivesACatalogThatOpmServes(t *testing.T) {
	all := []string{"1.0.0", "1.1.0", "1.2.0", "1.3.0", "1.4.0"}

	rapid.Check(t, func(r *rapid.T) {
		// The oldest is sound, so that something is left.
		lines := []string{all[0]}
		for _, version := range all[1:] {
			line := version + " in=" + rapid.SampledFrom([]string{"stable", "fast", "stable,fast"}).Draw(r, "channels")
			if replaces := rapid.SampledFrom(append([]string{""}, all...)).Draw(r, "replaces"); replaces != "" {
				line += " replaces=" + replaces
			}
			if skips := rapid.SliceOfN(rapid.SampledFrom(all), 0, 2).Draw(r, "skips"); len(skips) > 0 {
				line += " skips=" + strings.Join(skips, ",")
			}
			lines = append(lines, line)
		}

		job := releasing(t)

		require.NoError(r, job.Index(t.Context(), prunedIndex(t, oak(lines...))))
		require.False(r, job.Findings.Failed(), "%s", job.Findings)
		require.NotEmpty(r, channelsOf(t, job))
	})
}

func TestAnUpgradeBySkippingIsChecked(t *testing.T) {
	for name, files := range map[string]Files{
		"from a bundle that is left out": oak("1.0.0 fields=size", "1.1.0 fields=size,hue", "1.2.0 range=<1.2.0 fields=size"),
		"beside one by replaces": oak(
			"1.0.0 fields=size", "1.1.0 replaces=1.0.0 fields=size,hue", "1.2.0 replaces=1.0.0 skips=1.1.0 fields=size"),
	} {
		t.Run(name, func(t *testing.T) {
			job := releasing(t, "1.2.0")

			require.NoError(t, job.Index(t.Context(), prunedIndex(t, files)))

			require.Len(t, job.Findings, 1, "%s", job.Findings)
			assert.Contains(t, job.Findings[0].Message, "since oak.v1.1.0, the CRD widgets.example.com drops spec.hue")
		})
	}
}

func TestANewBundleHearsOfEdgesThatGoWrong(t *testing.T) {
	for want, files := range map[string]Files{
		"the catalog leaves out that oak.v1.3.0 skips oak.v1.1.0": oak(
			"1.0.0", "1.1.0 replaces=1.0.0", "1.2.0 replaces=1.1.0", "1.3.0 replaces=1.2.0 skips=1.1.0"),
		"oak.v1.3.0 replaces oak.v2.0.0, whose version is higher": oak("2.0.0 in=fast", "1.3.0 replaces=2.0.0"),
	} {
		job := releasing(t, "1.3.0")

		require.NoError(t, job.Index(t.Context(), prunedIndex(t, files)))

		assert.Contains(t, job.Findings.String(), "warning: "+want)
	}
}

func TestANewBundleMayReplaceOneThatCannotBeRead(t *testing.T) {
	files := oak("1.0.0", "1.1.0", "1.2.0 replaces=1.1.0").With(Files{"a/main/1.1.0/manifests/csv.yaml": "kind: ["})
	job := releasing(t, "1.2.0")

	require.NoError(t, job.Index(t.Context(), prunedIndex(t, files)))

	assert.False(t, job.Findings.Failed(), "%s", job.Findings)
}

func TestWithoutAGateAFailingNewestBundleHoldsTheIndexBack(t *testing.T) {
	files := oak("1.0.0").Edit(t, "a/main/1.0.0/manifests/csv.yaml", "name: oak.v1.0.0", "name: oak.v0.9.0")
	job := newApplyJob(t)
	job.Changed = func(bundles.Bundle) bool { return false }

	err := job.Index(t.Context(), startRegistry(t).indexOf(t, files))

	assert.ErrorContains(t, err, "the index is held back")
}
