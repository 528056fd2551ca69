package status

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"scoper/internal/finding"
	"scoper/internal/fleet/rollout"
	"scoper/internal/output/markdown"
)

// remark is a line below the table.
type remark struct{ subject, text, command string }

func header() []string {
	return []string{"Environment", "Addon", "Shard", "Phase", "Health", "Commit", "Clusters", "Drift"}
}

// cells passes the text that comes from git or a shard through quote.
func (row Row) cells(quote func(string) string) []string {
	shard, commit := quote(row.Shard), "-"
	if row.Commit != "" {
		commit = quote(fmt.Sprintf("%.8s", row.Commit))
	}
	if row.ShardPaused {
		shard += " (paused)"
	}
	return []string{
		quote(row.Environment), quote(row.Addon), shard, cmp.Or(string(row.Phase), "-"), string(row.Health),
		commit, row.counts(), string(row.Drift),
	}
}

func (row Row) counts() string {
	if row.Phase == "" || row.Phase.Handover() {
		return "-"
	}
	c := row.Clusters
	parts := []string{fmt.Sprintf("%d/%d synced", c.Synced, c.Total)}
	for i, count := range []int{c.Failed, c.Pending, c.Unreachable} {
		if count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count, []string{"failed", "pending", "unreachable"}[i]))
		}
	}
	return strings.Join(parts, ", ")
}

func (r Report) remarks() []remark {
	var remarks []remark
	for _, problem := range r.Problems {
		remarks = append(remarks, remark{subject: problem.Environment + "/" + problem.Shard, text: problem.Message})
	}
	for _, row := range r.Rows {
		add := func(text, command string) {
			remarks = append(remarks, remark{row.Addon + "/" + row.Environment + "/" + row.Shard, text, command})
		}
		for _, component := range row.Components {
			if component.Health != rollout.Healthy && component.Message != "" {
				add(fmt.Sprintf("%s is %s: %s", component.Name, component.Health, component.Message), "")
			}
		}
		if row.Blocked != "" {
			add("the last job stopped: "+row.Blocked, "")
		}
		if row.PendingCommit != "" {
			add(fmt.Sprintf("the deploy of %.8s is pending", row.PendingCommit), "")
		}
		if len(row.LeftBehind) > 0 {
			add("lost the label in Upsert mode, and still have the addon: "+rollout.Some(row.LeftBehind), "")
		}
		if row.Remove != "" {
			add("git no longer has it; to uninstall it, run", row.Remove)
		}
	}
	return remarks
}

func (r Report) footer() string {
	if done, total := r.Switched(); total > 0 {
		return fmt.Sprintf("\nSwitched to addon-operator: %d of %d.\n", done, total)
	}
	return ""
}

// Text returns the report for a terminal.
func (r Report) Text() string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, strings.ToUpper(strings.Join(header(), "\t")))
	for _, row := range r.Rows {
		fmt.Fprintln(table, strings.Join(row.cells(finding.Printable), "\t"))
	}
	table.Flush()
	for i, remark := range r.remarks() {
		if i == 0 {
			out.WriteString("\n")
		}
		out.WriteString(finding.Printable(remark.subject+": "+remark.text) + "\n")
		if remark.command != "" {
			out.WriteString("    " + finding.Printable(remark.command) + "\n")
		}
	}
	return out.String() + r.footer()
}

// Markdown returns the report for an issue or a wiki.
func (r Report) Markdown() string {
	rows := [][]string{header()}
	for _, row := range r.Rows {
		rows = append(rows, row.cells(markdown.Code))
	}
	var out strings.Builder
	out.WriteString(strings.TrimRight(markdown.Table(rows), "\n") + "\n")
	for i, remark := range r.remarks() {
		if i == 0 {
			out.WriteString("\n")
		}
		fmt.Fprintf(&out, "- %s: %s", markdown.Code(remark.subject), markdown.Text(remark.text))
		if remark.command != "" {
			out.WriteString(" " + markdown.Code(remark.command))
		}
		out.WriteString("\n")
	}
	return out.String() + r.footer()
}
