package jinja_test

import (
	"context"
	"fmt"
	"io/fs"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/format/jinja"
	"scoper/internal/format/jinja/filters"
	"scoper/internal/format/jinja/python"
)

// forever runs its text more often than any limit allows.
func forever(text string) string {
	return "{% set r = range(9999) %}{% for i in r %}{% for j in r %}" + text + "{% endfor %}{% endfor %}"
}

// doubled assigns s sixty times.
func doubled(first, next string) string {
	return "{% set s = " + first + " %}" + strings.Repeat("{% set s = "+next+" %}", 60)
}

func TestRunawayTemplatesAreStopped(t *testing.T) {
	const long = "{% set s = 'x' * 100000 %}"

	templates := map[string]string{
		"include":           "{% include 'main.j2' %}",
		"extends":           "{% extends 'main.j2' %}",
		"import":            "{% import 'main.j2' as again %}",
		"macro":             "{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}",
		"default":           "{% macro f(a=f()) %}{% endmacro %}{{ f() }}",
		"block":             "{% block a %}{{ self.a() }}{% endblock %}",
		"recursive loop":    "{% for i in [1] recursive %}{{ loop([1]) }}{% endfor %}",
		"branching macro":   "{% macro f(n) %}{{ f(n - 1) ~ f(n - 1) if n }}{% endmacro %}{{ f(60) }}",
		"list in itself":    "{% set l = [] %}{{ l.append(l) }}{{ l }}",
		"list that grows":   "{% set l = [1] %}{% for i in l %}{% set _ = l.append(i) %}{% endfor %}",
		"chained generator": "{% set ns = namespace(g=[1]) %}{% for i in range(9999) %}{% set ns.g = ns.g | select %}{% endfor %}{{ ns.g | list }}",

		"long range":      "{% for i in range(10000000000) %}{% endfor %}",
		"nested loops":    "{% for i in range(1000) %}{% for j in range(1000) %}{% endfor %}{% endfor %}",
		"range in a loop": forever("{% set t = range(100000) | length %}"),
		"search":          long + forever("{{ 1 if 'y' in s }}"),
		"sort":            forever("{% set t = r | sort %}"),
		"power":           forever("{% set t = 1.1 ** 0.3 %}"),
		"missing files":   forever("{% include j ~ '' ignore missing %}"),

		"output":      forever(strings.Repeat("x", 1000)),
		"set block":   "{% set s %}" + forever(strings.Repeat("x", 1000)) + "{% endset %}",
		"YAML values": "[{{ '1,' * 500000 }}]",

		"brackets":  "{{ " + strings.Repeat("(", 100_000) + strings.Repeat(")", 100_000) + " }}",
		"tags":      strings.Repeat("{% if true %}", 100_000),
		"operators": "{{ 1" + strings.Repeat(" + 1", 100_000) + " }}",
		"signs":     "{{ " + strings.Repeat("-", 100_000) + "1 }}",
		"filters":   "{{ 1" + strings.Repeat("|abs", 100_000) + " }}",
		"tokens":    "{{ [" + strings.Repeat("1,", 4_000_000) + "] }}",
		"digits":    "{{ " + strings.Repeat("9", 1_000_000) + " }}",
		"file":      "{{ 1 }}" + strings.Repeat("x", jinja.MaxSize),

		"repeated text":     "{{ 'x' * 9999 * 9999 * 9999 }}",
		"repeated list":     "{{ 10000000000 * [1] }}",
		"width":             "{{ '%9999999999s' % 1 }}",
		"width of a field":  "{{ '{:{}}'.format(1, 9999999999) }}",
		"replace":           long + "{{ s | replace('x', s) | length }}",
		"join":              long + "{{ s | join(s) | length }}",
		"big number":        "{{ 9 ** 999999999 }}",
		"doubled text":      doubled("'xx'", "s ~ s"),
		"doubled list":      doubled("[1]", "s + s"),
		"squared number":    doubled("3", "s * s"),
		"doubled escapes":   doubled(`'\\'`, "s | tojson"),
		"printed tree":      doubled("1", "[s, s]") + "{{ s }}",
		"compared tree":     doubled("1", "[s, s]") + "{{ s == s }}",
		"tree as a key":     doubled("1", "(s, s)") + "{{ {s: 1} | length }}",
		"tree of dicts":     doubled("1", "{'a': s, 'b': s}") + "{{ s | tojson }}",
		"many large values": "{% set l = [] %}" + forever("{% set _ = l.append('x' * 9999999) %}"),
	}

	for name, template := range templates {
		t.Run(name, func(t *testing.T) {
			err := expandWithinMemory(t, template)

			assert.ErrorContains(t, err, "limit of")
		})
	}
}

// expandWithinMemory fails the test if expanding allocates far more than it may keep, or panics.
func expandWithinMemory(t *testing.T, template string) error {
	// Garbage counts here too, and a slice that grows allocates five times its size.
	const maxAllocated = 6 * python.MaxBytes

	before := allocatedBytes()
	_, err := expand(t, template, nil)

	// The race detector empties sync.Pools at random, which makes package regexp allocate.
	if !hasRaceDetector() {
		assert.Less(t, allocatedBytes()-before, uint64(maxAllocated), "%.200s", template)
	}
	assert.NotContains(t, fmt.Sprint(err), "a fault in scoper", "%.200s", template)

	return err
}

func hasRaceDetector() bool {
	info, _ := debug.ReadBuildInfo()

	return slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

func allocatedBytes() uint64 {
	samples := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(samples)

	return samples[0].Value.Uint64()
}

// A function that multiplies its input by an argument, and does not charge for it,
// would need gigabytes or hours here. The tables are read, so this covers new ones.
func TestEveryFunctionIsBounded(t *testing.T) {
	const (
		text  = `('a\n\t{} %s' * 5000)`
		list  = `(['a' * 500] * 2000)`
		count = `9999999999`
		// drain makes a generator do its work.
		drain = "{{ result | list | length if result is iterable and result is not sequence }}"
	)

	inputs := []string{text, list, "{'a': " + list + "}", "1.5"}
	arguments := []string{"", count, text, list, count + ", 'a'", "'a', " + text, "1, true, " + text}

	var calls []string
	for _, name := range filters.Names(false) {
		calls = append(calls, " | "+name)
	}
	for _, name := range filters.Names(true) {
		calls = append(calls, " is "+name)
	}
	for _, name := range python.MethodNames() {
		calls = append(calls, "."+name)
	}

	for _, call := range calls {
		for _, input := range inputs {
			for _, args := range arguments {
				_ = expandWithinMemory(t, fmt.Sprintf("{%% set result = (%s)%s(%s) %%}%s", input, call, args, drain))
			}
		}
	}
}

// An extreme float takes a hundred times as long to convert as an ordinary one.
func TestExtremeFloatsCostMore(t *testing.T) {
	const count = 20_000

	looped := func(expression string) string {
		return fmt.Sprintf("{%% for i in range(%d) %%}{%% set _ = %s %%}{%% endfor %%}", count, expression)
	}

	tests := []struct {
		template string
		extreme  string
	}{
		{looped("'NUMBER' | float"), "5e-324"},
		{looped("'NUMBER' | int"), "1e-330"},
		{looped("NUMBER | filesizeformat"), "1e305"},
		{"{% set _ = [" + strings.Repeat("NUMBER,", count) + "] %}", "5e-324"},
	}

	for _, test := range tests {
		_, err := expand(t, strings.ReplaceAll(test.template, "NUMBER", "1500.5"), nil)
		assert.NoError(t, err, "%.80s", test.template)

		_, err = expand(t, strings.ReplaceAll(test.template, "NUMBER", test.extreme), nil)
		assert.ErrorContains(t, err, "steps", "%.80s", test.template)
	}
}

func TestLargeTemplatesWithinTheLimitsWork(t *testing.T) {
	templates := []string{
		"{% for i in range(200000) %}{{ i + 1 }} {% endfor %}",
		"{{ 'x' * 16000000 }}",
		strings.Repeat("key: {{ m.id | upper }}\n", 20_000),
		"{{ m.id }}" + strings.Repeat("- some: text\n", 400_000),
		"{% macro f(n) %}{% for i in [1] if n %}{{ f(n - 1) }}{% endfor %}{% endmacro %}{{ f(64) }}",
	}

	for _, template := range templates {
		_, err := expand(t, template, nil)

		assert.NoError(t, err, "%.80s", template)
	}
}

func TestTemplatesShareABudget(t *testing.T) {
	budget := &jinja.Budget{}
	expandShared := func(text string) error {
		template := templateOf(t, text, nil)
		template.Budget = budget
		_, err := template.Expand(t.Context())

		return err
	}

	require.ErrorContains(t, expandShared(forever("")), "the template takes more than the limit")
	require.NoError(t, expandShared("{{ m.id }}"), "one that runs away leaves room for others")

	require.ErrorContains(t, expandShared(forever("")), "together take more")
	require.ErrorContains(t, expandShared("{% for i in range(1000) %}{% endfor %}"), "together take more")
}

// cancelingFS ends a context when the file named cancel is opened.
type cancelingFS struct {
	fs.FS
	cancel context.CancelFunc
}

func (c cancelingFS) Open(name string) (fs.File, error) {
	if strings.HasSuffix(name, "/cancel") {
		c.cancel()
	}

	return c.FS.Open(name)
}

func TestAnInterruptionIsNoErrorOfTheTemplate(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()

	template := templateOf(t, "{% include 'cancel' ignore missing %}"+forever(""), nil)
	template.Files = cancelingFS{FS: template.Files, cancel: cancel}
	_, err := template.Expand(ctx)

	assert.Equal(t, context.Canceled, err)
}
