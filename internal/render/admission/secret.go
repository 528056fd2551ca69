package admission

import (
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// secretEntry is one value of a Secret, and where it is written.
type secretEntry struct {
	path  *field.Path
	value []byte
}

// entriesOf returns what a cluster stores of a Secret: data, overridden by stringData.
func entriesOf(secret *corev1.Secret) map[string]secretEntry {
	entries := map[string]secretEntry{}
	for key, value := range secret.Data {
		entries[key] = secretEntry{path: field.NewPath("data").Key(key), value: value}
	}
	for key, value := range secret.StringData {
		entries[key] = secretEntry{path: field.NewPath("stringData").Key(key), value: []byte(value)}
	}
	return entries
}

// validateSecret never puts a value, or an error of parsing one, into its result.
func validateSecret(secret *corev1.Secret) field.ErrorList {
	entries := entriesOf(secret)

	var errs field.ErrorList
	size := 0
	for key, entry := range entries {
		errs = append(errs, invalid(entry.path, noValue, validation.IsConfigMapKey(key)...)...)
		size += len(entry.value)
	}

	errs = append(errs, validateDataSize(size)...)
	return append(errs, validateSecretType(secret, entries)...)
}

// validateSecretType checks that a Secret holds what its type promises.
func validateSecretType(secret *corev1.Secret, entries map[string]secretEntry) field.ErrorList {
	needs := func(what string) field.ErrorList {
		reason := fmt.Sprintf("a Secret of this type needs %s", what)
		return invalid(field.NewPath("type"), string(secret.Type), reason)
	}
	has := func(key string) bool {
		_, found := entries[key]
		return found
	}

	switch secret.Type {
	case corev1.SecretTypeDockerConfigJson:
		if !has(corev1.DockerConfigJsonKey) {
			return needs("the key .dockerconfigjson")
		}
		return validateJSONEntry(entries[corev1.DockerConfigJsonKey])

	case corev1.SecretTypeDockercfg:
		if !has(corev1.DockerConfigKey) {
			return needs("the key .dockercfg")
		}
		return validateJSONEntry(entries[corev1.DockerConfigKey])

	case corev1.SecretTypeBasicAuth:
		if !has(corev1.BasicAuthUsernameKey) && !has(corev1.BasicAuthPasswordKey) {
			return needs("the key username or password")
		}

	case corev1.SecretTypeSSHAuth:
		if len(entries[corev1.SSHAuthPrivateKey].value) == 0 {
			return needs("a value under ssh-privatekey")
		}

	case corev1.SecretTypeTLS:
		if !has(corev1.TLSCertKey) || !has(corev1.TLSPrivateKeyKey) {
			return needs("the keys tls.crt and tls.key")
		}

	case corev1.SecretTypeServiceAccountToken:
		if secret.Annotations[corev1.ServiceAccountNameKey] == "" {
			return needs("the annotation " + corev1.ServiceAccountNameKey)
		}
	}
	return nil
}

func validateJSONEntry(entry secretEntry) field.ErrorList {
	var object map[string]any
	if json.Unmarshal(entry.value, &object) != nil {
		return invalid(entry.path, noValue, "must hold a JSON object, such as the file that docker login writes")
	}
	return nil
}

// validateDataSize checks the total size of the values of a Secret or a ConfigMap.
func validateDataSize(size int) field.ErrorList {
	if size > corev1.MaxSecretSize {
		return field.ErrorList{field.TooLong(field.NewPath("data"), noValue, corev1.MaxSecretSize)}
	}
	return nil
}
