package conditioning

import (
	"context"
	"fmt"

	"github.com/go-pavlov/pavlov/conditioning/internal/limit"
)

// An Option changes how [Simulate] runs.
type Option func(*settings)

type settings struct {
	ctx           context.Context
	subjects      int
	seed          uint64
	record        []string
	every         int
	finalOnly     bool
	countDiverged bool
}

func newSettings(options []Option) (settings, error) {
	s := settings{ctx: context.Background(), subjects: 1, seed: 1, every: 1}
	for _, apply := range options {
		apply(&s)
	}
	switch {
	case s.subjects < 1 || s.subjects > limit.Subjects:
		return s, fmt.Errorf("cannot run %d subjects: the range is 1 to %d", s.subjects, limit.Subjects)
	case s.every < 1 || s.every > limit.Trials:
		return s, fmt.Errorf("cannot record every %d trials: the range is 1 to %d", s.every, limit.Trials)
	}
	return s, nil
}

// Subjects sets the number of subjects in each group. The default is 1.
func Subjects(n int) Option { return func(s *settings) { s.subjects = n } }

// Seed sets the seed that each subject's random stream derives from. The
// default is 1. Two models given one seed see the same trials.
func Seed(seed uint64) Option { return func(s *settings) { s.seed = seed } }

// Record keeps only the named variables, to save memory.
func Record(variables ...string) Option { return func(s *settings) { s.record = variables } }

// Every keeps only trials 1, n+1, 2n+1 and so on, the final state and the probes.
func Every(n int) Option { return func(s *settings) { s.every = n } }

// FinalOnly keeps only the final state and the probes.
func FinalOnly() Option { return func(s *settings) { s.finalOnly = true } }

// Until stops the simulation when ctx is cancelled or its time is up, with the context's error.
func Until(ctx context.Context) Option { return func(s *settings) { s.ctx = ctx } }

// CountDiverged stops a subject whose state is no longer finite and lists it
// in [Result.Diverged], where the default is to return a [*Divergence].
func CountDiverged() Option { return func(s *settings) { s.countDiverged = true } }
