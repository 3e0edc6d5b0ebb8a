package fit

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-pavlov/pavlov/internal/texttable"
)

// Table returns a header, then each estimate with its interval.
func (f *Fit) Table() [][]string {
	rows := [][]string{{"Parameter", "Value", "95% interval"}}
	for _, e := range f.Estimates {
		interval := fmt.Sprintf("%.4g to %.4g", e.Low, e.High)
		switch {
		case e.Fixed:
			interval = "fixed"
		case e.AtBound:
			interval = "at a bound"
		case e.Low == e.High:
			interval = "none"
		}
		rows = append(rows, []string{e.Name, fmt.Sprintf("%.4g", e.Value), interval})
	}
	return rows
}

// Caption gives the fit's scores and warnings.
func (f *Fit) Caption() string {
	text := fmt.Sprintf("%d responses, %d parameters. Negative log likelihood %.3f, AIC %.1f, BIC %.1f.", f.N, f.K, f.NLL, f.AIC(), f.BIC())
	if len(f.Warnings) > 0 {
		text += " Warning: " + strings.Join(f.Warnings, "; ") + "."
	}
	return text
}

func (f *Fit) String() string { return f.Caption() + "\n" + texttable.Format(f.Table()) }

// Table returns a header, then a row for each fit and for each that was skipped.
func (all Fits) Table() [][]string {
	rows := [][]string{{"Name", "N", "K", "NLL", "AIC", "BIC", "Held-out NLL", "Estimates", "Warnings"}}
	for i, f := range all.Fits {
		var estimates []string
		for _, e := range f.Estimates {
			if !e.Fixed {
				estimates = append(estimates, fmt.Sprintf("%s %.3g", e.Name, e.Value))
			}
		}
		heldOut := "failed"
		if all.HeldOut != nil && !math.IsInf(all.HeldOut[i], 0) {
			heldOut = fmt.Sprintf("%.6g", all.HeldOut[i])
		}
		rows = append(rows, []string{
			f.Name, strconv.Itoa(f.N), strconv.Itoa(f.K), fmt.Sprintf("%.2f", f.NLL), fmt.Sprintf("%.1f", f.AIC()), fmt.Sprintf("%.1f", f.BIC()),
			heldOut, strings.Join(estimates, ", "), strings.Join(f.Warnings, "; "),
		})
	}
	for _, name := range slices.Sorted(maps.Keys(all.Skipped)) {
		rows = append(rows, []string{name, "", "", "", "", "", "", "", all.Skipped[name].Error()})
	}
	for i := 0; all.HeldOut == nil && i < len(rows); i++ {
		rows[i] = slices.Delete(rows[i], 6, 7)
	}
	return rows
}

func (all Fits) String() string { return texttable.Format(all.Table()) }

type fitJSON struct {
	Name       string                `json:"name,omitzero"`
	N          int                   `json:"n"`
	K          int                   `json:"k"`
	NLL        float64               `json:"nll"`
	AIC        float64               `json:"aic"`
	BIC        float64               `json:"bic"`
	HeldOut    *float64              `json:"held_out_nll,omitzero"`
	Parameters map[string]float64    `json:"parameters"`
	Intervals  map[string][2]float64 `json:"intervals"`
	Warnings   []string              `json:"warnings"`
}

func (f *Fit) wire() fitJSON {
	j := fitJSON{f.Name, f.N, f.K, f.NLL, f.AIC(), f.BIC(), nil, map[string]float64{}, map[string][2]float64{}, append([]string{}, f.Warnings...)}
	for _, e := range f.Estimates {
		if j.Parameters[e.Name] = e.Value; e.Low < e.High {
			j.Intervals[e.Name] = [2]float64{e.Low, e.High}
		}
	}
	return j
}

// MarshalJSON writes n, k, nll, aic, bic, parameters, intervals and warnings.
func (f *Fit) MarshalJSON() ([]byte, error) { return json.Marshal(f.wire()) }

// MarshalJSON writes the list "fits", and the reasons for those "skipped".
func (all Fits) MarshalJSON() ([]byte, error) {
	var j struct {
		Fits    []fitJSON         `json:"fits"`
		Skipped map[string]string `json:"skipped"`
	}
	j.Skipped = map[string]string{}
	for i, f := range all.Fits {
		if j.Fits = append(j.Fits, f.wire()); all.HeldOut != nil && !math.IsInf(all.HeldOut[i], 0) {
			j.Fits[i].HeldOut = &all.HeldOut[i]
		}
	}
	for name, err := range all.Skipped {
		j.Skipped[name] = err.Error()
	}
	return json.Marshal(j)
}
