// Package expect holds the assertions that pavlov's tests share.
package expect

import (
	"math"
	"strings"
	"testing"
)

// Must panics on an error, which fails the test with its place.
func Must[T any](value T, err error) T {
	MustDo(err)
	return value
}

// MustDo is [Must] for a function that returns only an error.
func MustDo(err error) {
	if err != nil {
		panic(err)
	}
}

// Near fails the test unless got and want agree to within tolerance.
func Near(t testing.TB, what string, tolerance float64, got []float64, want ...float64) {
	t.Helper()
	ok := len(got) == len(want)
	for i := 0; ok && i < len(got); i++ {
		ok = math.Abs(got[i]-want[i]) <= tolerance
	}
	if !ok {
		t.Errorf("%s = %v, want %v within %g", what, got, want, tolerance)
	}
}

// Contains fails the test unless text has all the parts.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in %.2000q", part, text)
		}
	}
}

// Refused fails the test unless err is an error whose message has all the parts.
func Refused(t testing.TB, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Errorf("got no error, want one with %q", parts)
		return
	}
	Contains(t, err.Error(), parts...)
}
