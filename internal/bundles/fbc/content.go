package fbc

// This file makes the properties that hold what a bundle's manifests say.

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"github.com/operator-framework/operator-registry/alpha/property"

	"scoper/internal/bundles/inspect"
	"scoper/internal/client/oci/spool"
)

// contentOf returns a bundle's olm.bundle.object properties or its olm.csv.metadata, as
// JSON with commas between them.
func (w Writer) contentOf(bundle *inspect.Bundle) (spool.Blob, error) {
	type contentKey struct {
		bundle *inspect.Bundle
		embeds bool
	}

	write := writeCSVMetadata
	if w.embeds() {
		write = writeObjects
	}

	return inspect.Derive(w.Library, bundle.Operator(), contentKey{bundle, w.embeds()}, func() (spool.Blob, error) {
		var content bytes.Buffer
		if err := write(&content, bundle); err != nil {
			return spool.Blob{}, err
		}

		return w.Library.Spool.Put(content.Bytes())
	})
}

// writeObjects writes a property that embeds each of the bundle's manifests, in the order
// that opm gives them.
func writeObjects(out *bytes.Buffer, bundle *inspect.Bundle) error {
	const (
		start = `{"type":"` + property.TypeBundleObject + `","value":{"data":"`
		end   = `"}}`
	)

	size := 0
	encoded := make([][]byte, len(bundle.Objects))
	for i, object := range bundle.Objects {
		data, err := object.Bytes()
		if err != nil {
			return err
		}

		encoded[i] = base64.StdEncoding.AppendEncode(nil, data)
		size += len(start) + len(encoded[i]) + len(end) + len(",")
	}
	slices.SortFunc(encoded, bytes.Compare)

	out.Grow(size)
	for i, data := range encoded {
		if i > 0 {
			out.WriteString(",")
		}
		out.WriteString(start)
		out.Write(data)
		out.WriteString(end)
	}

	return nil
}

// describedCSV is the part of a CSV that olm.csv.metadata holds.
type describedCSV struct {
	Metadata struct {
		Annotations map[string]string `json:"annotations"`
		Labels      map[string]string `json:"labels"`
	} `json:"metadata"`
	Spec struct {
		// The keys of a CSV's spec match these, apart from case and the name of the CRDs.
		property.CSVMetadata
		CRDs v1alpha1.CustomResourceDefinitions `json:"customresourcedefinitions"`
	} `json:"spec"`
}

func writeCSVMetadata(out *bytes.Buffer, bundle *inspect.Bundle) error {
	csv, err := decodeDescribedCSV(bundle.CSVObject.Reader())
	if err != nil {
		return err
	}

	metadata := csv.Spec.CSVMetadata
	metadata.Annotations = csv.Metadata.Annotations
	metadata.Labels = csv.Metadata.Labels
	metadata.CustomResourceDefinitions = csv.Spec.CRDs

	built, err := property.Build(&metadata)
	if err != nil {
		return err
	}
	if err := encodeLine(out, built); err != nil {
		return err
	}
	out.Truncate(out.Len() - len("\n"))

	return nil
}

// decodeDescribedCSV passes over a value of the wrong type. Released bundles have those, and
// the bundle's own target reports them.
func decodeDescribedCSV(object io.Reader) (describedCSV, error) {
	var csv describedCSV

	err := json.NewDecoder(object).Decode(&csv)
	if _, isWrongType := errors.AsType[*json.UnmarshalTypeError](err); isWrongType {
		return csv, nil
	}

	return csv, err
}
