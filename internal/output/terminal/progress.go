package terminal

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"scoper/internal/finding"
	"scoper/internal/format/words"
	"scoper/internal/graph"
	"scoper/internal/run"
)

// eraseLine moves the cursor to the start of its line, and clears the line.
const eraseLine = "\r\x1b[K"

// The pauses between the lines of progress in a log.
const (
	shortestPause = 15 * time.Second
	longestPause  = 5 * time.Minute
)

// Progress shows a run as it goes. On a terminal, a counter stays on the last line.
// Elsewhere it gets a line now and then. It is safe for concurrent use.
type Progress struct {
	out        io.Writer
	hasCounter bool
	total      int

	stop    chan struct{}
	logging sync.WaitGroup

	mu             sync.Mutex
	done           int
	notPassed      int
	counterIsDrawn bool
}

// NewProgress returns the progress of a run of total targets. The caller must close it.
func NewProgress(out io.Writer, getenv func(string) string, total int) *Progress {
	p := &Progress{out: out, hasCounter: canRedraw(out, getenv), total: total, stop: make(chan struct{})}
	if !p.hasCounter {
		p.logging.Go(p.logCounter)
	}

	return p
}

// logCounter prints the counter until Close. While no target ends, each pause is twice
// the one before, so that a job which waits for an hour does not fill its log.
func (p *Progress) logCounter() {
	ticker := time.NewTicker(shortestPause)
	defer ticker.Stop()

	start := time.Now()
	pause := shortestPause
	var waited time.Duration
	doneAtLastLine := 0

	for {
		select {
		case <-p.stop:
			return
		case <-ticker.C:
			waited += shortestPause
		}

		done, counter := p.read()
		switch {
		case done > doneAtLastLine:
			pause = shortestPause
		case waited >= pause:
			pause = min(2*pause, longestPause)
		default:
			continue
		}

		p.printLine(fmt.Sprintf("%s, after %s", counter, words.Duration(time.Since(start).Round(time.Second))))
		doneAtLastLine = done
		waited = 0
	}
}

func (p *Progress) read() (done int, counter string) {
	p.mu.Lock()
	defer p.mu.Unlock()

	return p.done, p.counter()
}

func (p *Progress) printLine(line string) {
	p.mu.Lock()
	defer p.mu.Unlock()

	p.eraseCounter()
	fmt.Fprintln(p.out, line)
	p.drawCounter()
}

// Log implements run.Progress.
func (p *Progress) Log(id graph.ID, line string) {
	line = strings.ReplaceAll(line, "\t", "    ")

	p.printLine(finding.Printable(string(id)) + ": " + finding.Printable(line))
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

// Close takes the counter away. Nothing is printed after it.
func (p *Progress) Close() {
	close(p.stop)
	p.logging.Wait()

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
		fmt.Fprint(p.out, p.counter())
		p.counterIsDrawn = true
	}
}

func (p *Progress) counter() string {
	return fmt.Sprintf("%s of %s done, %s not passed", words.Number(p.done), words.Number(p.total), words.Number(p.notPassed))
}
