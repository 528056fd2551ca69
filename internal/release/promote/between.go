package promote

import (
	"bytes"
	"fmt"
	"io/fs"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"scoper/internal/addon"
	"scoper/internal/bundles"
	"scoper/internal/finding"
	"scoper/internal/format/yamledit"
	"scoper/internal/format/yamlfile"
	"scoper/internal/release/worktree"
)

// Move gives an addon in one environment the release that it has in another.
type Move struct {
	// Disk is the working tree as it is on disk.
	Disk   fs.FS
	Addons *addon.Repository
	From   *addon.Addon
	To     *addon.Addon
}

// Moved is what a Move would write.
type Moved struct {
	// Change is empty if the environment has the release already.
	Change worktree.Change
	// Notes are sentences on what else the user should know.
	Notes []string
}

// mover holds the plan of one Move while it is made.
type mover struct {
	Move
	// metadata is the addon.yaml of To.
	metadata *yamledit.File
	moved    Moved
}

// Plan works out the move, and writes nothing. It never overwrites an imageset, and
// refuses a release that is older than the one in place.
func (m Move) Plan() (Moved, error) {
	if err := m.checkReadable(); err != nil {
		return Moved{}, err
	}

	before, err := fs.ReadFile(m.Disk, m.To.Path)
	if err != nil {
		return Moved{}, err
	}
	metadata, err := openMetadata(m.To.Path, before)
	if err != nil {
		return Moved{}, err
	}

	plan := &mover{Move: m, metadata: metadata}
	plan.moved.Change.Folder = m.Addons.Path(m.To.Folder)
	if err := plan.moveRelease(); err != nil {
		return Moved{}, err
	}

	if after := metadata.Bytes(); !bytes.Equal(before, after) {
		plan.moved.Change.Edited = []worktree.Edit{{Path: m.To.Path, Before: before, After: after}}
	}
	if keys := m.differingKeys(m.From.Path, m.To.Path, indexImageKey, pinKey, channelsKey); keys != "" {
		plan.notef("The two addon.yaml files also differ in %s. That stays as it is.", keys)
	}
	return plan.moved, nil
}

// checkReadable fails if a mistake leaves it unclear what either environment has.
func (m Move) checkReadable() error {
	hidesRelease := func(f finding.Finding) bool {
		return f.Check == addon.RuleImageset || f.Check == addon.RuleCatalogSource
	}

	problems := m.From.Findings().Where(hidesRelease)
	for _, a := range []*addon.Addon{m.From, m.To} {
		if a.Unparsed != "" {
			problems = append(problems, a.Findings()...)
		}
		problems = slices.Concat(problems, a.Errors("id"), a.Errors(pinKey), a.Errors(channelsKey))
	}
	if m.From.Release != nil {
		problems = append(problems, m.From.Release.Findings()...)
	}

	if errs := problems.Errors(); len(errs) > 0 {
		return fmt.Errorf("correct this first: %s", errs[0])
	}
	return nil
}

func (m *mover) notef(format string, args ...any) {
	m.moved.Notes = append(m.moved.Notes, fmt.Sprintf(format, args...))
}

// moveRelease keeps the way in which To names its catalog. If it names none, it takes From's.
func (m *mover) moveRelease() error {
	pin := m.To.Metadata.ImagesetPin
	hasIndexImage := !pin.Present && m.To.Metadata.IndexImage != ""
	hasImagesets := pin.Text != ""

	switch {
	case !m.From.HasFlatBundles && m.From.IndexImage() == "":
		return fmt.Errorf("%s has no release in %s, so there is nothing to promote", m.From.Folder, m.From.Environment)
	case m.From.HasFlatBundles && !hasIndexImage && !hasImagesets:
		return m.moveChannels()
	case m.From.HasFlatBundles || m.To.HasFlatBundles:
		return fmt.Errorf("only one of %s and %s builds its catalog from bundles/, so they cannot share a release; "+
			"give both the same kind of catalog first", m.From.Path, m.To.Path)
	case m.From.Release != nil && !hasIndexImage:
		return m.moveImageset()
	case hasImagesets && m.To.IndexImage() == m.From.IndexImage():
		return nil
	case hasImagesets:
		return fmt.Errorf("%s has only an indexImage, and an imageset for %s needs a version; add one for %s to %s",
			m.From.Environment, m.To.Environment, m.From.IndexImage(), m.imagesetsDir())
	default:
		return m.moveIndexImage()
	}
}

func (m *mover) imagesetsDir() string {
	return m.Addons.Path(m.To.Folder, imageSetsFolder, m.To.Environment)
}

// refuseDowngrade fails if both versions are known, and the one in place is the greater.
func (m *mover) refuseDowngrade(current, promoted string) error {
	if current == "" || promoted == "" || bundles.CompareVersions(current, promoted) <= 0 {
		return nil
	}
	return fmt.Errorf("%s has %s, which is newer than the %s of %s; promote does not go back, as OLM does not downgrade",
		m.To.Environment, current, promoted, m.From.Environment)
}

func (m *mover) moveIndexImage() error {
	image := m.From.IndexImage()
	if err := m.refuseDowngrade(versionInTag(m.To.IndexImage()), versionInTag(image)); err != nil {
		return err
	}

	if m.From.Release != nil {
		m.notef("%s has no imagesets, so it gets only the indexImage of %s.", m.To.Environment, m.From.Release.Path)
	}

	if err := m.metadata.SetAfter(pinKey, image, indexImageKey); err != nil {
		return err
	}
	return m.metadata.Delete(pinKey)
}

// versionInTag returns the version that is an image's tag, or "".
func versionInTag(image string) string {
	withoutDigest, _, _ := strings.Cut(image, "@")
	_, tag, _ := strings.Cut(path.Base(withoutDigest), ":")

	version := strings.TrimPrefix(tag, "v")
	if bundles.VersionInName("."+tag) != version {
		return ""
	}
	return version
}

// moveImageset copies From's imageset unless To has it, and makes To select it.
func (m *mover) moveImageset() error {
	promoted, _ := m.From.Release.Version()
	pin := m.To.Metadata.ImagesetPin.Text

	var existing *addon.Imageset
	newest := promoted
	for _, set := range m.To.Imagesets {
		version, ok := set.Version()
		if !ok {
			return fmt.Errorf("%s gives no version, so it may be this release or a newer one; correct or remove it", set.Path)
		}
		if version.EQ(promoted) {
			existing = set
		}
		if version.GT(newest) {
			newest = version
		}
	}

	current := pin
	if pin == addon.PinLatest {
		current = newest.String()
	}
	if err := m.refuseDowngrade(current, promoted.String()); err != nil {
		return err
	}
	if err := m.copyImageset(existing); err != nil {
		return err
	}

	followsLatest := m.From.Metadata.ImagesetPin.Text == addon.PinLatest && newest.EQ(promoted)
	if pin == addon.PinLatest || pin == "" && followsLatest {
		return m.metadata.Set(addon.PinLatest, pinKey)
	}
	return m.metadata.Set(promoted.String(), pinKey)
}

// copyImageset adds From's imageset to To, which has an existing one of that version or nil.
func (m *mover) copyImageset(existing *addon.Imageset) error {
	release := m.From.Release

	if existing != nil {
		if existing.IndexImage != release.IndexImage || existing.PackageImage != release.PackageImage {
			return fmt.Errorf("%s has this version with other images than %s, and is never overwritten; "+
				"release them under a higher version", existing.Path, release.Path)
		}
		if keys := m.differingKeys(release.Path, existing.Path); keys != "" {
			m.notef("%s exists, and differs from the one of %s in %s. It stays as it is.", existing.Path, m.From.Environment, keys)
		}
		return nil
	}

	content, err := fs.ReadFile(m.Disk, release.Path)
	if err != nil {
		return err
	}
	name := path.Join(m.imagesetsDir(), path.Base(release.Path))
	m.moved.Change.Created = []worktree.File{{Path: name, Content: content}}

	// A first imageset is compared with no file, and so differs in all its keys.
	var replaced string
	if m.To.Release != nil {
		replaced = m.To.Release.Path
	}

	keys := m.differingKeys(release.Path, replaced, "name", indexImageKey, "packageImage", "relatedImages")
	if keys != "" {
		m.notef("The new imageset also changes %s. See that no value in it is meant for %s alone.", keys, m.From.Environment)
	}
	return nil
}

// moveChannels gives each flat channel that both environments have From's currentCSV.
func (m *mover) moveChannels() error {
	shared := 0
	for _, source := range m.From.Metadata.Channels {
		i := slices.IndexFunc(m.To.Metadata.Channels, func(c addon.Channel) bool { return c.Name == source.Name })
		if i < 0 {
			m.notef("%s has no channel %s, and does not get one.", m.To.Environment, source.Name)
			continue
		}
		shared++

		current := bundles.VersionInName(m.To.Metadata.Channels[i].CurrentCSV)
		if err := m.refuseDowngrade(current, bundles.VersionInName(source.CurrentCSV)); err != nil {
			return err
		}
		if err := m.metadata.Set(source.CurrentCSV, channelsKey, strconv.Itoa(i), "currentCSV"); err != nil {
			return err
		}
	}

	if shared == 0 {
		return fmt.Errorf("%s and %s have no channel in common; set currentCSV by hand", m.From.Path, m.To.Path)
	}
	if !m.To.HasFlatBundles {
		return m.metadata.Delete(pinKey)
	}
	return nil
}

// differingKeys names the top-level keys, other than the expected ones, whose values
// differ between two files. It serves notes, so a file that cannot be read has no keys.
func (m Move) differingKeys(one, other string, expected ...string) string {
	a := m.valuesOf(one)
	b := m.valuesOf(other)

	var keys []string
	for _, values := range []map[string]any{a, b} {
		for key := range values {
			if !slices.Contains(expected, key) && !reflect.DeepEqual(a[key], b[key]) {
				keys = append(keys, key)
			}
		}
	}

	slices.Sort(keys)
	return strings.Join(slices.Compact(keys), ", ")
}

func (m Move) valuesOf(name string) map[string]any {
	content, _ := fs.ReadFile(m.Disk, name)
	root, _ := yamlfile.ParseOne(name, content)
	if root == nil {
		return nil
	}

	values, _ := yamlfile.Plain(root).(map[string]any)
	return values
}
