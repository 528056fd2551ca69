package rollout

import (
	"context"
	"fmt"
	"sync"
	"time"

	"scoper/internal/client/hive"
	"scoper/internal/config"
)

// peerTimeout is how long a step waits for a shard that it can do without.
const peerTimeout = 10 * time.Second

// readPeer reads the addon's status on another shard, without a lease.
func (s *Session) readPeer(ctx context.Context, peer config.Shard) (Status, error) {
	shard, err := s.connectToPeer(peer)
	if err != nil {
		return Status{}, err
	}

	record, err := Store{Shard: shard, Namespace: s.Namespace}.Get(ctx, s.Addon, s.Environment)
	if err != nil {
		return Status{}, err
	}
	return record.Status, nil
}

func (s *Session) connectToPeer(peer config.Shard) (hive.Shard, error) {
	if listing := s.Listings[peer.Name]; listing != nil && s.isLooking {
		return listing, nil
	}

	const dryRun = true
	return s.Shards.Connect(peer, dryRun)
}

// CheckEarlierWaves refuses unless every earlier shard is done. whyNotDone is
// given the addon's status on each, and returns "" if that shard is. A shard
// that cannot be read holds the job back too. Only the reconciler waits for them.
func (s *Session) CheckEarlierWaves(ctx context.Context, whyNotDone func(config.Shard, Status) string) error {
	var notDone []string
	for _, shard := range s.Earlier {
		status, err := s.readPeer(ctx, shard)
		if err != nil {
			notDone = append(notDone, fmt.Sprintf("%s: %v", shard.Name, err))
			continue
		}
		if why := whyNotDone(shard, status); why != "" {
			notDone = append(notDone, shard.Name+" "+why)
		}
	}

	refusal := Refuse(EarlierWave, "an earlier wave is not done; finish it, or pause its shard")
	refusal.IsOnCourse = s.IsReconciler
	return refusal.IfAny(notDone)
}

// ReadPeers returns the addon's status on each of Peers, in their order. That of a
// shard which cannot be read is empty: a job need not have access to later waves.
func (s *Session) ReadPeers(ctx context.Context) []Status {
	ctx, cancel := context.WithTimeout(ctx, peerTimeout)
	defer cancel()

	statuses := make([]Status, len(s.Peers))
	var reading sync.WaitGroup
	for i, peer := range s.Peers {
		reading.Go(func() {
			statuses[i], _ = s.readPeer(ctx, peer)
		})
	}
	reading.Wait()

	return statuses
}
