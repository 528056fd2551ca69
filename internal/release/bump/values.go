package bump

import (
	"slices"
	"strings"

	"scoper/internal/bundles"
	"scoper/internal/format/yamledit"
)

const crdKind = "CustomResourceDefinition"

// moveValues moves the images, annotations and labels of the manifests from the old
// version to the new one. Manifests of another upstream release are right as they are.
func (d *draft) moveValues() error {
	if d.isUpstreams {
		return nil
	}

	selected := d.selectedLabels()
	isSelected := func(value yamledit.Value) bool {
		return isSelector(value) || value.Parent() == "labels" && selected[value.Key()]
	}
	isOwn := d.ownImages()

	for _, file := range d.files {
		if file.yaml == nil || !d.isManifest(file) && !file.isMetadata() {
			continue
		}

		err := file.yaml.Replace(func(value yamledit.Value) string {
			switch {
			case slices.ContainsFunc(value.Uses(), isSelected):
				// A Deployment's selector cannot be changed, so the upgrade would fail.
				return value.Text
			case value.Parent() == "labels", isOwnAnnotation(value) && d.movedLabel(value.Text) != value.Text:
				return d.movedLabel(value.Text)
			case file.isKind(crdKind), isLongText(value):
				return value.Text
			case len(findImages(value)) > 0:
				return d.withMovedImages(value, isOwn)
			case file.isKind(bundles.CSVKind):
				return d.movedInCSV(value)
			default:
				return value.Text
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// isOwnAnnotation reports whether a value is an annotation, and not one of OLM or of a
// generator, which give channels and the versions of tools.
func isOwnAnnotation(value yamledit.Value) bool {
	isOfTool := func(prefix string) bool { return strings.HasPrefix(value.Key(), prefix) }
	tools := []string{"olm.", "operators.operatorframework.io", "controller-gen."}

	return value.Parent() == "annotations" && !slices.ContainsFunc(tools, isOfTool)
}

func isSelector(value yamledit.Value) bool {
	return slices.ContainsFunc(value.Path, func(key string) bool {
		return key == "matchLabels" || strings.HasSuffix(strings.ToLower(key), "selector")
	})
}

// selectedLabels returns the keys of the labels by which something in the bundle selects.
func (d *draft) selectedLabels() map[string]bool {
	selected := map[string]bool{}
	for _, file := range d.files {
		if file.yaml == nil {
			continue
		}

		var uses []yamledit.Value
		for _, value := range file.yaml.Values() {
			uses = append(uses, value.Uses()...)
		}

		for _, value := range uses {
			switch {
			case !isSelector(value):
			case slices.Contains(value.Path, "matchExpressions"):
				selected[value.Text] = true
			default:
				selected[value.Key()] = true
			}
		}
	}
	return selected
}

// movedLabel moves a label or an annotation that is the version or the CSV's name, and nothing more.
func (d *draft) movedLabel(text string) string {
	if text == d.old.Name {
		return d.name
	}
	if strings.TrimPrefix(text, "v") == asTag(d.old.Version) {
		return replaceVersion(text, asTag(d.old.Version), asTag(d.version))
	}
	return text
}

// movedInCSV returns the new text of a value of the CSV that holds no image.
func (d *draft) movedInCSV(value yamledit.Value) string {
	switch {
	case value.Under(replacesPath...), value.Under(skipsPath...), value.Under(skipRangePath...):
		return value.Text
	case value.Text == d.old.Name:
		return d.name
	case value.Under(versionPath...):
		return replaceVersion(value.Text, d.old.Version, d.version)
	case value.Under("metadata", "annotations") && !bundles.MayNameOtherReleases(value.Key(), value.Text):
		return replaceVersion(value.Text, d.old.Version, d.version)
	default:
		return value.Text
	}
}
