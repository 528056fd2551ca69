package publish

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kubejson "k8s.io/apimachinery/pkg/util/json"

	"scoper/internal/client/ocm"
	"scoper/internal/render"
)

// tense is how a write is spoken of.
type tense struct {
	create string
	update string
}

var (
	present = tense{create: "create", update: "update"}
	past    = tense{create: "created", update: "updated"}
)

func (w Write) creates() bool { return w.Fields == nil }

// describe returns a phrase such as "update docs_link of the addon in the clusters service".
func (w Write) describe(t tense) string {
	subject := "the addon"
	if w.Version != "" {
		subject = "version " + w.Version
	}

	if w.creates() {
		return fmt.Sprintf("%s %s in the %s service", t.create, subject, w.Service)
	}

	return fmt.Sprintf("%s %s of %s in the %s service", t.update, strings.Join(w.Fields, ", "), subject, w.Service)
}

// Done says in one line which writes have been made.
func (r Report) Done() string { return r.describe(past) }

// WouldDo says in one line which writes would be made.
func (r Report) WouldDo() string { return "would " + r.describe(present) }

func (r Report) describe(t tense) string {
	return strings.Join(convert(r.Writes, func(w Write) string { return w.describe(t) }), "; ")
}

// Diff shows what each write changes in OCM.
func (r Report) Diff() string {
	var text strings.Builder

	for _, write := range r.Writes {
		var before []unstructured.Unstructured
		if len(write.before) > 0 {
			before = documentOf(write.before)
		}

		text.WriteString("# " + write.describe(present) + "\n")
		text.WriteString(render.Diff(before, documentOf(write.after)))
	}

	return text.String()
}

// Text returns the bodies as YAML for people, with a fingerprint in place of the icon.
func (b Bodies) Text() string {
	text := "# the addon\n" + render.Documents(documentOf(fieldsOf(b.Addon)))
	if b.Version != nil {
		text += "# its version\n" + render.Documents(documentOf(fieldsOf(b.Version)))
	}

	return text
}

// documentOf returns some fields as the one document of a render. An icon would fill
// the screen, so it gives way to a fingerprint.
func documentOf(fields ocm.Patch) []unstructured.Unstructured {
	document := plain(fields)

	if icon, _ := document["icon"].(string); icon != "" {
		document["icon"] = fmt.Sprintf("(%d characters, sha256 %.4x)", len(icon), sha256.Sum256([]byte(icon)))
	}

	return []unstructured.Unstructured{{Object: document}}
}

// YAML returns the bodies whole.
func (b Bodies) YAML() string {
	return render.Documents([]unstructured.Unstructured{{Object: plain(b)}})
}

// plain returns a body as its JSON reads, with whole numbers kept whole.
func plain(body any) map[string]any {
	var object map[string]any

	// A body always encodes.
	encoded, _ := json.Marshal(body)
	_ = kubejson.Unmarshal(encoded, &object)

	return object
}
