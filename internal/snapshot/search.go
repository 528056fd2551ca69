package snapshot

import "slices"

// AnyFile reports whether the content of one of the named files passes a test.
// Files that cannot be read are skipped. It asks git for many files at once,
// which is faster than ReadFile.
func (s *Snapshot) AnyFile(names []string, test func(content []byte) bool) bool {
	for batch := range slices.Chunk(names, maxBatchSize) {
		if len(s.FilesWhere(batch, test)) > 0 {
			return true
		}
	}
	return false
}

// FilesWhere is like AnyFile, but returns all the names that pass, in their order.
func (s *Snapshot) FilesWhere(names []string, test func(content []byte) bool) []string {
	var passed []string
	for batch := range slices.Chunk(names, maxBatchSize) {
		for i, content := range s.readBatch(batch) {
			if content != nil && test(content) {
				passed = append(passed, batch[i])
			}
		}
	}
	return passed
}

// readBatch returns the content of each named file, or nil for one that cannot be read.
// It makes one request if git holds them all, and otherwise reads them one by one.
func (s *Snapshot) readBatch(names []string) [][]byte {
	ids := s.blobIDs(names)
	if len(ids) == len(names) {
		if blobs, err := s.store.readBlobs(ids...); err == nil {
			return blobs
		}
	}

	contents := make([][]byte, len(names))
	for i, name := range names {
		if data, err := s.ReadFile(name); err == nil {
			contents[i] = data
		}
	}
	return contents
}

// blobIDs returns the object ids of those of the named files whose content git holds.
func (s *Snapshot) blobIDs(names []string) []string {
	var ids []string
	for _, name := range names {
		loc, err := s.follow(name)
		isFile := err == nil && loc.file != nil
		if isFile && loc.file.outsideGit == nil {
			ids = append(ids, loc.file.id)
		}
	}
	return ids
}
