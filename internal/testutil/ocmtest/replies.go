package ocmtest

import (
	"encoding/json"
	"reflect"
	"strings"
)

// asDocumented returns a stored object in the form that OCM's OpenAPI documents give,
// which is not the form that it was sent in. It also takes the liberties that those
// documents allow: empty values are left out, and items get ids of OCM's own.
func asDocumented(at string, stored Object) Object {
	var object Object
	data, _ := json.Marshal(stored) // it came from JSON
	_ = json.Unmarshal(data, &object)

	inClustersService := strings.HasPrefix(at, ClustersPath)
	isVersion := strings.Contains(at, "/versions/")

	parameters, _ := object["parameters"].(Object)
	if inClustersService || !isVersion {
		object["parameters"] = parameters["items"]
	}

	config, _ := object["config"].(Object)
	for _, item := range objectsIn(config["add_on_environment_variables"], object["additional_catalog_sources"]) {
		item["id"] = "2x" + item["name"].(string)
	}

	if inClustersService && config != nil {
		config["secret_propagations"] = config["add_on_secret_propagations"]
		delete(config, "add_on_secret_propagations")

		for _, parameter := range objectsIn(parameters["items"]) {
			delete(parameter, "order")
		}

		delete(object, "metrics_federation")
		delete(object, "monitoring_stack")
	}

	object["href"] = at
	dropEmpty(object)

	return object
}

func objectsIn(lists ...any) []Object {
	var objects []Object
	for _, list := range lists {
		items, _ := list.([]any)
		for _, item := range items {
			if object, ok := item.(Object); ok {
				objects = append(objects, object)
			}
		}
	}

	return objects
}

// dropEmpty removes the fields that have their type's empty value. A requirement's data
// has no fields, and stays as it is.
func dropEmpty(object Object) {
	for field, value := range object {
		if nested, ok := value.(Object); ok && field != "data" {
			dropEmpty(nested)
		}
		for _, item := range objectsIn(value) {
			dropEmpty(item)
		}

		if isEmpty(value) {
			delete(object, field)
		}
	}
}

func isEmpty(value any) bool {
	switch value := value.(type) {
	case nil:
		return true
	case Object:
		return len(value) == 0
	case []any:
		return len(value) == 0
	default:
		return reflect.ValueOf(value).IsZero()
	}
}
