package hive

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// HoldsSecrets reports whether the object is a Secret, or delivers or patches one
// at any depth. What a server says about such an object may quote its values, and
// must not be shown.
func HoldsSecrets(object Object) bool { return holdsSecrets(object.Object) }

// holdsSecrets searches a JSON value for a Secret, or for the secretMappings by
// which a SyncSet copies Secrets to clusters.
func holdsSecrets(value any) bool {
	switch value := value.(type) {
	case []any:
		return slices.ContainsFunc(value, holdsSecrets)

	case map[string]any:
		mappings, _ := value["secretMappings"].([]any)
		if value["kind"] == "Secret" || len(mappings) > 0 {
			return true
		}
		for _, field := range value {
			if holdsSecrets(field) {
				return true
			}
		}
	}
	return false
}

// withoutValues keeps the reason and the field names of the API server's
// rejection, and drops its message, which can quote what was sent. Errors that
// cannot quote the object are returned as they are.
func withoutValues(err error) error {
	rejection, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok {
		return err
	}

	// Forbidden alone is not enough: admission policies give that answer too, and
	// unlike RBAC they have read the object.
	deniedByRBAC := apierrors.IsForbidden(err) && strings.Contains(err.Error(), `is forbidden: User "`)
	if deniedByRBAC || apierrors.IsNotFound(err) || apierrors.IsConflict(err) {
		return err
	}

	status := rejection.Status()
	parts := []string{fmt.Sprintf("the server answered %d %s", status.Code, status.Reason)}
	if status.Details != nil {
		for _, cause := range status.Details.Causes {
			parts = append(parts, cause.Field)
		}
	}
	status.Message = strings.Join(parts, ", ") + " (its message is hidden, as it may quote a Secret)"
	return &apierrors.StatusError{ErrStatus: status}
}
