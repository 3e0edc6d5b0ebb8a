package model

import (
	"errors"
	"fmt"
	"math"

	"github.com/go-pavlov/pavlov/conditioning"
	"github.com/go-pavlov/pavlov/conditioning/internal/rankone"
)

// A belief is a Gaussian over the weights. It holds the Kalman step for all
// the filters.
type belief struct {
	w        []float64
	sigma    [][]float64
	flat     []float64 // sigma's rows, end to end
	z, gain  []float64 // room for Σx; and ηz, from the last correction
	diagonal []float64 // sigma's, as of the last drift
}

func newBelief(w []float64, sigma [][]float64, gain []float64) *belief {
	n := len(w)
	room := make([]float64, 2*n)
	b := &belief{w: w, sigma: sigma, z: room[:n], gain: gain, diagonal: room[n:]}
	if n > 0 {
		b.flat = sigma[0][:n*n]
	}
	return b
}

// variances are the three parameters that the filters share.
type variances struct{ prior, drift, noise float64 }

func (v variances) check(s *conditioning.State) {
	if v.noise == 0 {
		s.Fail(errors.New("parameter noise is 0; the filter needs it above 0"))
	}
	if v.prior == 0 && v.drift == 0 {
		s.Fail(errors.New("parameters prior and drift are both 0, so the filter could never learn"))
	}
}

// recorded returns a belief that is the subject's weights, "covariance" and "gain".
func (v variances) recorded(s *conditioning.State) *belief {
	v.check(s)
	b := newBelief(s.V, s.Matrix("covariance"), s.ReportVector("gain"))
	for i := range b.sigma {
		b.sigma[i][i] = v.prior
	}
	return b
}

// fresh returns the prior over n weights, in the storage of spare if that is not nil.
func (v variances) fresh(n int, spare *belief) *belief {
	b := spare
	if b == nil {
		b = newBelief(make([]float64, n), newMatrix(n), make([]float64, n))
	}
	clear(b.w)
	for i, row := range b.sigma {
		clear(row)
		row[i] = v.prior
	}
	return b
}

func newMatrix(n int) [][]float64 {
	rows, flat := make([][]float64, n), make([]float64, n*n)
	for i := range rows {
		rows[i] = flat[i*n : (i+1)*n]
	}
	return rows
}

// discrepancy returns λ − w·x.
func (b *belief) discrepancy(t conditioning.Trial) float64 {
	d := t.Outcome
	for _, c := range t.Cues {
		d -= b.w[c.Index] * c.Intensity
	}
	return d
}

// spread returns xᵀΣx, the variance of w·x.
func (b *belief) spread(t conditioning.Trial) float64 {
	sum := 0.0
	for _, i := range t.Cues {
		for _, j := range t.Cues {
			sum += i.Intensity * b.sigma[i.Index][j.Index] * j.Intensity
		}
	}
	return sum
}

// logLikelihood returns the log density of the trial's outcome.
func (b *belief) logLikelihood(t conditioning.Trial, noise float64) float64 {
	d, variance := b.discrepancy(t), noise+b.spread(t)
	return -(math.Log(2*math.Pi*variance) + d*d/variance) / 2
}

// maxCollapse bounds how far one trial may shrink a variance. The correction
// subtracts, so each factor of ten costs one of float64's sixteen digits.
const maxCollapse = 1e10

// correct takes in a trial's outcome:
//
//	z = Σx    η = 1/(noise + x·z)    w ← w + η·D·z    Σ ← Σ − η·zzᵀ
func (b *belief) correct(s *conditioning.State, t conditioning.Trial, v variances) {
	rankone.Product(b.z, b.flat, t.Cues)
	z, w, gain := b.z, b.w[:len(b.z)], b.gain[:len(b.z)]
	d, variance, before, after := b.discrepancy(t), v.noise, 0.0, v.noise
	for _, c := range t.Cues {
		variance += z[c.Index] * c.Intensity
		before += c.Intensity * c.Intensity * b.flat[c.Index*(len(z)+1)]
		after += c.Intensity * c.Intensity * v.drift
	}
	eta := 1 / variance
	for i, zi := range z {
		gain[i] = eta * zi
		w[i] += gain[i] * d
	}
	rankone.Subtract(b.flat, z, eta)
	if before > maxCollapse*after {
		s.Fail(fmt.Errorf("the cues' variance is %.2g times the noise, and above %.0e rounding destroys the covariance: "+
			"lower the prior or raise the noise", before/after, maxCollapse))
	}
}

// drift lets a trial's time pass: Σ ← Σ + drift·I.
func (b *belief) drift(v variances) {
	flat, diagonal := b.flat, b.diagonal
	for i := range diagonal {
		variance := &flat[i*(len(diagonal)+1)]
		*variance += v.drift
		diagonal[i] = *variance
	}
}

// addTo adds p·w to mean.
func (b *belief) addTo(mean []float64, p float64) {
	for i, w := range b.w {
		mean[i] += p * w
	}
}
