package terminal_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"scoper/internal/output/terminal"
	"scoper/internal/run"
)

// logOf returns the lines that a run of total targets leaves in a log. Its clock is not the real one.
func logOf(t *testing.T, total int, work func(*terminal.Progress)) []string {
	var log strings.Builder

	synctest.Test(t, func(*testing.T) {
		progress := terminal.NewProgress(&log, func(string) string { return "" }, total)
		work(progress)
		progress.Close()

		time.Sleep(time.Hour)
	})

	return strings.FieldsFunc(log.String(), func(r rune) bool { return r == '\n' })
}

func TestAShortRunLogsNoProgress(t *testing.T) {
	assert.Empty(t, logOf(t, 1, func(progress *terminal.Progress) {
		time.Sleep(14 * time.Second)
		progress.Done(run.Result{Status: run.Passed})
	}))
}

func TestALongRunLogsItsProgress(t *testing.T) {
	lines := logOf(t, 10400, func(progress *terminal.Progress) {
		for range 2 {
			for range 1199 {
				progress.Done(run.Result{Status: run.Passed})
			}
			progress.Done(run.Result{Status: run.Failed})

			time.Sleep(16 * time.Second)
		}
	})

	assert.Equal(t, []string{
		"1,200 of 10,400 done, 1 not passed, after 15s",
		"2,400 of 10,400 done, 2 not passed, after 30s",
	}, lines)
}

func TestAnHourOfWaitingLogsLittle(t *testing.T) {
	lines := logOf(t, 2, func(progress *terminal.Progress) {
		time.Sleep(time.Hour + time.Second)
		progress.Done(run.Result{Status: run.Passed})
		time.Sleep(15 * time.Second)
	})

	assert.Len(t, lines, 16)
	assert.Equal(t, "0 of 2 done, 0 not passed, after 15s", lines[0])
	assert.Equal(t, "1 of 2 done, 0 not passed, after 1h0m15s", lines[len(lines)-1])
}
