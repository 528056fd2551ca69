package inspect

import (
	"errors"
	"path"
	"strings"

	"scoper/internal/bundles"
	"scoper/internal/client/oci"
	"scoper/internal/client/oci/spool"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

// reader fills in one Bundle. Its other fields are needed only until that is done.
type reader struct {
	*Bundle
	source bundles.Source
	spool  *spool.Spool
	cache  *operatorCache

	// These hold what the files read so far have declared.
	manifests []manifest
	csv       *parsedCSV
	metadata  metadata
}

// read fills in the bundle and its findings. It stops early if the bundle turns
// out to be unusable.
func (r *reader) read() error {
	// Bundles are read in goroutines of their own, where a library's panic would end the process.
	defer func() {
		if cause := recover(); cause != nil {
			r.reject(bundles.Panicked(r.Folder, cause))
		}
	}()

	files, findings := r.source.Read()
	r.report(findings...)
	for _, file := range files {
		if err := r.addFile(file); err != nil {
			return err
		}
	}

	isFlat := r.source.Flat
	if !isFlat {
		r.takeAnnotations()
	}
	if r.csv == nil {
		dir := r.manifestsDir()
		r.rejectMissing(dir, bundles.NoCSV(dir))
		return nil
	}
	if isFlat {
		r.report(bundles.MisnamedFlatFolder(r.CSV.Path)...)
	}

	r.takeCSVFields()
	r.rejectEmptyAPIs()
	if r.Unusable != nil {
		return nil
	}

	r.takeDeployments()
	if err := r.checkInstall(files); err != nil {
		return err
	}

	r.mentions = r.csv.versionMentions()
	r.checkVersions()
	r.deriveProperties()
	r.checkEntry()

	iconErr := r.storeIcon()
	layerErr := r.storeLayer(files)
	if err := errors.Join(iconErr, layerErr); err != nil {
		return err
	}
	return r.runOLMValidators(files)
}

func (r *reader) report(findings ...finding.Finding) {
	r.Findings = append(r.Findings, findings...)
}

// reject reports a problem that keeps the bundle out of every catalog. The first
// such problem becomes Unusable.
func (r *reader) reject(problem finding.Finding) {
	r.report(problem)
	if r.Unusable == nil {
		r.Unusable = &problem
	}
}

// rejectMissing rejects the bundle because something is missing from dir. If dir
// or a file in it could not be read, the missing thing is most likely there, so
// that error is given as the cause instead.
func (r *reader) rejectMissing(dir string, missing finding.Finding) {
	for _, f := range r.Findings.Errors() {
		isReadError := f.Check == yamlfile.RuleSyntax || f.Check == bundles.RuleLayout
		isInDir := path.Dir(f.Path) == dir
		isDirOrParent := strings.HasPrefix(dir+"/", f.Path+"/")
		if isReadError && (isInDir || isDirOrParent) {
			r.reject(f)
			return
		}
	}
	r.reject(missing)
}

// manifestsDir is the bundle's own folder for a flat bundle, and manifests/ otherwise.
func (r *reader) manifestsDir() string {
	if r.source.Flat {
		return r.Folder
	}
	return path.Join(r.Folder, bundles.ManifestsDir)
}

// addFile parses one file as metadata or as a manifest, by the folder that it is in.
func (r *reader) addFile(file bundles.File) error {
	if path.Dir(file.Path) != r.manifestsDir() {
		r.addMetadata(file)
		return nil
	}

	if r.source.Flat {
		if stray := bundles.StrayFlatFile(file.Path); stray != nil {
			r.report(stray...)
			return nil
		}
	}

	m, err := r.loadManifest(file)
	r.report(m.findings...)
	if err != nil {
		return err
	}
	if m.kind != "" {
		r.addManifest(m)
	}
	return nil
}

// addManifest adds an object to the bundle. It reports a second CSV, and leaves it out.
func (r *reader) addManifest(m manifest) {
	if m.csv != nil {
		if r.csv != nil {
			r.report(bundles.SecondCSV(m.path, r.CSV.Path))
			return
		}
		r.csv = m.csv
		r.CSVObject = m.json
		r.CSV = m.csv.origin
		r.CSV.Path = m.path // a cached manifest may have been parsed at another path
	}

	if m.crd != nil {
		r.CRDs = append(r.CRDs, CRD{
			Name:   m.stub.GetName(),
			Path:   m.path,
			Sum:    m.crd.sum,
			Object: m.json,
		})
	}

	if m.csv == nil && m.crd == nil {
		r.otherObjects = append(r.otherObjects, storedObject{path: m.path, json: m.json})
	}

	r.manifests = append(r.manifests, m)
	r.Objects = append(r.Objects, m.json)
}

// storeLayer packs the files into the layer of the bundle's image.
func (r *reader) storeLayer(files []bundles.File) error {
	contents := oci.Files{}
	for _, file := range files {
		name := strings.TrimPrefix(file.Path, r.Folder+"/")
		contents[name] = oci.InMemory(withoutPreamble(file.Data))
	}

	layer, err := oci.NewLayer(r.spool, contents)
	r.Layer = layer
	return err
}
