package cmd

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/go-pavlov/pavlov/conditioning"
	"github.com/go-pavlov/pavlov/conditioning/dataset"
	"github.com/go-pavlov/pavlov/conditioning/fit"
	"github.com/go-pavlov/pavlov/conditioning/model"
)

type fitFlags struct {
	dataset.Columns
	models, settings, free   []string
	file, probe              string
	perSubject, binary, json bool
}

func fitCommand() *cobra.Command {
	var f fitFlags
	cmd := &cobra.Command{
		Use:     "fit --model NAME --data FILE --subject COL --cues COL,COL --outcome COL --response COL",
		Short:   "Fit a model to trial-by-trial data, or rank several",
		Example: "  pavlov fit --model all --data trials.csv --subject ID --cues A,B --outcome US --response rating",
		Args:    cobra.NoArgs,
		RunE:    f.run,
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&f.models, "model", nil, "the model's `name`; several names, or all, to rank them")
	flags.StringVar(&f.file, "data", "", "a CSV, TSV or xlsx `file` with a row for each trial")
	flags.StringVar(&f.Subject, "subject", "", "the `column` that names the subject")
	flags.StringSliceVar(&f.Cues, "cues", nil, "a `column` of intensities for each cue, or one of names")
	flags.StringVar(&f.CueNames, "cue-names", "", "how to read one column of cues: `letters`, words or numbers")
	flags.StringVar(&f.Outcome, "outcome", "", "the outcome's `column`")
	flags.StringVar(&f.Response, "response", "", "the response's `column`")
	flags.StringVar(&f.probe, "probe", "", "`COL=VALUE` marks the trials that are scored but not learned from")
	flags.StringArrayVar(&f.settings, "set", nil, "hold a parameter fixed: `P=V`")
	flags.StringSliceVar(&f.free, "free", nil, "estimate this `parameter` too")
	flags.BoolVar(&f.perSubject, "per-subject", false, "fit each subject alone")
	flags.BoolVar(&f.binary, "binary", false, "the responses are 0 or 1")
	flags.BoolVar(&f.json, "json", false, "print JSON")
	return cmd
}

func (f *fitFlags) run(cmd *cobra.Command, _ []string) error {
	var marked bool
	f.Probe, f.ProbeValue, marked = strings.Cut(f.probe, "=")
	switch {
	case len(f.models) == 0 || f.file == "" || f.Subject == "":
		return errors.New("give --model, --data, --subject, --cues, --outcome and --response")
	case f.probe != "" && (!marked || f.Probe == ""):
		return fmt.Errorf("--probe %s: expected a column and a value, as in phase=test", f.probe)
	case len(f.models) == 1 && f.models[0] == "all":
		f.models = nil
	}
	models, err := model.Defaults(f.models...)
	if err != nil {
		return err
	}
	options := []fit.Option{fit.Free(f.free...)}
	if f.binary {
		options = append(options, fit.Binary())
	}
	for _, setting := range f.settings {
		name, value, err := parseSetting(setting)
		if err != nil {
			return err
		}
		options = append(options, fit.Fix(name, value))
	}
	data, err := dataset.Load(f.file, f.Columns)
	if err != nil {
		return err
	}
	result, err := f.fit(data, models, options)
	if err != nil {
		return err
	}
	if f.json {
		encoder := json.NewEncoder(cmd.OutOrStdout())
		encoder.SetIndent("", "  ")
		return encoder.Encode(result)
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), result)
	return err
}

func (f *fitFlags) fit(data conditioning.Data, models conditioning.Models, options []fit.Option) (fmt.Stringer, error) {
	switch {
	case len(f.models) != 1 && f.perSubject:
		return nil, errors.New("--per-subject takes one model")
	case len(f.models) != 1:
		return fit.Compare(data, models, options...)
	case f.perSubject:
		return fit.PerSubject(data, models[f.models[0]], options...)
	}
	return fit.Pooled(data, models[f.models[0]], options...)
}
