package script

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// pollInterval is how often session.end looks whether any process is left.
const pollInterval = 20 * time.Millisecond

// watcherProgram ends a session if scoper dies, as by SIGKILL or a second signal.
// $1 is the grace period in seconds, and $2 the result of procDir. Its input is a pipe
// from scoper, which carries the session's id, then a line once scoper has sent
// SIGTERM itself. Its functions do what the methods of session do.
const watcherProgram = `
grace=$1
proc=$2

list_groups() {
	groups=$session
	[ -n "$proc" ] || return

	for file in "$proc"/[0-9]*/stat; do
		stat=
		while read -r line; do stat=$line; done <"$file"
		set -- ${stat##*)}
		[ "$4" = "$session" ] || continue

		case " $groups " in
		*" $3 "*) ;;
		*) groups="$groups $3" ;;
		esac
	done
}

signal() {
	list_groups

	taken=false
	for group in $groups; do
		kill "-$1" "-$group" && taken=true
	done
	$taken
}

read -r session || exit
if read -r terminated; then
	read -r never
else
	signal TERM || exit
	sleep "$grace"
fi
signal KILL && signal KILL
`

// untilWatched holds a program back until the watcher knows its session, and ends it if
// scoper dies before that. It has no line break, so that line numbers stay the same.
const untilWatched = `read -r scoper_watched || exit; exec </dev/null; `

// session is the processes of a script. Commands such as timeout and set -m make
// process groups of their own, but stay in the session.
type session struct {
	// id is also that of the script's own process group.
	id    int
	grace time.Duration

	watcher   *exec.Cmd
	toWatcher io.Writer
}

// startSession starts a command that leads a new session, and gives it a line of input
// once it is watched. The caller must end the session.
func startSession(leader *exec.Cmd, grace time.Duration) (*session, error) {
	seconds := strconv.Itoa(int(grace.Seconds()))

	// In a session of its own, the watcher survives a signal to scoper's or to the script's.
	watcher := exec.Command(shellName(), "-c", watcherProgram, "scoper-watcher", seconds, procDir())
	watcher.Dir = "/"
	watcher.Env = []string{"PATH=" + os.Getenv("PATH")}
	watcher.SysProcAttr = &syscall.SysProcAttr{Setsid: true}

	toLeader, err := leader.StdinPipe()
	if err != nil {
		return nil, err
	}
	defer toLeader.Close()

	toWatcher, err := watcher.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := watcher.Start(); err != nil {
		return nil, err
	}

	s := &session{grace: grace, watcher: watcher, toWatcher: toWatcher}
	if err := leader.Start(); err != nil {
		s.dismissWatcher()

		return nil, err
	}

	s.id = leader.Process.Pid
	fmt.Fprintln(toWatcher, s.id)
	fmt.Fprintln(toLeader, "watched")

	return s, nil
}

// end sends SIGTERM to the session, and SIGKILL to what is left after the grace period.
func (s *session) end() {
	defer s.dismissWatcher()

	if !s.signal(syscall.SIGTERM) {
		return
	}
	fmt.Fprintln(s.toWatcher, "terminated")

	// Only a parent can wait for a process. Signal 0 asks whether there is any.
	deadline := time.Now().Add(s.grace)
	for time.Now().Before(deadline) {
		time.Sleep(pollInterval)

		if !s.signal(0) {
			return
		}
	}

	// The second round is for a group that was made during the first.
	if s.signal(syscall.SIGKILL) {
		s.signal(syscall.SIGKILL)
	}
}

// signal reports whether the session had a process to take the signal. It signals
// whole groups, so that it cannot miss a child that is just being started.
func (s *session) signal(signal syscall.Signal) bool {
	taken := false
	for _, group := range s.groups() {
		err := syscall.Kill(-group, signal)
		if err == nil {
			taken = true
		}
	}

	return taken
}

// groups returns the session's process groups, each once. Without a procDir, it
// knows only the script's own.
func (s *session) groups() []int {
	groups := []int{s.id}

	proc := procDir()
	if proc == "" {
		return groups
	}

	entries, _ := os.ReadDir(proc) // the script's own group is the fallback
	for _, entry := range entries {
		if _, err := strconv.Atoi(entry.Name()); err != nil {
			continue
		}

		group, sessionID := readStat(filepath.Join(proc, entry.Name(), "stat"))
		if sessionID == s.id && !slices.Contains(groups, group) {
			groups = append(groups, group)
		}
	}

	return groups
}

// procDir returns Linux's /proc, or "" if there is none. That of another PID
// namespace counts as none, since its ids would name the wrong processes.
func procDir() string {
	self, err := os.Readlink("/proc/self")
	if err != nil || self != strconv.Itoa(os.Getpid()) {
		return ""
	}

	return "/proc"
}

// readStat returns the group and the session of a process, or zeros if it has ended.
func readStat(file string) (group, sessionID int) {
	content, err := os.ReadFile(file)
	if err != nil {
		return 0, 0
	}

	// The form is "id (name) state parent group session …". The name may hold any character.
	stat := string(content)
	afterName := stat[strings.LastIndex(stat, ")")+1:]

	var state, parent string
	if _, err := fmt.Sscan(afterName, &state, &parent, &group, &sessionID); err != nil {
		return 0, 0
	}

	return group, sessionID
}

func (s *session) dismissWatcher() {
	_ = s.watcher.Process.Kill() // it fails only if the watcher has ended
	_ = s.watcher.Wait()         // it reports that kill
}
