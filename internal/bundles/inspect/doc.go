// Package inspect reads a bundle as opm does, and validates it.
//
// A [Library] turns a bundles.Source into a [Bundle], which holds the findings
// and all that a catalog or an image needs. A bundle with errors may still go
// into a catalog, since released bundles often fail newer validators. One that
// lacks something essential, such as a name or a version, is marked Unusable.
//
// A Bundle is small. Its manifests and its image layer go to a spool, which is a
// temporary file, and the Bundle holds only their places in it.
//
// Inside the package, a parser turns one file into a manifest, and checks what
// that file alone can show. The Library caches manifests, so they know nothing of
// their bundle. A reader gathers the manifests and the metadata of one bundle,
// runs the checks that span files, and fills in the Bundle.
package inspect
