// Package watch lets an assignment's check see whose code sets a model up, so
// that a call to a built-in model does not pass for a student's answer.
package watch

import "sync/atomic"

// Declare is called, if set, whenever a model declares a variable.
var Declare atomic.Pointer[func()]
