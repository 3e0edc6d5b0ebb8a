package palms

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-pavlov/pavlov/conditioning"
	"github.com/go-pavlov/pavlov/conditioning/model"
)

// ErrNotShared marks a model that PALMS and pavlov do not both have.
var ErrNotShared = errors.New("is not supported; the models that PALMS and pavlov share are Rescorla Wagner, " +
	"Pearce Kaye Hall, Mackintosh Extended and Le Pelley's Hybrid")

var shared = map[string]string{
	"Rescorla Wagner": "rescorla-wagner", "Pearce Kaye Hall": "pearce-hall",
	"Mackintosh Extended": "mackintosh-extended", "Le Pelley's Hybrid": "le-pelley",
}

// Model returns the file's model, to simulate on e.Design. A name other than
// "" chooses another of the shared models, by our name for it. If adjust is not
// nil, each group's model goes through it, so that parameters can be overridden.
func (e *Experiment) Model(name string, adjust func(conditioning.Model) (conditioning.Model, error)) (conditioning.Model, error) {
	asked := cmp.Or(name, e.modelName)
	name = cmp.Or(shared[asked], asked)
	if !slices.Contains(slices.Collect(maps.Values(shared)), name) {
		return nil, fmt.Errorf("the model %q %w", asked, ErrNotShared)
	}
	p := procedure{}
	for _, g := range e.groups {
		m := g.newModel(name)
		if adjust != nil {
			var err error
			if m, err = adjust(m); err != nil {
				return nil, err
			}
		}
		p[g.Name] = arm{g, m}
	}
	return p, nil
}

func (g *group) newModel(name string) conditioning.Model {
	perCue := func(key string) conditioning.PerCue {
		values := conditioning.PerCue{}
		for _, cue := range g.Cues() {
			if x := g.of(key, cue); x != g.values[key] {
				values[cue] = x
			}
		}
		return values
	}
	v := g.values
	plus, minus := new(v["beta"]), new(v["beta_neg"])
	switch name {
	case "rescorla-wagner":
		return model.RescorlaWagner{Alpha: v["alpha"], AlphaOf: perCue("alpha"), BetaOn: plus, BetaOff: minus}
	case "pearce-hall":
		return model.PearceHall{
			Alpha: v["alpha"], AlphaOf: perCue("alpha"), Intensity: new(v["salience"]), IntensityOf: perCue("salience"),
			BetaE: plus, BetaI: minus, Gamma: new(v["gamma"]),
		}
	case "mackintosh-extended":
		return model.MackintoshExtended{Alpha: v["alpha"], AlphaOf: perCue("alpha"), BetaE: plus, BetaI: minus, ThetaE: v["thetaE"], ThetaI: v["thetaI"]}
	}
	return model.LePelley{
		AlphaMack: v["alpha_mack"], AlphaMackOf: perCue("alpha_mack"), AlphaHall: v["alpha_hall"], AlphaHallOf: perCue("alpha_hall"),
		BetaE: plus, BetaI: minus, ThetaE: v["thetaE"], ThetaI: v["thetaI"], Gamma: v["gamma"],
	}
}

// A procedure gives each group its own model, and each trial type its own β.
type procedure map[string]arm

type arm struct {
	*group
	model conditioning.Model
}

func (p procedure) Start(s *conditioning.State) conditioning.Learner {
	a, ok := p[s.Group()]
	if !ok {
		s.Fail(errors.New("a PALMS file's model runs only on that file's design"))
		return nil
	}
	// Models started on one state share it, so these learners can take turns.
	usual, special := a.model.Start(s), map[float64]conditioning.Learner{}
	for _, beta := range a.ownBetas() {
		if special[beta] == nil {
			m, err := conditioning.Set(a.model, "beta_e", beta)
			if err != nil { // Rescorla-Wagner's name for it
				m, err = conditioning.Set(a.model, "beta_on", beta)
			}
			if err != nil {
				s.Fail(err)
				return nil
			}
			special[beta] = m.Start(s)
		}
	}
	dummy := a.dummies(s)
	return func(t conditioning.Trial) {
		if dummy != nil {
			t.Cues = slices.DeleteFunc(slices.Clone(t.Cues), func(c conditioning.Cue) bool { return dummy[c.Index] })
		}
		phase, kind := s.Position()
		if beta := a.betas[phase][kind]; beta != nil && special[*beta] != nil {
			special[*beta](t)
		} else {
			usual(t)
		}
	}
}

// dummies marks the cues that PALMS's Le Pelley passes over: those with both saliences 0.
func (a arm) dummies(s *conditioning.State) (dummy []bool) {
	if m, ok := a.model.(model.LePelley); ok {
		hall := s.PerCue(m.AlphaHall, m.AlphaHallOf)
		for i, mack := range s.PerCue(m.AlphaMack, m.AlphaMackOf) {
			dummy = append(dummy, mack == 0 && hall[i] == 0)
		}
	}
	if !slices.Contains(dummy, true) {
		return nil
	}
	return dummy
}
