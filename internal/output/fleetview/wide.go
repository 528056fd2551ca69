package fleetview

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"scoper/internal/finding"
	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/status"
)

const wideHeader = "ENVIRONMENT\tADDON\tSHARD\tPHASE\tHEALTH\tCOMMIT\tCLUSTERS\tDRIFT"

// Wide returns a table with a row for each addon on each shard, and remarks below it.
// Scripts read it, so its columns and its words stay as they are. Only remarks are wrapped to width.
func Wide(r status.Report, width int) string {
	var out strings.Builder

	table := tabwriter.NewWriter(&out, 0, 0, columnGap, ' ', 0)
	fmt.Fprintln(table, wideHeader)
	for _, row := range r.Rows {
		fmt.Fprintln(table, strings.Join(wideColumns(row), "\t"))
	}
	table.Flush()

	remarks := remarksOf(r)
	if len(remarks) > 0 {
		out.WriteString("\n")
	}
	for _, remark := range remarks {
		out.WriteString(wrap("", remark.subject+": "+remark.text, 2, width))
		if remark.command != "" {
			out.WriteString("    " + finding.Printable(remark.command) + "\n")
		}
	}

	return out.String() + wideFooter(r)
}

// wideColumns returns a row's text for each column of wideHeader.
func wideColumns(row status.Row) []string {
	shard := finding.Printable(row.Shard)
	if row.ShardPaused {
		shard += " (paused)"
	}

	return []string{
		finding.Printable(row.Environment),
		finding.Printable(row.Addon),
		shard,
		cmp.Or(string(row.Phase), noValue),
		string(row.Health),
		cmp.Or(finding.Printable(status.ShortCommit(row.Commit)), noValue),
		countClusters(row),
		string(row.Drift),
	}
}

// countClusters counts the clusters of the addon's main set, if it has one.
func countClusters(row status.Row) string {
	if row.Phase == "" || row.Phase.BetweenOwners() {
		return noValue
	}

	counts := row.Clusters
	cell := fmt.Sprintf("%d/%d synced", counts.Synced, counts.Total)
	if counts.Failed > 0 {
		cell += fmt.Sprintf(", %d failed", counts.Failed)
	}
	if counts.Pending > 0 {
		cell += fmt.Sprintf(", %d pending", counts.Pending)
	}
	if counts.Unreachable > 0 {
		cell += fmt.Sprintf(", %d unreachable", counts.Unreachable)
	}
	return cell
}

// remark is a line below the table.
type remark struct {
	subject string
	text    string
	// command is for the reader to run, and may be empty.
	command string
}

// remarksOf returns the shards' problems, and then the remarks of each row.
func remarksOf(r status.Report) []remark {
	var remarks []remark
	for _, problem := range r.Problems {
		subject := problem.Environment + "/" + problem.Shard
		remarks = append(remarks, remark{subject: subject, text: problem.Message})
	}
	for _, row := range r.Rows {
		remarks = append(remarks, rowRemarks(row)...)
	}
	for _, publication := range r.OCM {
		remarks = append(remarks, publicationRemark(publication))
	}
	return remarks
}

// rowRemarks explains what is wrong with a row, or unfinished.
func rowRemarks(row status.Row) []remark {
	subject := row.Addon + "/" + row.Environment + "/" + row.Shard

	var remarks []remark
	add := func(text string) {
		remarks = append(remarks, remark{subject: subject, text: text})
	}

	for _, component := range row.Components {
		if component.Health != rollout.Healthy && component.Message != "" {
			add(fmt.Sprintf("%s is %s: %s", component.Name, component.Health, component.Message))
		}
	}
	if row.DeliveredByOCM {
		add("OCM delivers it to clusters, and this shard does not")
	}
	if row.Blocked != "" {
		add("the last job stopped: " + row.Blocked)
	}
	if row.PendingCommit != "" {
		add(fmt.Sprintf("the deploy of %.8s is pending", row.PendingCommit))
	}
	if len(row.LeftBehind) > 0 {
		add("lost the label in Upsert mode, and still have the addon: " +
			rollout.JoinFirstFew(row.LeftBehind))
	}

	if row.Remove != "" {
		remarks = append(remarks, remark{
			subject: subject,
			text:    "git no longer has it; to uninstall it, run",
			command: row.Remove,
		})
	}
	return remarks
}

func publicationRemark(p status.Publication) remark {
	subject := p.Addon + "/" + p.Environment + "/" + p.Place().Shard
	if p.Problem != "" {
		return remark{subject: subject, text: p.Problem}
	}

	version := cmp.Or(p.Version, noValue)
	if p.Disabled {
		version += ", disabled"
	}

	return remark{subject: subject, text: fmt.Sprintf("version %s, drift: %s", version, p.Drift)}
}

// wideFooter says how far the migrations are, if there are any. It counts every row.
func wideFooter(r status.Report) string {
	switched, migrating := r.Switched()
	if migrating == 0 {
		return ""
	}
	return fmt.Sprintf("\nSwitched to addon-operator: %d of %d.\n", switched, len(r.Rows))
}
