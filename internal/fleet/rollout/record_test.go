package rollout

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/yaml"
)

func TestCheckReadable(t *testing.T) {
	readable := []Status{
		{},
		{SchemaVersion: schemaVersion, Phase: Legacy},
	}
	for _, status := range readable {
		record := Record{Status: status}
		assert.NoError(t, record.CheckReadable())
	}

	unreadable := []Status{
		{SchemaVersion: schemaVersion + 1},
		{Phase: "Novel"},
		{Phase: Upserted}, // without a Migration
	}
	for _, status := range unreadable {
		record := Record{Status: status}
		assert.ErrorContains(t, record.CheckReadable(), string(UnreadableRecord))
	}
}

func TestHistoryKeepsTheNewest(t *testing.T) {
	const excess = 5
	var status Status

	// The length of each action tells which event it is.
	for i := range historyLength + excess {
		status.addEvent(Event{Action: strings.Repeat("x", i)})
	}

	require.Len(t, status.History, historyLength)
	assert.Len(t, status.History[0].Action, excess)
}

func TestObjectNamesAreValidAndDistinct(t *testing.T) {
	assert.Equal(t, "oak.stage", objectName("oak", "stage"))

	names := []string{
		objectName("a", "b.c"),
		objectName("a.b", "c"),
		objectName("oak", "Stage"),
		objectName("oak", "stage"),
		objectName("oak", "é"),
	}
	for i, name := range names {
		assert.Empty(t, validation.IsDNS1123Subdomain(name))
		assert.NotContains(t, names[:i], name)
	}
}

type crdSchema struct {
	Properties map[string]crdSchema
	Items      *crdSchema
	Enum       []Phase
}

// A field that the CRD lacks would fail every write to a shard.
func TestTheCRDHasEveryFieldAndPhase(t *testing.T) {
	text, err := os.ReadFile("../../../deploy/crd.yaml")
	require.NoError(t, err)

	var crd struct {
		Spec struct {
			Versions []struct {
				Schema struct{ OpenAPIV3Schema crdSchema }
			}
		}
	}
	require.NoError(t, yaml.Unmarshal(text, &crd))
	root := crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties

	requireFields(t, reflect.TypeFor[Spec](), root["spec"])
	requireFields(t, reflect.TypeFor[Status](), root["status"])
	assert.Equal(t, allPhases(), root["status"].Properties["phase"].Enum)
}

// requireFields requires the schema to have every JSON key of the type, at any depth.
func requireFields(t *testing.T, goType reflect.Type, schema crdSchema) {
	switch goType.Kind() {
	case reflect.Pointer:
		requireFields(t, goType.Elem(), schema)
	case reflect.Slice:
		requireFields(t, goType.Elem(), *schema.Items)
	case reflect.Struct:
		for _, field := range reflect.VisibleFields(goType) {
			key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if key == "" || key == "-" {
				continue
			}
			require.Contains(t, schema.Properties, key, goType)
			requireFields(t, field.Type, schema.Properties[key])
		}
	}
}
