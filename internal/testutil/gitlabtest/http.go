package gitlabtest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
)

// pageSize is far below what clients ask for, so every page is a short one.
const pageSize = 3

// pathID reads an id from the path. A malformed one gives 0, which matches nothing.
func pathID(r *http.Request, name string) int64 {
	id, _ := strconv.ParseInt(r.PathValue(name), 10, 64)
	return id
}

// passesFilter reports whether a value passes the query's filter of that name. Any
// value does if the query has no such filter.
func passesFilter(r *http.Request, filter, value string) bool {
	want := r.URL.Query().Get(filter)
	return want == "" || want == value
}

// decodeOrReject reads the request's JSON body. If it cannot, it answers 400 and
// returns false.
func decodeOrReject(w http.ResponseWriter, r *http.Request, into any) bool {
	if err := json.NewDecoder(r.Body).Decode(into); err != nil {
		writeError(w, http.StatusBadRequest)
		return false
	}
	return true
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // the client may have gone
}

func writeError(w http.ResponseWriter, status int) {
	message := fmt.Sprintf("%d %s", status, http.StatusText(status))
	writeJSON(w, status, map[string]string{"message": message})
}

// writePage sends the page that was asked for, with a Link to the next and no totals.
func writePage[T any](w http.ResponseWriter, r *http.Request, items []T) {
	query := r.URL.Query()
	page, _ := strconv.Atoi(query.Get("page"))
	page = max(page, 1)
	start := min((page-1)*pageSize, len(items))
	end := min(page*pageSize, len(items))

	if end < len(items) {
		query.Set("page", strconv.Itoa(page+1))
		next := fmt.Sprintf("http://%s%s?%s", r.Host, r.URL.EscapedPath(), query.Encode())
		w.Header().Set("Link", "<"+next+`>; rel="next"`)
	}

	// The copy is never nil, so an empty page is [] and not null.
	writeJSON(w, http.StatusOK, append([]T{}, items[start:end]...))
}
