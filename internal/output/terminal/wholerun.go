package terminal

import (
	"fmt"
	"path"
	"strings"

	"scoper/internal/finding"
	"scoper/internal/format/words"
	"scoper/internal/graph"
	"scoper/internal/output/gather"
	"scoper/internal/run"
	"scoper/internal/run/artifact"
)

const (
	// maxListedTargets is the size of the largest run in which every target gets a line.
	maxListedTargets = 500
	// maxRepeats is how often a small run prints one warning's message.
	maxRepeats = 3
	// maxExamples is how many warnings of a rule a large run prints.
	maxExamples = 3
)

// WholeRun is Results for a run of everything, whose results are in the folder dir. It
// shows every error and every target that fails the run, and counts the findings by rule.
// A small run leaves out only warnings that repeat a message. A large one gives examples
// of the warnings, and counts the targets that have nothing to say.
func (s Style) WholeRun(results []run.Result, dir string) string {
	if len(results) == 0 {
		return s.Results(results)
	}

	all := distinctFindings(results)
	isLarge := len(results) > maxListedTargets

	list := s.newResultList(results)
	var examples []reported

	if isLarge {
		list.addBriefly(results)
		examples = chooseExamples(all)
	} else {
		list.addWithoutRepeats(results)
	}

	// What is printed nowhere must still be found.
	isExample := map[string]bool{}
	for _, example := range examples {
		isExample[example.String()] = true
	}

	var hidden []reported
	for _, f := range all {
		text := f.String()
		if list.shownUnder[text] == "" && !isExample[text] {
			hidden = append(hidden, f)
		}
	}

	return list.String() + "\n" +
		s.findingsByRule(all, examples) +
		s.lines(plain, whereToLook(hidden, dir)) +
		s.skippedRules(results) +
		s.lines(bold, []string{resultTotals(results)})
}

// addWithoutRepeats lists every target, but not the warnings beyond maxRepeats.
func (l *resultList) addWithoutRepeats(results []run.Result) {
	repeats := map[string]int{}

	for _, r := range results {
		var kept finding.List
		for _, f := range r.Findings {
			_, isShown := l.shownUnder[f.String()]
			if !isShown {
				repeats[f.Message]++
			}

			if f.Severity == finding.Error || repeats[f.Message] <= maxRepeats {
				kept = append(kept, f)
			}
		}

		r.Findings = kept
		l.add(r)
	}
}

// addBriefly counts the passed targets by kind and the skipped ones by reason, unless
// they have output. It lists the others, without their warnings.
func (l *resultList) addBriefly(results []run.Result) {
	var passed, skipped, listed []run.Result

	for _, r := range results {
		r.Findings = r.Findings.Errors()
		isQuiet := r.Output == "" && len(r.Findings) == 0

		switch {
		case isQuiet && r.Status == run.Passed:
			passed = append(passed, r)
		case isQuiet && r.Status == run.Skipped:
			skipped = append(skipped, r)
		default:
			listed = append(listed, r)
		}
	}

	for _, same := range gather.LargestFirst(passed, func(r run.Result) string { return r.Kind }) {
		l.addHeading(run.Passed, words.Count(len(same), same[0].Kind+" target"), "")
	}
	for _, same := range gather.LargestFirst(skipped, func(r run.Result) string { return r.Kind + " " + gist(r.NotDone) }) {
		l.addHeading(run.Skipped, andMoreLikeIt(string(same[0].ID), len(same)-1), same[0].NotDone)
	}
	for _, r := range listed {
		l.add(r)
	}
}

// whereToLook tells how to see the warnings that are left out, if any are.
func whereToLook(hidden []reported, dir string) []string {
	if len(hidden) == 0 {
		return nil
	}

	// The addon with the most makes the best example.
	name := gather.LargestFirst(hidden, func(f reported) string { return f.kindAndAddon() })[0][0].kindAndAddon()

	return []string{
		fmt.Sprintf("Not shown: %s. All are in %s.",
			words.Count(len(hidden), "warning"), path.Join(dir, "<target>", artifact.ResultFile)),
		fmt.Sprintf("To list them, name targets in place of --all, such as %s.", name),
	}
}

// kindAndAddon returns a name for the targets like the one that has reported the finding.
func (f reported) kindAndAddon() string {
	name := string(graph.NewID(f.target.Kind(), f.addon))
	if f.addon != "" && strings.HasPrefix(string(f.target), name+"/") {
		return name
	}

	return string(f.target)
}
