package cmd

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/go-pavlov/pavlov/conditioning"
	"github.com/go-pavlov/pavlov/conditioning/model"
	"github.com/go-pavlov/pavlov/conditioning/plan"
)

type planFlags struct {
	question                 plan.Question
	space                    plan.Space
	models, settings, priors []string
	design, file             string
	power                    float64
	simulations, rounds      int
	json                     bool
}

func planCommand() *cobra.Command {
	var f planFlags
	cmd := &cobra.Command{
		Use:   "plan --model NAME,NAME --cues A,B --trials N",
		Short: "Find the experiment that best tells models apart, or measures a parameter",
		Example: `  pavlov plan --model rescorla-wagner,kalman --cues A,B --trials 120 --design "60 AB+ | 60 A+"
  pavlov plan --model sutton --parameter theta --cues tone,light --trials 80 --sigma 0.1`,
		Args: onlyFlags(`a design in quotes, as in --design "10 A+ | 10 A-"`),
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&f.models, "model", nil, "the `names` of the models to tell apart, from pavlov models")
	flags.StringVar(&f.question.Parameter, "parameter", "", "plan to measure this `parameter` of one model instead")
	flags.StringSliceVar(&f.space.Cues, "cues", nil, "the `names` of the cues that the design may use, alone and in pairs")
	flags.StringSliceVar(&f.space.Stimuli, "stimuli", nil, "in place of --cues, the only `stimuli` that it may use, such as AX,BX,X")
	flags.IntVar(&f.space.Trials, "trials", 0, "the trials for each subject")
	flags.IntVar(&f.space.Phases, "phases", 3, "the most phases that the design may have")
	flags.Float64Var(&f.question.Sigma, "sigma", 0.2, "the noise in a response, where the largest outcome is 1")
	flags.BoolVar(&f.question.Binary, "binary", false, "the responses are 0 or 1")
	flags.StringArrayVar(&f.priors, "prior", nil, "how subjects differ in a parameter: `P=LOW:HIGH`, or MODEL:P=LOW:HIGH for one model")
	flags.StringArrayVar(&f.settings, "set", nil, "a parameter whose value is known: `P=V`, or MODEL:P=V for one model")
	flags.StringVar(&f.design, "design", "", "assess your own `design` too; it also gives the default cues and trials")
	flags.StringVar(&f.file, "file", "", "read your own design from this `file`")
	flags.Float64Var(&f.power, "power", 0.8, "count the subjects needed for this `chance` of success")
	flags.IntVar(&f.simulations, "simulations", 100, "the subjects to simulate for each model, to assess a design")
	flags.IntVar(&f.rounds, "rounds", 20, "how long to search")
	flags.Uint64Var(&f.question.Seed, "seed", 1, "the seed of the search and the simulated subjects")
	flags.BoolVar(&f.json, "json", false, "print JSON")
	cmd.MarkFlagsMutuallyExclusive("design", "file")
	return cmd
}

// notOneCue matches a number of cues, and letters that were meant as a list.
var notOneCue = regexp.MustCompile(`^(\d+|AB[A-Z]*|\pL([ ;/+]+\pL)+)$`)

func (f *planFlags) run(cmd *cobra.Command, _ []string) error {
	options := []plan.Option{plan.Until(cmd.Context()), plan.Power(f.power), plan.Simulations(f.simulations), plan.Rounds(f.rounds)}
	if isScreen(cmd.ErrOrStderr()) {
		options = append(options, plan.ShowProgress(counter(cmd.ErrOrStderr())))
	}
	if len(f.space.Cues) == 1 && notOneCue.MatchString(f.space.Cues[0]) {
		return fmt.Errorf("--cues %s would be one cue of that name: list the names with commas, as in A,B", f.space.Cues[0])
	}
	if f.design != "" || f.file != "" {
		own, err := f.ownDesign()
		if err != nil {
			return err
		}
		options = append(options, plan.Beside(own))
		if len(f.space.Cues)+len(f.space.Stimuli) == 0 {
			f.space.Cues = own.Cues()
		}
		if !cmd.Flags().Changed("trials") {
			f.space.Trials = slices.MaxFunc(own.Groups(), func(a, b conditioning.Group) int { return cmp.Compare(a.Len(), b.Len()) }).Len()
		}
	}
	switch {
	case len(f.models) == 0 || len(f.space.Cues)+len(f.space.Stimuli) == 0 || f.space.Trials == 0:
		return errors.New("give --model, --cues and --trials, as in --model rescorla-wagner,kalman --cues A,B --trials 120")
	case f.space.Phases == 0:
		return errors.New("--phases must be at least 1")
	}
	var err error
	if f.question.Theories, err = f.theories(cmd.Flags().Changed("sigma")); err != nil {
		return err
	}
	result, err := f.question.Plan(f.space, options...)
	if err != nil {
		return err
	}
	return printResult(cmd, result, f.json)
}

func (f *planFlags) ownDesign() (conditioning.Design, error) {
	if f.file == "" {
		return conditioning.ParseDesign(f.design)
	}
	file, err := os.Open(f.file)
	if err != nil {
		return conditioning.Design{}, err
	}
	defer func() { _ = file.Close() }()
	design, err := conditioning.ReadDesign(file)
	if err != nil {
		return design, fmt.Errorf("%s: %w", f.file, err)
	}
	return design, nil
}

// theories returns the models, with the --set and --prior flags applied.
func (f *planFlags) theories(sigmaGiven bool) (plan.Theories, error) {
	names, err := modelNames(f.models)
	if err != nil {
		return nil, err
	}
	models, err := model.Defaults(names...)
	if err != nil {
		return nil, err
	}
	known, knownErr := parseSettings("--set", f.settings)
	priors, priorErr := parseSettings("--prior", f.priors)
	if err := errors.Join(knownErr, priorErr); err != nil {
		return nil, err
	}
	theories := plan.Theories{}
	for name, m := range models {
		theories[name] = plan.Theory{Model: m, Prior: plan.Prior{}}
	}
	for _, s := range known {
		if err := applyKnown(theories, models, s); err != nil {
			return nil, err
		}
	}
	for _, s := range priors {
		if sigmaGiven && s.parameter == "sigma" && s.model == "" {
			return nil, fmt.Errorf("--sigma and %s are about the same parameter: give one of them", s.typed)
		}
		if err := applyPrior(theories, models, s); err != nil {
			return nil, err
		}
	}
	return theories, nil
}

func applyKnown(theories plan.Theories, models conditioning.Models, s setting) error {
	if s.parameter == "sigma" {
		return fmt.Errorf("%s: the responses' noise is given with --sigma", s.typed)
	}
	names, err := s.addressees(models)
	if err != nil {
		return err
	}
	for _, name := range names {
		t := theories[name]
		t.Known = append(t.Known, s.parameter)
		if t.Model, err = s.apply(t.Model); err != nil {
			return err
		}
		theories[name] = t
	}
	return nil
}

// applyPrior reads alpha=0.1:0.5, or alpha=0.3 for a value that all subjects share and the fits estimate.
func applyPrior(theories plan.Theories, models conditioning.Models, s setting) error {
	if !strings.Contains(s.value, ":") {
		s.value += ":" + s.value
	}
	low, high, ok := s.bounds()
	if !ok {
		return fmt.Errorf("%s: expected a name and two bounds, as in alpha=0.1:0.5", s.typed)
	}
	names, err := s.addressees(models, "sigma")
	for _, name := range names {
		theories[name].Prior[s.parameter] = plan.Between(low, high)
	}
	return err
}
