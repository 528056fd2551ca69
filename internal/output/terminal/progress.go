package terminal

import (
	"fmt"
	"io"
	"strings"
	"sync"

	"scoper/internal/finding"
	"scoper/internal/graph"
	"scoper/internal/run"
)

// eraseLine moves the cursor to the start of its line, and clears the line.
const eraseLine = "\r\x1b[K"

// Progress shows a run as it goes. On a terminal, a counter stays on the last line.
// It is safe for concurrent use.
type Progress struct {
	out        io.Writer
	hasCounter bool
	total      int

	mu             sync.Mutex
	done           int
	notPassed      int
	counterIsDrawn bool
}

// NewProgress returns the progress of a run of total targets. The caller must close it.
func NewProgress(out io.Writer, getenv func(string) string, total int) *Progress {
	return &Progress{out: out, hasCounter: canRedraw(out, getenv), total: total}
}

// Log implements run.Progress.
func (p *Progress) Log(id graph.ID, line string) {
	p.mu.Lock()
	defer p.mu.Unlock()

	line = strings.ReplaceAll(line, "\t", "    ")

	p.eraseCounter()
	fmt.Fprintf(p.out, "%s: %s\n", finding.Printable(string(id)), finding.Printable(line))
	p.drawCounter()
}

// Done implements run.Progress.
func (p *Progress) Done(result run.Result) {
	p.mu.Lock()
	defer p.mu.Unlock()

	p.done++
	if result.Status.FailsRun() || result.Status.IsUnfinished() {
		p.notPassed++
	}

	p.eraseCounter()
	p.drawCounter()
}

// Close takes the counter away.
func (p *Progress) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()

	p.eraseCounter()
}

func (p *Progress) eraseCounter() {
	if p.counterIsDrawn {
		fmt.Fprint(p.out, eraseLine)
		p.counterIsDrawn = false
	}
}

func (p *Progress) drawCounter() {
	if p.hasCounter {
		fmt.Fprintf(p.out, "%d of %d done, %d not passed", p.done, p.total, p.notPassed)
		p.counterIsDrawn = true
	}
}
