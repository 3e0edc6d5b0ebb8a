package conditioning

import (
	"math"

	"github.com/go-pavlov/pavlov/conditioning/internal/limit"
)

// Input past these limits is refused before memory is set aside for it.
const (
	maxDesignBytes = 1 << 20
	maxGroups      = limit.Groups
	maxCues        = limit.Cues
	maxOutcomes    = 100
	maxTrials      = 10_000_000 // in one group
	maxSubjects    = 10_000_000
	maxUpdates     = 1e11    // trials, over all subjects and outcomes
	maxRecorded    = 1 << 28 // numbers that a Result cannot do without: 2 GiB
)

var (
	keptNumbers   = 1 << 24 // a larger record is not kept
	blockNumbers  = 1 << 18 // but made again, this much at a time
	ledgerNumbers = 1 << 22 // the most in a simulation's ledgers
)

// A record of over cachedNumbers takes so long to clear that each thread makes its own shares.
const cachedNumbers = 1 << 21

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
