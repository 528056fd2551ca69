package main

import (
	"net/http"
	"net/http/httptest"

	"github.com/rogpeppe/go-internal/testscript"
)

// cmdBadRegistries starts two registries on loopback, and sets their addresses.
// $REFUSING denies every request, and $SILENT hangs up without an answer.
func cmdBadRegistries(ts *testscript.TestScript, _ bool, _ []string) {
	handlers := map[string]http.HandlerFunc{
		"REFUSING": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("WWW-Authenticate", `Basic realm="registry"`)
			w.WriteHeader(http.StatusUnauthorized)
		},
		"SILENT": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	}

	for variable, handler := range handlers {
		server := httptest.NewServer(handler)
		ts.Defer(server.Close)
		ts.Setenv(variable, server.Listener.Addr().String())
	}
}
