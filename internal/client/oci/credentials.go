package oci

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/docker/cli/cli/config/configfile"
	"github.com/docker/cli/cli/config/credentials"
	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
)

// The environment variables that hold logins, in the format of docker's config.json.
const (
	AuthVariable = "DOCKER_AUTH_CONFIG"
	// ReadAuthVariable is meant to be unprotected, so that merge requests have it.
	ReadAuthVariable = "SCOPER_READ_AUTH_CONFIG"
)

// anonymous is the login of someone who has none.
var anonymous authn.AuthConfig

// authenticator returns what signs in with a login.
func authenticator(login authn.AuthConfig) authn.Authenticator {
	if login == anonymous {
		return authn.Anonymous
	}
	return authn.FromConfig(login)
}

// pushLogins returns the logins to try for a push, in order: the credentials file's
// and AuthVariable's, or else anonymous alone. The file comes first because the
// variable is often the runner's, which may only pull.
func (c *Client) pushLogins(repository name.Repository) ([]authn.AuthConfig, error) {
	return c.logins.Get(repository.Name(), func() ([]authn.AuthConfig, error) {
		inFile, err := loginInFile(repository)
		if err != nil {
			return nil, err
		}
		inVariable, err := loginInVariable(AuthVariable, repository)
		if err != nil {
			return nil, err
		}

		switch {
		case inFile == anonymous || inFile == inVariable:
			return []authn.AuthConfig{inVariable}, nil
		case inVariable == anonymous:
			return []authn.AuthConfig{inFile}, nil
		default:
			return []authn.AuthConfig{inFile, inVariable}, nil
		}
	})
}

// readLogins is pushLogins, with ReadAuthVariable's login in the place of anonymous.
func (c *Client) readLogins(repository name.Repository) ([]authn.AuthConfig, error) {
	logins, err := c.pushLogins(repository)
	if err != nil || logins[0] != anonymous {
		return logins, err
	}

	readOnly, err := loginInVariable(ReadAuthVariable, repository)
	return []authn.AuthConfig{readOnly}, err
}

// loginInVariable returns the login for the longest start of the repository's name
// that a variable has. Credential helpers are ignored: those that the runner uses
// are not in the job's image. No error quotes the variable.
func loginInVariable(variable string, repository name.Repository) (authn.AuthConfig, error) {
	text := strings.TrimSpace(strings.TrimPrefix(os.Getenv(variable), "\ufeff"))
	if text == "" {
		return anonymous, nil
	}

	var config struct {
		Auths map[string]json.RawMessage `json:"auths"`
	}
	if err := json.Unmarshal([]byte(text), &config); err != nil {
		return anonymous, fmt.Errorf(`%s is not JSON of the form {"auths": {"REGISTRY": {"auth": "BASE64"}}}`, variable)
	}

	var login authn.AuthConfig
	longest := ""
	for _, key := range slices.Sorted(maps.Keys(config.Auths)) {
		scope := scopeOf(key)
		if len(scope) <= len(longest) || !strings.HasPrefix(repository.Name()+"/", scope+"/") {
			continue
		}

		longest = scope
		if err := json.Unmarshal(config.Auths[key], &login); err != nil {
			return anonymous, fmt.Errorf(`the login for %s in %s is not valid; "auth" must be USER:PASSWORD in base64`,
				scope, variable)
		}
	}
	return login, nil
}

// scopeOf returns the registry or the repositories that a key of "auths" stands for.
// docker also writes keys such as https://index.docker.io/v1/, whose path means nothing.
func scopeOf(key string) string {
	host := credentials.ConvertToHostname(key)
	path, hasPath := strings.CutPrefix(key, host+"/")
	if host == "docker.io" {
		host = name.DefaultRegistry
	}

	path = strings.Trim(path, "/")
	if !hasPath || path == "" || path == "v1" || path == "v2" {
		return host
	}
	return host + "/" + path
}

// loginInFile returns what the credentials file, or the helper that it names, has for
// a repository. authn.DefaultKeychain would let AuthVariable hide that login.
func loginInFile(repository name.Repository) (authn.AuthConfig, error) {
	config, err := readCredentialsFile()
	if err != nil {
		return anonymous, err
	}

	for _, key := range []string{repository.Name(), repository.RegistryStr()} {
		if key == name.DefaultRegistry {
			key = authn.DefaultAuthKey
		}

		found, err := storeFor(config, key).Get(key)
		if err != nil {
			return anonymous, fmt.Errorf("looking for a login in %s: %w", config.Filename, err)
		}

		login := authn.AuthConfig{
			Username:      found.Username,
			Password:      found.Password,
			IdentityToken: found.IdentityToken,
			RegistryToken: found.RegistryToken,
		}
		if login != anonymous {
			return login, nil
		}
	}
	return anonymous, nil
}

// storeFor returns where a credentials file keeps the login of a key.
func storeFor(config *configfile.ConfigFile, key string) credentials.Store {
	helper, hasOwnHelper := config.CredentialHelpers[key]
	if !hasOwnHelper {
		helper = config.CredentialsStore
	}

	if helper == "" {
		return credentials.NewFileStore(config)
	}
	return credentials.NewNativeStore(config, helper)
}

// readCredentialsFile reads the first file that exists, of docker's and podman's.
// Without one, the result is empty.
func readCredentialsFile() (*configfile.ConfigFile, error) {
	home := os.Getenv("HOME")
	files := []string{
		fileIn(cmp.Or(os.Getenv("DOCKER_CONFIG"), fileIn(home, ".docker")), "config.json"),
		os.Getenv("REGISTRY_AUTH_FILE"),
		fileIn(os.Getenv("XDG_RUNTIME_DIR"), "containers/auth.json"),
		fileIn(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), fileIn(home, ".config")), "containers/auth.json"),
	}

	for _, file := range files {
		info, err := os.Stat(file)
		if err != nil || info.IsDir() {
			continue
		}

		content, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}

		config := configfile.New(file)
		err = config.LoadFromReader(strings.NewReader(strings.TrimPrefix(string(content), "\ufeff")))
		if err != nil {
			return nil, errors.New(file + " is not a valid credentials file; sign in again to write a new one")
		}
		return config, nil
	}
	return configfile.New(""), nil
}

// fileIn returns "" if the folder is not known.
func fileIn(folder, file string) string {
	if folder == "" {
		return ""
	}
	return filepath.Join(folder, file)
}
