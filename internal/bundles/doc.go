// Package bundles finds the OLM bundles of an addon and reads what planning
// needs to know about them. It is cheap to call. The packages below it do the
// heavy work: inspect validates a bundle, catalog arranges bundles into upgrade
// graphs, and images builds and publishes the result.
//
// # Terms
//
// A bundle is one release of an operator. Its main manifest is the CSV, or
// ClusterServiceVersion. A registry+v1 bundle is a folder that holds manifests/
// and metadata/, and gets an image of its own. A flat bundle is a folder
// bundles/<version> that holds its manifests directly, some of them as .j2
// templates, and gets no image. An index is the image from which OLM reads the
// catalog of an addon's bundles.
//
// # Types
//
// [Discover] lists the folders of an addon and returns its [Layout], which has
// an [Operator] for each folder of versions. From a layout come two things.
//
// The first is the inputs of images. A [Source] lists the files of one bundle,
// and a [Bundle] is a Source with the name of its image. An [Index] holds an
// addon's Bundles, and a [Flat] holds its flat Sources for one environment.
// Every image is tagged with a hash of its inputs, so its name is known before
// it is built. [Hazards] compares the Sources of two revisions.
//
// The second is [Facts]: the few values of a CSV that the checks of an addon
// read. They come from the repository, by [ReadFacts] and [ReadFlatFacts], or
// from an index image, by [FactsOfJSON].
package bundles
