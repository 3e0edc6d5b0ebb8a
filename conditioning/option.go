package conditioning

import "fmt"

// An Option changes how [Simulate] runs.
type Option func(*settings)

type settings struct {
	subjects      int
	seed          uint64
	record        []string
	every         int
	finalOnly     bool
	countDiverged bool
}

func newSettings(options []Option) (settings, error) {
	s := settings{subjects: 1, seed: 1, every: 1}
	for _, apply := range options {
		apply(&s)
	}
	switch {
	case s.subjects < 1 || s.subjects > maxSubjects:
		return s, fmt.Errorf("cannot run %d subjects: the range is 1 to %d", s.subjects, maxSubjects)
	case s.every < 1 || s.every > maxTrials:
		return s, fmt.Errorf("cannot record every %d trials: the range is 1 to %d", s.every, maxTrials)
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

// CountDiverged stops a subject whose state is no longer finite and lists it
// in [Result.Diverged], where the default is to return a [*Divergence].
func CountDiverged() Option { return func(s *settings) { s.countDiverged = true } }
