package conditioning

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// A share is the block that a thread takes at one time, and how it ended.
type share struct {
	block
	diverged []Divergence
	err      error
}

// A runner takes a block's subjects through their trials. It lists those that
// [CountDiverged] stops, and itself stops at any other failure.
type runner interface {
	runBlock(*block) ([]Divergence, error)
}

func (sim *simulation) newRunner(r *run) runner {
	if r.ledger != nil {
		return newClerk(sim, r)
	}
	return newWorker(sim, r)
}

// runAll runs every subject of the runs for the first time.
func (sim *simulation) runAll(runs []*run) ([]Divergence, error) {
	var shares []share
	for _, r := range runs {
		b := block{run: r, to: sim.subjects}
		if size := sim.subjects * r.rows * sim.width; sim.keep && r.ledger == nil && size <= cachedNumbers {
			b.record = make([]float64, size)
		}
		shares = sim.split(shares, b, len(runs))
	}
	if err := sim.runShares(shares); err != nil {
		return nil, err
	}
	var diverged []Divergence
	for _, s := range shares {
		if diverged = append(diverged, s.diverged...); s.record != nil {
			s.kept = append(s.kept, s.block)
		}
	}
	return diverged, nil
}

// split appends the shares of b, which is one of so many blocks.
func (sim *simulation) split(shares []share, b block, blocks int) []share {
	size := (b.to-b.from)*blocks/(16*runtime.GOMAXPROCS(0)) + 1
	if b.ledger != nil {
		size += size % 2
	}
	for from := b.from; from < b.to; from += size {
		shares = append(shares, share{block: sim.part(b, from, from+size)})
	}
	return shares
}

// runShares hands the shares out in order. A share once taken is finished, so
// the earliest failure is found whatever the threads do.
func (sim *simulation) runShares(shares []share) error {
	var next atomic.Int64
	together(min(runtime.GOMAXPROCS(0), len(shares)), func(int) {
		var of *run
		var r runner
		for i := next.Add(1) - 1; i < int64(len(shares)); i = next.Add(1) - 1 {
			s := &shares[i]
			if s.run != of {
				of, r = s.run, sim.newRunner(s.run)
			}
			if diverged, err := r.runBlock(&s.block); diverged != nil || err != nil {
				s.diverged, s.err = diverged, err // only then, as other threads read the shares beside it
			}
			if s.err != nil {
				next.Store(int64(len(shares)))
			}
		}
	})
	for _, s := range shares {
		if s.err != nil {
			return s.err
		}
	}
	return nil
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

// What one thread keeps writing needs cache lines of its own, or it stalls
// every other thread that uses a neighbour.
type padding [128]byte

// unshared returns n zeros that fill whole cache lines.
func unshared(n int) []float64 { return make([]float64, (n+15)&^15)[:n:n] }
