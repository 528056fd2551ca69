package kinds

import (
	"encoding/json"
	"maps"
	"slices"

	"scoper/internal/addon"
	"scoper/internal/config"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
	"scoper/internal/graph"
)

// fromFile is the source of a value, and of the problems of the file that gave it.
func fromFile(file addon.File, value any) graph.Source {
	if file.Unparsed != "" {
		value = nil
	}

	return graph.Source{
		Origin:   file.Origin,
		Value:    value,
		Problems: file.Findings(),
		Unparsed: file.Unparsed,
	}
}

// fromRelease is the source of a value that the addon's chosen imageset gives.
func fromRelease(a *addon.Addon, value any) graph.Source {
	source := fromFile(addon.File{Origin: a.Release.Origin, Unparsed: a.Release.Unparsed}, value)
	source.Role = "imageset"
	source.Moves = true
	source.Also = []string{a.Path} // addon.yaml chooses the imageset

	return source
}

// onlyKeys returns the fields of a file's content that a target reads.
func onlyKeys(content any, keys []string) map[string]json.RawMessage {
	var fields map[string]json.RawMessage

	// The content of a loaded file always encodes.
	encoded, _ := json.Marshal(content)
	_ = json.Unmarshal(encoded, &fields)

	maps.DeleteFunc(fields, func(key string, _ json.RawMessage) bool { return !slices.Contains(keys, key) })

	return fields
}

// fromExtras gives the source of each of an addon's extra resources, as expanded.
func fromExtras(a *addon.Addon) []graph.Source {
	var sources []graph.Source
	for _, extra := range a.Extras {
		source := fromFile(extra.File, extra.Objects)
		source.Role = "extra"
		source.Opaque = true
		// A template reads its includes and addon.yaml.
		source.Also = append(slices.Clip(extra.Included), a.Path)

		sources = append(sources, source)
	}

	return sources
}

// fromRuleSettings gives the two sources of rule settings: the baseline and the configuration.
func fromRuleSettings(origin yamlfile.Origin, role string, settings config.RuleSettings) []graph.Source {
	var sources []graph.Source
	if len(settings.Baseline) > 0 {
		sources = append(sources, graph.Source{
			Origin: yamlfile.Origin{Path: config.BaselineFile},
			Role:   role,
			Value:  settings.Baseline,
			Opaque: true,
		})
	}

	settings.Baseline = nil

	return append(sources, graph.Source{
		Origin: origin,
		Role:   role,
		Field:  "checks",
		Value:  settings,
	})
}

// problemsOfKeys returns the problems that leave one of a file's keys without a value to rely on.
func problemsOfKeys(file addon.File, keys []string) finding.List {
	return file.Findings().Where(func(f finding.Finding) bool {
		switch f.Check {
		case yamlfile.RuleSyntax, yamlfile.RuleSchema, addon.RuleUnreadable:
			return f.Field == "" || slices.Contains(keys, yamlfile.Top(f.Field))
		default:
			return false
		}
	})
}
