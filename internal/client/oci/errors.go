package oci

import (
	"errors"
	"fmt"
	"net/http"
	"path"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"

	"scoper/internal/format/redact"
)

// Status is what a registry said about an image.
type Status int

// Only NotFound says that an image is absent. Many registries answer NotAllowed
// for a repository that does not exist.
const (
	CouldNotAsk Status = iota
	Found
	NotFound
	NotAllowed
)

// StatusOf classifies an error of this package that is not an ErrUnusable. No
// error means Found.
func StatusOf(err error) Status {
	if err == nil {
		return Found
	}
	response, ok := errors.AsType[*transport.Error](err)
	if !ok {
		return CouldNotAsk
	}

	switch response.StatusCode {
	case http.StatusUnauthorized, http.StatusForbidden:
		return NotAllowed
	case http.StatusNotFound:
		// Any other 404 is from a host that is no registry, or from a missing
		// token service. It says nothing about the image.
		if isManifestRequest(response.Request) {
			return NotFound
		}
	}
	return CouldNotAsk
}

// isManifestRequest reports whether a request, or one that was redirected to it,
// asks for an image's manifest.
func isManifestRequest(request *http.Request) bool {
	for request != nil {
		// The path is /v2/REPOSITORY/manifests/REFERENCE.
		if path.Base(path.Dir(request.URL.Path)) == "manifests" {
			return true
		}

		redirect := request.Response
		if redirect == nil {
			return false
		}
		request = redirect.Request
	}
	return false
}

// Explain words a registry's error about an image for users. The result has the
// same StatusOf as err, and is nil if err is.
func Explain(ref name.Reference, err error) error {
	host := ref.Context().RegistryStr()

	switch StatusOf(err) {
	case Found:
		return nil
	case NotFound:
		return reword(err, "the image %s does not exist", ref)
	case NotAllowed:
		return reword(err, "%s denies access to %s; check the name, and sign in with docker login or podman login, "+
			"or set %s", host, ref, AuthVariable)
	default:
		return fmt.Errorf("could not ask %s about %s: %w", host, ref, quote(err))
	}
}

// quote makes an error that repeats a registry's answer fit for a message. It adds
// the status to a list of errors, for which the library leaves it out, unless the
// list starts with a code that says more.
func quote(err error) error {
	response, ok := errors.AsType[*transport.Error](err)
	lacksCause := ok && len(response.Errors) > 0 && response.Errors[0].Code == ""
	if !lacksCause {
		return redact.Error(err)
	}

	status := response.StatusCode
	return fmt.Errorf("unexpected status code %d %s: %w", status, http.StatusText(status), redact.Error(err))
}

// reword returns an error that wraps cause, and leaves cause's text out of its own.
func reword(cause error, format string, args ...any) error {
	return rewordedError{message: fmt.Sprintf(format, args...), cause: cause}
}

type rewordedError struct {
	message string
	cause   error
}

func (e rewordedError) Error() string { return e.message }

func (e rewordedError) Unwrap() error { return e.cause }

// ErrUnusable marks an image that the registry served, but that is not the kind
// of image that was wanted, is damaged, or is past a limit.
var ErrUnusable = errors.New("cannot be used")

// Unusable returns an ErrUnusable that names the image and gives the reason.
func Unusable(ref name.Reference, format string, args ...any) error {
	reason := fmt.Sprintf(format, args...)
	return fmt.Errorf("the image %s %w: %s", ref, ErrUnusable, redact.Excerpt(reason))
}
