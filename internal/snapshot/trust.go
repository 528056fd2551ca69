package snapshot

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"scoper/internal/format/cafile"
	"scoper/internal/memo"
)

const (
	// gitCAVariable names the one file of certificates that git trusts.
	gitCAVariable = "GIT_SSL_CAINFO"
	// caBundleName is the file in the git directory that scoper gives git for that.
	caBundleName = "scoper-ca.pem"
)

// systemCAFiles are where systems keep their roots. The first that exists counts.
var systemCAFiles = []string{
	"/etc/ssl/certs/ca-certificates.crt", // Debian and Alpine
	"/etc/pki/tls/certs/ca-bundle.crt",   // Fedora and RHEL
	"/etc/ssl/ca-bundle.pem",             // SUSE
	"/etc/ssl/cert.pem",                  // macOS
}

// caBundles holds the path of each repository's bundle, once it is written.
var caBundles memo.Map[*Repository, string]

// trustEnv returns the variables with which git also trusts the runner's
// certificates. Every command gets them, since in a partial clone any may fetch.
// If there are none because of an error, git can still do all that needs no
// private authority, and cleanStderr explains a failure of the rest.
func (r *Repository) trustEnv(ctx context.Context) []string {
	if !r.IsGit || os.Getenv(cafile.Variable) == "" {
		return nil
	}

	bundle, err := caBundles.Get(r, func() (string, error) { return r.writeCABundle(ctx) })
	if err != nil {
		return nil
	}
	return []string{gitCAVariable + "=" + bundle}
}

// writeCABundle joins the runner's certificates with those that git trusts already,
// and returns the file. Whoever may fetch may write in the git directory.
func (r *Repository) writeCABundle(ctx context.Context) (string, error) {
	ofRunner, err := cafile.Read(os.Getenv)
	if err != nil {
		return "", err
	}
	content := slices.Concat(ofRunner, r.trustedByGit(ctx))

	// Another scoper may be using the file, so it is replaced in one step.
	gitDir := filepath.Dir(r.shallowFile)
	temporary, err := os.CreateTemp(gitDir, caBundleName+".*")
	if err != nil {
		return "", err
	}
	temporary.Close()
	defer os.Remove(temporary.Name())

	if err := os.WriteFile(temporary.Name(), content, 0o600); err != nil {
		return "", err
	}

	bundle := filepath.Join(gitDir, caBundleName)
	return bundle, os.Rename(temporary.Name(), bundle)
}

// trustedByGit returns the certificates that the user has given git for the remote,
// or else the system's.
func (r *Repository) trustedByGit(ctx context.Context) []byte {
	address := remoteAddress(ctx, r.Root)
	plain := &Repository{Root: r.Root} // r itself would wait for the bundle
	configured, _ := plain.git(ctx, "config", "--path", "--get-urlmatch", "http.sslCAInfo", address)

	for _, file := range slices.Concat([]string{os.Getenv(gitCAVariable), configured}, systemCAFiles) {
		if !filepath.IsAbs(file) {
			file = filepath.Join(r.Root, file) // where git runs
		}

		certificates, err := os.ReadFile(file)
		if err == nil {
			return certificates
		}
	}
	return nil
}
