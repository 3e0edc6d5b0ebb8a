package cmd

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/go-pavlov/pavlov/conditioning"
	"github.com/go-pavlov/pavlov/conditioning/fit"
	"github.com/go-pavlov/pavlov/conditioning/model"
)

type fitFlags struct {
	data                           dataFlags
	save                           saveFlags
	models, settings, free, differ []string
	perSubject, hierarchical       bool
	binary, unscaled, quick, json  bool
	draws                          int
	seed                           uint64
}

func fitCommand() *cobra.Command {
	var f fitFlags
	cmd := &cobra.Command{
		Use:   "fit --model NAME --data FILE --subject COL --cues COL,COL --outcome COL --response COL",
		Short: "Fit a model to trial-by-trial data, or rank several",
		Example: `  pavlov fit --model all --data trials.csv --subject ID --cues A,B --outcome US --response rating
  pavlov fit --model sutton --data trials.csv --subject ID --cues A,B --outcome US --response rating \
      --hierarchical --group diagnosis --regressors errors.csv --plot fit.pdf`,
		Args: onlyFlags("--data before each file"),
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&f.models, "model", nil, "the model's `name`; several names, or all, to rank them")
	f.data.declare(cmd)
	flags.StringArrayVar(&f.settings, "set", nil, "hold a parameter fixed: `P=V`")
	flags.StringSliceVar(&f.free, "free", nil, "estimate this `parameter` too, or within bounds: alpha=0:2")
	flags.BoolVar(&f.binary, "binary", false, "the responses are 0 or 1")
	flags.BoolVar(&f.unscaled, "unscaled", false, "do not divide outcomes and intensities by their largest values")
	flags.BoolVar(&f.quick, "quick", false, "search less thoroughly, which can miss a narrow peak")
	flags.BoolVar(&f.perSubject, "per-subject", false, "fit each subject alone; with several models, find how common each is")
	flags.BoolVar(&f.hierarchical, "hierarchical", false, "fit each subject and their population together")
	flags.StringSliceVar(&f.differ, "differ", nil, "with --hierarchical and --group, let only this `parameter` differ between groups")
	flags.IntVar(&f.draws, "draws", fit.DefaultDraws, "with --hierarchical, the draws to keep from each of four chains")
	flags.Uint64Var(&f.seed, "seed", 1, "with --hierarchical, the seed of the chains")
	flags.BoolVar(&f.json, "json", false, "print JSON")
	f.save.declare(cmd)
	return cmd
}

// A fitResult is what any kind of fit returns.
type fitResult interface {
	fmt.Stringer
	WriteCSV(io.Writer) error
}

func (f *fitFlags) run(cmd *cobra.Command, _ []string) error {
	models, err := f.chooseModels()
	if err != nil {
		return err
	}
	if err := f.check(cmd, len(models)); err != nil {
		return err
	}
	options, err := f.options(cmd)
	if err != nil {
		return err
	}
	data, err := f.data.load()
	if err != nil {
		return err
	}
	var leftOut map[string]error
	if f.wantsAll() {
		leftOut = leaveOutTimed(models, data)
	}
	result, err := f.fit(data, models, leftOut, options)
	if err != nil {
		return err
	}
	err = printResult(cmd, result, f.json)
	return errors.Join(err, f.save.write(result))
}

func (f *fitFlags) wantsAll() bool { return slices.Equal(f.models, []string{"all"}) }

func (f *fitFlags) chooseModels() (conditioning.Models, error) {
	var err error
	switch f.models, err = modelNames(f.models); {
	case err != nil:
		return nil, err
	case len(f.models) == 0:
		return nil, errors.New("give --model, --data, --subject, --cues, --outcome and --response")
	case f.wantsAll():
		return model.Defaults()
	case slices.Contains(f.models, "all"):
		return nil, errors.New("--model all stands alone: give it, or list the models")
	}
	return model.Defaults(f.models...)
}

// leaveOutTimed removes the models of time within a trial if the data has no
// times, since most of them would be Rescorla-Wagner or the Kalman filter over again.
func leaveOutTimed(models conditioning.Models, data conditioning.Data) (reasons map[string]error) {
	for _, subject := range data.Subjects {
		if slices.ContainsFunc(subject.Trials, func(t conditioning.Presentation) bool { return t.Timing.Steps > 0 }) {
			return nil
		}
	}
	reasons = map[string]error{}
	for name, m := range models {
		result, err := conditioning.Run("A+", m)
		if err == nil && slices.ContainsFunc(result.Variables(), func(v conditioning.Variable) bool { return v.Steps }) {
			reasons[name] = errors.New("it is about time within a trial, and the file has no times; name it to fit it")
			delete(models, name)
		}
	}
	return reasons
}

// check refuses flags that do not go together, before any long work.
func (f *fitFlags) check(cmd *cobra.Command, models int) error {
	switch {
	case f.hierarchical && f.perSubject:
		return errors.New("choose --hierarchical or --per-subject: a hierarchical fit gives each subject's estimates too")
	case f.hierarchical && f.quick:
		return errors.New("--quick shortens a search, and --hierarchical does not search: give fewer --draws for a first look")
	case f.hierarchical && models > 1:
		return errors.New("--hierarchical takes one model; --per-subject compares several over a group")
	case len(f.differ) > 0 && f.data.Group == "":
		return errors.New("--differ needs --group, the column that holds each subject's group")
	}
	if err := needs(cmd, "--hierarchical", f.hierarchical, "differ", "draws", "seed"); err != nil {
		return err
	}
	return f.save.check(f.data.files, models)
}

func (f *fitFlags) fit(data conditioning.Data, models conditioning.Models, leftOut map[string]error, options []fit.Option) (fitResult, error) {
	first := models[f.models[0]]
	switch {
	case f.hierarchical:
		return fit.Hierarchical(data, first, options...)
	case len(models) == 1 && f.perSubject:
		return fit.PerSubject(data, first, options...)
	case len(models) == 1:
		return fit.Pooled(data, first, options...)
	case f.perSubject:
		selection, err := fit.Select(data, models, options...)
		if err == nil {
			maps.Copy(selection.Skipped, leftOut)
		}
		return selection, err
	}
	ranking, err := fit.Compare(data, models, options...)
	if err == nil {
		maps.Copy(ranking.Skipped, leftOut)
	}
	return ranking, err
}

func (f *fitFlags) options(cmd *cobra.Command) ([]fit.Option, error) {
	options := []fit.Option{fit.Until(cmd.Context()), fit.Seed(f.seed), fit.Draws(f.draws)}
	if f.data.Group != "" {
		options = append(options, fit.ByGroup(f.differ...))
	}
	if isScreen(cmd.ErrOrStderr()) {
		options = append(options, fit.ShowProgress(counter(cmd.ErrOrStderr())))
	}
	if f.binary {
		options = append(options, fit.Binary())
	}
	if f.quick {
		options = append(options, fit.Quick())
	}
	if f.unscaled {
		options = append(options, fit.Unscaled())
	}
	parameters, err := f.parameterOptions()
	return append(options, parameters...), err
}

// parameterOptions reads --set and --free.
func (f *fitFlags) parameterOptions() (options []fit.Option, err error) {
	fixed, fixedErr := parseSettings("--set", f.settings)
	free, freeErr := parseSettings("--free", f.free)
	if err := errors.Join(fixedErr, freeErr); err != nil {
		return nil, err
	}
	for _, s := range slices.Concat(fixed, free) {
		if s.model != "" {
			return nil, fmt.Errorf("%s: in a fit this is for every model, so leave out the model's name", s.typed)
		}
	}
	for _, s := range fixed {
		value, err := s.number()
		if err != nil {
			return nil, err
		}
		options = append(options, fit.Fix(s.parameter, value))
	}
	for _, s := range free {
		switch low, high, bounded := s.bounds(); {
		case bounded:
			options = append(options, fit.Between(s.parameter, low, high))
		case s.hasValue:
			return nil, fmt.Errorf("%s: expected a name and two bounds, as in alpha=0:2; to hold it at one value, use --set", s.typed)
		default:
			options = append(options, fit.Free(s.parameter))
		}
	}
	return options, nil
}

// counter returns a function that starts a running count on a terminal. The last step erases it.
func counter(terminal io.Writer) func(label string, total int) (step func()) {
	const erase = "\r\x1b[K"
	return func(label string, total int) func() {
		var mu sync.Mutex
		done := 0
		show := func() {
			text := erase
			if done < total {
				text += fmt.Sprintf("%s: %d of %d", label, done, total)
			}
			_, _ = io.WriteString(terminal, text) // the work matters more than its count
		}
		show()
		return func() {
			mu.Lock()
			defer mu.Unlock()
			done++
			show()
		}
	}
}
