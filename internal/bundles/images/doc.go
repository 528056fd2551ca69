// Package images does the work of the bundle, catalog and index targets: it validates
// bundles, builds their images and catalogs, and publishes the images.
//
// A [Job] performs one target, by one of four methods. [Job.Bundle] validates one
// bundle and builds its image. [Job.Catalog] builds an operator's catalog for one version
// of OpenShift. [Job.Index] builds an addon's catalog and all of its images, and publishes
// them. [Job.FlatIndex] does so for flat bundles, which have only an index image. Each
// leaves its findings, and an [Image] for each image that it built, in the job's [Outcome].
//
// A target fails if the method returns an error, or if a finding is an error.
//
// # Enforced bundles
//
// Released bundles often fail validators that are newer than they are, and an
// index must still hold them. So a run names the bundles that it is releasing,
// with --gate. Errors in these enforced bundles fail the run and keep the index from
// being published. Errors in the others become warnings. [Job.Enforced] says what
// happens in a run without --gate.
//
// That flag decides only what fails. What a catalog holds follows from its files alone.
package images
