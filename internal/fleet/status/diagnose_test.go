package status

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"scoper/internal/client/hive"
	"scoper/internal/config"
	"scoper/internal/fleet/addonform"
	"scoper/internal/fleet/rollout"
)

var (
	headRelease = rollout.Release{Commit: "c1", RenderDigest: "v1", Version: "1.0.0"}
	nextRelease = rollout.Release{Commit: "c2", RenderDigest: "v2", Version: "2.0.0"}
)

// scene is the addon oak on one shard. It starts as git wants it, and healthy.
type scene struct {
	shard  Shard
	record *rollout.Record
	status *rollout.Status
	set    hive.SyncSet
	view   rollout.View
}

func newScene(phase rollout.Phase) *scene {
	set := namedSet("addon-oak")
	if phase.Reached(rollout.Adopted) {
		set = namedSet("addon-oak.operator")
	}

	s := &scene{record: oakRecord(phase, set), set: set, view: viewOf(set)}
	s.record.Name = "oak.stage"
	s.status = &s.record.Status
	s.status.AddAppliedSet(set.GetName())

	s.shard = Shard{
		Site:   rollout.Site{Environment: "stage", Namespace: "scoper", Shard: config.Shard{Name: "a", Context: "admin@a"}},
		Addons: []Addon{{ID: "oak", Folder: "oak-dir", Digest: "v1", Version: "1.0.0"}},
	}
	s.view.Clusters = []hive.Cluster{clusterWith("ns/one", set, hive.Entry{Succeeded: true})}
	s.report(rollout.Healthy, "")
	return s
}

func (s *scene) report(health rollout.Health, message string) {
	s.view.Operator = &rollout.Component{Name: rollout.OperatorComponent, Health: health, Message: message}
}

func (s *scene) failOn(cluster string) {
	s.view.Clusters = append(s.view.Clusters, clusterWith(cluster, s.set, hive.Entry{Failure: "denied"}))
}

// mergeNext gives git a release that the shard lacks.
func (s *scene) mergeNext() {
	s.shard.Addons[0].Digest = nextRelease.RenderDigest
}

func (s *scene) rollBackNext() {
	s.status.Soak = &rollout.Soak{Release: nextRelease, Result: rollout.SoakRolledBack}
	s.status.Reject(rollout.Rejection{Release: nextRelease})
}

func (s *scene) stop(action string, reason rollout.Reason) {
	s.status.History = append(s.status.History, rollout.Event{Action: action, Result: string(reason)})
	s.setCondition("Blocked", string(reason))
}

func (s *scene) setCondition(name, reason string) {
	condition := metav1.Condition{Type: name, Status: metav1.ConditionTrue, Reason: reason, Message: "why"}
	s.status.Conditions = append(s.status.Conditions, condition)
}

func (s *scene) rows() []Row {
	s.status.Observe(s.view)
	return s.shard.Rows([]*rollout.Record{s.record}, s.view)
}

// summarize gives each diagnosis as its label and its command.
func summarize(diagnoses []Diagnosis) []string {
	var lines []string
	for _, diagnosis := range diagnoses {
		line := diagnosis.Label
		if diagnosis.Command != "" {
			line += ": " + diagnosis.Command
		}
		lines = append(lines, line)
	}
	return lines
}

func TestDiagnoses(t *testing.T) {
	const (
		deploy  = "scoper run deploy/oak-dir/stage/a"
		migrate = "scoper run migrate/oak-dir/stage/a/"
		confirm = " --apply --confirm oak-dir"
	)

	tests := []struct {
		name   string
		phase  rollout.Phase
		change func(*scene)
		want   []string
	}{
		{"a legacy addon is no problem", rollout.Legacy, func(*scene) {}, nil},
		{"nor is a sleeping cluster", rollout.Verified, func(s *scene) {
			s.view.Clusters = append(s.view.Clusters, hive.Cluster{Installed: true, NotSyncedReason: "hibernating"})
		}, nil},
		{"every cluster sleeps", rollout.Verified, func(s *scene) {
			s.view.Clusters[0].NotSyncedReason = "hibernating"
			s.report(rollout.Unknown, "")
		}, []string{"All asleep"}},
		{"a cluster lags", rollout.Legacy, func(s *scene) {
			s.view.Clusters[0].Entries = nil
		}, []string{"Not synced"}},
		{"the metrics only repeat a failed sync", rollout.Verified, func(s *scene) {
			s.failOn("ns/two")
			s.report(rollout.Degraded, "ns/two: it lacks the Addon")
		}, []string{"Sync failed"}},
		{"the metrics name another cluster", rollout.Verified, func(s *scene) {
			s.failOn("ns/two")
			s.report(rollout.Degraded, "ns/two: it lacks the Addon; ns/one: not healthy")
		}, []string{"Sync failed", "Degraded"}},
		{"the metrics are down", rollout.Verified, func(s *scene) {
			s.report(rollout.Unknown, "connection refused")
		}, []string{"Health unknown: scoper doctor"}},
		{"the set is missing", rollout.Legacy, func(s *scene) {
			s.view.Sets = nil
		}, []string{"Set broken: " + deploy + " --apply"}},
		{"the legacy set is back", rollout.Verified, func(s *scene) {
			s.view.Sets["addon-oak"] = namedSet("addon-oak")
		}, []string{"Edited: " + deploy}},
		{"between owners the set is meant to be gone", rollout.Released, func(s *scene) {
			s.view.Sets = nil
		}, []string{"Between owners: " + migrate + "3-adopt --apply"}},
		{"a rollback has left Addons", rollout.PartlyRolledBack, func(*scene) {},
			[]string{"Rollback unfinished: " + migrate + "rollback --apply"}},
		{"git is ahead", rollout.Legacy, (*scene).mergeNext, []string{"Differs from git: " + deploy + " --apply"}},
		{"git is ahead of a paused shard", rollout.Legacy, func(s *scene) {
			s.mergeNext()
			s.shard.Shard.Paused = true
		}, []string{"Shard paused"}},
		{"the reconciler has the release", rollout.Legacy, func(s *scene) {
			s.mergeNext()
			s.status.Handover = &nextRelease
		}, []string{"Handed over"}},
		{"the reconciler has an older release", rollout.Legacy, func(s *scene) {
			s.mergeNext()
			s.status.Handover = &headRelease
		}, []string{"Differs from git: " + deploy + " --apply", "Handed over"}},
		{"a destructive deploy is first run dry", rollout.Legacy, func(s *scene) {
			s.mergeNext()
			s.stop("deploy", rollout.NeedsConfirmation)
		}, []string{"Job stopped: " + deploy}},
		{"head's release was rolled back", rollout.Legacy, func(s *scene) {
			s.mergeNext()
			s.rollBackNext()
			s.stop("deploy", rollout.UnhealthyRelease)
		}, []string{"Rolled back: " + deploy + confirm}},
		{"and then reverted", rollout.Legacy, (*scene).rollBackNext, nil},
		{"an unhealthy release stays", rollout.Legacy, func(s *scene) {
			s.status.Soak = &rollout.Soak{Release: headRelease, Result: rollout.SoakUnhealthy}
		}, []string{"Bad release"}},
		{"work waits", rollout.Upserted, func(s *scene) {
			s.setCondition("Waiting", "GateClosed")
		}, []string{"Waiting"}},
		{"the operator ignores a change", rollout.Verified, func(s *scene) {
			s.status.Migration.Ignored = []addonform.Ignored{{Object: "CatalogSource oak/extra"}}
		}, []string{"Not carried out: " + deploy + confirm}},
		{"and --confirm would cover a newer release too", rollout.Verified, func(s *scene) {
			s.status.Migration.Ignored = []addonform.Ignored{{Object: "CatalogSource oak/extra"}}
			s.mergeNext()
		}, []string{"Not carried out", "Differs from git: " + deploy + " --apply"}},
		{"the preflight only repeats why no Addon will do", rollout.Legacy, func(s *scene) {
			s.shard.Addons[0].Unsupported = []string{"startingCSV"}
			s.stop("0-preflight", rollout.Unsupported)
		}, []string{"Cannot migrate"}},
		{"UIDs have changed", rollout.Adopted, func(s *scene) {
			s.stop("4-verify", rollout.Replaced)
		}, []string{"Job stopped: " + migrate + "4-verify" + confirm}},
		{"the CRD is old", rollout.Legacy, func(s *scene) {
			s.stop("deploy", rollout.OldCRD)
		}, []string{"Job stopped: kubectl --context admin@a apply -f deploy/crd.yaml"}},
		{"a job failed", rollout.Checked, func(s *scene) {
			s.stop("1-upsert", "Failed")
		}, []string{"Job stopped: " + migrate + "1-upsert --apply"}},
		{"an unknown action is not run again", rollout.Checked, func(s *scene) {
			s.stop("; reboot", "Failed")
		}, []string{"Job stopped"}},
		{"the record is paused", rollout.Legacy, func(s *scene) {
			s.record.Spec.Paused = true
		}, []string{`Paused: kubectl --context admin@a -n scoper patch addonrollout oak.stage --type merge -p '{"spec":{"paused":false}}'`}},
		{"the record is from a newer scoper", rollout.Legacy, func(s *scene) {
			s.status.SchemaVersion = 99
		}, []string{"Unreadable"}},
		{"head does not render", rollout.Legacy, func(s *scene) {
			s.shard.Addons[0].Digest = ""
		}, []string{"No render: scoper run render/oak-dir/stage"}},
		{"git has lost the addon", rollout.Legacy, func(s *scene) {
			s.shard.Addons = nil
		}, []string{"Not in git: scoper remove oak --environment stage --shard a --apply"}},
	}

	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			s := newScene(test.phase)
			test.change(s)

			assert.Equal(t, test.want, summarize(Report{Rows: s.rows()}.Diagnoses()))
		})
	}
}

func TestALaterWaveIsNotToldToGoAhead(t *testing.T) {
	first := newScene(rollout.Legacy)
	second := newScene(rollout.Legacy)
	second.shard.Shard = config.Shard{Name: "b", Wave: 2}
	first.mergeNext()
	second.mergeNext()

	ofSecond := func() []string {
		return summarize(diagnose(second.rows()[0], first.rows()))
	}

	first.status.RenderDigest = nextRelease.RenderDigest
	first.status.Soak = &rollout.Soak{Release: nextRelease, Result: rollout.SoakRunning}
	assert.Equal(t, []string{"Later wave"}, ofSecond())

	first.status.Soak.Result = rollout.SoakPassed
	assert.Equal(t, []string{"Differs from git: scoper run deploy/oak-dir/stage/b --apply"}, ofSecond())

	first.rollBackNext()
	second.stop("deploy", rollout.EarlierWave)
	assert.Equal(t, []string{"Held back"}, ofSecond())
}

func TestEveryReasonHasARemedy(t *testing.T) {
	const dir = "../rollout"
	files, err := os.ReadDir(dir)
	require.NoError(t, err)

	var reasons []rollout.Reason
	for _, file := range files {
		if filepath.Ext(file.Name()) == ".go" {
			reasons = append(reasons, reasonsIn(t, filepath.Join(dir, file.Name()))...)
		}
	}

	require.Contains(t, reasons, rollout.GateClosed)
	for _, reason := range reasons {
		assert.NotEmpty(t, remedies[reason].next, "add %s to remedies", reason)
	}
}

// reasonsIn returns the constants of the type Reason that a Go file declares.
func reasonsIn(t *testing.T, path string) []rollout.Reason {
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
	require.NoError(t, err)

	var reasons []rollout.Reason
	for node := range ast.Preorder(file) {
		spec, isValue := node.(*ast.ValueSpec)
		if !isValue || len(spec.Values) == 0 {
			continue
		}

		typeName, isNamed := spec.Type.(*ast.Ident)
		literal, isLiteral := spec.Values[0].(*ast.BasicLit)
		if isNamed && isLiteral && typeName.Name == "Reason" {
			text, err := strconv.Unquote(literal.Value)
			require.NoError(t, err)
			reasons = append(reasons, rollout.Reason(text))
		}
	}
	return reasons
}

func TestShortfalls(t *testing.T) {
	tests := []struct {
		name   string
		phase  rollout.Phase
		change func(*scene)
		want   []string
	}{
		{"switched and healthy", rollout.Verified, func(*scene) {}, nil},
		{"a pending release does not count", rollout.Finalized, (*scene).mergeNext, nil},
		{"no migration covers it", rollout.Legacy, func(*scene) {}, []string{"not switched"}},
		{"not yet verified", rollout.Adopted, func(*scene) {}, []string{"not switched"}},
		{"unknown health", rollout.Verified, func(s *scene) {
			s.report(rollout.Unknown, "")
		}, []string{"not known to be healthy"}},
		{"the old CSV still runs", rollout.Verified, func(s *scene) {
			s.status.Soak = &rollout.Soak{Result: rollout.SoakUnhealthy}
		}, []string{"running an unhealthy release"}},
		{"the legacy set is back", rollout.Verified, func(s *scene) {
			s.view.Sets["addon-oak"] = namedSet("addon-oak")
		}, []string{"edited on the shard"}},
		{"another addon is not deployed", rollout.Verified, func(s *scene) {
			s.shard.Addons = append(s.shard.Addons, Addon{ID: "elm", Folder: "elm", Digest: "v1"})
		}, []string{"not switched", "not known to be healthy"}},
	}

	for _, test := range tests {
		s := newScene(test.phase)
		test.change(s)

		var got []string
		for _, shortfall := range (Report{Rows: s.rows()}).Shortfalls() {
			got = append(got, shortfall.What)
		}
		assert.Equal(t, test.want, got, test.name)
	}
}
