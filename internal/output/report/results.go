package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"scoper/internal/finding"
	"scoper/internal/graph"
	"scoper/internal/run"
)

// Results returns the results of a run for people: a line for each target, with
// its findings and output, then what was not judged, and the totals.
func (s Style) Results(results []run.Result) string {
	var out strings.Builder
	counts, unjudged := map[run.Status]int{}, map[string][]string{}
	for _, r := range results {
		counts[r.Status]++
		fmt.Fprintln(&out, s.resultLine(r))
		for _, f := range r.Findings {
			fmt.Fprintf(&out, "    %s\n", s.paint(map[finding.Severity]colour{finding.Error: red, finding.Warning: faint}[f.Severity], f.String()))
		}
		_, details, _ := strings.Cut(r.Error, "\n")
		for line := range strings.Lines(strings.TrimLeft(details+"\n"+r.Output, "\n")) {
			fmt.Fprintf(&out, "    %s\n", s.paint(plain, strings.TrimSuffix(line, "\n")))
		}
		for _, skip := range r.Skipped {
			if !slices.Contains(unjudged[skip.Reason], skip.Check) {
				unjudged[skip.Reason] = append(unjudged[skip.Reason], skip.Check)
			}
		}
	}
	if len(results) == 0 {
		return "Nothing to run.\n"
	}
	out.WriteString("\n")
	for _, reason := range slices.Sorted(maps.Keys(unjudged)) {
		slices.Sort(unjudged[reason])
		fmt.Fprintln(&out, s.paint(yellow, fmt.Sprintf("Not judged (%s): %s", reason, strings.Join(unjudged[reason], ", "))))
	}
	var totals []string
	for _, status := range []run.Status{run.Passed, run.Failed, run.Blocked, run.Skipped} {
		if counts[status] > 0 {
			totals = append(totals, fmt.Sprintf("%d %s", counts[status], status))
		}
	}
	return out.String() + s.paint(bold, strings.Join(totals, ", ")+".") + "\n"
}

func (s Style) resultLine(r run.Result) string {
	colours := map[run.Status]colour{run.Passed: green, run.Failed: red, run.Blocked: yellow, run.Skipped: faint}
	line := s.paint(colours[r.Status], fmt.Sprintf("%-7s", r.Status)) + " " + s.paint(plain, string(r.ID))
	cause, _, _ := strings.Cut(r.Error, "\n")
	if summary := cmp.Or(cause, r.NotDone, r.Summary); summary != "" {
		line += "  " + s.paint(faint, summary)
	}
	return line
}

// Progress shows a run as it goes. On a terminal, a counter stays on the last line.
type Progress struct {
	To       io.Writer
	Terminal bool
	Total    int

	mu        sync.Mutex
	done, bad int
	drawn     bool
}

// Log implements run.Progress.
func (p *Progress) Log(id graph.ID, line string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.clear()
	fmt.Fprintf(p.To, "%s: %s\n", finding.Printable(string(id)), finding.Printable(strings.ReplaceAll(line, "\t", "    ")))
	p.draw()
}

// Done implements run.Progress.
func (p *Progress) Done(result run.Result) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.done++; result.Status.Bad() {
		p.bad++
	}
	p.clear()
	p.draw()
}

// Close takes the counter away.
func (p *Progress) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.clear()
}

func (p *Progress) clear() {
	if p.drawn {
		fmt.Fprint(p.To, "\r\x1b[K")
	}
	p.drawn = false
}

func (p *Progress) draw() {
	if p.drawn = p.Terminal; p.drawn {
		fmt.Fprintf(p.To, "%d of %d done, %d not passed", p.done, p.Total, p.bad)
	}
}
