package ciconfig

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"scoper/internal/format/yamlfile"
)

// maxIncludes is GitLab's limit. It also ends a cycle of includes.
const maxIncludes = 150

// urlSecrets matches the parts of a URL that may hold a token: its login and its query.
var urlSecrets = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(://)[^/]*@|\?\S*`)
})

// reader collects the files of a Config.
type reader struct {
	files    fs.FS
	config   *Config
	includes int
}

// add appends a file after those that it includes.
func (r *reader) add(file File) error {
	for _, entry := range items(yamlfile.Get(file.Body, "include")) {
		if err := r.include(entry); err != nil {
			return err
		}
	}

	file.Overrides = slices.Clone(r.config.Unread)
	r.config.Files = append(r.config.Files, file)

	return nil
}

// include adds the files of one entry of `include`, whatever its rules say.
func (r *reader) include(entry *yaml.Node) error {
	location := entry
	if entry.Kind == yaml.MappingNode {
		location = yamlfile.Get(entry, "local")
	}

	isLocal := location != nil && !strings.Contains(location.Value, "://") && !strings.Contains(location.Value, "$")
	if !isLocal {
		r.config.Unread = append(r.config.Unread, describeInclude(entry))
		return nil
	}

	names, err := r.match(path.Clean(strings.TrimLeft(location.Value, "/")))
	if err != nil {
		return fmt.Errorf("the include %s: %w", location.Value, err)
	}

	// The rules may well say that the file must exist.
	isOptional := yamlfile.Get(entry, "rules") != nil

	for _, name := range names {
		if _, err := fs.Stat(r.files, name); err != nil && isOptional {
			continue
		}

		if err := r.includeFile(name, yamlfile.Get(entry, "inputs")); err != nil {
			return err
		}
	}

	return nil
}

func (r *reader) includeFile(name string, inputs *yaml.Node) error {
	r.includes++
	if r.includes > maxIncludes {
		return fmt.Errorf("there are more than %d includes, or %s includes itself", maxIncludes, name)
	}

	data, err := fs.ReadFile(r.files, name)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the include %s is not in the repository", name)
	}
	if err != nil {
		return err
	}

	file, err := Parse(name, data, inputs)
	if err != nil {
		return err
	}

	// GitLab takes a file once, however often it is included with the same inputs.
	isRepeated := inputs == nil && slices.ContainsFunc(r.config.Files, func(f File) bool { return f.Path == name })
	if isRepeated {
		return nil
	}

	return r.add(file)
}

// match returns the files that a local include names. In GitLab's patterns, ** also
// crosses folders where it is only part of a name.
func (r *reader) match(pattern string) ([]string, error) {
	if !strings.Contains(pattern, "*") {
		return []string{pattern}, nil
	}

	wildcards := strings.NewReplacer(`\*\*`, `.*`, `\*`, `[^/]*`)
	expression, err := regexp.Compile("^" + wildcards.Replace(regexp.QuoteMeta(pattern)) + "$")
	if err != nil {
		return nil, err
	}

	dir, _ := doublestar.SplitPattern(pattern)
	names, err := doublestar.Glob(r.files, path.Join(dir, "**"), doublestar.WithFilesOnly(), doublestar.WithNoFollow())
	slices.Sort(names)

	return slices.DeleteFunc(names, func(name string) bool { return !expression.MatchString(name) }), err
}

// describeInclude names an entry of `include` by where it points.
func describeInclude(entry *yaml.Node) string {
	parts := Texts(entry)
	for _, key := range []string{"local", "remote", "template", "component", "project", "file"} {
		parts = append(parts, Texts(yamlfile.Get(entry, key))...)
	}

	return urlSecrets().ReplaceAllString(strings.Join(parts, " "), "$1")
}
