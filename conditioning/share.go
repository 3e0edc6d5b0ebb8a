package conditioning

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// A runner takes some of a block's subjects through their trials. It lists those
// that [CountDiverged] stops, and itself stops at any other failure.
type runner interface {
	runShare(from, to int) ([]Divergence, error)
}

func (sim *simulation) newRunner(b block) runner {
	if b.ledger != nil {
		return newClerk(sim, b.run)
	}
	return newWorker(sim, b)
}

// runAll shares the blocks' subjects out in order. A share once taken is
// finished, so the earliest failure is found whatever the threads do.
func (sim *simulation) runAll(blocks ...block) ([]Divergence, error) {
	type share struct {
		block, from, to int
		diverged        []Divergence
		err             error
	}
	threads := runtime.GOMAXPROCS(0)
	var shares []share
	for i, b := range blocks {
		size := (b.to-b.from)*len(blocks)/(32*threads) + 1
		if b.ledger != nil {
			size += size % 2
		}
		for from := b.from; from < b.to; from += size {
			shares = append(shares, share{block: i, from: from, to: min(b.to, from+size)})
		}
	}
	var next atomic.Int64
	together(min(threads, len(shares)), func(int) {
		var r runner
		for i, block := next.Add(1)-1, -1; i < int64(len(shares)); i = next.Add(1) - 1 {
			s := &shares[i]
			if s.block != block {
				block, r = s.block, sim.newRunner(blocks[s.block])
			}
			if s.diverged, s.err = r.runShare(s.from, s.to); s.err != nil {
				next.Store(int64(len(shares)))
			}
		}
	})

	var diverged []Divergence
	for _, s := range shares {
		if s.err != nil {
			return nil, s.err
		}
		diverged = append(diverged, s.diverged...)
	}
	return diverged, nil
}

// together calls work(0) to work(n − 1) side by side. The caller takes no part:
// Go is slow to move a goroutine away from a starter that goes on running.
func together(n int, work func(i int)) {
	if n == 1 {
		work(0)
		return
	}
	var all sync.WaitGroup
	for i := range n {
		all.Go(func() { work(i) })
	}
	all.Wait()
}
