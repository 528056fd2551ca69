package crd

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"slices"
	"strconv"
	"unicode"
)

// maxPatternSteps bounds the search of findLostMatch, which some patterns make exponential.
const maxPatternSteps = 30_000

var errTooIntricate = errors.New("the patterns are too intricate to compare")

// textEdge stands for the rune before a text, and for the one after it.
const textEdge rune = -1

// findLostMatch returns a shortest text that the pattern before matches and the pattern
// after does not, or false if there is none. It runs both over all texts at once, breadth
// first, and follows only one of the texts that leave both in the same state.
func findLostMatch(before, after string) (string, bool, error) {
	old, oldErr := compilePattern(before)
	next, nextErr := compilePattern(after)
	if err := errors.Join(oldErr, nextErr); err != nil {
		return "", false, err
	}

	type attempt struct {
		text      string
		last      rune
		old, next threads
	}

	alphabet := distinctRunes(old, next)
	queue := []attempt{{last: textEdge, old: old.start(), next: next.start()}}
	seen := map[string]bool{}

	for i := 0; i < len(queue); i++ {
		if i*len(alphabet) > maxPatternSteps {
			return "", false, errTooIntricate
		}

		at := queue[i]
		if old.matches(at.old, at.last) && !next.matches(at.next, at.last) {
			return at.text, true, nil
		}

		for _, r := range alphabet {
			longer := attempt{
				text: at.text + string(r),
				last: r,
				old:  old.step(at.old, at.last, r),
				next: next.step(at.next, at.last, r),
			}

			// Of the last rune, only what it means to ^, $ and \b matters.
			state := fmt.Sprint(longer.old, longer.next, syntax.EmptyOpContext(r, textEdge))
			if !seen[state] {
				seen[state] = true
				queue = append(queue, longer)
			}
		}
	}
	return "", false, nil
}

// program is a compiled pattern that must match all of a text.
type program struct{ *syntax.Prog }

// threads are the instructions, in order, at which a program may be after a text.
type threads []uint32

func compilePattern(pattern string) (program, error) {
	// A schema's pattern may match anywhere in a text.
	parsed, err := syntax.Parse("(?s:.*)(?:"+pattern+")(?s:.*)", syntax.Perl)
	if err != nil {
		return program{}, err
	}

	compiled, err := syntax.Compile(parsed.Simplify())
	return program{compiled}, err
}

func (p program) start() threads { return threads{uint32(p.Start)} }

// matches reports whether the program accepts a text that ends in last.
func (p program) matches(from threads, last rune) bool {
	return slices.ContainsFunc(p.reachable(from, last, textEdge), func(inst *syntax.Inst) bool {
		return inst.Op == syntax.InstMatch
	})
}

// step returns the threads after r has followed last.
func (p program) step(from threads, last, r rune) threads {
	var to threads
	for _, inst := range p.reachable(from, last, r) {
		if inst.Op != syntax.InstMatch && inst.MatchRune(r) {
			to = append(to, inst.Out)
		}
	}

	slices.Sort(to)
	return slices.Compact(to)
}

// reachable lists the instructions that take a rune or end the match, and that the
// threads get to between two runes.
func (p program) reachable(from threads, last, next rune) []*syntax.Inst {
	var found []*syntax.Inst
	visited := make([]bool, len(p.Inst))

	pending := slices.Clone(from)
	for i := 0; i < len(pending); i++ {
		if visited[pending[i]] {
			continue
		}
		visited[pending[i]] = true

		inst := &p.Inst[pending[i]]
		switch inst.Op {
		case syntax.InstAlt, syntax.InstAltMatch:
			pending = append(pending, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			pending = append(pending, inst.Out)
		case syntax.InstEmptyWidth:
			if inst.MatchEmptyWidth(last, next) {
				pending = append(pending, inst.Out)
			}
		case syntax.InstMatch, syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
			found = append(found, inst)
		case syntax.InstFail:
		}
	}
	return found
}

// distinctRunes returns one rune of each class whose members the two programs treat
// alike. Letters and digits stand for their classes, since they make the plainest examples.
func distinctRunes(a, b program) []rune {
	instructions := slices.Concat(a.Inst, b.Inst)
	instructions = slices.DeleteFunc(instructions, func(inst syntax.Inst) bool { return len(inst.Rune) == 0 })

	// Every class starts at an end of a range, or just after it.
	var ends []rune
	for _, inst := range instructions {
		for _, r := range inst.Rune {
			ends = append(ends, r, r+1, unicode.SimpleFold(r), unicode.SimpleFold(r)+1)
		}
	}
	slices.Sort(ends)

	var alphabet []rune
	seen := map[string]bool{}
	for _, r := range slices.Concat([]rune("a0A_!\n"), slices.Compact(ends)) {
		class := []byte{byte(syntax.EmptyOpContext(r, textEdge))}
		for _, inst := range instructions {
			class = strconv.AppendBool(class, inst.MatchRune(r))
		}

		if r <= unicode.MaxRune && !seen[string(class)] {
			seen[string(class)] = true
			alphabet = append(alphabet, r)
		}
	}
	return alphabet
}
