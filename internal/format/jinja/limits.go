package jinja

import (
	"io"

	"github.com/nikolalohinski/gonja/v2/exec"
)

// These limits apply to one template with all that it includes. They are far above real use.
const (
	MaxOutput    = 16 << 20 // bytes of output, and of any one value
	MaxSize      = 8 << 20  // bytes of a file with Jinja in it
	MaxTags      = 20_000   // tags in one file
	MaxTagLength = 2_000    // tokens in one tag
	MaxDepth     = 32       // nested includes, macro calls and loops
	MaxSteps     = 200_000  // loop rounds, macro calls and includes
)

// listItemSize is the number of bytes that an item of a list is assumed to take.
const listItemSize = 64

// countStep counts a loop round, macro call or include, and aborts beyond MaxSteps.
func (x *expander) countStep() {
	x.steps++
	if x.steps > MaxSteps {
		x.abort("the template takes more than the limit of %d loop rounds, macro calls and includes", MaxSteps)
	}
}

// enterLevel goes one level of nesting deeper, and aborts beyond MaxDepth. The
// caller defers leaveLevel.
func (x *expander) enterLevel() {
	x.depth++
	if x.depth > MaxDepth {
		x.abort("includes, macros and loops nest deeper than the limit of %d levels; does one refer to itself?",
			MaxDepth)
	}
}

func (x *expander) leaveLevel() {
	x.depth--
}

// checkSize aborts if a value's size in bytes exceeds MaxOutput, or has overflowed.
func (x *expander) checkSize(size int) {
	if size > MaxOutput || size < 0 {
		x.abort("a value is larger than the limit of %d MiB", MaxOutput>>20)
	}
}

// checkWidths aborts if a number among the arguments, taken as a size, exceeds MaxOutput.
func (x *expander) checkWidths(args *exec.VarArgs) {
	check := func(arg *exec.Value) {
		if arg.IsNumber() {
			x.checkSize(max(arg.Integer(), 0))
		}
	}

	for _, arg := range args.Args {
		check(arg)
	}
	for _, arg := range args.KwArgs {
		check(arg)
	}
}

// sizeOf estimates the bytes that a string or a list takes. It is 0 for other values.
func sizeOf(v *exec.Value) int {
	switch {
	case v.IsString():
		return len(v.String())
	case v.IsList():
		return v.Len() * listItemSize
	default:
		return 0
	}
}

// abortRandom aborts because the template calls a function or filter that is not deterministic.
func (x *expander) abortRandom(name string) {
	x.abort("%s would give another render on each run; write a fixed value", name)
}

// limitedWriter aborts the expansion before what is written exceeds MaxOutput.
type limitedWriter struct {
	expander *expander
	dest     io.Writer
	size     int
}

func (w *limitedWriter) Write(text []byte) (int, error) {
	// A buffer may hold the text of earlier loop rounds, which counts too.
	if buffer, ok := w.dest.(interface{ Len() int }); ok {
		w.size = buffer.Len()
	}

	w.size += len(text)
	w.expander.checkSize(w.size)
	return w.dest.Write(text)
}
