package shipping

import (
	"io/fs"
	"path"

	"scoper/internal/bundles"
	"scoper/internal/finding"
	"scoper/internal/format/versions"
	"scoper/internal/format/yamlfile"
)

// MappingField is where ci.yaml maps templates to catalogs.
const MappingField = "fbc.catalog_mapping"

var schema yamlfile.Schema

// ciFile is the part of ci.yaml about templates.
type ciFile struct {
	FBC struct {
		Enabled bool `json:"enabled"`
		// Promotion only steers Red Hat's bot.
		Promotion string    `json:"version_promotion_strategy" enum:"review-needed|always|never"`
		Mappings  []mapping `json:"catalog_mapping"`
	} `json:"fbc"`
}

type mapping struct {
	Template string   `json:"template_name" must:"fill" example:"basic.yaml"`
	Type     string   `json:"type" must:"fill" enum:"olm.template.basic|olm.semver" example:"olm.template.basic"`
	Catalogs []string `json:"catalog_names" must:"set" example:"[v4.18, v4.19]"`

	// field locates the mapping in the file.
	field string
}

// ciSettings is what an operator's ci.yaml says about templates.
type ciSettings struct {
	origin       yamlfile.Origin
	hasTemplates bool
	// mappings and byVersion are empty unless hasTemplates is set.
	mappings  []mapping
	byVersion map[versions.OpenShift]mapping
	problems  finding.List
}

// readCI leaves it to the index to report a file that cannot be read or parsed.
func readCI(files fs.FS, name string) ciSettings {
	data, err := fs.ReadFile(files, name)
	if err != nil || !yamlfile.MayContain(data, "fbc") {
		return ciSettings{}
	}

	root, duplicates := yamlfile.ParseOne(name, data)
	if root == nil {
		// It most likely enables them, and to build from the CSVs would give false findings.
		_, err := fs.Stat(files, path.Join(path.Dir(name), TemplatesDir))

		return ciSettings{hasTemplates: err == nil}
	}

	var file ciFile
	origin, problems := schema.Decode(name, root, &file)

	// The other keys are for other tools.
	isAboutTemplates := func(f finding.Finding) bool { return yamlfile.Under(f.Field, "fbc") }

	s := ciSettings{
		origin:       origin,
		hasTemplates: file.FBC.Enabled,
		byVersion:    map[versions.OpenShift]mapping{},
		problems:     append(problems, duplicates...).Where(isAboutTemplates),
	}
	if !s.hasTemplates {
		return s
	}

	if yamlfile.Get(root, "updateGraph") != nil {
		s.errorf("updateGraph", "with fbc.enabled the templates give the upgrade graph; remove updateGraph")
	}
	for i, m := range file.FBC.Mappings {
		m.field = yamlfile.Item(MappingField, i)
		s.add(m)
	}

	return s
}

func (s *ciSettings) errorf(field, format string, args ...any) {
	s.problems = append(s.problems, s.origin.Errorf(bundles.RuleSettings, field, format, args...))
}

// add gives each of a mapping's catalogs its template.
func (s *ciSettings) add(m mapping) {
	s.mappings = append(s.mappings, m)

	for i, name := range m.Catalogs {
		field := yamlfile.Item(m.field+".catalog_names", i)

		version, err := versions.ParseOpenShift(name)
		if err != nil {
			s.errorf(field, "%v", err)
			continue
		}

		earlier, isMapped := s.byVersion[version]
		if isMapped && earlier.Template != m.Template {
			s.errorf(field, "%s has a template already, %s; a catalog has only one", version, earlier.Template)
			continue
		}

		if name != version.String() {
			s.problems = append(s.problems, s.origin.Warnf(bundles.RuleSettings, field,
				"%s is read as %s; write it with the v, as its folder in catalogs/ has it, and only once", name, version))
		}
		s.byVersion[version] = m
	}
}

// mappingOf returns the mapping of a template, by the name of its file.
func (s *ciSettings) mappingOf(template string) (mapping, bool) {
	for _, m := range s.mappings {
		if m.Template == template {
			return m, true
		}
	}

	return mapping{}, false
}
