package snapshot

import (
	"context"
	"strings"
)

// OldestGit is the first release of git whose rev-parse takes --end-of-options. The
// other commands and flags that this package uses are older.
const OldestGit = "2.30"

// GitVersion returns the version of the git program, such as "2.39.5".
func GitVersion(ctx context.Context) (string, error) {
	out, err := new(Repository).git(ctx, "version")

	return strings.TrimPrefix(out, "git version "), err
}

// RemoteURL returns the address that the repository fetches from, or "" if it has
// no remote. The address may hold a password.
func (r *Repository) RemoteURL(ctx context.Context) string {
	remote := r.remote(ctx)
	if remote == "" {
		return ""
	}

	address, _ := r.git(ctx, "remote", "get-url", "--", remote)

	return address
}
