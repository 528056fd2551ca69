package admission

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// decode returns the object as a value of its kind's type, or else the fields that do not
// fit that type.
func decode(object unstructured.Unstructured) (metav1.Object, field.ErrorList) {
	apiVersion := object.GetAPIVersion()
	kind := object.GetKind()

	typed := newTyped(apiVersion, kind)
	err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, typed)
	if err == nil {
		return typed, nil
	}

	// The converter is quick, but its errors name no field and may quote a secret. An API
	// server decodes JSON, so that has the last word.
	typed = newTyped(apiVersion, kind)
	if decodeJSON(object.Object, typed) == nil {
		return typed, nil
	}

	try := func(content any) error { return decodeJSON(content, newTyped(apiVersion, kind)) }
	return nil, findMisfits(nil, object.Object, try)
}

// decodeJSON fills into from value, by way of JSON.
func decodeJSON(value, into any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return kubejson.Unmarshal(data, into)
}

// findMisfits returns the places at or below path whose values do not decode. try decodes
// an object that holds nothing but its argument, at path.
func findMisfits(path *field.Path, value any, try func(any) error) field.ErrorList {
	err := try(value)
	if err == nil {
		return nil
	}

	// If an empty mapping or list does not decode here either, its entries are not to blame.
	var errs field.ErrorList
	switch value := value.(type) {
	case map[string]any:
		if try(map[string]any{}) != nil {
			break
		}
		for key, entry := range value {
			tryEntry := func(entry any) error { return try(map[string]any{key: entry}) }
			errs = append(errs, findMisfits(path.Child(key), entry, tryEntry)...)
		}

	case []any:
		if try([]any{}) != nil {
			break
		}
		tryItem := func(item any) error { return try([]any{item}) }
		for i, item := range value {
			errs = append(errs, findMisfits(path.Index(i), item, tryItem)...)
		}
	}

	if len(errs) > 0 {
		return errs
	}
	return field.ErrorList{field.TypeInvalid(path, noValue, misfitReason(err))}
}

// misfitReason says what a field needs, without quoting what it has.
func misfitReason(err error) string {
	if _, isBase64 := errors.AsType[base64.CorruptInputError](err); isBase64 {
		return "must be base64"
	}

	mismatch, isMismatch := errors.AsType[*json.UnmarshalTypeError](err)
	if !isMismatch {
		return err.Error() // of a quantity or a time
	}

	switch mismatch.Type.Kind() {
	case reflect.String:
		return "must be a string; quote numbers, true and false"
	case reflect.Bool:
		return "must be true or false"
	case reflect.Int, reflect.Int32, reflect.Int64:
		return "must be a whole number"
	case reflect.Map, reflect.Struct:
		return "must be a mapping"
	case reflect.Slice:
		if mismatch.Type.Elem().Kind() == reflect.Uint8 {
			return "must be a string in base64"
		}
		return "must be a list"
	default:
		return "has the wrong type"
	}
}
