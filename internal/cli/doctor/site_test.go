package doctor

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"scoper/internal/client/gitlab"
)

func TestLocate(t *testing.T) {
	const (
		public = "https://gitlab.com/api/v4"
		own    = "https://git.example.com/api/v4"
	)

	tests := map[string]struct {
		remote  string
		options Options
		job     gitlab.Job
		apiURL  string
		project string
	}{
		"https":                {remote: "https://me:secret@gitlab.com/a/b/c.git", apiURL: public, project: "a/b/c"},
		"ssh":                  {remote: "ssh://git@GitLab.com:22/a/b.git/", apiURL: public, project: "a/b"},
		"short ssh":            {remote: "git@gitlab.com:a/b.git", apiURL: public, project: "a/b"},
		"another forge":        {remote: "git@github.com:a/b.git", project: "a/b"},
		"a name like GitLab's": {remote: "https://gitlab.com.example.com/a/b", project: "a/b"},
		"a user like GitLab's": {remote: "https://gitlab.com@example.com/a/b", project: "a/b"},
		"a folder":             {remote: "../a:b"},
		"a file URL":           {remote: "file:///a/b.git"},
		"the job over the remote": {
			remote:  "git@gitlab.com:a/b.git",
			job:     gitlab.Job{APIURL: own, Project: gitlab.Project{ID: "7"}},
			apiURL:  own,
			project: "7",
		},
		"flags over the job": {
			options: Options{ServerURL: "https://git.example.com/api/v4/", Project: "c/d"},
			job:     gitlab.Job{APIURL: public, Project: gitlab.Project{ID: "7"}},
			apiURL:  own,
			project: "c/d",
		},
		"a GitLab below a path": {
			remote:  "https://example.com/gitlab/a/b.git",
			options: Options{ServerURL: "https://example.com/gitlab/"},
			apiURL:  "https://example.com/gitlab/api/v4",
			project: "a/b",
		},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			d := doctor{Options: test.options, job: test.job}
			found := d.locate(test.remote)

			assert.Equal(t, test.apiURL, found.apiURL)
			assert.Equal(t, test.project, found.project)
		})
	}
}
