package oci_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"scoper/internal/testutil/ocitest"
)

func TestAnErrorWithoutACodeHasTheStatus(t *testing.T) {
	server := ocitest.StartProxy(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/v2/":
			w.WriteHeader(http.StatusOK)
		case r.Method == http.MethodHead:
			w.WriteHeader(http.StatusNotFound)
		default:
			w.WriteHeader(http.StatusBadRequest)
			fmt.Fprint(w, `{"errors": [null]}`)
		}
	}))
	tag := server.Tag(t, "oak:1")

	_, pullErr := newClient().Pull(t.Context(), tag)
	_, _, pushErr := newClient().Publish(t.Context(), tag, imageWith(t, "1"))

	assert.ErrorContains(t, pullErr, "400 Bad Request")
	assert.ErrorContains(t, pushErr, "400 Bad Request")
}
