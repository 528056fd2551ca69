package snapshot

import (
	"slices"

	"golang.org/x/sync/errgroup"
)

// FilesWhere returns, in their order, the names of the files whose content passes a test.
// Files that cannot be read are skipped. It asks git for many files at once, which is
// faster than ReadFile, and calls test from several goroutines.
func (s *Snapshot) FilesWhere(names []string, test func(content []byte) bool) []string {
	batches := slices.Collect(slices.Chunk(names, maxBatchSize))
	passed := make([][]string, len(batches))

	var group errgroup.Group
	group.SetLimit(maxReaders)

	for i, batch := range batches {
		group.Go(func() error {
			for j, content := range s.readBatch(batch) {
				if content != nil && test(content) {
					passed[i] = append(passed[i], batch[j])
				}
			}
			return nil
		})
	}
	_ = group.Wait() // none fails

	return slices.Concat(passed...)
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
