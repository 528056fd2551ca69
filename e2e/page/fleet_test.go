//go:build e2e

package page

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"scoper/internal/fleet/rollout"
	"scoper/internal/testutil/repotest"
	"scoper/internal/testutil/servertest"
)

const environment = "production"

var addonNames = strings.Fields(`
	alder-gateway amber-backup aspen-logging basalt-storage beacon-alerts birch-registry
	cedar-mesh cinder-gpu cobalt-sso comet-streams delta-cache dune-serverless ember-metrics
	fern-pipelines flint-scanner garnet-vault glacier-archive harbor-ingress hazel-dns
	indigo-tracing iris-notebooks jasper-queue juniper-policy kelp-autoscaler larch-database
	lumen-dashboards maple-certs meadow-sandbox nimbus-cost oak-compliance onyx-firewall
	pine-builds quartz-scheduler reed-connectors sage-insights slate-virtualization
	tundra-recovery umber-search willow-api-management yarrow-edge`)

// unsupportedAddon has a startingCSV, which an Addon cannot keep.
const unsupportedAddon = "flint-scanner"

// gatedAddons have entries of their own in migrations. A sleeping cluster holds them up.
var gatedAddons = []string{"dune-serverless", "iris-notebooks"}

// fleet is a repository of 40 addons, and the eight shards of its environment.
type fleet struct {
	t          *testing.T
	dir        string
	kubeconfig string
	shards     []*mockShard
	// head has the release of each addon in git.
	head map[string]rollout.Release
}

// newFleet returns a fleet in which every shard has head's releases, on legacy sets.
func newFleet(t *testing.T, clustersPerShard int) *fleet {
	f := &fleet{t: t, shards: []*mockShard{
		{name: "canary", wave: 1},
		{name: "hive-eu1", wave: 2},
		{name: "hive-us1", wave: 2},
		{name: "hive-ap1", wave: 3},
		{name: "hive-eu2", wave: 3},
		{name: "hive-us2", wave: 3},
		{name: "hive-us3", wave: 3},
		{name: "hive-us4", wave: 3},
	}}
	f.startShards()
	f.commitRepository()
	f.readHead()

	for _, s := range f.shards {
		for n := range clustersPerShard {
			s.clusters = append(s.clusters, &cluster{name: clusterName(n)})
		}
		for _, addon := range addonNames {
			s.installs = append(s.installs, newInstall(addon, f.head[addon]))
		}
	}
	return f
}

func clusterName(n int) string {
	customers := []string{"tailspin", "bluefin", "kestrel", "marlowe", "oxbow", "pinwheel", "redwood"}
	return fmt.Sprintf("%s-%02d", customers[n%len(customers)], 1+n/len(customers))
}

func (f *fleet) startShards() {
	var contexts, servers []object
	for _, s := range f.shards {
		contexts = append(contexts, object{"name": s.name, "context": object{"cluster": s.name}})
		servers = append(servers, object{"name": s.name, "cluster": object{"server": servertest.Start(f.t, s.ServeHTTP)}})
	}

	f.kubeconfig = filepath.Join(f.t.TempDir(), "kubeconfig")
	require.NoError(f.t, os.WriteFile(f.kubeconfig, f.marshal(object{"contexts": contexts, "clusters": servers}), 0o600))
}

func (f *fleet) marshal(value any) []byte {
	data, err := json.Marshal(value)
	require.NoError(f.t, err)
	return data
}

// commitRepository commits a renamed copy of the demo's addon atlas for each name.
func (f *fleet) commitRepository() {
	var shards []object
	for _, s := range f.shards {
		shards = append(shards, object{"name": s.name, "wave": s.wave})
	}
	metrics := object{"url": servertest.Start(f.t, f.serveMetrics)}

	var migrations []object
	for _, addon := range append([]string{"*"}, gatedAddons...) {
		migrations = append(migrations, object{"addon": addon, "environment": environment})
	}

	files := repotest.Files{".scoper.yaml": string(f.marshal(object{
		"environments": object{environment: object{"shards": shards, "metrics": metrics}},
		"migrations":   migrations,
	}))}

	demo := repotest.Demo(f.t)
	for n, name := range addonNames {
		version := fmt.Sprintf("%d.%d.%d", 1+n%3, 1+n*7%13, n*5%4)
		rename := strings.NewReplacer("atlas", name, "1.10.0", version)

		metadata := rename.Replace(demo["addons/atlas/metadata/production/addon.yaml"])
		if name == unsupportedAddon {
			metadata += "startingCSV: " + name + ".v1.0.0\n"
		}

		files[fmt.Sprintf("addons/%s/metadata/%s/addon.yaml", name, environment)] = metadata
		files[fmt.Sprintf("addons/%s/addonimagesets/%s/%[1]s.v%[3]s.yaml", name, environment, version)] =
			rename.Replace(demo["addons/atlas/addonimagesets/stage/atlas.v1.10.0.yaml"])
	}

	repo := repotest.New(f.t)
	repo.Commit(files)
	repo.Checkout()
	f.dir = repo.Dir
}

// readHead asks scoper for the digests of head's renders, while the shards are still empty.
func (f *fleet) readHead() {
	var report struct {
		Addons []struct{ Addon, HeadVersion, HeadDigest string }
	}
	require.NoError(f.t, json.Unmarshal([]byte(f.status("-o", "json")), &report))

	f.head = map[string]rollout.Release{}
	for _, row := range report.Addons {
		require.NotEmpty(f.t, row.HeadDigest, "%s does not render", row.Addon)

		release := inventRelease(row.Addon, row.HeadVersion)
		release.RenderDigest = row.HeadDigest
		f.head[row.Addon] = release
	}
}

func inventRelease(addon, version string) rollout.Release {
	sum := sha256.Sum256([]byte(addon + version))

	return rollout.Release{
		Commit:       fmt.Sprintf("%x", sum[:20]),
		RenderDigest: fmt.Sprintf("%x", sum),
		Version:      version,
		Pipeline:     fmt.Sprintf("https://gitlab.example/addons/-/pipelines/%d", 4000+int(sum[0])),
	}
}

// earlier returns the release before head's.
func (f *fleet) earlier(addon string) rollout.Release {
	var major, minor int
	_, err := fmt.Sscanf(f.head[addon].Version, "%d.%d", &major, &minor)
	require.NoError(f.t, err)

	return inventRelease(addon, fmt.Sprintf("%d.%d.4", major, minor-1))
}

// scoper runs the built binary. Of the tests' own environment it gets only PATH.
func (f *fleet) scoper(args ...string) (stdout, stderr string, code int) {
	require.NotEmpty(f.t, os.Getenv("SCOPER_BIN"), "set SCOPER_BIN, or run make test-e2e")

	var out, errOut strings.Builder
	command := exec.Command(os.Getenv("SCOPER_BIN"), args...)
	command.Dir = f.dir
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + filepath.Dir(f.kubeconfig), "KUBECONFIG=" + f.kubeconfig}
	command.Stdout = &out
	command.Stderr = &errOut

	err := command.Run()
	require.NotNil(f.t, command.ProcessState, "%v", err)

	return out.String(), errOut.String(), command.ProcessState.ExitCode()
}

// status returns the output of a `scoper status` that must succeed.
func (f *fleet) status(args ...string) string {
	stdout, stderr, code := f.scoper(append([]string{"status"}, args...)...)
	require.Zero(f.t, code, stderr)

	return stdout
}

func (f *fleet) shard(name string) *mockShard {
	return f.shards[slices.IndexFunc(f.shards, func(s *mockShard) bool { return s.name == name })]
}

func newInstall(addon string, release rollout.Release) *install {
	i := &install{
		record: rollout.Record{
			ObjectMeta: metav1.ObjectMeta{Namespace: "scoper", Name: addon + "." + environment},
			Spec:       rollout.Spec{Addon: addon, Environment: environment},
			Status:     rollout.Status{SchemaVersion: 1, Phase: rollout.Legacy},
		},
		failures:  map[*cluster]string{},
		behind:    map[*cluster]bool{},
		unhealthy: map[*cluster]bool{},
	}

	i.deploy(release)
	return i
}

// deploy gives the install a release that has passed its soak.
func (i *install) deploy(release rollout.Release) {
	status := &i.record.Status
	status.Commit = release.Commit
	status.Pipeline = release.Pipeline
	status.RenderDigest = release.RenderDigest
	status.Version = release.Version

	i.soak(release, rollout.SoakPassed, "")
	i.note("deploy", rollout.Succeeded)
}

// keep makes a release the only one that the install has ever had.
func (i *install) keep(release rollout.Release) {
	i.record.Status.History = nil
	i.deploy(release)
}

func (i *install) soak(release rollout.Release, result rollout.SoakResult, message string) {
	started := metav1.NewMicroTime(time.Now().Add(-time.Hour))
	i.record.Status.Soak = &rollout.Soak{Release: release, Started: started, Result: result, Message: message}
}

// note adds a job to the history, an hour after the one before.
func (i *install) note(action, result string) {
	status := &i.record.Status
	hoursAgo := time.Duration(30-len(status.History)) * time.Hour

	status.History = append(status.History, rollout.Event{
		Time:     metav1.NewTime(time.Now().Add(-hoursAgo)),
		Action:   action,
		Result:   result,
		Phase:    status.Phase,
		Commit:   status.Commit,
		Pipeline: status.Pipeline,
	})
}

// migrateTo takes the steps of a migration up to a phase.
func (i *install) migrateTo(phase rollout.Phase) {
	actions := []string{"0-preflight", "1-upsert", "2-release", "3-adopt", "4-verify", "finalize"}
	reached := []rollout.Phase{
		rollout.Checked, rollout.Upserted, rollout.Released, rollout.Adopted, rollout.Verified, rollout.Finalized,
	}

	for n, action := range actions {
		if phase.Reached(reached[n]) && !i.record.Status.Phase.Reached(reached[n]) {
			i.record.Status.Phase = reached[n]
			i.note(action, rollout.Succeeded)
		}
	}
	i.record.Status.Phase = phase
}

// stop records a job's refusal.
func (i *install) stop(action string, reason rollout.Reason, message string) {
	i.note(action, string(reason))
	i.setCondition("Blocked", string(reason), fmt.Sprintf("%s: %s: %s", action, reason, message))
}

func (i *install) setCondition(name, reason, message string) {
	i.record.Status.Conditions = append(i.record.Status.Conditions,
		metav1.Condition{Type: name, Status: metav1.ConditionTrue, Reason: reason, Message: message})
}
