//go:build e2e

package hive_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/client/gitlab"
	"scoper/internal/testutil/gitlabtest"
)

// soak is also how long a cluster may take to upgrade, so it has room for a busy machine.
const soak = 8 * time.Second

// gateHealth commits a health gate that rolls back.
func (r *repo) gateHealth() {
	r.settings["health"] = fmt.Sprintf("{soak: %s, autoRollback: true}", soak)
	r.commit()
}

// soaked returns a repository with a health gate, whose release 1.0.0 has passed that on a
// cluster of each wave. The test fails if either has lost a resource by the end.
func soaked(t *testing.T, id string) (r *repo, first, second *cluster) {
	r = newRepo(t, id)
	r.gateHealth()
	r.releaseVersion("1.0.0")
	first = r.addCluster(hiveA)
	second = r.addCluster(hiveB)

	for _, c := range r.clusters {
		r.succeeds(r.deploy(c.shard)...)
		c.guard()
	}
	return r, first, second
}

// bothForms runs a test on an addon that has soaked, before and after its migration.
func bothForms(t *testing.T, id string, test func(t *testing.T, r *repo, first, second *cluster)) {
	t.Run("before a migration", func(t *testing.T) {
		t.Parallel()
		r, first, second := soaked(t, id+"-olm")

		test(t, r, first, second)
	})

	t.Run("after a migration", func(t *testing.T) {
		t.Parallel()
		r, first, second := soaked(t, id+"-operator")
		r.migrate(hiveA, phases...)
		r.migrate(hiveB, phases...)

		test(t, r, first, second)
	})
}

// mergeRequestOfHead gives the repository's jobs a GitLab, in which a merge request has
// brought the last commit. It returns a function that reads the comments on that.
func (r *repo) mergeRequestOfHead() (comments func() []gitlabtest.Note) {
	server := gitlabtest.New(r.t)
	for name, value := range server.Env() {
		r.variables = append(r.variables, name+"="+value)
	}
	r.variables = append(r.variables, gitlab.TokenVariable+"="+gitlabtest.Token, "CI_DEFAULT_BRANCH=main")

	iid := server.SetMergeRequest(gitlabtest.MergeRequest{State: "merged", Commits: []string{r.head()}})
	return func() []gitlabtest.Note { return server.Notes(iid) }
}

// soakResult returns what the health gate of a shard has found of the last release there.
func (r *repo) soakResult(s *shard) string { return text(r.record(s), "status", "soak", "result") }

func deletesMoreThanALease(request *http.Request) bool {
	return request.Method == http.MethodDelete && !about("leases")(request)
}

func TestAnUnhealthyReleaseStopsAtTheFirstWaveAndIsRolledBack(t *testing.T) {
	t.Parallel()
	bothForms(t, "sick", func(t *testing.T, r *repo, first, second *cluster) {
		healthy := first.image()
		healthyDigest := text(r.record(hiveA), "status", "renderDigest")
		untouched := r.mainSet(hiveB)

		cause := "its CSV 1.1.0 has not succeeded"
		if first.addon() != nil {
			cause = "addon-operator reports the Addon as not healthy (UnreadyCSV)"
		}

		broken := r.releaseVersion("1.1.0")
		first.setOLM(olmFaults{brokenImages: []string{broken}})
		comments := r.mergeRequestOfHead()
		revert := fmt.Sprintf("git revert -m 1 %.12s", r.head())
		p := r.intercept()

		// The first wave takes the release, and goes back.
		out := r.stops("Rejected", r.deploy(hiveA)...)

		assert.Contains(t, out, first.String()+": "+cause)
		assert.Contains(t, out, "OLM does not downgrade")
		assert.Contains(t, out, revert)
		assert.Zero(t, p.count(deletesMoreThanALease))
		first.awaitImage(healthy)

		record := r.record(hiveA)
		assert.Equal(t, r.head(), text(record, "status", "commit"))
		assert.Equal(t, healthyDigest, text(record, "status", "renderDigest"))
		assert.Equal(t, "RolledBack", r.soakResult(hiveA))

		// Each wave refuses it from then on.
		r.stops("Rejected", r.deploy(hiveA)...)
		r.stops("Rejected", r.deploy(hiveB)...)
		r.stops("EarlierWave", r.deploy(hiveB, r.confirm())...)

		assert.Equal(t, untouched, r.mainSet(hiveB))
		assert.Equal(t, healthy, second.image())

		require.Len(t, comments(), 1)
		assert.Contains(t, comments()[0].Body, revert)
		assert.Contains(t, comments()[0].Body, "OLM does not downgrade")

		// A person finds that the cluster was at fault, mends it, and confirms the release.
		first.setOLM(olmFaults{})
		first.awaitCSV("1.1.0", true)
		r.succeeds(r.deploy(hiveA, r.confirm())...)
		r.succeeds(r.deploy(hiveB)...)

		second.awaitImage(broken)
	})
}

func TestAHealthyReleaseSoaksBeforeItReachesTheSecondWave(t *testing.T) {
	t.Parallel()
	r, first, second := soaked(t, "soaks")
	sleeper := r.addCluster(hiveA)
	sleeper.hibernate()
	image := r.releaseVersion("1.1.0")

	r.stops("EarlierWave", r.deploy(hiveB)...)
	out := r.succeeds(r.deploy(hiveA)...)

	assert.Contains(t, out, fmt.Sprintf("it has run healthily for %s on 1 of 2 clusters", soak))
	assert.Contains(t, out, "left out of the soak: "+sleeper.String()+" is hibernating")
	assert.Equal(t, "Passed", r.soakResult(hiveA))

	// Prometheus has had the new CSV as succeeded for the whole soak.
	oneSoakAgo := fmt.Sprintf("%s offset %s == 1", first.csvSeries("1.1.0"), soak)
	assert.NoError(t, checkSeries(oneSoakAgo, true))

	r.succeeds(r.deploy(hiveB)...)
	assert.Equal(t, image, second.image())
}

// Both metrics stay 1 here, for the version that the cluster has had all along.
func TestAReleaseDoesNotPassWhileTheOldCSVRuns(t *testing.T) {
	t.Parallel()
	bothForms(t, "stuck", func(t *testing.T, r *repo, first, second *cluster) {
		healthy := first.image()
		first.setOLM(olmFaults{stuck: true})

		// A cluster has as long to upgrade as the deploy has to sync.
		r.timeout = "10s"
		r.releaseVersion("1.1.0")
		out := r.stops("Rejected", r.deploy(hiveA)...)

		assert.Contains(t, out, first.String()+": it still has 1.0.0, not 1.1.0")
		first.awaitCSV("1.0.0", true)

		r.stops("Rejected", r.deploy(hiveB)...)
		assert.Equal(t, healthy, second.image())
	})
}
