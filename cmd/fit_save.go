package cmd

import (
	"bytes"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/go-pavlov/pavlov/conditioning/chart/fitchart"
	"github.com/go-pavlov/pavlov/conditioning/fit"
	"github.com/go-pavlov/pavlov/internal/atomicfile"
	"github.com/go-pavlov/pavlov/kernelext/render"
)

// saveFlags name the files that a fit's results are saved in.
type saveFlags struct {
	estimates, regressors, plot string
}

func (f *saveFlags) declare(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.estimates, "estimates", "", "save the estimates in this CSV `file`, with a row for each subject or model")
	flags.StringVar(&f.regressors, "regressors", "", "save each trial's prediction, error and other variables in this CSV `file`")
	flags.StringVar(&f.plot, "plot", "", "draw the data over the model's band in this SVG, PDF or PNG `file`")
}

// check refuses, before the fit, what could not be saved after it or would overwrite the data.
func (f *saveFlags) check(dataFiles []string, models int) error {
	if models > 1 && (f.regressors != "" || f.plot != "") {
		return errors.New("--regressors and --plot take one model; rank the models first, and then name the best")
	}
	return checkOutputs(dataFiles, csvOutput("--estimates", f.estimates), csvOutput("--regressors", f.regressors), plotOutput(f.plot))
}

func (f *saveFlags) write(result fitResult) error {
	var errs []error
	if f.estimates != "" {
		errs = append(errs, saveWith(f.estimates, result.WriteCSV))
	}
	fitted, _ := result.(fit.Fitted) // check has seen to it that there is one model
	if f.regressors != "" {
		errs = append(errs, saveWith(f.regressors, func(w io.Writer) error { return fit.WriteRegressors(w, fitted) }))
	}
	if f.plot != "" {
		errs = append(errs, render.Save(fitchart.Predictive(fitted), f.plot))
	}
	return errors.Join(errs...)
}

// saveWith replaces a file only if all of its new content could be made.
func saveWith(path string, write func(io.Writer) error) error {
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	return atomicfile.Write(path, content.Bytes())
}
