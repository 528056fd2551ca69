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

const metadata = "{id: oak, cost: 2, enabled: true, none: null, empty: {}, namespaces: [b, a], labels: {z: '1', a: '2'}, list: [{k: v}]}"

func expand(t testing.TB, text string, more ...string) (jinja.Expansion, error) {
	t.Helper()
	files := fstest.MapFS{"addon/env/main.j2": {Data: []byte(text)}, "secret": {Data: []byte("outside")}}
	for i := 0; i < len(more); i += 2 {
		files["addon/env/"+more[i]] = &fstest.MapFile{Data: []byte(more[i+1])}
	}
	root, findings := yamlfile.ParseOne("addon.yaml", []byte(metadata))
	require.Empty(t, findings)
	return jinja.Template{Files: files, Path: "addon/env/main.j2", Dir: "addon/env", Within: "addon", Variables: map[string]any{"m": root}}.Expand()
}

// The expected texts are what Jinja 3.1 gives, plus a last newline.
func TestExpandsLikeJinja(t *testing.T) {
	for text, want := range map[string]string{
		"{{ m.id }} {{ m['cost'] + 1 }} {{ m.enabled }}":                                                                     "oak 3 True\n",
		"a\n  {% for n in m.namespaces %}\n  - {{ n }}\n  {% endfor %}\nb":                                                   "a\n  - b\n  - a\nb\n",
		"{% for k, v in m.labels.items() %}{{ k }}={{ v }},{% endfor %}":                                                     "z=1,a=2,\n",
		"{% for k in m.labels %}{{ k }}{% endfor %}":                                                                         "za\n",
		"{{ m.get('labels', {}).keys() | join('') }} {{ m.get('x', 'y') }}":                                                  "za y\n",
		"{{ m.namespaces }} {{ m.labels }}":                                                                                  "['b', 'a'] {'z': '1', 'a': '2'}\n",
		"{{ m.missing | default('d') }} {{ m.missing is defined }}":                                                          "d False\n",
		"{{ 'id' in m }} {{ 'x' in m }} {{ m.labels | length }} {{ m.list[0].k }}":                                           "True False 2 v\n",
		"{% if m.labels %}full{% endif %}{% if m.none is none %} none{% endif %}":                                            "full none\n",
		"{{ m.id ~ '-' ~ m.cost }} {{ m.id + 'x' }} {{ '-' * 3 }} {{ m.cost * 2 + 1 }}":                                      "oak-2 oakx --- 5\n",
		"{{ -m.cost + 5 }} {{ (m.cost + 1) * m.cost }} {{ m.id | upper ~ 'x' }}":                                             "3 6 OAKx\n",
		"{% if m.empty or {} %}full{% else %}empty{% endif %}":                                                               "empty\n",
		"{% for k, v in m.labels | dictsort %}{{ k }}{% endfor %}{% for k, v in m.labels | items %}{{ k }}{% endfor %}":      "azza\n",
		"{{ ['b', 'c', 'a'] | reverse | join }} {{ 2 ** 3 }} {{ 2.5 | round }}":                                              "acb 8 2.0\n",
		"{{ m.labels | tojson }} {{ ['é<', 1] | tojson }}":                                                                   `{"a": "2", "z": "1"} ["\u00e9\u003c", 1]` + "\n",
		"{{ m.none }} {{ m.none | default(1) }} {{ [none, true] }} {{ m.none if m.enabled else 1 }}{{ 1 if not m.enabled }}": "None None [None, True] None\n",
		"{{ 'a/b/c'.rsplit('/', 1) }} {{ ' a  b'.split() }} {{ 'a a'.replace('a', 'b') }}":                                   "['a/b', 'c'] ['a', 'b'] b b\n",
		"{{ '%s-x' % m.id | upper }} {{ '%s-%02d' % (m.id, 3) }} {{ 7 % 4 }}":                                                "OAK-x oak-03 3\n",
		"a\n  {# note #}\nb":                                                      "a\nb\n",
		"a: {% raw %}{{ $x }}{% endraw %}!":                                       "a: {{ $x }}!\n",
		"a\n  {% raw %}\n  {{ $x }}\n  {% endraw %}\n  b":                         "a\n\n  {{ $x }}\n  b\n",
		"a {%- raw -%}  x  {%- endraw -%} b{% raw %}{% endraw %}":                 "axb\n",
		"{% for i in range(1, 6, 2) %}{{ i }}{% endfor %}":                        "135\n",
		"{% macro f(x) %}<{{ x }}>{% endmacro %}{{ f(1) }}{{ f(2) }}":             "<1><2>\n",
		"{% for i in [1, 2] %}{% set j = i %}{{ loop.index }}{{ j }}{% endfor %}": "1122\n",
		"\ufeffa: {{ m.id }}\r\n{% if true %}\r\nb\r\n{% endif %}\r\n":            "a: oak\nb\n",
		"{% include 'absent' ignore missing %}x":                                  "x\n",
	} {
		got, err := expand(t, text)
		if assert.NoError(t, err, text) {
			assert.Equal(t, want, string(got.Text), text)
		}
	}
}

func TestIncludesCountFromOneFolder(t *testing.T) {
	got, err := expand(t, "{% include 'sub/a' %}\n{% from 'lib' import f %}{{ f() }}",
		"sub/a", "{% include 'b' %}", "b", "{{ m.id }}\n", "lib", "{% macro f() %}!{% endmacro %}")
	require.NoError(t, err)
	assert.Equal(t, "oak!\n", string(got.Text))
	assert.Equal(t, []string{"addon/env/sub/a", "addon/env/b", "addon/env/lib"}, got.Included)
}

func TestErrorsNameLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"a\n{{ m.region }}":                           "main.j2:2: region is not defined",
		"a\n{{ m['region'] }}":                        "main.j2:2: region is not defined",
		"a\n\n{% if true %}\n{{ nope }}\n{% endif %}": "main.j2:4: nope is not defined",
		"a\nb: {{ $labels.pod }} down":                "main.j2:2: {{ $labels.pod }} is not Jinja",
		"a\nb: {{ .Values.x }}":                       "write {% raw %}{{ .Values.x }}{% endraw %}",
		"a\n{% fro x %}":                              "main.j2:2: the Jinja syntax is wrong",
		"a\n{% include 'gone' %}":                     "main.j2:2: the file addon/env/gone is missing",
		"{% include 'bad' %}":                         "bad:2: nope is not defined",
		"{% include '../../secret' %}":                "is outside addon",
		"{% include '/etc/hostname' %}":               "is outside addon",
		"{{ [1, 2] | random }}":                       "another render on each run",
		"{{ 1 % 0 }}":                                 "cannot be evaluated",
	} {
		_, err := expand(t, text, "bad", "\n{{ nope }}")
		assert.ErrorContains(t, err, want, text)
	}
}

func TestLimits(t *testing.T) {
	for _, text := range []string{
		"{% include 'main.j2' %}",
		"{% extends 'main.j2' %}",
		"{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}",
		"{% for i in range(10000000000) %}{% endfor %}",
		"{% for i in range(1000) %}{% for j in range(1000) %}{% endfor %}{% endfor %}",
		"{% for i in range(100000) %}" + strings.Repeat("x", 1000) + "{% endfor %}",
		"{% set s %}{% for i in range(100000) %}" + strings.Repeat("x", 1000) + "{% endfor %}{% endset %}",
		"{{ " + strings.Repeat("(", 1_000_000),
		strings.Repeat("{% if true %}", 100_000),
		"{{ 1 }}" + strings.Repeat("x", jinja.MaxSize),
		"{{ 'x'.zfill(10000000000) }}",
		"{{ 'x' | indent(width=10000000000) }}",
		"{{ 'x' * 10000000000 }}",
		"{{ 'x' * 9999 * 9999 * 9999 }}",
		"{{ 'x' | center(10000000000) }}",
		"{% set s = 'xx' %}" + strings.Repeat("{% set s = s ~ s %}", 60),
		"{% set s = [1] %}" + strings.Repeat("{% set s = s + s %}", 60),
	} {
		_, err := expand(t, text)
		assert.ErrorContains(t, err, "limit of", text[:min(len(text), 80)])
	}
}

func FuzzExpand(f *testing.F) {
	f.Add("{% for n in m.namespaces %}{{ n ~ 'x' * 2 }}{% endfor %}{% raw %}\n {% endraw %}")
	f.Add("{% include 'b' %}{{ $x }}")
	f.Fuzz(func(t *testing.T, text string) {
		got, err := expand(t, text, "b", "{{ m.id }}")
		if err != nil {
			var fault *jinja.Error
			require.ErrorAs(t, err, &fault)
			require.Positive(t, fault.Line)
		}
		require.LessOrEqual(t, len(got.Text), max(jinja.MaxOutput, 3*len(text))+1)
	})
}
