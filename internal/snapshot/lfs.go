package snapshot

import "bytes"

// maxLFSPointerSize is the size below which Git LFS takes a file for a pointer.
const maxLFSPointerSize = 1024

// isLFSPointer reports whether data is the text that git holds in place of a file in
// Git LFS: lines of keys and values, of which the first is the version.
func isLFSPointer(data []byte) bool {
	if len(data) >= maxLFSPointerSize || !bytes.HasPrefix(data, []byte("version ")) {
		return false
	}
	return bytes.Contains(data, []byte("\noid sha256:")) && bytes.Contains(data, []byte("\nsize "))
}
