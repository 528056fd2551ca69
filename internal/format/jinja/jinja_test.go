package jinja_test

import (
	"testing"
	"testing/fstest"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/format/jinja"
	"scoper/internal/format/jinja/python"
	"scoper/internal/format/yamlfile"
)

// metadata is the value of the variable m in every template.
const metadata = `
id: oak
cost: 2
enabled: true
none: null
empty: {}
namespaces: [b, a]
labels: {z: '1', a: '2'}
list: [{k: v}]
`

// templateOf returns text as addon/env/main.j2. others holds more files of that folder, by name.
func templateOf(t testing.TB, text string, others map[string]string) jinja.Template {
	t.Helper()

	files := fstest.MapFS{
		"addon/env/main.j2": {Data: []byte(text)},
		"secret":            {Data: []byte("outside")},
	}
	for name, content := range others {
		files["addon/env/"+name] = &fstest.MapFile{Data: []byte(content)}
	}

	root, findings := yamlfile.ParseOne("addon.yaml", []byte(metadata))
	require.Empty(t, findings)

	return jinja.Template{
		Files:     files,
		Path:      "addon/env/main.j2",
		Dir:       "addon/env",
		Within:    "addon",
		Variables: map[string]any{"m": root},
	}
}

func expand(t testing.TB, text string, others map[string]string) (jinja.Expansion, error) {
	return templateOf(t, text, others).Expand(t.Context())
}

// The expected texts are what Jinja 3.1 gives, plus a last newline.
func TestExpandsLikeJinja(t *testing.T) {
	tests := []struct {
		template string
		want     string
	}{
		{
			template: "{{ m.id }} {{ m['cost'] + 1 }} {{ m.enabled }}",
			want:     "oak 3 True\n",
		},
		{
			template: "a\n  {% for n in m.namespaces %}\n  - {{ n }}\n  {% endfor %}\nb",
			want:     "a\n  - b\n  - a\nb\n",
		},
		{
			template: "{% for k, v in m.labels.items() %}{{ k }}={{ v }},{% endfor %}",
			want:     "z=1,a=2,\n",
		},
		{
			template: "{% for k in m.labels %}{{ k }}{% endfor %}",
			want:     "za\n",
		},
		{
			template: "{{ m.get('labels', {}).keys() | join('') }} {{ m.get('x', 'y') }}",
			want:     "za y\n",
		},
		{
			template: "{{ m.namespaces }} {{ m.labels }}",
			want:     "['b', 'a'] {'z': '1', 'a': '2'}\n",
		},
		{
			template: "{{ m.missing | default('d') }} {{ m.missing is defined }}",
			want:     "d False\n",
		},
		{
			template: "{{ 'id' in m }} {{ 'x' in m }} {{ m.labels | length }} {{ m.list[0].k }}",
			want:     "True False 2 v\n",
		},
		{
			template: "{% if m.labels %}full{% endif %}{% if m.none is none %} none{% endif %}",
			want:     "full none\n",
		},
		{
			template: "{{ m.id ~ '-' ~ m.cost }} {{ m.id + 'x' }} {{ '-' * 3 }} {{ m.cost * 2 + 1 }}",
			want:     "oak-2 oakx --- 5\n",
		},
		{
			template: "{{ -m.cost + 5 }} {{ (m.cost + 1) * m.cost }} {{ m.id | upper ~ 'x' }}",
			want:     "3 6 OAKx\n",
		},
		{
			template: "{% if m.empty or {} %}full{% else %}empty{% endif %}",
			want:     "empty\n",
		},
		{
			template: "{% for k, v in m.labels | dictsort %}{{ k }}{% endfor %}" +
				"{% for k, v in m.labels | items %}{{ k }}{% endfor %}",
			want: "azza\n",
		},
		{
			template: "{{ ['b', 'c', 'a'] | reverse | join }} {{ 2 ** 3 }} {{ 2.5 | round }}",
			want:     "acb 8 2.0\n",
		},
		{
			template: "{{ m.labels | tojson }} {{ ['é<', 1] | tojson }}",
			want:     `{"a": "2", "z": "1"} ["\u00e9\u003c", 1]` + "\n",
		},
		{
			template: "{{ m.none }} {{ m.none | default(1) }} {{ [none, true] }} " +
				"{{ m.none if m.enabled else 1 }}{{ 1 if not m.enabled }}",
			want: "None None [None, True] None\n",
		},
		{
			template: "{{ 'a/b/c'.rsplit('/', 1) }} {{ ' a  b'.split() }} {{ 'a a'.replace('a', 'b') }}",
			want:     "['a/b', 'c'] ['a', 'b'] b b\n",
		},
		{
			template: "{{ '%s-x' % m.id | upper }} {{ '%s-%02d' % (m.id, 3) }} {{ 7 % 4 }}",
			want:     "OAK-x oak-03 3\n",
		},
		{
			template: "a\n  {# note #}\nb",
			want:     "a\nb\n",
		},
		{
			template: "a: {% raw %}{{ $x }}{% endraw %}!",
			want:     "a: {{ $x }}!\n",
		},
		{
			template: "a\n  {% raw %}\n  {{ $x }}\n  {% endraw %}\n  b",
			want:     "a\n\n  {{ $x }}\n  b\n",
		},
		{
			template: "a {%- raw -%}  x  {%- endraw -%} b{% raw %}{% endraw %}",
			want:     "axb\n",
		},
		{
			template: "{% for i in range(1, 6, 2) %}{{ i }}{% endfor %}",
			want:     "135\n",
		},
		{
			template: "{% macro f(x) %}<{{ x }}>{% endmacro %}{{ f(1) }}{{ f(2) }}",
			want:     "<1><2>\n",
		},
		{
			template: "{% for i in [1, 2] %}{% set j = i %}{{ loop.index }}{{ j }}{% endfor %}",
			want:     "1122\n",
		},
		{
			template: "\ufeffa: {{ m.id }}\r\n{% if true %}\r\nb\r\n{% endif %}\r\n",
			want:     "a: oak\nb\n",
		},
		{
			template: "{% include 'absent' ignore missing %}x",
			want:     "x\n",
		},
		{
			template: "{% for n in m.namespaces %}--watch {{ n }} {% endfor %}{{ m.id }} {% raw %}{{ $x }}{% endraw %}",
			want:     "--watch b --watch a oak {{ $x }}\n",
		},
		{
			template: "{{ 3 * 'ab' }} {{ -7 % 3 }} {{ 7 % -3 }} {{ -7 // 2 }} {{ -7.5 // 2 }} {{ 2 ** 64 }} {{ 1 / 3 }}",
			want:     "ababab 2 -2 -4 -4.0 18446744073709551616 0.3333333333333333\n",
		},
		{
			template: "{% set a, b = 1, (2,) %}{{ [a if a else 0, b] }} {{ 'straße'[::-1].upper() }} {{ '{:,.1f}'.format(1e4) }}",
			want:     "[1, (2,)] ESSARTS 10,000.0\n",
		},
		{
			template: "{% set n = 0 %}{% set ns = namespace(n=0) %}" +
				"{% for i in 'abc' if ns.n < 2 %}{% set n = n + 1 %}{% set ns.n = ns.n + 1 %}{% endfor %}{{ n }} {{ ns.n }}",
			want: "0 2\n",
		},
		{
			template: "{% macro f(x) %}<{{ caller(x) }}>{% endmacro %}{% call(y) f(1) %}{{ y + 1 }}{% endcall %}",
			want:     "<2>\n",
		},
		{
			template: "{{ '<' + m.id | tojson }} {{ '<' ~ m.id | tojson }}",
			want:     `&lt;"oak" <"oak"` + "\n",
		},
	}

	for _, test := range tests {
		got, err := expand(t, test.template, nil)

		if assert.NoError(t, err, test.template) {
			assert.Equal(t, test.want, string(got.Text), test.template)
		}
	}
}

func TestIncludesAreRelativeToOneFolder(t *testing.T) {
	others := map[string]string{
		"sub/a": "{% include 'b' %}",
		"b":     "{{ m.id }}\n",
		"lib":   "{% macro f() %}!{% endmacro %}",
	}

	got, err := expand(t, "{% include 'sub/a' %}\n{% from 'lib' import f %}{{ f() }}", others)

	require.NoError(t, err)
	assert.Equal(t, "oak!\n", string(got.Text))
	assert.Equal(t, []string{"addon/env/sub/a", "addon/env/b", "addon/env/lib"}, got.Included)
}

func TestErrorsNameLineAndCause(t *testing.T) {
	others := map[string]string{"bad": "\n{{ nope }}"}
	tests := []struct {
		template string
		wantErr  string
	}{
		{template: "a\n{{ m.region }}", wantErr: "main.j2:2: region is not defined"},
		{template: "a\n{{ m['region'] }}", wantErr: "main.j2:2: region is not defined"},
		{template: "a\n\n{% if true %}\n{{ nope }}\n{% endif %}", wantErr: "main.j2:4: nope is not defined"},
		{template: "a\nb: {{ $labels.pod }} down", wantErr: "main.j2:2: {{ $labels.pod }} is not Jinja"},
		{template: "a\nb: {{ .Values.x }}", wantErr: "write {% raw %}{{ .Values.x }}{% endraw %}"},
		{template: "a\n{% fro x %}", wantErr: "main.j2:2: the Jinja syntax is wrong"},
		{template: "a\n{% include 'gone' %}", wantErr: "main.j2:2: the file addon/env/gone is missing"},
		{template: "{% include 'bad' %}", wantErr: "bad:2: nope is not defined"},
		{template: "{% include '../../secret' %}", wantErr: "is outside addon"},
		{template: "{% include '/etc/hostname' %}", wantErr: "is outside addon"},
		{template: "{{ [1, 2] | random }}", wantErr: "another render on each run"},
		{template: "{{ 1 % 0 }}", wantErr: "cannot be evaluated"},
		{template: "{{ m.region.name | default(1) }}", wantErr: "region is not defined"},
		{template: "{% if false %}\n{% elif nope %}\n{% endif %}", wantErr: "main.j2:2: nope is not defined"},
		{template: "a\n{{ m.id | uper }}", wantErr: "main.j2:2: the template cannot be evaluated: there is no filter named uper"},
		{template: "a\n{% for a in m %}\nb", wantErr: "{% endfor %} is missing"},
		{template: "{% do m.clear() %}", wantErr: "do needs an extension"},
		{template: "a\n{{ m.id.encode() }}", wantErr: "main.j2:2: scoper does not support the attribute encode"},
		{template: "{{ m.namespaces | map('upper') }}", wantErr: "printing a generator (add | list)"},
		{template: "{{ 'caf\xe9' }}", wantErr: "save it as UTF-8"},
	}

	for _, test := range tests {
		_, err := expand(t, test.template, others)

		assert.ErrorContains(t, err, test.wantErr, test.template)
	}
}

func TestVariablesAreWhatPyYAMLLoads(t *testing.T) {
	const values = "[017, 0o17, 1:30, 1e3, 1.0e+3, yes, 'yes', ~, 2024-01-31, {1: a, on: b}, 18446744073709551616]"

	root, findings := yamlfile.ParseOne("addon.yaml", []byte(values))
	require.Empty(t, findings)

	template := templateOf(t, "{{ m }}", nil)
	template.Variables = map[string]any{"m": root}
	got, err := template.Expand(t.Context())

	require.NoError(t, err)
	assert.Equal(t, "[15, '0o17', 90, '1e3', 1000.0, True, 'yes', None, datetime.date(2024, 1, 31), "+
		"{1: 'b'}, 18446744073709551616]\n", string(got.Text))
}

func TestATemplateChangesOnlyItsOwnCopyOfAVariable(t *testing.T) {
	template := templateOf(t, "{{ m.namespaces.pop() }}", nil)

	for range 2 {
		got, err := template.Expand(t.Context())

		require.NoError(t, err)
		assert.Equal(t, "a\n", string(got.Text))
	}
}

func FuzzExpand(f *testing.F) {
	f.Add("{% for n in m.namespaces %}{{ n ~ 'x' * 2 }}{% endfor %}{% raw %}\n {% endraw %}")
	f.Add("{% include 'b' %}{{ $x }}")
	f.Add("{% macro f(a, b=1) %}{{ caller(a ** -b) }}{% endmacro %}{% call(x) f(2.5) %}{{ '%5.2f' % x }}{% endcall %}")
	f.Add("{{ m.list | map(attribute='k') | batch(2, 0) | list | tojson(2) | wordwrap(5) | indent(2, true) }}")
	f.Add("{% extends 'b' %}{% block a %}{{ '{0:>{1},d}'.format(1, 5)[::-2].rsplit(none, 1) }}{% endblock %}")

	f.Fuzz(func(t *testing.T, text string) {
		got, err := expand(t, text, map[string]string{"b": "{{ m.id }}{% block a %}{% endblock %}"})

		if err != nil {
			var templateErr *jinja.Error
			require.ErrorAs(t, err, &templateErr)
			require.Positive(t, templateErr.Line)
			require.NotContains(t, templateErr.Message, "a fault in scoper")
		} else if !got.Verbatim {
			require.True(t, utf8.Valid(got.Text))
			require.LessOrEqual(t, len(got.Text), python.MaxText+len("\n"))
		}
	})
}
