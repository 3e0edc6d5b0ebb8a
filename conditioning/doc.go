// Package conditioning simulates learning rules on Pavlovian experiments.
//
// A [Design] says which trials each group gets. It is parsed from text by
// [ParseDesign] or built by [NewDesign]. A [Model] is a struct of parameters
// and one update. [Simulate] owns everything else (the trial loop, probes,
// randomness, recording and threads) and returns a [Result].
//
// Trials count from 1, through all of a group's phases. The state recorded at
// a trial is the state before it, so after N trials the final state is at
// trial N+1. A probe is predicted and changes nothing.
package conditioning
