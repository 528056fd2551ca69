// Package addon reads addon metadata and imagesets as typed values that know
// their file and line.
//
// A [Repository] reads the addons of one snapshot. Each addon has a folder:
//
//	<folder>/metadata/<environment>/addon.yaml   its Metadata
//	<folder>/metadata/<environment>/*            its Extras, if addon.yaml lists them
//	<folder>/addonimagesets/<environment>/*      its Imagesets
//	<folder>/main/config.yaml                    its Feed
//
// An [Addon] is one folder in one environment. It holds the [Metadata], an
// [Imageset] for each release, and an [Extra] for each template of extra
// resources. A [Feed] belongs to the folder: it names the addons that use the
// index image built from the folder's bundles. [Overrides] are the keys that
// metadata, imagesets and feeds share.
//
// An addon's OLM catalog comes from one of three sources. The first is the pin,
// addonImageSetVersion, which chooses the imageset called the addon's Release.
// The second is indexImage. An addon with neither and a bundles/ folder has
// flat bundles: its catalog is built from that folder.
//
// Loading never fails. Every loaded value embeds a [File], which holds what is
// wrong with it, so that a broken addon is planned and reported like any other.
//
// The struct tags of the file types are both the schema that loading checks and
// the source of [JSONSchemas]. The values are compared and hashed as JSON, so
// the keys and the order of their fields matter.
package addon
