// Package config reads .scoper.yaml, and the baseline beside it.
//
// Load gives a Config with its defaults filled in, or an Error that lists every
// problem. A repository without the file gets the defaults. The types mirror the
// file: their struct tags tell yamlfile how to validate each key, and give the
// descriptions in the published JSON Schema. What a tag cannot express is checked
// by a validator, whose methods sit beside the section that they check.
//
// Three settings change what the findings of a rule count for:
//
//   - A severity makes a rule an error or a warning, or turns it off, everywhere.
//   - A Waiver turns one rule off for one addon.
//   - The Baseline lists known errors, which then only warn.
//
// RuleSettings holds the part of all three that concerns one target.
package config
