// Package snapshot presents a commit, the working tree or a plain folder as an
// fs.FS, and says what differs between two of them.
//
// [Open] returns a [Repository]: a git checkout or a plain folder. It answers
// questions about branches and history, and fetches the commits that a shallow
// clone lacks. Its Commit and WorkingTree methods return a [Snapshot], and
// [Changed] compares two of those.
//
// A Snapshot is a sorted listing of paths, called entries, each with its git
// object id. Contents are read on demand from the repository's store, which
// gets them from a few long-running git processes or from disk.
//
// A [Folder] is a part of a Snapshot that serves as the input of some work. Its
// JSON holds the names and object ids of its files, so two Folders can be
// compared or hashed without reading any content.
//
// Symbolic links are resolved against the listing and never by the operating
// system, so no path in a repository can lead outside it. Links let one file be
// read under several paths, which are called its aliases.
package snapshot
