package graph

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"hash"
	"reflect"
	"slices"
	"unicode/utf8"

	"scoper/internal/memo"
)

// Digest returns a hash of a value's JSON, and of what JSON writes alike: 1 and 1.0,
// and texts that differ in bytes which are not UTF-8. It serves to compare.
func Digest(value any) string {
	sum := hashJSON(value)
	writeWhatJSONLoses(sum, reflect.ValueOf(value))

	return shortSum(sum)
}

// JSONDigest returns a hash of a value's JSON alone. It is the same in every release,
// and so may be stored.
func JSONDigest(value any) string {
	return shortSum(hashJSON(value))
}

func hashJSON(value any) hash.Hash {
	sum := sha256.New()
	if err := json.NewEncoder(sum).Encode(value); err != nil {
		panic(fmt.Sprintf("target: inputs of type %T are not JSON: %v", value, err))
	}

	return sum
}

func shortSum(sum hash.Hash) string { return hex.EncodeToString(sum.Sum(nil)[:16]) }

// writeWhatJSONLoses writes whether each untyped number is whole, and the bytes of each
// text that is not UTF-8. Values with equal JSON have these at
// the same places, so their order is enough to pair them.
func writeWhatJSONLoses(out hash.Hash, value reflect.Value) {
	switch value.Kind() {
	case reflect.String:
		if !utf8.ValidString(value.String()) {
			fmt.Fprintf(out, "%q", value.String())
		}

	case reflect.Interface:
		if held := value.Elem(); held.CanInt() || held.CanUint() || held.CanFloat() {
			fmt.Fprint(out, held.CanFloat())
		}
		writeWhatJSONLoses(out, value.Elem())

	case reflect.Pointer:
		writeWhatJSONLoses(out, value.Elem())

	case reflect.Slice, reflect.Array:
		for i := range value.Len() {
			writeWhatJSONLoses(out, value.Index(i))
		}

	case reflect.Map:
		keys := value.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) })

		for _, key := range keys {
			writeWhatJSONLoses(out, key)
			writeWhatJSONLoses(out, value.MapIndex(key))
		}

	case reflect.Struct:
		for _, i := range fieldsInJSON(value.Type()) {
			writeWhatJSONLoses(out, value.Field(i))
		}
	}
}

var jsonFields memo.Map[reflect.Type, []int]

// fieldsInJSON returns the indexes of the fields that encoding/json writes of a struct.
func fieldsInJSON(structType reflect.Type) []int {
	indexes, _ := jsonFields.Get(structType, func() ([]int, error) {
		var found []int
		for i := range structType.NumField() {
			field := structType.Field(i)
			if (field.IsExported() || field.Anonymous) && field.Tag.Get("json") != "-" {
				found = append(found, i)
			}
		}

		return found, nil
	})

	return indexes
}
