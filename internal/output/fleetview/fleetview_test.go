package fleetview

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/client/hive"
	"scoper/internal/config"
	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/status"
)

// healthyFleet returns addons that are as git wants them, on legacy sets.
func healthyFleet(addons, shards int) status.Report {
	var report status.Report
	for a := range addons {
		for s := range shards {
			name := fmt.Sprintf("app%02d", a)
			report.Rows = append(report.Rows, status.Row{
				Addon:       name,
				Folder:      name,
				Environment: "stage",
				Shard:       fmt.Sprint("hive-", s),
				Wave:        1,
				Version:     "1.10.0",
				HeadDigest:  "v1",
				Phase:       rollout.Legacy,
				Commit:      "0123456789",
				Observation: rollout.Observation{Health: rollout.Healthy, Clusters: rollout.Counts{Total: 2, Synced: 2}},
				Drift:       status.InSync,
			})
		}
	}
	return report
}

func switchOver(row *status.Row) {
	row.Phase = rollout.Verified
	row.Migrates = true
	row.Switched = true
}

func closeGate(row *status.Row) {
	row.Phase = rollout.Upserted
	row.Migrates = true
	row.BlockedBy = rollout.GateClosed
	row.Blocked = "ns/one has not seen addon-" + row.Addon
	row.History = []rollout.Event{{Action: "2-release"}}
}

// smallFleet has a problem that two addons share, and a release that soaks.
func smallFleet() status.Report {
	report := healthyFleet(3, 2)
	for i := 1; i < len(report.Rows); i += 2 {
		report.Rows[i].Wave = 2
	}

	switchOver(&report.Rows[0])
	switchOver(&report.Rows[1])
	closeGate(&report.Rows[2])
	closeGate(&report.Rows[4])
	report.Rows[0].Version = "2.0.0"
	report.Rows[0].Soak = &rollout.Soak{Release: rollout.Release{Version: "2.0.0", Commit: "abc"}, Result: rollout.SoakRunning}
	return report
}

func TestText(t *testing.T) {
	assert.Equal(t, `3 addons on 2 shards: 6 cells, each one addon on one shard.
Switched to addon-operator: 2 of 6 cells; 1 of 3 addons on every shard; no migration covers 2 cells
Phase: 2 Legacy, 2 Upserted, 2 Verified
Health: 6 Healthy
Soak: 1 Soaking

stage    hive-0     hive-1
         wave 1     wave 2
  app00  2.0.0  S~  1.10.0 S
  app01  1.10.0 M*  1.10.0 L
  app02  1.10.0 M*  1.10.0 L

L legacy  M migrating  S switched  R rollback    ! failing  * needs attention  ? unknown  ~ under way

PROBLEMS

* The last job stopped with GateClosed: not every cluster has seen the set in Upsert (2 cells)
  - app01, app02 on hive-0: ns/one has not seen addon-<addon>
  Next: Wake, unpause or repair the named clusters, then run the job again.
    scoper run migrate/app01/stage/hive-0/2-release --apply
    scoper run migrate/app02/stage/hive-0/2-release --apply

UNDER WAY

~ A release is soaking (1 cell)
  - app00 on hive-0: release 2.0.0 of commit abc
`, Text(smallFleet(), 120))
}

func TestOCMStandsBesideTheShards(t *testing.T) {
	report := healthyFleet(2, 2)
	for i := range 2 {
		report.Rows[i].DeliveredByOCM = true
		report.Rows[i].Health = rollout.Unknown
	}

	inOCM := status.Publication{Environment: "stage", Service: config.ClustersService, Version: "1.9.0", Drift: status.InSync}
	report.OCM = []status.Publication{inOCM, inOCM}
	report.OCM[0].Addon = "app00"
	report.OCM[0].DeliveredByOCM = true
	report.OCM[1].Addon = "app01"
	report.OCM[1].Version = ""
	report.OCM[1].Drift = status.Unknown
	report.OCM[1].Problem = "it does not answer"

	assert.Equal(t, `1 addon on 2 shards: 2 cells, each one addon on one shard.
Switched to addon-operator: 0 of 2 cells; 0 of 1 addon on every shard; no migration covers 2 cells
Phase: 2 Legacy
Health: 2 Healthy
OCM: 1 of 2 addons published as in git; it delivers 1 to clusters, whose health scoper does not see

stage    hive-0     hive-1     OCM (clusters)
  app00  via OCM    via OCM    1.9.0
  app01  1.10.0  L  1.10.0  L  -      ?

L legacy  M migrating  S switched  R rollback    ! failing  * needs attention  ? unknown  ~ under way

PROBLEMS

? OCM could not be compared with git (1 cell)
  - app01 on OCM (clusters): it does not answer
  Next: Check the address, the credentials and the addon's files.
`, Text(report, 120))

	assert.NotContains(t, Shortfalls(report, 120), "app00")
}

func TestMarkdown(t *testing.T) {
	text := strings.ReplaceAll(Markdown(smallFleet()), "`", "'")

	assert.Contains(t, text, "\n- Phase: 2 Legacy, 2 Upserted, 2 Verified\n")
	assert.Contains(t, text, `
| Addon | 'hive-0' wave 1 | 'hive-1' wave 2 |
|---|---|---|
| 'app00' | '2.0.0' Verified _Soaking_ | '1.10.0' Verified |
| 'app01' | '1.10.0' Upserted **Job stopped** | '1.10.0' Legacy |
`)
	assert.Contains(t, text, "\n- 'app01', 'app02' on 'hive-0': 'ns/one' has not seen 'addon-<addon>'\n")
	assert.Contains(t, text, "\n'''sh\nscoper run migrate/app01/stage/hive-0/2-release --apply\n")
}

func TestWide(t *testing.T) {
	report := smallFleet()
	report.Rows = report.Rows[1:4]

	assert.Equal(t, `ENVIRONMENT  ADDON  SHARD   PHASE     HEALTH   COMMIT    CLUSTERS    DRIFT
stage        app00  hive-1  Verified  Healthy  01234567  2/2 synced  none
stage        app01  hive-0  Upserted  Healthy  01234567  2/2 synced  none
stage        app01  hive-1  Legacy    Healthy  01234567  2/2 synced  none

app01/stage/hive-0: the last job stopped: ns/one has not seen addon-app01

Switched to addon-operator: 1 of 3.
`, Wide(report, 120))
}

func TestTheSummaryCountsAddonsThatNoMigrationCovers(t *testing.T) {
	report := healthyFleet(40, 2)
	for i := range 16 {
		switchOver(&report.Rows[i])
	}

	assert.Contains(t, Text(report, 120), "16 of 80 cells; 8 of 40 addons on every shard; no migration covers 64 cells\n")
	assert.Regexp(t, `^  64 cells not switched: app08, app09, (?s:.*)app39\s+on\s+every\s+shard\n$`, Shortfalls(report, 120))
}

func TestACauseOfTheWholeFleetIsSaidOnce(t *testing.T) {
	report := healthyFleet(40, 8)
	for i := range report.Rows {
		closeGate(&report.Rows[i])
	}

	_, problems, _ := strings.Cut(Text(report, 120), "PROBLEMS\n\n")

	assert.Contains(t, problems, "  - every addon on every shard: ns/one has not seen addon-<addon>\n")
	assert.Contains(t, problems, "and 317 more like these")
	assert.Equal(t, 7, strings.Count(problems, "\n"))
}

func TestEveryAddonThatCannotMigrateIsListed(t *testing.T) {
	report := healthyFleet(20, 1)
	for i := range report.Rows {
		report.Rows[i].Unsupported = []string{fmt.Sprint("reason ", i)}
		report.Rows[i].Blocked = fmt.Sprint("error ", i)
	}

	text := Text(report, 120)

	assert.Equal(t, 20, strings.Count(text, ": reason "))
	assert.Equal(t, maxEntries, strings.Count(text, ": error "))
	assert.Regexp(t, `app19 on hive-0:\s+12\s+other\s+details`, text)
}

func TestShardsThatDoNotFitGetAnotherTable(t *testing.T) {
	for shards, tables := range map[int]int{8: 1, 20: 2} {
		text := Text(healthyFleet(40, shards), 120)

		assert.Equal(t, tables, strings.Count(text, "\nstage "), shards)
		assert.Equal(t, 40*shards, strings.Count(text, "1.10.0 L"), shards)
		assert.NotRegexp(t, ".{121}", text)
	}
}

func TestEachEnvironmentHasItsOwnGrid(t *testing.T) {
	report := healthyFleet(2, 2)
	report.Rows[0].Environment = "production"
	report.Rows[0].Blocked = "it broke"

	text := Text(report, 120)

	assert.Contains(t, text, "\nproduction  hive-0\n  app00     1.10.0 L*\n\n")
	assert.Contains(t, text, "\nstage    hive-0    hive-1\n  app00            1.10.0 L\n")
	assert.Contains(t, text, "  - app00 on hive-0 in production: it broke\n")
}

func TestAReportWithoutRows(t *testing.T) {
	report := status.Report{Problems: []status.Problem{{Environment: "stage", Shard: "a", Message: "it is down"}}}

	for _, text := range []string{Text(report, 120), Markdown(report), html(t, report)} {
		assert.Contains(t, text, "it is down")
	}
}

func html(t testing.TB, report status.Report) string {
	page, err := HTML(report)
	require.NoError(t, err)
	return string(page)
}

func TestTextFromAShardStaysText(t *testing.T) {
	const hostile = "x\"'|<img>\x1b[2J\u202e\n/close @all"
	release := rollout.Release{Commit: "\x1b<img>", Version: hostile, Pipeline: "javascript:run()", RenderDigest: "v1"}

	report := healthyFleet(1, 1)
	report.Head = release.Commit
	report.Problems = []status.Problem{{Environment: hostile, Shard: hostile, Message: hostile}}

	row := &report.Rows[0]
	for _, field := range []*string{
		&row.Addon, &row.Folder, &row.Environment, &row.Shard, &row.Version, &row.Blocked, &row.Waiting,
	} {
		*field = hostile
	}
	row.HeadVersion = hostile + "2"
	row.Commit = release.Commit
	row.PendingCommit = release.Commit
	row.Pipeline = release.Pipeline
	row.BlockedBy = hostile
	row.Unsupported = []string{hostile}
	row.LeftBehind = []string{hostile}
	row.Handover = &release
	row.Soak = &rollout.Soak{Release: release, Result: hostile, Message: hostile}
	row.Rejected = []rollout.Rejection{{Release: release, Message: hostile}}
	row.Components = []rollout.Component{{Name: hostile, Health: rollout.Degraded, Message: hostile}}
	row.Lagging = []status.Lag{{Set: hostile, State: status.Failed, Cause: hostile, Clusters: []string{hostile}}}
	row.History = []rollout.Event{{Action: hostile, Result: hostile, Phase: hostile, Pipeline: release.Pipeline}}

	page := html(t, report)
	for _, text := range []string{Text(report, 120), Wide(report, 120), Shortfalls(report, 120), Markdown(report), page} {
		assert.Contains(t, text, `\x1b[2J`)
		assert.NotRegexp(t, "\x1b|\u202e|\n/close", text)
	}

	assert.NotRegexp(t, `<img|javascript:`, page)

	code := regexp.MustCompile("(?s)```.*?```|`[^`]*`")
	assert.NotRegexp(t, `<img|@all`, code.ReplaceAllString(Markdown(report), ""))
}

func TestThePolicyNamesThePagesOwnStyleAndScript(t *testing.T) {
	page := html(t, smallFleet())

	for _, element := range []string{"style", "script"} {
		_, rest, _ := strings.Cut(page, "<"+element+">")
		content, _, _ := strings.Cut(rest, "</"+element+">")

		assert.Contains(t, strings.ReplaceAll(page, "&#43;", "+"), element+"-src &#39;"+hashSource(content))
	}
}

func TestAnchorsAreDistinct(t *testing.T) {
	assert.Equal(t, "stage.oak-2.hive-a", anchorOf(status.Place{Environment: "stage", Addon: "oak-2", Shard: "hive-a"}))
	assert.NotEqual(t, anchorOf(status.Place{Addon: "a.b", Shard: "c"}), anchorOf(status.Place{Addon: "a", Shard: "b.c"}))
}

func TestReplaceWord(t *testing.T) {
	assert.Equal(t, "addon-X has a label, not X", replaceWord("addon-la has a label, not la", "la", "X"))
}

// failingFleet has every addon fail on every cluster, each time with another long
// message. Every record's history is full.
func failingFleet(addons, shards, clusters int) status.Report {
	view := rollout.View{Sets: map[string]hive.SyncSet{}}
	for c := range clusters {
		name := fmt.Sprintf("uhc-production-%032d/customer-%04d", c, c)
		view.Clusters = append(view.Clusters, hive.Cluster{Name: name, Installed: true, Entries: map[string]hive.Entry{}})
	}

	event := rollout.Event{
		Action:   "deploy",
		Result:   rollout.Succeeded,
		Phase:    rollout.Legacy,
		Commit:   "0123456789",
		Pipeline: "https://gitlab.example/service/addons/-/pipelines/1234567",
	}

	var wanted []status.Addon
	var records []*rollout.Record
	for a := range addons {
		id := fmt.Sprintf("app%02d", a)
		set := hive.SyncSet{Unstructured: hive.Object{Object: map[string]any{}}}
		set.SetName(hive.LegacySetName(id))
		view.Sets[set.GetName()] = set

		for c, cluster := range view.Clusters {
			cluster.Entries[set.GetName()] = hive.Entry{Failure: fmt.Sprint(a, c, strings.Repeat(" denied", 100))}
		}

		record := &rollout.Record{Spec: rollout.Spec{Addon: id}}
		record.Status = rollout.Status{Phase: rollout.Legacy, RenderDigest: "v1", History: slices.Repeat([]rollout.Event{event}, 20)}
		record.Status.AddAppliedSet(set.GetName())
		record.Status.Observe(view)

		records = append(records, record)
		wanted = append(wanted, status.Addon{ID: id, Folder: id, Digest: "v1"})
	}

	var report status.Report
	for s := range shards {
		site := rollout.Site{Environment: "stage", Shard: config.Shard{Name: fmt.Sprint("hive-", s)}}
		report.Rows = append(report.Rows, status.Shard{Site: site, Addons: wanted}.Rows(records, view)...)
	}
	return report
}

func TestThePageDoesNotGrowWithTheClusters(t *testing.T) {
	small := html(t, failingFleet(4, 2, 100))
	large := html(t, failingFleet(4, 2, 2000))

	assert.Contains(t, large, "1997 failed")
	assert.InEpsilon(t, len(small), len(large), 0.01)
}

func BenchmarkPage(b *testing.B) {
	report := failingFleet(40, 8, 2000)

	var page string
	for b.Loop() {
		page = html(b, report)
	}
	b.ReportMetric(float64(len(page))/1e6, "MB/page")
}

func TestTheTextFitsATerminalAndALogIsNotWrapped(t *testing.T) {
	for line := range strings.Lines(Text(healthyFleet(3, 20), 60)) {
		assert.LessOrEqual(t, len([]rune(strings.TrimSuffix(line, "\n"))), 60, line)
	}

	assert.Regexp(t, `\n  Next: .*\n {8}\S`, Text(smallFleet(), 40))
	assert.NotRegexp(t, `\n  - .*\n    `, Text(smallFleet(), 0))
}
