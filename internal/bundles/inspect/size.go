package inspect

import (
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"

	"scoper/internal/bundles"
	"scoper/internal/finding"
)

// maxObjectSize is etcd's default limit on a request. A CRD or a CSV is stored as JSON.
const maxObjectSize = 1536 << 10

// checkObjectSize reports an object that the API server would refuse or fail to store.
func (r *reader) checkObjectSize(m manifest) error {
	size := int(m.json.Size())

	if m.kind != "ConfigMap" && m.kind != "Secret" {
		if size > maxObjectSize {
			r.report(finding.Errorf(bundles.RuleObjectSize, m.path, 1,
				"the %s is too large to install: it is %s as JSON, and a cluster stores at most %s; "+
					"make it smaller, such as by leaving out descriptions",
				m.kind, inKiB(size), inKiB(maxObjectSize)))
		}
		return nil
	}

	// The values are never larger than the JSON that holds them.
	if size <= corev1.MaxSecretSize {
		return nil
	}

	object, err := m.json.Bytes()
	if err != nil {
		return err
	}
	if size := sizeOfValues(m.kind, object); size > corev1.MaxSecretSize {
		r.report(finding.Errorf(bundles.RuleObjectSize, m.path, 1,
			"the %s is too large to install: its values take %s, and Kubernetes allows %s; split it",
			m.kind, inKiB(size), inKiB(corev1.MaxSecretSize)))
	}
	return nil
}

// sizeOfValues counts the bytes of a ConfigMap or Secret as the API server does: without
// the keys, and after base64 is decoded. A value that does not decode counts as empty.
func sizeOfValues(kind string, object []byte) int {
	var texts map[string]string
	var binaries map[string][]byte

	if kind == "Secret" {
		var secret corev1.Secret
		_ = json.Unmarshal(object, &secret)
		texts = secret.StringData
		binaries = secret.Data
	} else {
		var configMap corev1.ConfigMap
		_ = json.Unmarshal(object, &configMap)
		texts = configMap.Data
		binaries = configMap.BinaryData
	}

	size := 0
	for _, text := range texts {
		size += len(text)
	}
	for key, binary := range binaries {
		if _, isOverridden := texts[key]; !isOverridden {
			size += len(binary)
		}
	}
	return size
}

// checkAnnotationsSize reports a CSV whose annotations the API server would refuse. The
// validators check those of every other kind.
func (r *reader) checkAnnotationsSize() {
	if apivalidation.ValidateAnnotationsSize(r.csv.Metadata.Annotations) != nil {
		r.report(r.CSV.Errorf(bundles.RuleObjectSize, "metadata.annotations",
			"the annotations are too large to install: Kubernetes allows %s for all together; shorten them, such as alm-examples",
			inKiB(apivalidation.TotalAnnotationSizeLimitB)))
	}
}

// inKiB rounds up, so that a size above a limit never reads as the limit.
func inKiB(size int) string { return fmt.Sprintf("%d KiB", (size+1023)/1024) }
