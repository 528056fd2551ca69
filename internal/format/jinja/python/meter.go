package python

import (
	"context"
	"fmt"
	"strings"
)

// These limits apply to one template with all that it includes. They are far above real use.
const (
	MaxSteps   = 10_000_000 // of work; a step is about one operation on a small value
	MaxBytes   = 128 << 20  // of all the values that are made, whether or not they are kept
	MaxText    = 16 << 20   // bytes of any one string, and of the output
	MaxDepth   = 200        // nested calls, loops and values
	MaxIntBits = 4096
)

const (
	// bytesPerStep is the length of text that one step reads.
	bytesPerStep = 8
	// stepsPerCheck says how often the context is asked.
	stepsPerCheck = 4096
	// smallBytes is what a template may use before it needs one of the largeSlots.
	smallBytes = 4 << 20
)

// largeSlots bounds the memory of all templates together. Waiting for a slot changes no result.
var largeSlots = make(chan struct{}, 2)

// Failure is why a template is refused. It is raised as a panic, which nothing
// in a template can catch, and is recovered where the expansion began.
type Failure struct{ Message string }

// Interrupted is raised like a Failure when the context has ended.
type Interrupted struct{ Err error }

// Fail refuses the template because Jinja would fail too.
func Fail(format string, args ...any) {
	Refuse("the template cannot be evaluated: "+format, args...)
}

// Unsupported refuses the template because scoper cannot promise Jinja's result.
func Unsupported(format string, args ...any) {
	Refuse("scoper does not support "+format, args...)
}

// Refuse raises a Failure.
func Refuse(format string, args ...any) {
	panic(Failure{Message: fmt.Sprintf(format, args...)})
}

// Usage is an amount of work and memory.
type Usage struct {
	Steps int
	Bytes int
}

// Meter charges work and memory before they are spent, and refuses the template
// at a limit. It counts and never times, so its verdict does not depend on load.
type Meter struct {
	Used Usage

	ctx       context.Context
	limit     Usage
	depth     int
	nextCheck int
	holdsSlot bool
}

// NewMeter returns a meter that allows what is left, up to MaxSteps and MaxBytes. The caller must Close it.
func NewMeter(ctx context.Context, left Usage) *Meter {
	return &Meter{ctx: ctx, limit: Usage{Steps: min(left.Steps, MaxSteps), Bytes: min(left.Bytes, MaxBytes)}}
}

// Close lets another large template run.
func (m *Meter) Close() {
	if m.holdsSlot {
		<-largeSlots
	}
}

// Step charges steps of work.
func (m *Meter) Step(steps int) {
	if steps > m.limit.Steps-m.Used.Steps {
		m.exceed(m.limit.Steps < MaxSteps, fmt.Sprintf("%d steps", MaxSteps))
	}

	m.Used.Steps += steps
	if m.Used.Steps < m.nextCheck {
		return
	}

	m.nextCheck = m.Used.Steps + stepsPerCheck
	if err := m.ctx.Err(); err != nil {
		panic(Interrupted{Err: err})
	}
}

// Alloc charges the memory of count things of a size in bytes.
func (m *Meter) Alloc(count, size int) {
	if size > 0 && count > (m.limit.Bytes-m.Used.Bytes)/size {
		m.exceed(m.limit.Bytes < MaxBytes, fmt.Sprintf("%d MiB of values", MaxBytes>>20))
	}

	m.Used.Bytes += count * size
	if m.Used.Bytes <= smallBytes || m.holdsSlot {
		return
	}

	select {
	case largeSlots <- struct{}{}:
		m.holdsSlot = true
	case <-m.ctx.Done():
		panic(Interrupted{Err: m.ctx.Err()})
	}
}

func (m *Meter) exceed(othersTookSome bool, limit string) {
	if othersTookSome {
		Refuse("this template and those before it together take more than twice the limit of %s", limit)
	}
	Refuse("the template takes more than the limit of %s; does a loop or a value grow by mistake?", limit)
}

// Enter goes one level of nesting deeper. The caller calls Leave.
func (m *Meter) Enter() {
	m.Step(1)

	m.depth++
	if m.depth > MaxDepth {
		Refuse("macros, includes, loops or values nest deeper than the limit of %d levels; does one refer to itself?",
			MaxDepth)
	}
}

// Leave undoes Enter.
func (m *Meter) Leave() { m.depth-- }

// read charges one pass over a string or a number. The items of other values are charged as they are visited.
func (m *Meter) read(v Value) { m.Step(1 + sizeOf(v)/bytesPerStep) }

// made charges a result, and returns it.
func (m *Meter) made(v Value) Value {
	size := sizeOf(v)
	limitText(size)
	m.Alloc(size, 1)

	switch v := v.(type) {
	case Int:
		limitBits(v.BitLen())
	case Float:
		v.requireFinite()
	}

	return v
}

func sizeOf(v Value) int {
	switch v := v.(type) {
	case Str:
		return len(v)
	case Markup:
		return len(v)
	case Int:
		return v.BitLen() / 8
	default:
		return 0
	}
}

func limitText(size int) {
	if size > MaxText {
		Refuse("a text is larger than the limit of %d MiB", MaxText>>20)
	}
}

func limitBits(bits int) {
	if bits > MaxIntBits {
		Refuse("a number is larger than the limit of %d bits", MaxIntBits)
	}
}

// Runes returns the characters of a text.
func (m *Meter) Runes(text string) []rune {
	m.Step(len(text) / bytesPerStep)
	m.Alloc(len(text), 4)

	return []rune(text)
}

// Builder collects text, and charges it first. It is the only way to make a
// string that is much longer than what it is made from.
type Builder struct {
	meter *Meter
	text  strings.Builder
}

// NewBuilder returns an empty Builder.
func (m *Meter) NewBuilder() *Builder { return &Builder{meter: m} }

// Write appends texts.
func (b *Builder) Write(texts ...string) {
	for _, text := range texts {
		b.charge(len(text))
		b.text.WriteString(text)
	}
}

// Repeat appends a text count times. A negative count is as zero.
func (b *Builder) Repeat(text string, count int) {
	// Capping the count keeps the product from overflowing.
	count = min(max(count, 0), MaxText+1)

	b.charge(len(text) * count)
	b.text.WriteString(strings.Repeat(text, count))
}

func (b *Builder) charge(size int) {
	limitText(b.text.Len() + size)
	b.meter.Step(1)
	b.meter.Alloc(size, 1)
}

// Len returns the number of bytes written.
func (b *Builder) Len() int { return b.text.Len() }

func (b *Builder) String() string { return b.text.String() }

// Str returns the text as a value.
func (b *Builder) Str() Str { return Str(b.text.String()) }
