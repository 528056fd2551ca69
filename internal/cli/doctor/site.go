package doctor

import (
	"cmp"
	"net/url"
	"strings"

	"scoper/internal/output/checklist"
)

// publicGitLab is the one host that is a GitLab by its name alone.
const publicGitLab = "gitlab.com"

const (
	apiPath        = "/api/v4"
	apiURLVariable = "CI_API_V4_URL"
)

// site is where the project is.
type site struct {
	// apiURL is "" unless the server is known for certain. Tokens go nowhere else.
	apiURL string
	// project is an id or a path, or "".
	project string
	// remoteHost is the git remote's host, or "".
	remoteHost string
}

// locate finds the project from the flags, else the job's variables, else the git remote.
//
// The remote gives the server only if that is GitLab.com. Any other host may be
// another forge, a mirror or somebody else's GitLab, and must not get the token.
func (d *doctor) locate(remoteURL string) site {
	host, path := splitRemote(remoteURL)
	s := site{remoteHost: host}

	switch {
	case d.ServerURL != "":
		s.apiURL = strings.TrimSuffix(strings.TrimRight(d.ServerURL, "/"), apiPath) + apiPath
	case d.job.APIURL != "":
		s.apiURL = d.job.APIURL
	case host == publicGitLab:
		s.apiURL = "https://" + publicGitLab + apiPath
	}

	// A GitLab that is served below a path has that path in its https remotes too.
	if server, err := url.Parse(s.apiURL); err == nil {
		root := strings.TrimSuffix(strings.TrimRight(server.Path, "/"), apiPath)
		path = strings.TrimPrefix(path, root+"/")
	}

	s.project = cmp.Or(d.Project, d.job.Project.ID, strings.TrimPrefix(path, "/"))

	return s
}

// splitRemote returns the host of a git remote, and its path from "/" without ".git".
// Both are "" for a remote on this machine.
func splitRemote(address string) (host, path string) {
	// git reads user@host:path as an ssh address.
	before, after, hasColon := strings.Cut(address, ":")
	if hasColon && !strings.Contains(address, "://") && !strings.Contains(before, "/") {
		address = "ssh://" + before + "/" + strings.TrimPrefix(after, "/")
	}

	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return "", ""
	}

	return strings.ToLower(parsed.Hostname()), strings.TrimSuffix(strings.TrimRight(parsed.Path, "/"), ".git")
}

// host names the server in messages.
func (s site) host() string {
	parsed, err := url.Parse(s.apiURL)
	if err != nil {
		return "GitLab"
	}

	return parsed.Host
}

// unknown returns the line that says what is missing, or nil if the project is located.
func (s site) unknown() *checklist.Line {
	switch {
	case s.apiURL == "" && s.remoteHost != "":
		return new(checklist.Skip("%s is not known to be a GitLab, so it gets no token", s.remoteHost).
			WithFix("if it is yours, add --gitlab-url https://%s", s.remoteHost))
	case s.apiURL == "":
		return new(checklist.Skip("no git remote names the project").
			WithFix("add --gitlab-url URL --project GROUP/NAME"))
	case s.project == "":
		return new(checklist.Skip("no git remote names the project").WithFix("add --project GROUP/NAME"))
	default:
		return nil
	}
}
