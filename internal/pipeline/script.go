package pipeline

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"scoper/internal/affected"
	"scoper/internal/fleet/migrate"
	"scoper/internal/target"
)

// The variables of the child and of its manual jobs.
const (
	originVariable  = "SCOPER_ORIGIN"
	confirmVariable = "SCOPER_CONFIRM"
	// AddonsVariable names addons, for a whole pipeline or for one manual job.
	AddonsVariable = "SCOPER_ADDONS"
)

// quote makes one word for a POSIX shell.
func quote(word string) string {
	plain := func(r rune) bool {
		return r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("-_./,:@+=", r))
	}
	if word != "" && !strings.ContainsFunc(word, func(r rune) bool { return !plain(r) }) {
		return word
	}
	var out strings.Builder
	for len(word) > 0 {
		r, size := utf8.DecodeRuneInString(word)
		switch {
		case r == '\'':
			out.WriteString(`'\''`)
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, `'"$(printf '\%03o')"'`, word[0]) // YAML cannot hold the byte itself
		default:
			out.WriteRune(r)
		}
		word = word[size:]
	}
	return "'" + out.String() + "'"
}

// command starts a command line of scoper's with the flags that all jobs share.
func (p *Pipeline) command(words ...string) []string {
	line := append([]string{"scoper"}, words...)
	if !p.plan.Uncommitted {
		// Artifacts and caches in the checkout must not pass for changes.
		line = append(line, "--head", "HEAD")
	}
	if dir := p.plan.Origin.AddonsDir; dir != "" {
		line = append(line, "--addons-dir", quote(dir))
	}
	if p.plan.Offline && words[0] != "report" {
		line = append(line, "--offline")
	}
	return line
}

func (p *Pipeline) reportCommand() string {
	return strings.Join(append(p.command("report", "--final"), "--origin", `"$`+originVariable+`"`), " ")
}

// script returns the commands of a job that runs scoper.
func (p *Pipeline) script(job *Job) []string {
	switch job.role {
	case reporting:
		return []string{p.reportCommand()}
	case refreshing:
		return []string{strings.Join(p.command("status", "--refresh", "--environment", quote(job.environment)), " ")}
	case removing:
		return p.removeScript(job)
	}
	line := append(p.command("run"), "--job", fmt.Sprint(job.number))
	if p.plan.Origin.Purpose == affected.Release {
		line = append(line, "--apply")
	}
	if job.readsStatuses() {
		numbers := make([]string, len(job.prerequisites))
		for i, earlier := range job.prerequisites {
			numbers[i] = fmt.Sprint(earlier.number)
		}
		line = append(line, "--after", strings.Join(numbers, ","))
	}
	return []string{strings.Join(slices.Concat(line, p.gateFlags(job), choiceFlags(job), confirmFlags(job), p.names(job)), " ")}
}

func (p *Pipeline) gateFlags(job *Job) []string {
	if job.role != building {
		return nil
	}
	gate := p.plan.Gate(job.Targets)
	if p.Ranged && len(gate) > maxNeeds {
		gate = []string{target.GateNewest}
	}
	var flags []string
	for _, word := range gate {
		flags = append(flags, "--gate", quote(word))
	}
	return flags
}

// mustName reports whether one start of a packed job would be too much to do to all its addons.
func (j *Job) mustName() bool {
	return j.role == confirming || j.role == removing || j.step == migrate.Finalize || j.step == migrate.Rollback
}

func requiredAddons(what string) string {
	return fmt.Sprintf(`"${%s:?start this job with the variable %[1]s set to %s}"`, AddonsVariable, what)
}

// choiceFlags let the person who starts a packed job choose among its addons.
func choiceFlags(job *Job) []string {
	chosen := `"${` + AddonsVariable + `:-}"`
	if job.mustName() {
		chosen = requiredAddons("folder names, with commas between")
	}
	switch {
	case job.role == confirming && job.packed():
		return []string{"--confirm", chosen, "--addon-name", chosen}
	case job.role == confirming:
		return []string{"--confirm", quote(job.units[0].addon)}
	case job.Manual && job.packed():
		return []string{"--addon-name", chosen}
	}
	return nil
}

// confirmFlags let a person accept what a job has refused, and named in its log.
func confirmFlags(job *Job) []string {
	if job.role != confirming && job.step != migrate.Rollback {
		return nil
	}
	return []string{"--confirm", `"${` + confirmVariable + `:-}"`}
}

func (p *Pipeline) removeScript(job *Job) []string {
	remove := func(id string) string {
		return strings.Join(append(p.command("remove", "--apply"), "--environment", quote(job.environment), "--", id), " ")
	}
	if !job.packed() {
		return []string{remove(quote(job.units[0].addon))}
	}
	offered := []string{"echo", "Removed from git:"}
	for i := 0; i < len(job.units) && (!p.Ranged || i < maxNeeds); i++ {
		offered = append(offered, quote(job.units[i].addon))
	}
	return []string{strings.Join(offered, " "), remove(requiredAddons("the id of one addon"))}
}

// names lists a job's targets. In a Ranged pipeline, ids that differ only in
// their addon become one range.
func (p *Pipeline) names(job *Job) []string {
	var names []string
	type shape struct{ before, after string }
	ranges := map[shape]int{}
	var first []string
	for _, t := range job.Targets {
		name := string(t.ID)
		if p.Ranged && job.packed() && t.Addon != "" && !strings.Contains(t.Addon, target.RangeMark) {
			s := shape{before: t.ID.Kind() + "/"}
			if job.role == tasking {
				s.before += job.task + "/"
			}
			if t.ID.Kind() != target.Bundle {
				s.after = strings.TrimPrefix(name, s.before+t.Addon)
			}
			if at, begun := ranges[s]; begun {
				names[at] = s.before + first[at] + target.RangeMark + t.Addon + s.after
				continue
			}
			ranges[s] = len(names)
		}
		names, first = append(names, name), append(first, t.Addon)
	}
	for i, name := range names {
		names[i] = quote(name)
	}
	return names
}
