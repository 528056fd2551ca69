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

// reader holds what is needed only while one bundle is read.
type reader struct {
	*Bundle
	spool  *spool.Spool
	shelf  *shelf
	source bundles.Source

	manifests []manifest
	csv       *csv
	metadata  metadata
}

func (r *reader) report(findings ...finding.Finding) { r.Findings = append(r.Findings, findings...) }

// reject reports a fault that keeps the bundle out of every catalog.
func (r *reader) reject(f finding.Finding) {
	r.report(f)
	if r.Unusable == nil {
		r.Unusable = &f
	}
}

// rejectMissing blames the absence of something on a file in dir that could not
// be read, since that is most likely where it is.
func (r *reader) rejectMissing(dir string, otherwise finding.Finding) {
	for _, f := range r.Findings.Errors() {
		if (f.Check == yamlfile.RuleSyntax || f.Check == bundles.RuleLayout) && (path.Dir(f.Path) == dir || strings.HasPrefix(dir+"/", f.Path+"/")) {
			otherwise = f
			break
		}
	}
	r.reject(otherwise)
}

func (r *reader) read() error {
	files, findings := r.source.Read()
	r.report(findings...)
	defer func() { r.Findings = r.Findings.Sorted() }()
	for _, file := range files {
		if err := r.add(file); err != nil {
			return err
		}
	}
	if !r.source.Flat {
		r.checkAnnotations()
	}
	if r.csv == nil {
		r.rejectMissing(r.manifestsDir(), bundles.NoCSV(r.manifestsDir()))
		return nil
	}
	if r.source.Flat {
		r.report(bundles.MisnamedLegacyFolder(r.CSV.Path)...)
	}
	r.describe()
	if r.Unusable != nil {
		return nil
	}
	r.checkVersions()
	r.deriveProperties()
	if err := errors.Join(r.storeIcon(), r.storeLayer(files)); err != nil {
		return err
	}
	return r.validate(files)
}

func (r *reader) manifestsDir() string {
	if r.source.Flat {
		return r.Folder
	}
	return path.Join(r.Folder, bundles.ManifestsDir)
}

func (r *reader) add(file bundles.File) error {
	if path.Dir(file.Path) != r.manifestsDir() {
		r.addMetadata(file)
		return nil
	}
	if stray := bundles.StrayLegacyFile(file.Path); r.source.Flat && stray != nil {
		r.report(stray...)
		return nil
	}
	m, err := r.manifest(file)
	r.report(m.findings...)
	if err != nil || m.kind == "" {
		return err
	}
	if m.csv != nil && r.csv != nil {
		r.report(bundles.SecondCSV(file.Path, r.CSV.Path))
		return nil
	}
	if m.csv != nil {
		r.csv, r.CSV = m.csv, m.csv.origin
		r.CSV.Path = file.Path
	}
	if m.crd != nil {
		r.CRDs = append(r.CRDs, CRD{m.stub.GetName(), file.Path, m.crd.sum, m.json, m.crd.shape})
	}
	r.manifests, r.Objects = append(r.manifests, m), append(r.Objects, m.json)
	return nil
}

func (r *reader) storeLayer(files []bundles.File) (err error) {
	contents := oci.Files{}
	for _, file := range files {
		contents[strings.TrimPrefix(file.Path, r.Folder+"/")] = oci.InMemory(withoutPreamble(file.Data))
	}
	r.Layer, err = oci.NewLayer(r.spool, contents)
	return err
}
