package main

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	// anyCodeBlock also matches a block that is indented in a list.
	anyCodeBlock = regexp.MustCompile("(?ms)^ *```.*?^ *```$")
	codeSpan     = regexp.MustCompile("`[^`\n]*`")
	inlineLink   = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor  = regexp.MustCompile(`[^\pL\pN _-]`)
	pageInCode   = regexp.MustCompile(`\bdocs/[\w/-]+\.md(#[\w-]+)?`)
)

// link leads to a file, named from the project's root, and maybe to a heading in it.
type link struct {
	file   string
	anchor string
}

func TestManualLinksResolve(t *testing.T) {
	for _, page := range manualPages(t) {
		for _, target := range linksOf(t, page) {
			assertResolves(t, page, target)
		}
	}
}

func TestManualIsListedInTheReadme(t *testing.T) {
	listed := []string{"README.md"}
	for _, target := range linksOf(t, "README.md") {
		listed = append(listed, target.file)
	}

	for _, page := range manualPages(t) {
		assert.True(t, slices.Contains(listed, page), "README.md has no link to %s", page)
	}
}

func TestManualHasThePagesThatCodeNames(t *testing.T) {
	for _, file := range projectFiles(t, "{bench,cmd,e2e,internal,schemas,tools}/**/*.go", "{ci,deploy,scripts}/**") {
		for _, name := range pageInCode.FindAllString(readFile(t, filepath.Join(projectDir, file)), -1) {
			page, anchor, _ := strings.Cut(name, "#")
			assertResolves(t, file, link{file: page, anchor: anchor})
		}
	}
}

func assertResolves(t *testing.T, from string, target link) {
	if _, err := fs.Stat(os.DirFS(projectDir), target.file); err != nil {
		t.Errorf("%s links to %s, which is not in the project", from, target.file)
		return
	}

	if target.anchor != "" && !slices.Contains(anchorsOf(t, target.file), target.anchor) {
		t.Errorf("%s links to %s, which has no heading #%s", from, target.file, target.anchor)
	}
}

func manualPages(t *testing.T) []string {
	return projectFiles(t, "README.md", "CONTRIBUTING.md", "docs/**/*.md")
}

// projectFiles fails if a pattern matches nothing, so that a moved folder cannot empty a test.
func projectFiles(t *testing.T, patterns ...string) []string {
	var files []string

	for _, pattern := range patterns {
		matches, err := doublestar.Glob(os.DirFS(projectDir), pattern, doublestar.WithFilesOnly())
		require.NoError(t, err)
		require.NotEmpty(t, matches, "no file matches %s", pattern)

		files = append(files, matches...)
	}

	return files
}

// proseOf returns a page without its code blocks.
func proseOf(t *testing.T, page string) string {
	return anyCodeBlock.ReplaceAllString(readFile(t, filepath.Join(projectDir, page)), "")
}

// linksOf returns the relative links of a page, including those of its images.
func linksOf(t *testing.T, page string) []link {
	var links []link

	prose := codeSpan.ReplaceAllString(proseOf(t, page), "")
	for _, groups := range inlineLink.FindAllStringSubmatch(prose, -1) {
		destination := groups[1]
		if strings.Contains(destination, "://") {
			continue
		}

		file, anchor, _ := strings.Cut(destination, "#")
		if file == "" {
			file = path.Base(page)
		}
		links = append(links, link{file: path.Join(path.Dir(page), file), anchor: anchor})
	}

	return links
}

// anchorsOf names a page's headings as GitLab and GitHub do. A repeated name gets a number.
func anchorsOf(t *testing.T, page string) []string {
	var anchors []string
	earlier := map[string]int{}

	for _, groups := range heading.FindAllStringSubmatch(proseOf(t, page), -1) {
		words := notInAnchor.ReplaceAllString(strings.ToLower(groups[1]), "")
		name := strings.ReplaceAll(words, " ", "-")

		anchor := name
		if earlier[name] > 0 {
			anchor += "-" + strconv.Itoa(earlier[name])
		}
		earlier[name]++

		anchors = append(anchors, anchor)
	}

	return anchors
}
