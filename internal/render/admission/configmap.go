package admission

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

func validateConfigMap(configMap *corev1.ConfigMap) field.ErrorList {
	var errs field.ErrorList
	size := 0

	for key, value := range configMap.Data {
		path := field.NewPath("data").Key(key)
		errs = append(errs, invalid(path, key, validation.IsConfigMapKey(key)...)...)
		size += len(value)
	}

	for key, value := range configMap.BinaryData {
		path := field.NewPath("binaryData").Key(key)
		errs = append(errs, invalid(path, key, validation.IsConfigMapKey(key)...)...)
		size += len(value)

		if _, inBoth := configMap.Data[key]; inBoth {
			errs = append(errs, invalid(path, key, "is a key of data too")...)
		}
	}

	return append(errs, validateDataSize(size)...)
}
