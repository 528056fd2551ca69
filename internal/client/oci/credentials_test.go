package oci_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/client/oci"
)

// The users of pushPrivateOak's registry. Anybody else is refused.
const (
	writer = "writer"
	reader = "reader"
)

// pushPrivateOak is pushOak with a registry that wants a login.
func pushPrivateOak(t *testing.T) pushedImage {
	oak := pushOak(t)
	oak.registry.Refuse(func(r *http.Request) int {
		user, password, _ := r.BasicAuth()
		reads := r.Method == http.MethodGet || r.Method == http.MethodHead
		allowed := user == writer || (user == reader && reads)
		if !allowed || password != "sesame" {
			return http.StatusUnauthorized
		}
		return 0
	})
	return oak
}

// loginOf returns a config.json with one login, or "" for no user.
func loginOf(key, user string) string {
	if user == "" {
		return ""
	}
	auth := base64.StdEncoding.EncodeToString([]byte(user + ":sesame"))
	return fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, key, auth)
}

func writeCredentialsFile(t *testing.T, content string) {
	file := filepath.Join(t.TempDir(), "auth.json")
	require.NoError(t, os.WriteFile(file, []byte(content), 0o600))
	t.Setenv("REGISTRY_AUTH_FILE", file)
}

func TestWhichLoginIsUsed(t *testing.T) {
	tests := map[string]struct {
		// These are the users in the three places.
		file, variable, readVariable string
		reads, pushes                bool
	}{
		"none":                            {},
		"the variable alone":              {variable: writer, reads: true, pushes: true},
		"the runner's beside a file":      {file: writer, variable: reader, reads: true, pushes: true},
		"a file that may only read":       {file: reader, variable: writer, reads: true, pushes: true},
		"a stale file":                    {file: "stale", variable: writer, reads: true, pushes: true},
		"a merge request":                 {readVariable: reader, reads: true},
		"the default branch":              {variable: writer, readVariable: reader, reads: true, pushes: true},
		"a read login that could push":    {readVariable: writer, reads: true},
		"a read login beside another one": {variable: "stale", readVariable: reader},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			oak := pushPrivateOak(t)
			if test.file != "" {
				writeCredentialsFile(t, loginOf(oak.registry.Host, test.file))
			}
			t.Setenv(oci.AuthVariable, loginOf(oak.registry.Host, test.variable))
			t.Setenv(oci.ReadAuthVariable, loginOf(oak.registry.Host, test.readVariable))
			client := newClient()

			answer := client.Lookup(t.Context(), oak.tag)
			_, pullErr := client.Pull(t.Context(), oak.tag)
			_, uploaded, pushErr := client.Publish(t.Context(), oak.registry.Tag(t, "oak:2"), imageWith(t, "2"))

			assert.Equal(t, test.reads, answer.Status == oci.Found, answer.Err)
			assert.Equal(t, test.reads, pullErr == nil, pullErr)
			assert.Equal(t, test.pushes, uploaded, pushErr)
			if !test.pushes {
				assert.Equal(t, oci.NotAllowed, oci.StatusOf(pushErr))
			}
		})
	}
}

func TestATagThatOnlyTheSecondLoginSeesIsNotOverwritten(t *testing.T) {
	oak := pushOak(t)
	oak.registry.Refuse(func(r *http.Request) int {
		switch user, _, _ := r.BasicAuth(); {
		case user == writer:
			return 0
		case user == reader && r.Method == http.MethodHead:
			return http.StatusNotFound
		default:
			return http.StatusUnauthorized
		}
	})
	writeCredentialsFile(t, loginOf(oak.registry.Host, reader))
	t.Setenv(oci.AuthVariable, loginOf(oak.registry.Host, writer))

	digest, uploaded, err := newClient().Publish(t.Context(), oak.tag, imageWith(t, "2"))

	require.NoError(t, err)
	assert.False(t, uploaded)
	assert.Equal(t, oak.digest, digest)
}

func TestTheShapesOfAVariable(t *testing.T) {
	oak := pushPrivateOak(t)
	// This file, for another registry, must make no difference.
	writeCredentialsFile(t, loginOf("registry.example.com", writer))
	const login = `{"username": "reader", "password": "sesame", "email": "a@example.com"}`

	wantByValue := map[string]oci.Status{
		`{"auths": {"HOST": LOGIN}, "credsStore": "only-on-the-runner"}`: oci.Found,
		"\ufeff{\"auths\":\r\n{\"https://HOST/v1/\": LOGIN}}\r\n":        oci.Found,
		`{"auths": {"HOST": {"auth": "YTpi"}, "HOST/oak": LOGIN}}`:       oci.Found,
		`{"auths": {"HOST": LOGIN, "example.com": {"auth": "?"}}}`:       oci.Found,
		`{"auths": {"HOST/oa": LOGIN, "HOST0": LOGIN}}`:                  oci.NotAllowed,
		`{"auths": {"HOST": null}}`:                                      oci.NotAllowed,
		`{"auths": {"HOST": LOGIN}`:                                      oci.CouldNotAsk,
		`{"auths": {"HOST": {"auth": "reader:sesame"}}}`:                 oci.CouldNotAsk,
		`reader:sesame`: oci.CouldNotAsk,
	}

	for _, variable := range []string{oci.AuthVariable, oci.ReadAuthVariable} {
		for value, want := range wantByValue {
			t.Setenv(variable, strings.NewReplacer("HOST", oak.registry.Host, "LOGIN", login).Replace(value))

			answer := newClient().Lookup(t.Context(), oak.tag)

			require.Equal(t, want, answer.Status, value)
			if want == oci.CouldNotAsk {
				assert.ErrorContains(t, answer.Err, variable)
				assert.NotRegexp(t, `sesame|redacted`, answer.Err.Error())
			}
		}
		t.Setenv(variable, "")
	}
}

func TestACredentialHelperOfTheFileIsAsked(t *testing.T) {
	oak := pushPrivateOak(t)
	programs := t.TempDir()
	const helper = "#!/bin/sh\necho '{\"Username\": \"reader\", \"Secret\": \"sesame\"}'\n"
	require.NoError(t, os.WriteFile(filepath.Join(programs, "docker-credential-test"), []byte(helper), 0o700))
	t.Setenv("PATH", programs)

	for _, file := range []string{`{"credsStore": "test"}`, `{"credHelpers": {"` + oak.registry.Host + `": "test"}}`} {
		writeCredentialsFile(t, file)

		assert.NoError(t, newClient().Lookup(t.Context(), oak.tag).Err, file)
	}
}
