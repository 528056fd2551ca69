package schemas

import (
	"encoding/json"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/addon"
	"scoper/internal/config"
	"scoper/internal/format/yamlfile"
	"scoper/internal/testutil/bundlestest"
)

// shape is the part of a JSON Schema that says where the required fields are.
type shape struct {
	Required   []string          `json:"required"`
	Properties map[string]*shape `json:"properties"`
	Items      *shape            `json:"items"`
	// Values is false, or the shape of a map's values.
	Values json.RawMessage `json:"additionalProperties"`
}

// gap is a required field, and a file that lacks it.
type gap struct {
	field string
	// with returns the file, with these keys in the field's mapping.
	with func(pairs string) string
}

// gapsOf lists the required fields at and below a field. wrap makes a file of its value.
func gapsOf(s *shape, field string, wrap func(string) string) []gap {
	var gaps []gap
	for _, key := range s.Required {
		with := func(pairs string) string { return wrap("{x-any: &any 1, " + pairs + "}") }
		gaps = append(gaps, gap{field: yamlfile.Child(field, key), with: with})
	}

	children := s.Properties
	if values := new(shape); json.Unmarshal(s.Values, values) == nil {
		children = map[string]*shape{"stage": values}
	}
	for key, child := range children {
		inKey := func(value string) string { return wrap("{" + key + ": " + value + "}") }
		gaps = append(gaps, gapsOf(child, yamlfile.Child(field, key), inKey)...)
	}

	if s.Items != nil {
		inList := func(value string) string { return wrap("[" + value + "]") }
		gaps = append(gaps, gapsOf(s.Items, yamlfile.Item(field, 0), inList)...)
	}
	return gaps
}

// problemsOf returns what loading says of a file that has the named schema.
func problemsOf(t *testing.T, name, text string) string {
	files := bundlestest.Files{
		"addons/oak/metadata/stage/addon.yaml":   text,
		"addons/oak/addonimagesets/stage/a.yaml": text,
		"addons/oak/main/config.yaml":            text,
	}
	if name == "scoper" || name == "baseline" {
		file := map[string]string{"scoper": config.FileName, "baseline": config.BaselineFile}[name]
		if _, err := config.Load(bundlestest.Files{file: text}.Snapshot(t)); err != nil {
			return err.Error()
		}
		return ""
	}

	addons := addon.NewRepository(t.Context(), files.Snapshot(t), "addons")
	switch name {
	case "addon":
		return addons.Load("oak", "stage").Findings().Errors().String()
	case "imageset":
		return addons.Load("oak", "stage").Imagesets[0].Findings().Errors().String()
	default:
		return addons.Feed("oak").Findings().Errors().String()
	}
}

func TestEveryMissingFieldHasATypeAndAValidExample(t *testing.T) {
	schemas := generateSchemas(t)
	// scoper writes the baseline itself, so that has no published schema.
	schemas["baseline"] = []byte(`{
		"required": ["version"],
		"properties": {"findings": {"items": {"required": ["addon", "check", "path", "message"]}}}
	}`)

	for name, data := range schemas {
		var root shape
		require.NoError(t, json.Unmarshal(data, &root))
		gaps := gapsOf(&root, "", func(file string) string { return file })
		require.NotEmpty(t, gaps, name)

		for _, gap := range gaps {
			field := regexp.QuoteMeta(gap.field)
			advice := regexp.MustCompile("required field " + field + " is missing; add it as [^`\n]+, such as `(.+)`")
			match := advice.FindStringSubmatch(problemsOf(t, name, gap.with("")))
			if !assert.NotNil(t, match, "%s of %s needs an example tag", gap.field, name) {
				continue
			}

			aboutField := regexp.MustCompile(`(?m)(: |field )` + field + `[ .\[]`)
			problems := problemsOf(t, name, gap.with(match[1]))
			assert.NotRegexp(t, aboutField, problems, "the example %s is not valid", match[1])
			assert.NotContains(t, problems, "not valid YAML")
		}
	}
}
