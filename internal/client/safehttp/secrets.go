package safehttp

import (
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"scoper/internal/format/redact"
)

// secretWords mark the names of the headers and parameters that hold credentials,
// such as Private-Token, client_secret, or the X-Amz-Signature of a download.
var secretWords = []string{"token", "secret", "password", "signature", "credential"}

// registerSecrets adds the credentials that a request carries to those that are
// redacted. Reading them here also catches a token that a library got by exchange.
func registerSecrets(request *http.Request, form url.Values) {
	if user, password, ok := request.BasicAuth(); ok {
		redact.AddLogin(url.UserPassword(user, password))
	}
	_, credentials, _ := strings.Cut(request.Header.Get("Authorization"), " ")
	redact.Add(credentials)

	// net/http adds a proxy's login further down.
	proxy, _ := http.ProxyFromEnvironment(request)
	if proxy != nil {
		redact.AddLogin(proxy.User)
	}

	registerByName(request.Header)
	registerByName(request.URL.Query())
	registerByName(form)
}

func registerByName(fields map[string][]string) {
	for name, values := range fields {
		isSecret := slices.ContainsFunc(secretWords, func(word string) bool {
			return strings.Contains(strings.ToLower(name), word)
		})
		if !isSecret {
			continue
		}

		for _, value := range values {
			redact.Add(value)
		}
	}
}

// formOf returns the fields of a request's body, or nil if that is no form.
func formOf(request *http.Request) url.Values {
	isForm := strings.HasPrefix(request.Header.Get("Content-Type"), "application/x-www-form-urlencoded")
	if !isForm || request.GetBody == nil {
		return nil
	}

	body, err := request.GetBody()
	if err != nil {
		return nil
	}
	defer body.Close()

	encoded, _ := io.ReadAll(body) // it is in memory
	form, _ := url.ParseQuery(string(encoded))
	return form
}
