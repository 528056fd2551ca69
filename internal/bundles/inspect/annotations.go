package inspect

import (
	"path"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"scoper/internal/bundles"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

// fixedAnnotations have the same value in every registry+v1 bundle.
var fixedAnnotations = map[string]string{
	"operators.operatorframework.io.bundle.mediatype.v1": "registry+v1",
	"operators.operatorframework.io.bundle.manifests.v1": "manifests/",
	"operators.operatorframework.io.bundle.metadata.v1":  "metadata/",
}

// takeAnnotations copies the annotations of metadata/ to the bundle, and checks
// them. It rejects a bundle that they do not place in a package.
func (r *reader) takeAnnotations() {
	if r.metadata.annotations == nil {
		dir := path.Join(r.Folder, bundles.MetadataDir)
		r.rejectMissing(dir, bundles.NoAnnotations(dir))
		return
	}
	r.Annotations = *r.metadata.annotations

	for key, want := range fixedAnnotations {
		// A folder may be written as manifests, manifests/ or ./manifests/.
		if strings.Trim(r.Annotations.All[key], "./") != strings.Trim(want, "/") {
			r.report(r.annotationError(key, want))
		}
	}

	if problems := validation.IsDNS1123Label(r.Annotations.Package); len(problems) > 0 {
		r.reject(r.annotationError(bundles.PackageKey,
			"a name of at most 63 lower-case letters, digits and inner hyphens, such as cedar"))
	}
	r.report(r.CheckChannels()...)

	_, rangeProblems := r.Annotations.OpenShiftRange()
	r.report(rangeProblems...)

	_, hasDefaultChannelKey := r.Annotations.All[bundles.DefaultChannelKey]
	if hasDefaultChannelKey && r.Annotations.DefaultChannel == "" {
		r.report(r.annotationError(bundles.DefaultChannelKey, "a channel, or left out"))
	}
}

// CheckChannels returns an error if the bundle names no channel. Only a template can then
// put it into one.
func (b *Bundle) CheckChannels() finding.List {
	if len(b.Annotations.Channels) > 0 {
		return nil
	}
	return finding.List{b.annotationError(bundles.ChannelsKey, "one or more channels, with commas between them, such as stable")}
}

// annotationError is the finding for an annotation that is missing or wrong. want
// finishes the sentence "it must be …".
func (b *Bundle) annotationError(key, want string) finding.Finding {
	got := "missing"
	if value, ok := b.Annotations.All[key]; ok {
		got = yamlfile.Quote(value)
	}

	return b.Annotations.Origin.Errorf(bundles.RuleAnnotations, bundles.AnnotationField(key),
		"%s is %s, and must be %s", key, got, want)
}
