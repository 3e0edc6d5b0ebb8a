package conditioning

import "math"

// Input past these limits is refused before memory is set aside for it.
const (
	maxDesignBytes = 1 << 20
	maxGroups      = 1_000
	maxCues        = 1_000
	maxOutcomes    = 100
	maxTrials      = 10_000_000 // in one group
	maxSubjects    = 10_000_000
	maxRecorded    = 1 << 28 // numbers in one Result: 2 GiB
)

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
