// Package addonform derives the SelectorSyncSet that delivers an Addon from the
// legacy one that delivers OLM resources. It contacts nothing.
package addonform
