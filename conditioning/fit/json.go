package fit

import (
	"encoding/json"

	"github.com/go-pavlov/pavlov/conditioning"
)

// openingJSON is what every result begins with.
type openingJSON struct {
	Data  conditioning.Overview `json:"data,omitzero"`
	Scale Scale                 `json:"scale,omitzero"`
}

type estimatesJSON struct {
	Parameters map[string]float64     `json:"parameters"`
	Intervals  map[string][2]*float64 `json:"intervals"`
}

func newEstimatesJSON(estimates []Estimate) estimatesJSON {
	j := estimatesJSON{map[string]float64{}, map[string][2]*float64{}}
	for _, e := range estimates {
		j.Parameters[e.Name] = e.Value
		if e.Low < e.High {
			j.Intervals[e.Name] = [2]*float64{endJSON(e.Low), endJSON(e.High)}
		}
	}
	return j
}

// endJSON makes an end with no limit null, since JSON has no infinity.
func endJSON(end float64) *float64 {
	if isInfinite(end) {
		return nil
	}
	return &end
}

type fitJSON struct {
	openingJSON
	Name    string   `json:"name,omitzero"`
	N       int      `json:"n"`
	K       int      `json:"k"`
	NLL     float64  `json:"nll"`
	AIC     float64  `json:"aic"`
	BIC     float64  `json:"bic"`
	HeldOut *float64 `json:"held_out_nll,omitzero"`
	estimatesJSON
	Warnings []string `json:"warnings"`
}

func newFitJSON(f *Fit) fitJSON {
	return fitJSON{
		Name: f.Name, N: f.N, K: f.K, NLL: f.NLL, AIC: f.AIC(), BIC: f.BIC(),
		estimatesJSON: newEstimatesJSON(f.Estimates),
		Warnings:      append([]string{}, f.Warnings...),
	}
}

// MarshalJSON writes data, scale, n, k, nll, aic, bic, parameters, intervals and warnings.
func (f *Fit) MarshalJSON() ([]byte, error) {
	j := newFitJSON(f)
	j.openingJSON = openingJSON{f.Overview, f.Scale}
	return json.Marshal(j)
}

func reasons(skipped map[string]error) map[string]string {
	texts := map[string]string{}
	for name, err := range skipped {
		texts[name] = err.Error()
	}
	return texts
}

// MarshalJSON writes data, scale, the list "fits", and the reasons for those "skipped".
func (all Fits) MarshalJSON() ([]byte, error) {
	fits := make([]fitJSON, len(all.Fits))
	for i, f := range all.Fits {
		fits[i] = newFitJSON(f)
		fits[i].HeldOut = all.heldOut(i)
	}
	return json.Marshal(struct {
		openingJSON
		Fits    []fitJSON         `json:"fits"`
		Skipped map[string]string `json:"skipped"`
	}{openingJSON{all.Overview, all.Scale}, fits, reasons(all.Skipped)})
}

// MarshalJSON writes the lists "models" and "subjects", "log_evidence" by subject
// and model, lists of the models' frequencies and exceedances, and each model's "fits".
func (s *Selection) MarshalJSON() ([]byte, error) {
	fits := map[string][]fitJSON{}
	for _, ofSubject := range s.Fits {
		for k, f := range ofSubject {
			fits[s.Models[k]] = append(fits[s.Models[k]], newFitJSON(f))
		}
	}
	return json.Marshal(struct {
		openingJSON
		Models   []string `json:"models"`
		Subjects []string `json:"subjects"`
		Frequencies
		Evidence        string               `json:"evidence"`
		LogEvidence     [][]float64          `json:"log_evidence"`
		Fits            map[string][]fitJSON `json:"fits"`
		Skipped         map[string]string    `json:"skipped"`
		SkippedSubjects map[string]string    `json:"skipped_subjects"`
	}{
		openingJSON{s.Overview, s.Scale}, s.Models, s.Subjects, s.Frequencies,
		evidenceUsed, s.LogEvidence, fits, reasons(s.Skipped), reasons(s.SkippedSubjects),
	})
}

type posteriorsJSON struct {
	Name  string `json:"name,omitzero"`
	Group string `json:"group,omitzero"`
	estimatesJSON
	SD map[string]float64 `json:"sd"`
}

func newPosteriorsJSON(m Member) posteriorsJSON {
	j := posteriorsJSON{Name: m.Name, Group: m.Group, SD: map[string]float64{}}
	var estimates []Estimate
	for _, p := range m.Posteriors {
		estimates = append(estimates, p.Estimate)
		j.SD[p.Name] = p.SD
	}
	j.estimatesJSON = newEstimatesJSON(estimates)
	return j
}

func membersJSON(members []Member) []posteriorsJSON {
	var list []posteriorsJSON
	for _, m := range members {
		list = append(list, newPosteriorsJSON(m))
	}
	return list
}

type differenceJSON struct {
	Parameter string     `json:"parameter"`
	Group     string     `json:"group"`
	Less      string     `json:"less"`
	Value     float64    `json:"value"`
	Interval  [2]float64 `json:"interval"`
	AboveZero float64    `json:"above_zero"`
}

// MarshalJSON writes converged, warnings, rhat and ess; the population's
// parameters, intervals and sd; and the same for spreads, groups and subjects.
func (h *Hierarchy) MarshalJSON() ([]byte, error) {
	var differences []differenceJSON
	for _, d := range h.Differences {
		differences = append(differences, differenceJSON{d.Name, d.Group, d.Less, d.Value, [2]float64{d.Low, d.High}, d.AboveZero})
	}
	return json.Marshal(struct {
		Converged bool     `json:"converged"`
		Warnings  []string `json:"warnings"`
		RHat      float64  `json:"rhat"`
		ESS       float64  `json:"ess"`
		openingJSON
		posteriorsJSON
		Spreads     posteriorsJSON    `json:"spreads"`
		Groups      []posteriorsJSON  `json:"groups,omitzero"`
		Differences []differenceJSON  `json:"differences,omitzero"`
		Subjects    []posteriorsJSON  `json:"subjects"`
		Skipped     map[string]string `json:"skipped"`
	}{
		h.Converged(), append([]string{}, h.Warnings...), h.RHat, h.ESS, openingJSON{h.Overview, h.Scale},
		newPosteriorsJSON(Member{Posteriors: h.Population}), newPosteriorsJSON(Member{Posteriors: h.Spreads}),
		membersJSON(h.Groups), differences, membersJSON(h.Subjects), reasons(h.Skipped),
	})
}
