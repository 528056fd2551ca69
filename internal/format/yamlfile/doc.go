// Package yamlfile reads YAML that people type. It keeps line numbers, and reports
// every problem of a file at once, as findings.
//
// Reading takes two steps:
//
//  1. [Parse] or [ParseOne] turns bytes into a tree of yaml.Node, with aliases and
//     merge keys resolved. [Get], [Pairs] and [Plain] read such a tree.
//  2. [Schema.Decode] fills a struct from the tree. The tags of the struct's fields
//     are the schema, and [Schema.JSONSchema] publishes the same rules for editors.
//
// Decode also returns an [Origin], which remembers the line of each field, so that
// later checks can point at the right place. [Problems] carries findings along with
// the decoded value.
//
// A "field" in this package is the path to a value in a file, such as
// "config.env[0].name". The empty field is the whole file. [Child] and [Item] build
// fields, and [Top] and [Under] take them apart.
package yamlfile
