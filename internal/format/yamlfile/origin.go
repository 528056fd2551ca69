package yamlfile

import (
	"strconv"

	"scoper/internal/finding"
)

// Origin says where a decoded value came from. Its lines and spellings are never
// compared or hashed: only the path reaches JSON.
type Origin struct {
	Path      string `json:"path"`
	lines     *fieldTable
	spellings *fieldTable
}

// Line returns the line of a field such as "config.env[0].name". For a field that the
// file lacks it returns the line of the nearest parent, or 1 if there is none.
func (o Origin) Line(field string) int {
	for field != "" {
		if digits, ok := o.lines.get(field); ok {
			line, _ := strconv.Atoi(digits) // setLine wrote them
			return line
		}
		field = parentOf(field)
	}
	return 1
}

func (o Origin) setLine(field string, line int) { o.lines.set(field, strconv.Itoa(line)) }

// Errorf returns an error about a field.
func (o Origin) Errorf(check, field, format string, args ...any) finding.Finding {
	problem := finding.Errorf(check, o.Path, o.Line(field), format, args...)
	problem.Field = field
	return problem
}

// Warnf returns a warning about a field.
func (o Origin) Warnf(check, field, format string, args ...any) finding.Finding {
	warning := o.Errorf(check, field, format, args...)
	warning.Severity = finding.Warning
	return warning
}
