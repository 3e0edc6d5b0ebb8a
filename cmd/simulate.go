package cmd

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/go-pavlov/pavlov/conditioning"
	"github.com/go-pavlov/pavlov/conditioning/model"
)

type simulateFlags struct {
	file, context, plot, palms           string
	models, settings, record             []string
	subjects, every                      int
	seed                                 uint64
	configural, finalOnly, countDiverged bool
}

func simulateCommand() *cobra.Command {
	var f simulateFlags
	cmd := &cobra.Command{
		Use:   "simulate --model NAME (DESIGN | --file FILE)",
		Short: "Run models on a design and print tidy CSV, or draw it",
		Example: `  pavlov simulate --model sutton --set theta=0.05 --subjects 20 "10 A+ / 10 C- | 10 AB+ | B?"
  pavlov simulate --model rescorla-wagner --model kalman --plot both.png "10 AB+ | 10 A+ | B?"`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&f.models, "model", nil, "the model's `name`, from pavlov models; several names to compare them")
	flags.StringArrayVar(&f.settings, "set", nil, "set a parameter: `P=V` for all cues, P.CUE=V for one, or MODEL:P=V for one model")
	flags.StringVar(&f.file, "file", "", "read the design from this `file` (.rw is PALMS's format); - is standard input")
	flags.StringVar(&f.palms, "palms", "", "the `program` whose defaults a .rw file takes, if it does not show: window or command-line")
	flags.StringVar(&f.plot, "plot", "", "also draw the result in this `file`: .png, .svg or .pdf")
	flags.IntVar(&f.subjects, "subjects", 1, "subjects in each group")
	flags.Uint64Var(&f.seed, "seed", 1, "the seed of the subjects' random streams")
	flags.StringVar(&f.context, "context", "", "add a `cue` to every trial")
	flags.BoolVar(&f.configural, "configural", false, "add a unique cue for each compound")
	flags.StringSliceVar(&f.record, "record", nil, "print only these `variables`")
	flags.IntVar(&f.every, "every", 1, "print only every `n`th trial, and the final state")
	flags.BoolVar(&f.finalOnly, "final", false, "print only the final state")
	flags.BoolVar(&f.countDiverged, "count-diverged", false, "stop subjects that diverge and count them, instead of failing")
	cmd.MarkFlagsMutuallyExclusive("every", "final")
	return cmd
}

func (f *simulateFlags) run(cmd *cobra.Command, args []string) error {
	if err := checkOutputs([]string{f.file}, plotOutput(f.plot)); err != nil {
		return err
	}
	design, models, err := f.experiment(cmd, args)
	if err == nil && f.configural {
		design, err = design.WithConfigural()
	}
	if err == nil && f.context != "" {
		design, err = design.WithContext(f.context)
	}
	if err != nil {
		return err
	}
	results := conditioning.Results{}
	for _, name := range f.models {
		if results[name], err = conditioning.Simulate(design, models[name], f.options()...); err != nil {
			return fmt.Errorf("%s%w", f.prefix(name), err)
		}
		if f.countDiverged {
			cmd.PrintErrln(f.prefix(name)+"Diverged:", len(results[name].Diverged()))
		}
	}
	if f.plot != "" {
		if err := f.savePlot(results); err != nil {
			return err
		}
		if isScreen(cmd.OutOrStdout()) { // where the numbers would only bury this line
			cmd.PrintErrln("Wrote", f.plot)
			return nil
		}
	}
	return results.WriteCSV(cmd.OutOrStdout())
}

// prefix starts a message that is about one model, if there are several.
func (f *simulateFlags) prefix(name string) string {
	if len(f.models) == 1 {
		return ""
	}
	return name + ": "
}

func (f *simulateFlags) options() []conditioning.Option {
	options := []conditioning.Option{
		conditioning.Subjects(f.subjects), conditioning.Seed(f.seed), conditioning.Every(f.every), conditioning.Record(f.record...),
	}
	if f.finalOnly {
		options = append(options, conditioning.FinalOnly())
	}
	if f.countDiverged {
		options = append(options, conditioning.CountDiverged())
	}
	return options
}

// experiment returns the design and the models, from a PALMS file or from the flags.
func (f *simulateFlags) experiment(cmd *cobra.Command, args []string) (d conditioning.Design, models conditioning.Models, err error) {
	isPALMS := strings.EqualFold(filepath.Ext(f.file), ".rw")
	if err := needs(cmd, "a --file that ends in .rw", isPALMS, "palms"); err != nil {
		return d, nil, err
	}
	in, err := f.open(cmd, args)
	if err != nil {
		return d, nil, err
	}
	defer func() { _ = in.Close() }()
	if f.models, err = modelNames(f.models); err != nil {
		return d, nil, err
	}
	if isPALMS {
		if d, models, err = f.fromPALMS(cmd, in); err != nil {
			err = fmt.Errorf("%s: %w", f.file, err)
		}
		return d, models, err
	}
	switch d, err = conditioning.ReadDesign(in); {
	case err != nil && f.file != "":
		return d, nil, fmt.Errorf("%s: %w", f.file, err)
	case err != nil:
		return d, nil, err
	case len(f.models) == 0:
		return d, nil, errors.New("choose a model with --model; pavlov models lists them")
	}
	models, _, err = f.namedModels()
	return d, models, err
}

// open returns the design's text.
func (f *simulateFlags) open(cmd *cobra.Command, args []string) (io.ReadCloser, error) {
	switch {
	case len(args) > 1:
		return nil, fmt.Errorf("got %d arguments for one design: put it in quotes, with a line for each group, and list models as in --model kalman,sutton", len(args))
	case (len(args) == 1) == (f.file != ""):
		return nil, errors.New(`give either a design, such as "10 A+ | 10 AB+ | B?", or --file`)
	case len(args) == 1:
		return io.NopCloser(strings.NewReader(args[0])), nil
	case f.file == "-":
		return io.NopCloser(cmd.InOrStdin()), nil
	}
	return os.Open(f.file)
}

// namedModels returns the models of --model with --set applied, and the settings that each took.
func (f *simulateFlags) namedModels() (conditioning.Models, map[string][]setting, error) {
	models, err := model.Defaults(f.models...)
	if err != nil {
		return nil, nil, err
	}
	settings, err := parseSettings("--set", f.settings)
	if err != nil {
		return nil, nil, err
	}
	taken := map[string][]setting{}
	for _, s := range settings {
		names, err := s.addressees(models)
		if err != nil {
			return nil, nil, err
		}
		for _, name := range names {
			taken[name] = append(taken[name], s)
			if models[name], err = s.apply(models[name]); err != nil {
				return nil, nil, fmt.Errorf("%s%w", f.prefix(name), err)
			}
		}
	}
	return models, taken, nil
}
