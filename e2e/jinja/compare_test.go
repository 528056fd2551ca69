//go:build e2e

package jinja

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"scoper/internal/format/jinja"
	"scoper/internal/format/yamlfile"
)

// example is a template named main, the files that it may use, and the YAML of its variable m.
type example struct {
	Files map[string]string `json:"files"`
	YAML  string            `json:"yaml"`
}

// answer is the text of an example, or why there is none.
type answer struct {
	Text  string `json:"text"`
	Error string `json:"error"`
}

func askJinja(t *testing.T, examples []example) []answer {
	var input, stderr bytes.Buffer
	for _, e := range examples {
		require.NoError(t, json.NewEncoder(&input).Encode(e))
	}

	packages := filepath.Join(os.Getenv("SCOPER_TOOLS"), "jinja/usr/lib/python3/dist-packages")
	cmd := exec.CommandContext(t.Context(), "/usr/bin/python3", "testdata/oracle.py")
	cmd.Env = append(os.Environ(), "PYTHONUTF8=1", "PYTHONPATH="+packages)
	cmd.Stdin = &input
	cmd.Stderr = &stderr

	output, err := cmd.Output()
	require.NoError(t, err, "run e2e/jinja/install.sh first\n%s", &stderr)

	decoder := json.NewDecoder(bytes.NewReader(output))
	answers := make([]answer, len(examples))
	for i := range answers {
		require.NoError(t, decoder.Decode(&answers[i]))

		// scoper ends every file with a newline.
		answers[i].Text = strings.TrimSuffix(answers[i].Text, "\n") + "\n"
	}

	return answers
}

func askScoper(t *testing.T, e example) answer {
	files := fstest.MapFS{}
	for name, text := range e.Files {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}

	root, findings := yamlfile.ParseOne("addon.yaml", []byte(e.YAML))
	if len(findings) > 0 {
		return answer{Error: findings[0].Message}
	}

	template := jinja.Template{
		Files:     files,
		Path:      "main",
		Dir:       ".",
		Within:    ".",
		Variables: map[string]any{"m": root, "word": "oak"},
	}

	expansion, err := template.Expand(t.Context())
	if err != nil {
		return answer{Error: err.Error()}
	}

	return answer{Text: string(expansion.Text)}
}

// tally counts how the two answered.
type tally struct {
	equal         int
	refusedByBoth int
	pastLimits    int
	// refusedByScoper has scoper's error and the template, where Jinja gave text.
	refusedByScoper []string
}

// compare fails the test if scoper gives a text that Jinja does not.
func compare(t *testing.T, examples []example) tally {
	var counts tally

	var asked []example
	var answers []answer
	for _, e := range examples {
		got := askScoper(t, e)

		// Jinja has no limits, and might never finish such a template.
		if strings.Contains(got.Error, "the limit of") {
			counts.pastLimits++
			continue
		}

		asked = append(asked, e)
		answers = append(answers, got)
	}

	for i, want := range askJinja(t, asked) {
		e := asked[i]
		got := answers[i]

		isFault := strings.Contains(got.Error, "a fault in scoper")
		switch {
		case isFault, got.Error == "" && got != want:
			t.Errorf("%s\n jinja: %.300q\nscoper: %.300q", describe(e), want, got)
		case got.Error == "":
			counts.equal++
		case want.Error != "":
			counts.refusedByBoth++
		default:
			counts.refusedByScoper = append(counts.refusedByScoper, got.Error+" in "+describe(e))
		}
	}

	t.Logf("%d equal, %d refused by both, %d refused by scoper only, %d past its limits",
		counts.equal, counts.refusedByBoth, len(counts.refusedByScoper), counts.pastLimits)

	return counts
}

// describe gives an example on one line. It leaves out the YAML of testdata.
func describe(e example) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(e.Files) // strings always encode

	if strings.HasPrefix(e.YAML, "#") {
		return strings.TrimSpace(text.String())
	}

	return strings.TrimSpace(text.String()) + " with " + e.YAML
}
