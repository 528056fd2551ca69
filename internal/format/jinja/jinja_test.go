package jinja_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/format/jinja"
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

// expand expands text as addon/env/main.j2. others holds more files of that folder, by name.
func expand(t testing.TB, text string, others map[string]string) (jinja.Expansion, error) {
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

	template := jinja.Template{
		Files:     files,
		Path:      "addon/env/main.j2",
		Dir:       "addon/env",
		Within:    "addon",
		Variables: map[string]any{"m": root},
	}
	return template.Expand()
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
	}

	for _, test := range tests {
		_, err := expand(t, test.template, others)

		assert.ErrorContains(t, err, test.wantErr, test.template)
	}
}

func TestLimits(t *testing.T) {
	longText := strings.Repeat("x", 1000)
	templates := []string{
		// Endless recursion.
		"{% include 'main.j2' %}",
		"{% extends 'main.j2' %}",
		"{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}",

		// Too many loop rounds.
		"{% for i in range(10000000000) %}{% endfor %}",
		"{% for i in range(1000) %}{% for j in range(1000) %}{% endfor %}{% endfor %}",

		// Too much output.
		"{% for i in range(100000) %}" + longText + "{% endfor %}",
		"{% set s %}{% for i in range(100000) %}" + longText + "{% endfor %}{% endset %}",

		// Too much to parse.
		"{{ " + strings.Repeat("(", 1_000_000),
		strings.Repeat("{% if true %}", 100_000),
		"{{ 1 }}" + strings.Repeat("x", jinja.MaxSize),

		// Values that are too large.
		"{{ 'x'.zfill(10000000000) }}",
		"{{ 'x' | indent(width=10000000000) }}",
		"{{ 'x' * 10000000000 }}",
		"{{ 'x' * 9999 * 9999 * 9999 }}",
		"{{ 'x' | center(10000000000) }}",
		"{% set s = 'xx' %}" + strings.Repeat("{% set s = s ~ s %}", 60),
		"{% set s = [1] %}" + strings.Repeat("{% set s = s + s %}", 60),
	}

	for _, template := range templates {
		_, err := expand(t, template, nil)

		assert.ErrorContains(t, err, "limit of", "%.80s", template)
	}
}

func FuzzExpand(f *testing.F) {
	f.Add("{% for n in m.namespaces %}{{ n ~ 'x' * 2 }}{% endfor %}{% raw %}\n {% endraw %}")
	f.Add("{% include 'b' %}{{ $x }}")

	f.Fuzz(func(t *testing.T, text string) {
		got, err := expand(t, text, map[string]string{"b": "{{ m.id }}"})

		if err != nil {
			var templateErr *jinja.Error
			require.ErrorAs(t, err, &templateErr)
			require.Positive(t, templateErr.Line)
		}

		// A file without Jinja has no limit, and decoding may triple its size.
		// The last newline adds one byte.
		maxLength := max(jinja.MaxOutput, 3*len(text)) + 1
		require.LessOrEqual(t, len(got.Text), maxLength)
	})
}
