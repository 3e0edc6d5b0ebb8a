// Package limit holds the limits on a design that the readers of files also apply.
package limit

// The most that a design or a data set can have.
const (
	Groups = 1_000
	Cues   = 1_000
)
