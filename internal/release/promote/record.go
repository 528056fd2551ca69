package promote

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"

	"scoper/internal/client/gitlab"
)

// A promotion writes the branch and then the merge request, and may stop in
// between. So each says for itself what it holds: the branch in a trailer, and the
// merge request in a record.
const (
	recordPrefix = "<!-- scoper:promotion v1 "
	recordSuffix = " -->"

	trailerPrefix = "Scoper-Promotion: "
	trailerFormat = trailerPrefix + "v1 pipeline=%d changes=%s"
)

// fingerprintBytes is how much of the hash a fingerprint keeps.
const fingerprintBytes = 16

// record is what a merge request proposes, as kept in its description.
type record struct {
	Pipeline   int64    `json:"pipeline"`
	Version    string   `json:"version"`
	Content    string   `json:"content"`
	IndexImage string   `json:"indexImage"`
	Addons     []string `json:"addons"`
}

// String returns the record as an HTML comment. No name can end the comment
// early, because JSON escapes ">".
func (r record) String() string {
	encoded, _ := json.Marshal(r) // text and numbers always encode
	return recordPrefix + string(encoded) + recordSuffix
}

// parseRecord returns the record in a description, or a zero record if it is
// missing or damaged.
func parseRecord(description string) record {
	_, rest, _ := strings.Cut(description, recordPrefix)

	// Unlike Unmarshal, a Decoder ignores what follows the JSON value.
	var r record
	if err := json.NewDecoder(strings.NewReader(rest)).Decode(&r); err != nil {
		return record{}
	}
	return r
}

// trailer is the last line of a promotion's commit message.
type trailer struct {
	pipeline int64
	// fingerprint identifies the commit's changes.
	fingerprint string
}

// String returns the line.
func (t trailer) String() string {
	return fmt.Sprintf(trailerFormat, t.pipeline, t.fingerprint)
}

// parseTrailer returns as much of a commit message's trailer as it can read, and
// reports whether that was all of it.
func parseTrailer(message string) (trailer, bool) {
	_, rest, _ := strings.Cut(message, trailerPrefix)

	var t trailer
	_, err := fmt.Sscanf(trailerPrefix+rest, trailerFormat, &t.pipeline, &t.fingerprint)
	return t, err == nil
}

// fingerprintOf returns a short hash of the changes' JSON.
func fingerprintOf(changes []gitlab.FileChange) (string, error) {
	hash := sha256.New()
	if err := json.NewEncoder(hash).Encode(changes); err != nil {
		return "", err
	}
	return hex.EncodeToString(hash.Sum(nil)[:fingerprintBytes]), nil
}
