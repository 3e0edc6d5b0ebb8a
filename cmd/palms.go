package cmd

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/go-pavlov/pavlov/conditioning"
	"github.com/go-pavlov/pavlov/conditioning/palms"
)

// fromPALMS takes the file's own model unless others are named. One that PALMS lacks runs on the file's design.
func (f *simulateFlags) fromPALMS(cmd *cobra.Command, in io.Reader) (conditioning.Design, conditioning.Models, error) {
	e, err := palms.ReadAs(in, palms.Program(f.palms))
	if err != nil {
		return conditioning.Design{}, nil, err
	}
	if !cmd.Flags().Changed("subjects") {
		f.subjects = e.Subjects
	}
	if len(f.models) == 0 {
		name, err := e.ModelName()
		if err != nil {
			return e.Design, nil, err
		}
		f.models = []string{name}
	}
	models, settings, err := f.namedModels()
	if err != nil {
		return e.Design, nil, err
	}
	for _, name := range f.models {
		m, err := e.Model(name, applyAll(settings[name]))
		switch {
		case errors.Is(err, palms.ErrNotShared) && e.ChangesBeta():
			return e.Design, nil, fmt.Errorf("++ and beta= change a β that %s does not have", name)
		case errors.Is(err, palms.ErrNotShared):
			continue
		case err != nil:
			return e.Design, nil, err
		}
		models[name] = m
		for _, note := range e.Notes(name) {
			cmd.PrintErrln(f.prefix(name) + note)
		}
	}
	return e.Design, models, nil
}

func applyAll(settings []setting) func(conditioning.Model) (conditioning.Model, error) {
	return func(m conditioning.Model) (_ conditioning.Model, err error) {
		for _, s := range settings {
			if m, err = s.apply(m); err != nil {
				return nil, err
			}
		}
		return m, nil
	}
}
