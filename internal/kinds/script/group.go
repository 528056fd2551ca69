package script

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"
)

// pollInterval is how often group.end looks whether any process is left.
const pollInterval = 20 * time.Millisecond

// watcherProgram ends a process group if scoper dies, as by SIGKILL or a second
// signal. $1 is the grace period in seconds. Its input is a pipe from scoper, which
// carries the group's id, then a line once scoper has sent SIGTERM itself.
const watcherProgram = `
read -r group || exit
if read -r terminated; then
	read -r never
else
	kill -TERM "-$group" || exit
	sleep "$1"
fi
kill -KILL "-$group"
`

// group is the process group of a script.
type group struct {
	id    int
	grace time.Duration

	watcher   *exec.Cmd
	toWatcher io.Writer
}

// startGroup starts a command that leads a new process group. The caller must end the group.
func startGroup(leader *exec.Cmd, grace time.Duration) (*group, error) {
	seconds := strconv.Itoa(int(grace.Seconds()))

	// In a group of its own, the watcher survives a signal to scoper's or to the script's.
	watcher := exec.Command(shellName(), "-c", watcherProgram, "scoper-watcher", seconds)
	watcher.Dir = "/"
	watcher.Env = []string{"PATH=" + os.Getenv("PATH")}
	watcher.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}

	toWatcher, err := watcher.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := watcher.Start(); err != nil {
		return nil, err
	}

	g := &group{grace: grace, watcher: watcher, toWatcher: toWatcher}
	if err := leader.Start(); err != nil {
		g.dismissWatcher()

		return nil, err
	}

	g.id = leader.Process.Pid
	fmt.Fprintln(toWatcher, g.id)

	return g, nil
}

// end sends SIGTERM to the group, and SIGKILL to what is left after the grace period.
func (g *group) end() {
	defer g.dismissWatcher()

	if !g.signal(syscall.SIGTERM) {
		return
	}
	fmt.Fprintln(g.toWatcher, "terminated")

	// Only a parent can wait for a process. Signal 0 asks whether there is any.
	deadline := time.Now().Add(g.grace)
	for time.Now().Before(deadline) {
		time.Sleep(pollInterval)

		if !g.signal(0) {
			return
		}
	}

	g.signal(syscall.SIGKILL)
}

// signal reports whether the group had a process to take the signal.
func (g *group) signal(signal syscall.Signal) bool {
	return syscall.Kill(-g.id, signal) == nil
}

func (g *group) dismissWatcher() {
	_ = g.watcher.Process.Kill() // it fails only if the watcher has ended
	_ = g.watcher.Wait()         // it reports that kill
}
