package ocmtest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"scoper/internal/memo"
)

// DocumentsVariable names a folder with OCM's OpenAPI documents, clusters_mgmt.json and
// addons_mgmt.json. Without it, a Server only checks that a request's body is JSON.
const DocumentsVariable = "SCOPER_OCM_OPENAPI"

// documents are keyed by their files' paths, and bodySchemas by a path and a pointer into it.
var (
	documents   memo.Map[string, Object]
	bodySchemas memo.Map[string, *jsonschema.Schema]
)

// validate checks a request against the operation that its route's pattern names.
func validate(r *http.Request, pattern string, body []byte) error {
	hasBody := r.Method != http.MethodGet
	if hasBody && (r.Header.Get("Content-Type") != "application/json" || !json.Valid(body)) {
		return errors.New("the body is not JSON")
	}

	folder := os.Getenv(DocumentsVariable)
	if folder == "" {
		return nil
	}

	service := strings.Split(pattern, "/")[2]
	file := filepath.Join(folder, service+".json")

	document, err := documents.Get(file, func() (Object, error) { return readDocument(file) })
	if err != nil {
		return err
	}

	method := strings.ToLower(r.Method)
	operation := child(document, "paths", pattern, method)
	if operation == nil {
		return fmt.Errorf("%s has no such operation", file)
	}

	if err := validateQuery(r.URL.Query(), operation); err != nil || !hasBody {
		return err
	}

	reference := child(operation, "requestBody", "content", "application/json", "schema")["$ref"]

	return validateBody(file, document, fmt.Sprint(reference), body)
}

func validateQuery(query url.Values, operation Object) error {
	for _, parameter := range objectsIn(operation["parameters"]) {
		query.Del(fmt.Sprint(parameter["name"]))
	}

	if len(query) > 0 {
		return fmt.Errorf("unknown parameters: %s", query.Encode())
	}

	return nil
}

func validateBody(file string, document Object, reference string, body []byte) error {
	schema, err := bodySchemas.Get(file+reference, func() (*jsonschema.Schema, error) {
		compiler := jsonschema.NewCompiler()
		if err := compiler.AddResource(file, document); err != nil {
			return nil, err
		}

		return compiler.Compile(file + reference)
	})
	if err != nil {
		return err
	}

	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(body))
	if err != nil {
		return err
	}

	return schema.Validate(value)
}

// readDocument reads an OpenAPI document, and makes its schemas refuse unknown fields.
func readDocument(file string) (Object, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}

	var document Object
	if err := json.Unmarshal(data, &document); err != nil {
		return nil, err
	}

	for name, value := range child(document, "components", "schemas") {
		schema := value.(Object)
		if properties := child(schema, "properties"); properties != nil {
			schema["additionalProperties"] = false
			allowWhatClientsSend(name, properties)
		}
	}

	return document, nil
}

// allowWhatClientsSend corrects one schema where the documents differ from what OCM has
// been sent in production.
func allowWhatClientsSend(name string, properties Object) {
	if list := child(properties, "parameters"); list["type"] == "array" {
		properties["parameters"] = Object{
			"type":                 "object",
			"properties":           Object{"items": list},
			"additionalProperties": false,
		}
	}

	if secrets := properties["secret_propagations"]; secrets != nil {
		properties["add_on_secret_propagations"] = secrets
		delete(properties, "secret_propagations")
	}

	// The clusters service's parameters lack this field, which a schema that is not
	// made strict would let pass.
	if name == "AddOnParameter" {
		properties["order"] = Object{"type": "integer"}
	}

	// The documents' generator writes "object" for a value of any type.
	if properties["data"] != nil {
		properties["data"] = Object{"type": "object"}
	}
}

// child returns the object below some keys, or nil.
func child(object Object, keys ...string) Object {
	for _, key := range keys {
		object, _ = object[key].(Object)
	}

	return object
}
