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

// emptyCell is shown where a row has no value.
const emptyCell = "-"

// Text returns the report for a terminal.
func (r Report) Text() string {
	var out strings.Builder

	const columnGap = 2
	table := tabwriter.NewWriter(&out, 0, 0, columnGap, ' ', 0)
	fmt.Fprintln(table, strings.ToUpper(strings.Join(header(), "\t")))
	for _, row := range r.Rows {
		fmt.Fprintln(table, strings.Join(row.cells(finding.Printable), "\t"))
	}
	table.Flush()

	remarks := r.remarks()
	if len(remarks) > 0 {
		out.WriteString("\n")
	}
	for _, remark := range remarks {
		out.WriteString(finding.Printable(remark.subject+": "+remark.text) + "\n")
		if remark.command != "" {
			out.WriteString("    " + finding.Printable(remark.command) + "\n")
		}
	}

	return out.String() + r.footer()
}

// Markdown returns the report for an issue or a wiki.
func (r Report) Markdown() string {
	var out strings.Builder

	table := [][]string{header()}
	for _, row := range r.Rows {
		table = append(table, row.cells(markdown.Code))
	}
	out.WriteString(strings.TrimRight(markdown.Table(table), "\n") + "\n")

	remarks := r.remarks()
	if len(remarks) > 0 {
		out.WriteString("\n")
	}
	for _, remark := range remarks {
		fmt.Fprintf(&out, "- %s: %s", markdown.Code(remark.subject), markdown.Text(remark.text))
		if remark.command != "" {
			out.WriteString(" " + markdown.Code(remark.command))
		}
		out.WriteString("\n")
	}

	return out.String() + r.footer()
}

func header() []string {
	return []string{"Environment", "Addon", "Shard", "Phase", "Health", "Commit", "Clusters", "Drift"}
}

// cells returns a row's cells in the order of the header. It passes the text that
// comes from git or a shard through quote.
func (row Row) cells(quote func(string) string) []string {
	shard := quote(row.Shard)
	if row.ShardPaused {
		shard += " (paused)"
	}

	commit := emptyCell
	if row.Commit != "" {
		commit = quote(fmt.Sprintf("%.8s", row.Commit))
	}

	return []string{
		quote(row.Environment),
		quote(row.Addon),
		shard,
		cmp.Or(string(row.Phase), emptyCell),
		string(row.Health),
		commit,
		row.clustersCell(),
		string(row.Drift),
	}
}

// clustersCell counts the clusters of the addon's main set, if it has one.
func (row Row) clustersCell() string {
	if row.Phase == "" || row.Phase.BetweenOwners() {
		return emptyCell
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

// remarks returns the shards' problems, and then the remarks of each row.
func (r Report) remarks() []remark {
	var remarks []remark
	for _, problem := range r.Problems {
		subject := problem.Environment + "/" + problem.Shard
		remarks = append(remarks, remark{subject: subject, text: problem.Message})
	}
	for _, row := range r.Rows {
		remarks = append(remarks, row.remarks()...)
	}
	return remarks
}

// remarks explains what is wrong with a row, or unfinished.
func (row Row) remarks() []remark {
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

// footer says how far the migrations are, if there are any.
func (r Report) footer() string {
	done, total := r.Switched()
	if total == 0 {
		return ""
	}
	return fmt.Sprintf("\nSwitched to addon-operator: %d of %d.\n", done, total)
}
